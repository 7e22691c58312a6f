/* A run added up from its journal, and the few lines that tell the user about it. */
#pragma once

#include "sw/run/cover_records.h"
#include "sw/run/estimate.h"
#include "sw/run/options.h"
#include "sw/run/sharing.h"
#include "sw/run/stat_names.h"

/* A user's scheduler on one port. */
typedef struct {
  char *file;      /* NULL for the built-in scheduler */
  char *reference; /* "" if it has none */
  bool rules_only;
} UserPort;

/* What a port's scheduler is called: the user's file without its folder, or else `policy`. */
const char *user_port_name(const UserPort *port, const char *policy);

/* Start from {0}. */
typedef struct {
  bool has_arrived, is_from_nvcc;
  Status stop;
  uint64_t launches, timed_launches, decisions, mismatches;
  uint64_t timed_instructions; /* with those of estimated launches */
  Counters total;
  uint64_t elapsed_cycles;             /* to the end of the last kernel or copy */
  uint64_t most_kernels, held_kernels; /* under way at once; and see KernelRecord.was_held */
  uint64_t standin_launches;           /* by the stand-ins for NVIDIA's libraries */
  uint64_t copies, copy_bytes, copy_cycles, runs_ahead;
  double parallel_seconds;
  int64_t correction; /* of the estimated cycles; elapsed_cycles has it too */
  Sharing sharing;
  Estimate estimate;
  UserPort warp, block;
  StatNames stat_names;
  Cover *covers;
  uint64_t findings, failed_calls, launch_digest;
  char *first_finding, *first_failed_call, *first_failed_launch,
      *why_stopped; /* one line each, or NULL */

  /* From whoever watched the process. */
  int status, signal; /* the signal that ended it, or 0 */
  int inner_signal;   /* one that ended a program which it started, or 0 */
  bool is_cut_short;  /* some program ended in the middle of a launch */
  bool is_concurrent; /* programs launched at once */
  double seconds;
  uint64_t peak_rss_bytes;
} Summary;

void summary_add(void *context, const Record *record); /* the context is a Summary */

static inline const char *summary_compiler(const Summary *summary) {
  return summary->is_from_nvcc ? "nvcc" : "clang";
}

/* Why the run is not a sound measurement. Both are NULL if it is; the caller frees the text. */
typedef struct {
  const char *kind;
  char *text;
} Failure;

Failure summary_failure(const Summary *summary, const RunOptions *options);

void summary_print(const Summary *summary, const RunOptions *options, FILE *stream);
void summary_free(Summary *summary);
