#include "tb/cosim/wave/fst.h"

#include <gtkwave/fstapi.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tb/cosim/wave/changes.h"

enum {
  TICK_EXPONENT = -10,   /* of a second */
  FLUSH_BYTES = 8 << 20, /* of changes; the library would gather hundreds of megabytes */
};

typedef struct {
  fstHandle handle;
  uint32_t bits;
  char *name;
} Variable;

struct Fst {
  Output output;
  void *file;
  char **scopes; /* those now open, below the top */
  Variable *variables;
  fstHandle clock, cycle, kernel, launch;
  bool has_cycles;
  uint64_t now; /* in cycles */
  char *digits; /* room for the widest variable */
  size_t unflushed;
};

FILE *fst_scratch_file(void) {
  Error ignored = {0};
  char *folder = make_scratch_folder(&ignored);
  error_clear(&ignored);
  if (!folder) return NULL;
  char *path = xasprintf("%s/fst", folder);
  FILE *file = fopen(path, "w+be");
  remove_scratch_folder(folder);
  free(path);
  return file;
}

/* ---- Declarations ---- */

static fstHandle create_variable(Fst *fst, const char *name, unsigned bits, bool is_register) {
  if (!bits) return fstWriterCreateVar(fst->file, FST_VT_GEN_STRING, FST_VD_IMPLICIT, 0, name, 0);
  if (bits > arrlenu(fst->digits)) arrsetlen(fst->digits, bits);
  char *full = bits > 1 ? xasprintf("%s [%u:0]", name, bits - 1) : xstrdup(name);
  fstHandle handle = fstWriterCreateVar(fst->file, is_register ? FST_VT_VCD_REG : FST_VT_VCD_WIRE,
                                        FST_VD_IMPLICIT, bits, full, 0);
  free(full);
  return handle;
}

static void *create_file(const Output *output, Error *error) {
  if (!output->temporary)
    return fail(error, "cannot write the waveform %s: it must be a regular file", output->path),
           NULL;
  void *file = fstWriterCreate(output->temporary, true);
  if (!file)
    return fail(error, "cannot write the waveform %s: no scratch file can be made in TMPDIR",
                output->path),
           NULL;
  /* The library holds this file open, and would leave it behind on Ctrl-C. */
  char *hierarchy = xasprintf("%s.hier", output->temporary);
  unlink(hierarchy);
  free(hierarchy);
  return file;
}

Fst *fst_open(Output *output, Error *error) {
  void *file = create_file(output, error);
  if (!file) return output_discard(output), NULL;
  Fst *fst = xcalloc(1, sizeof *fst);
  *fst = (Fst){.output = *output, .file = file};
  fstWriterSetPackType(file, FST_WR_PT_LZ4);
  fstWriterSetTimescale(file, TICK_EXPONENT);
  fstWriterSetVersion(file, "Heddle " HEDDLE_VERSION);
  fstWriterSetDate(file, ""); /* so that equal runs give equal files */
  fstWriterSetScope(file, FST_ST_VCD_MODULE, "heddle", NULL);
  fst->clock = create_variable(fst, "clk", 1, false);
  fst->cycle = create_variable(fst, "cycle", 64, false);
  fst->kernel = create_variable(fst, "kernel", 0, false);
  fst->launch = create_variable(fst, "launch", 32, false);
  return fst;
}

static void leave_scopes(Fst *fst, size_t kept) {
  while (arrlenu(fst->scopes) > kept) {
    free(arrpop(fst->scopes));
    fstWriterSetUpscope(fst->file);
  }
}

static void enter_scope(Fst *fst, const char *path) {
  char *copy = xstrdup(path), *rest;
  size_t depth = 0;
  for (char *name = strtok_r(copy, ".", &rest); name; name = strtok_r(NULL, ".", &rest), depth++) {
    if (depth < arrlenu(fst->scopes) && !strcmp(fst->scopes[depth], name)) continue;
    leave_scopes(fst, depth);
    arrput(fst->scopes, xstrdup(name));
    fstWriterSetScope(fst->file, FST_ST_VCD_MODULE, name, NULL);
  }
  leave_scopes(fst, depth);
  free(copy);
}

/* Returns false if it is not what an earlier process declared. */
static bool declare(Fst *fst, const char *bytes) {
  ChangeDeclaration declared;
  memcpy(&declared, bytes, sizeof declared);
  const char *scope = bytes + sizeof declared, *name = scope + strlen(scope) + 1;
  if (declared.number < arrlenu(fst->variables)) {
    const Variable *known = &fst->variables[declared.number];
    return known->bits == declared.bits && !strcmp(known->name, name);
  }
  if (fst->has_cycles) return false;
  enter_scope(fst, scope);
  Variable variable = {create_variable(fst, name, declared.bits, declared.is_register),
                       declared.bits, xstrdup(name)};
  arrput(fst->variables, variable);
  return true;
}

/* ---- Changes ---- */

static void end_cycle(Fst *fst) {
  fstWriterEmitTimeChange(fst->file, fst->now * WAVE_TICKS_PER_CYCLE + WAVE_TICKS_PER_CYCLE / 2);
  fstWriterEmitValueChange(fst->file, fst->clock, "0");
}

static void begin_cycle(Fst *fst, uint64_t cycle) {
  if (fst->has_cycles) {
    if (cycle == fst->now) return;
    end_cycle(fst);
    fst->now = MAX(cycle, fst->now + 1); /* a file whose time goes back cannot be read */
  } else {
    leave_scopes(fst, 0);
    fstWriterSetUpscope(fst->file);
    fst->has_cycles = true;
    fst->now = cycle;
  }
  if (fst->unflushed > FLUSH_BYTES) {
    fstWriterFlushContext(fst->file);
    fst->unflushed = 0;
  }
  fstWriterEmitTimeChange(fst->file, fst->now * WAVE_TICKS_PER_CYCLE);
  fstWriterEmitValueChange(fst->file, fst->clock, "1");
  fstWriterEmitValueChange64(fst->file, fst->cycle, 64, cycle);
  fst->unflushed += 64;
}

static void emit_text(Fst *fst, fstHandle handle, const char *text, size_t size) {
  fstWriterEmitVariableLengthValueChange(fst->file, handle, text, (uint32_t)size);
  fst->unflushed += size;
}

static void emit(Fst *fst, const Variable *variable, const char *value, size_t size) {
  if (!variable->bits) {
    emit_text(fst, variable->handle, value, size);
    return;
  }
  char *digit = fst->digits + variable->bits;
  for (unsigned i = 0; i < variable->bits; i++)
    *--digit = (char)('0' + (value[i / 8] >> i % 8 & 1));
  fstWriterEmitValueChange(fst->file, variable->handle, fst->digits);
  fst->unflushed += variable->bits;
}

static uint64_t number_at(const char *bytes) {
  uint64_t number;
  memcpy(&number, bytes, sizeof number);
  return number;
}

bool fst_add(Fst *fst, const char *records, size_t size, Error *error) {
  ChangeHeader header;
  for (const char *at = records; at < records + size; at += header.size) {
    memcpy(&header, at, sizeof header);
    at += sizeof header;
    if (header.tag >= CHANGE_VALUE) {
      emit(fst, &fst->variables[header.tag - CHANGE_VALUE], at, header.size);
    } else if (header.tag == CHANGE_CYCLE) {
      begin_cycle(fst, number_at(at));
    } else if (header.tag == CHANGE_LAUNCH) {
      fstWriterEmitValueChange64(fst->file, fst->launch, 32, number_at(at));
      emit_text(fst, fst->kernel, at + sizeof(uint64_t), strlen(at + sizeof(uint64_t)));
    } else if (!declare(fst, at)) {
      return fail(error, "the waveform %s ends early, since the Verilog changed during the run",
                  fst->output.path);
    }
  }
  return true;
}

bool fst_has_cycles(const Fst *fst) { return fst->has_cycles; }

/* The library reports no errors. On a full disk it would crash as it closes, so it is abandoned. */
static bool close_file(Fst *fst, Error *error) {
  void *reader = NULL;
  if (file_check_room(fst->output.temporary, error)) {
    fstWriterClose(fst->file);
    reader = fstReaderOpen(fst->output.temporary);
  }
  if (reader) fstReaderClose(reader);
  return reader || fail(error, "cannot write the waveform %s; is the disk full?", fst->output.path);
}

bool fst_close(Fst *fst, Error *error) {
  if (!fst->has_cycles) begin_cycle(fst, 0);
  end_cycle(fst);
  fstWriterEmitTimeChange(fst->file, (fst->now + 1) * WAVE_TICKS_PER_CYCLE);
  bool ok = close_file(fst, error) && output_commit(&fst->output, error);
  output_discard(&fst->output);
  for (size_t i = 0; i < arrlenu(fst->variables); i++) free(fst->variables[i].name);
  arrfree(fst->variables);
  arrfree(fst->scopes);
  arrfree(fst->digits);
  free(fst);
  return ok;
}
