/* What a run's units found, and how the first failure is turned into evidence. */
#pragma once

#include "tb/cosim/replay/evidence.h"
#include "tb/cosim/replay/recorder.h"

/* Bytes of recorded inputs: for all of a run's units together, and for the one of --record. */
enum { RECORD_SHARED_BYTES = 32 << 20, RECORD_NAMED_BYTES = 128 << 20 };

/* Start from {0}. All but `decisions` is of the first failure. */
typedef struct {
  uint64_t decisions;
  char *explanation; /* NULL if nothing has failed */
  char *origin, *kernel;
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

void findings_free(Findings *findings);
