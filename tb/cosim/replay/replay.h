/* Replay files: all that it takes to drive one unit again with no program. The format is in
 * docs/verification.md. */
#pragma once

#include "tb/cosim/replay/trace.h"

enum { REPLAY_VERSION = 1, REPLAY_MAX_CYCLES = 1 << 24, REPLAY_MAX_BYTES = 256 << 20 };

typedef struct {
  PortParams params;
  bool has_policy;  /* the policy of `params` is the design, or the reference of `rtl_file` */
  char *rtl_file;   /* NULL for a built-in design */
  char *origin;     /* where it came from, in words; may be NULL */
  uint32_t seed;    /* of the registers' values at power-on */
  bool skips_quiet; /* as in UnitSetup */
  Trace trace;
} Replay;

bool replay_write(const Replay *replay, const char *path, Error *error);

/* Leaves a replay to be freed, even when it fails. */
bool replay_read(Replay *replay, const char *path, Error *error);
void replay_free(Replay *replay);
