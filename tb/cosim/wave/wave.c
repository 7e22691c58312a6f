#include "tb/cosim/wave/wave.h"

#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/demangle.h"
#include "tb/cosim/wave/changes.h"
#include "tb/cosim/wave/fst.h"
#include "tb/cosim/wave/ring.h"

enum {
  RECORD_BYTES = RING_BYTES / 4, /* at most, so that every message fits in the ring */
  NAME_BYTES = 4096,             /* of a kernel */
};

struct WaveSlot {
  uint32_t tag, size, shift, bits;
  size_t offset, previous; /* from the base, and in the group's copy */
  const char *const *labels;
};

struct Wave {
  Fst *fst; /* one of these two */
  Ring *ring;
  char *pending; /* records */
  uint32_t variables;
  WaveGroup mismatch;
  GpuMoment now;
  /* Counts the stretches of consecutive launches, from 1. Between two of them another process may
   * have changed any value. */
  uint64_t stretch;
};

void wave_send(Wave *wave) {
  size_t size = arrlenu(wave->pending);
  if (!size) return;
  if (wave->ring)
    ring_send(wave->ring, wave->pending, size);
  else
    fst_add(wave->fst, wave->pending, size, &(Error){0}); /* a lone sampler cannot fail */
  arrdeln(wave->pending, 0, size);
}

/* Returns the place for the record's bytes. */
static char *add_record(Wave *wave, uint32_t tag, size_t size) {
  if (arrlenu(wave->pending) > RECORD_BYTES) wave_send(wave);
  ChangeHeader header = {tag, (uint32_t)size};
  return mempcpy(arraddnptr(wave->pending, sizeof header + size), &header, sizeof header);
}

static Wave *create(Fst *fst, Ring *ring) {
  if (!fst && !ring) return NULL;
  Wave *wave = xcalloc(1, sizeof *wave);
  *wave = (Wave){.fst = fst, .ring = ring};
  wave_declare(wave, &wave->mismatch, "", &(WaveVariable){"mismatch", .bits = 1});
  return wave;
}

Wave *wave_create(const char *path, Error *error) {
  Output output;
  if (!output_open(&output, path, FILE_WAVE, error)) return NULL;
  return create(fst_open(&output, error), NULL);
}

Wave *wave_join(const char *feed, Error *error) { return create(NULL, ring_open(feed, error)); }

bool wave_close(Wave *wave, Error *error) {
  wave_send(wave);
  if (wave->ring) ring_close(wave->ring);
  bool ok = !wave->fst || fst_close(wave->fst, error);
  wave_group_free(&wave->mismatch);
  arrfree(wave->pending);
  free(wave);
  return ok;
}

void wave_declare(Wave *wave, WaveGroup *group, const char *scope, const WaveVariable *variable) {
  uint32_t size = (variable->bits + 7) / 8;
  if (size > RECORD_BYTES) return;
  ChangeDeclaration declared = {wave->variables++, variable->labels ? 0 : variable->bits,
                                variable->is_register};
  char *at = add_record(wave, CHANGE_DECLARATION,
                        sizeof declared + strlen(scope) + strlen(variable->name) + 2);
  stpcpy(stpcpy(mempcpy(at, &declared, sizeof declared), scope) + 1, variable->name);
  struct WaveSlot slot = {CHANGE_VALUE + declared.number,
                          size,
                          variable->shift,
                          variable->bits,
                          variable->offset,
                          arrlenu(group->previous),
                          variable->labels};
  arrput(group->slots, slot);
  arrsetlen(group->previous, slot.previous + size);
}

void wave_group_free(WaveGroup *group) {
  arrfree(group->slots);
  arrfree(group->previous);
}

static void begin_launch(Wave *wave, const GpuMoment *moment) {
  char *kernel = demangle_name(moment->kernel ? moment->kernel : "none");
  size_t length = strnlen(kernel, NAME_BYTES);
  kernel[length] = '\0';
  char *at = add_record(wave, CHANGE_LAUNCH, sizeof moment->launch + length + 1);
  stpcpy(mempcpy(at, &moment->launch, sizeof moment->launch), kernel);
  free(kernel);
  if (!wave->stretch || moment->launch != wave->now.launch + 1) wave->stretch++;
  wave_sample(wave, &wave->mismatch, &(bool){false});
}

void wave_move_to(Wave *wave, const GpuMoment *moment) {
  if (!wave->stretch || moment->cycle != wave->now.cycle)
    memcpy(add_record(wave, CHANGE_CYCLE, sizeof moment->cycle), &moment->cycle,
           sizeof moment->cycle);
  if (!wave->stretch || moment->launch != wave->now.launch) begin_launch(wave, moment);
  wave->now = *moment;
}

/* A field of a packed struct, without its neighbours. */
static uint64_t field_at(const uint8_t *bytes, const struct WaveSlot *slot) {
  uint64_t value = *bytes >> slot->shift;
  for (unsigned low = 8 - slot->shift; low < slot->bits; low += 8)
    value |= (uint64_t)*++bytes << low;
  return value & bits_below(slot->bits);
}

void wave_sample(Wave *wave, WaveGroup *group, const void *base) {
  bool is_known = group->stretch == wave->stretch;
  group->stretch = wave->stretch;
  for (size_t i = 0; i < arrlenu(group->slots); i++) {
    const struct WaveSlot *slot = &group->slots[i];
    const uint8_t *value = (const uint8_t *)base + slot->offset;
    uint64_t field;
    if (slot->shift) field = field_at(value, slot), value = (const uint8_t *)&field;
    uint8_t *previous = group->previous + slot->previous;
    if (is_known && !memcmp(value, previous, slot->size)) continue;
    memcpy(previous, value, slot->size);
    const void *bytes = slot->labels ? (const void *)slot->labels[*value] : value;
    size_t size = slot->labels ? strlen(bytes) : slot->size;
    memcpy(add_record(wave, slot->tag, size), bytes, size);
  }
}

void wave_mark_mismatch(Wave *wave) { wave_sample(wave, &wave->mismatch, &(bool){true}); }
