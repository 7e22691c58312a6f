/* The journal: how the stand-in, inside the program, reports to heddle run.
 *
 * It is a nameless file of binary records, read by the build that wrote it. The stand-in appends
 * after each kernel, so a crash loses no finished one and neither side holds the run in memory.
 * Several processes may append to it, as when the program is a script. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "csim/counters.h"
#include "csim/exec/fault.h"
#include "csim/observer.h"

typedef enum {
  RECORD_ARRIVAL, /* a process has loaded the stand-in */
  RECORD_PORT,    /* a user's scheduler; the text is its file, a newline and its reference */
  RECORD_BLOCK,   /* blocks and spans come before the record of their kernel */
  RECORD_SPAN,
  RECORD_KERNEL,      /* the text is its name */
  RECORD_LINE,        /* the text is the kernel's name, a newline and the source file */
  RECORD_FAILED_CALL, /* the text is the error that the program was given */
  RECORD_REFUSAL,     /* a launch that did not run; the text says why */
  RECORD_FAULT,       /* the text explains the fault of the kernel before it */
  RECORD_STOP,        /* Heddle ended the program; the text says why */
} RecordKind;

typedef struct {
  bool is_block_port, rules_only;
} PortRecord;

typedef struct {
  uint64_t launch, start; /* its number, and its first cycle */
  Dim3 grid, block;
  uint32_t registers, blocks_per_sm, shared_bytes;
  bool is_timed, is_finished, is_from_nvcc;
  uint64_t digest; /* of its name and shape, and its place among its process's launches */
  uint64_t decisions, mismatches;
  Counters counters;
} KernelRecord;

/* A stretch of one warp's life in one state. */
typedef struct {
  uint64_t block, start, end;
  uint16_t sm, warp;
  WarpState state; /* STATE_ISSUED stands for every state in which it is merely taking its turn */
} SpanRecord;

/* What the warps did at one source line, over all launches. */
typedef struct {
  int line;
  PcProfile profile;
} LineRecord;

typedef struct {
  RecordKind kind;
  const char *text; /* NULL for none when written, and then "" when read */
  union {
    PortRecord port;
    BlockRun block;
    SpanRecord span;
    KernelRecord kernel;
    LineRecord line;
    Status stop;
  };
} Record;

/* A name for a span's state. */
const char *span_state_name(WarpState state);

/* Writing. Start from {path}; with a NULL path, records are dropped. */
typedef struct {
  const char *path;
  char *pending;  /* stb_ds array */
  int lost_errno; /* why a write failed, or 0 */
} Journal;

void journal_add(Journal *journal, const Record *record);

/* Fails if this or any earlier record could not be written. */
bool journal_flush(Journal *journal, Error *error);

/* Reading. Calls `visit` for each whole record, from the start. */
void journal_read(FILE *file, void (*visit)(void *context, const Record *record), void *context);
