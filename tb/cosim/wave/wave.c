#include "tb/cosim/wave/wave.h"

#include <gtkwave/fstapi.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/demangle.h"
#include "base/file.h"
#include "base/output.h"

enum {
  TICK_EXPONENT = -10,   /* of a second */
  FLUSH_BYTES = 8 << 20, /* of changes; the library would gather hundreds of megabytes */
};

struct WaveSlot {
  fstHandle handle;
  unsigned bits;
  size_t offset, previous; /* from the base, and in the group's copy */
  const char *const *labels;
};

struct Wave {
  Output output;
  void *fst;
  char **scopes; /* those now open, below the top */
  fstHandle clock, cycle, kernel, launch, mismatch;
  bool started;
  GpuMoment now;
  char *digits; /* room for the widest variable */
  size_t unflushed;
};

static fstHandle declare(Wave *wave, const char *name, unsigned bits) {
  if (!bits) return fstWriterCreateVar(wave->fst, FST_VT_GEN_STRING, FST_VD_IMPLICIT, 0, name, 0);
  char *full = bits > 1 ? xasprintf("%s [%u:0]", name, bits - 1) : xstrdup(name);
  fstHandle handle = fstWriterCreateVar(wave->fst, FST_VT_VCD_WIRE, FST_VD_IMPLICIT, bits, full, 0);
  free(full);
  return handle;
}

static void emit_text(Wave *wave, fstHandle handle, const char *text) {
  fstWriterEmitVariableLengthValueChange(wave->fst, handle, text, (uint32_t)strlen(text));
}

Wave *wave_open(const char *path, Error *error) {
  Output output;
  if (!output_open(&output, path, FILE_WAVE, error)) return NULL;
  void *fst = output.temporary ? fstWriterCreate(output.temporary, true) : NULL;
  if (!fst) {
    output_discard(&output);
    fail(error, "cannot write the waveform %s: it must be a regular file", path);
    return NULL;
  }
  /* The writer holds this file open, and would leave it behind on Ctrl-C. */
  char *hierarchy = xasprintf("%s.hier", output.temporary);
  unlink(hierarchy);
  free(hierarchy);
  Wave *wave = xcalloc(1, sizeof *wave);
  *wave = (Wave){.output = output, .fst = fst};
  fstWriterSetPackType(fst, FST_WR_PT_LZ4);
  fstWriterSetTimescale(fst, TICK_EXPONENT);
  fstWriterSetVersion(fst, "Heddle " HEDDLE_VERSION);
  fstWriterSetDate(fst, ""); /* so that equal runs give equal files */
  fstWriterSetScope(fst, FST_ST_VCD_MODULE, "heddle", NULL);
  wave->clock = declare(wave, "clk", 1);
  wave->cycle = declare(wave, "cycle", 64);
  wave->kernel = declare(wave, "kernel", 0);
  wave->launch = declare(wave, "launch", 32);
  wave->mismatch = declare(wave, "mismatch", 1);
  return wave;
}

static void leave_scopes(Wave *wave, size_t kept) {
  while (arrlenu(wave->scopes) > kept) {
    free(arrpop(wave->scopes));
    fstWriterSetUpscope(wave->fst);
  }
}

static void enter_scope(Wave *wave, const char *path) {
  char *copy = xstrdup(path), *rest;
  size_t depth = 0;
  for (char *name = strtok_r(copy, ".", &rest); name; name = strtok_r(NULL, ".", &rest), depth++) {
    if (depth < arrlenu(wave->scopes) && !strcmp(wave->scopes[depth], name)) continue;
    leave_scopes(wave, depth);
    arrput(wave->scopes, xstrdup(name));
    fstWriterSetScope(wave->fst, FST_ST_VCD_MODULE, name, NULL);
  }
  leave_scopes(wave, depth);
  free(copy);
}

void wave_declare(Wave *wave, WaveGroup *group, const char *scope, const WaveVariable *variable) {
  enter_scope(wave, scope);
  struct WaveSlot slot = {declare(wave, variable->name, variable->labels ? 0 : variable->bits),
                          variable->bits, variable->offset, arrlenu(group->previous),
                          variable->labels};
  arrput(group->slots, slot);
  arrsetlen(group->previous, slot.previous + (slot.bits + 7) / 8);
  if (slot.bits > arrlenu(wave->digits)) arrsetlen(wave->digits, slot.bits);
}

void wave_group_free(WaveGroup *group) {
  arrfree(group->slots);
  arrfree(group->previous);
}

static void end_cycle(Wave *wave) {
  fstWriterEmitTimeChange(wave->fst,
                          wave->now.cycle * WAVE_TICKS_PER_CYCLE + WAVE_TICKS_PER_CYCLE / 2);
  fstWriterEmitValueChange(wave->fst, wave->clock, "0");
}

static void end_declarations(Wave *wave) {
  leave_scopes(wave, 0);
  fstWriterSetUpscope(wave->fst);
}

void wave_move_to(Wave *wave, const GpuMoment *moment) {
  bool first = !wave->started;
  if (!first && moment->cycle == wave->now.cycle) return;
  if (first)
    end_declarations(wave);
  else
    end_cycle(wave);
  if (wave->unflushed > FLUSH_BYTES) {
    fstWriterFlushContext(wave->fst);
    wave->unflushed = 0;
  }
  fstWriterEmitTimeChange(wave->fst, moment->cycle * WAVE_TICKS_PER_CYCLE);
  fstWriterEmitValueChange(wave->fst, wave->clock, "1");
  fstWriterEmitValueChange64(wave->fst, wave->cycle, 64, moment->cycle);
  if (first) fstWriterEmitValueChange(wave->fst, wave->mismatch, "0");
  if (first || moment->launch != wave->now.launch) {
    char *kernel = demangle_name(moment->kernel ? moment->kernel : "none");
    emit_text(wave, wave->kernel, kernel);
    free(kernel);
    fstWriterEmitValueChange64(wave->fst, wave->launch, 32, moment->launch);
  }
  wave->started = true;
  wave->now = *moment;
}

static void emit(Wave *wave, const struct WaveSlot *slot, const uint8_t *value) {
  wave->unflushed += slot->bits;
  if (slot->labels) {
    emit_text(wave, slot->handle, slot->labels[*value]);
    return;
  }
  char *digit = wave->digits + slot->bits;
  for (unsigned i = 0; i < slot->bits; i++) *--digit = (char)('0' + (value[i / 8] >> i % 8 & 1));
  fstWriterEmitValueChange(wave->fst, slot->handle, wave->digits);
}

void wave_sample(Wave *wave, WaveGroup *group, const void *base) {
  for (size_t i = 0; i < arrlenu(group->slots); i++) {
    const struct WaveSlot *slot = &group->slots[i];
    const uint8_t *value = (const uint8_t *)base + slot->offset;
    uint8_t *previous = group->previous + slot->previous;
    size_t size = (slot->bits + 7) / 8;
    if (group->sampled && !memcmp(value, previous, size)) continue;
    memcpy(previous, value, size);
    emit(wave, slot, value);
  }
  group->sampled = true;
}

void wave_mark_mismatch(Wave *wave) { fstWriterEmitValueChange(wave->fst, wave->mismatch, "1"); }

bool wave_is_empty(const Wave *wave) { return !wave->started; }

/* The writer reports no errors. On a full disk it would crash as it closes, so it is abandoned. */
static bool close_writer(Wave *wave, Error *error) {
  void *reader = NULL;
  if (file_check_room(wave->output.temporary, error)) {
    fstWriterClose(wave->fst);
    reader = fstReaderOpen(wave->output.temporary);
  }
  if (reader) fstReaderClose(reader);
  return reader ||
         fail(error, "cannot write the waveform %s; is the disk full?", wave->output.path);
}

bool wave_close(Wave *wave, Error *error) {
  if (!wave->started) wave_move_to(wave, &(GpuMoment){0});
  end_cycle(wave);
  fstWriterEmitTimeChange(wave->fst, (wave->now.cycle + 1) * WAVE_TICKS_PER_CYCLE);
  bool ok = close_writer(wave, error) && output_commit(&wave->output, error);
  output_discard(&wave->output);
  arrfree(wave->scopes);
  arrfree(wave->digits);
  free(wave);
  return ok;
}
