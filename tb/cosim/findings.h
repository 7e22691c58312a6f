/* What a run's units found, and how a failure is turned into evidence. */
#pragma once

#include "tb/cosim/replay/evidence.h"
#include "tb/cosim/replay/recorder.h"

/* Bytes of recorded inputs: for all of a run's units together, and for the one of --record. */
enum { RECORD_SHARED_BYTES = 22 << 20, RECORD_NAMED_BYTES = 128 << 20 };

/* Of one unit's failure. */
typedef struct {
  char *explanation, *origin, *kernel;
  uint64_t cycle;
  bool is_in_wave; /* the waveform of --wave shows it */
  Failure failure;
  Recorder recorder; /* empty if the unit was not recorded */
  Evidence evidence; /* without its trace and place */
} Findings;

/* Replaces *error with the explanation, and leaves a replay and a waveform that are seen to fail as
 * the run did. If the record cannot give them, it says which options of `heddle run` will, followed
 * by `command`, the shell words of the run's own. */
void findings_explain(Findings *findings, const EvidencePlace *place, const char *command,
                      Error *error);

void findings_free(Findings *findings); /* it may be NULL */

/* One unit's, on a cache line of its own, since its thread writes it in every cycle. */
typedef struct {
  _Alignas(64) uint64_t decisions;
  Findings *findings; /* NULL unless it has failed */
} Verdict;

/* The findings with the earliest cycle, and of those the first in the list; or NULL. */
Findings *findings_earliest(const Verdict *verdicts, size_t count);
