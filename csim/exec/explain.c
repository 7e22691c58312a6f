/* The wording of faults. */
#include <stdarg.h>
#include <string.h>

#include "csim/exec/paths.h"

enum { PLACE_BYTES = 200, WAIT_BYTES = 300, MAX_LISTED = 10 };

static void append_list(Fault *fault, const char *format, va_list arguments) {
  size_t used = strlen(fault->text);
  vsnprintf(fault->text + used, sizeof fault->text - used, format, arguments);
}

PRINTF_LIKE(2) static void append(Fault *fault, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append_list(fault, format, arguments);
  va_end(arguments);
}

Step warp_fault(Warp *warp, const Op *op, unsigned l, FaultKind kind, const char *format, ...) {
  const Kernel *kernel = warp->launch->kernel;
  const Row *index = warp->stacks->thread_index;
  Fault *fault = &warp->launch->fault;
  *fault = (Fault){.kind = kind,
                   .block = warp->block->index,
                   .thread = {index[0].lane[l], index[1].lane[l], index[2].lane[l]}};
  char place[PLACE_BYTES];
  kernel_place(kernel, (unsigned)(op - warp->ops), place, sizeof place);
  append(fault, "kernel %.1000s at %s, block (%u,%u,%u), thread (%u,%u,%u): ", kernel->name, place,
         fault->block.x, fault->block.y, fault->block.z, fault->thread.x, fault->thread.y,
         fault->thread.z);
  va_list arguments;
  va_start(arguments, format);
  append_list(fault, format, arguments);
  va_end(arguments);
  return STEP_FAULT;
}

static void describe(const Warp *warp, char text[WAIT_BYTES]) {
  const Kernel *kernel = warp->launch->kernel;
  char place[PLACE_BYTES];
  if (!warp->live) {
    text[0] = '\0';
  } else if (warp->watch.is_circling) {
    kernel_place(kernel, warp->watch.loop_pc, place, sizeof place);
    snprintf(text, WAIT_BYTES, "going round the loop at %s, waiting for memory to change", place);
  } else if (warp->is_waiting) {
    const Barrier *barrier = &warp->block->barriers[warp->arrival.barrier];
    kernel_place(kernel, warp->stacks->barrier_pc, place, sizeof place);
    snprintf(text, WAIT_BYTES, "waiting at barrier %u (%s), which has %u of its %u warps",
             warp->arrival.barrier, place, barrier->arrived,
             barrier->expected ? barrier->expected : warp->block->live_warps);
  } else {
    kernel_place(kernel, warp->pc, place, sizeof place);
    snprintf(text, WAIT_BYTES, "waiting to be issued at %s", place);
  }
}

/* Gives a line to each run of warps that wait alike, while there is room. */
static void describe_block(Fault *fault, const Block *block, unsigned *lines, unsigned *unlisted) {
  for (unsigned first = 0, end; first < block->warp_count; first = end) {
    char text[WAIT_BYTES], next[WAIT_BYTES];
    describe(&block->warps[first], text);
    for (end = first + 1; end < block->warp_count; end++) {
      describe(&block->warps[end], next);
      if (strcmp(text, next) != 0) break;
    }
    if (!text[0]) continue;
    if (++*lines > MAX_LISTED) {
      *unlisted += end - first;
      continue;
    }
    append(fault, "\n  block (%u,%u,%u), ", block->index.x, block->index.y, block->index.z);
    if (end - first == 1)
      append(fault, "warp %u: %s", first, text);
    else
      append(fault, "warps %u to %u: %s", first, end - 1, text);
  }
}

static int by_number(const void *a, const void *b) {
  uint64_t x = (*(const Block *const *)a)->number, y = (*(const Block *const *)b)->number;
  return (x > y) - (x < y);
}

void fault_describe_wait(Launch *launch) {
  const Block **blocks = NULL;
  bool any_circles = false;
  FOR_EACH_PART(part, launch)
    for (const Block *block = part->blocks; block; block = block->next) {
      arrput(blocks, block);
      for (unsigned w = 0; w < block->warp_count; w++)
        any_circles |= block->warps[w].live && block->warps[w].watch.is_circling;
    }
  if (!blocks) return;
  qsort(blocks, arrlenu(blocks), sizeof(Block *), by_number);

  Fault *fault = &launch->fault;
  *fault = (Fault){.kind = FAULT_ENDLESS_WAIT, .block = blocks[0]->index};
  append(fault, "%s in kernel %.400s: no warp can make progress",
         any_circles ? "endless wait" : "deadlock", launch->kernel->name);
  unsigned lines = 0, unlisted = 0;
  for (size_t i = 0; i < arrlenu(blocks); i++) describe_block(fault, blocks[i], &lines, &unlisted);
  if (unlisted) append(fault, "\n  and %u more warps", unlisted);
  arrfree(blocks);
}
