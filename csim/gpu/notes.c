#include "csim/gpu/notes.h"

static void pass_on(Gpu *gpu, const SmNote *note) {
  const Observer *observer = gpu->chip.observer;
  const Launch *launch = gpu->chip.kernels[note->seat].launch;
  const BlockRun *block = &note->block;
  switch (note->kind) {
    case NOTE_BLOCK_FINISHED:
      dispatch_note_finished(&gpu->dispatch, note->seat, block);
      if (observer && observer->block_finished) observer->block_finished(observer->context, block);
      break;
    case NOTE_WARP_CHANGED:
      if (observer && observer->warp_changed && sm_mask_has(&observer->watched, block->sm))
        observer->warp_changed(observer->context, block->sm, note->warp, block, note->state,
                               note->cycle);
      break;
    case NOTE_PRINTED:
      launch->print(launch->context, note->text, note->length);
      free(note->text);
      break;
  }
}

static void clear(Site *site) { arrdeln(site->notes, 0, arrlenu(site->notes)); }

void notes_pass_on(Gpu *gpu, Site *site) {
  for (size_t i = 0; i < arrlenu(site->notes); i++) pass_on(gpu, &site->notes[i]);
  clear(site);
}

void notes_merge(Gpu *gpu, const SmMask *sms) {
  struct {
    const SmNote *next, *end;
  } lists[BLOCK_MAX_SMS];
  size_t count = 0;
  FOR_EACH_SM_IN(sm, sms) {
    const SmNote *notes = gpu->sites[sm].notes;
    if (arrlenu(notes)) lists[count].next = notes, lists[count++].end = notes + arrlenu(notes);
  }
  for (uint64_t cycle = 0, next; count; cycle = next) {
    size_t left = 0;
    next = NEVER;
    for (size_t i = 0; i < count; i++) {
      while (lists[i].next < lists[i].end && lists[i].next->cycle <= cycle)
        pass_on(gpu, lists[i].next++);
      if (lists[i].next == lists[i].end) continue;
      next = MIN(next, lists[i].next->cycle);
      lists[left++] = lists[i];
    }
    count = left;
  }
  FOR_EACH_SM_IN(sm, sms)
    if (arrlenu(gpu->sites[sm].notes)) clear(&gpu->sites[sm]);
}
