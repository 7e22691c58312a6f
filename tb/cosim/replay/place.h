/* Where a failure's replay and waveform go: NAME.replay and NAME.fst.
 *
 * They replace those of an earlier command. If a name is held by a file of another kind, or by the
 * evidence of a command that is running at the same time, they take NAME-2, or NAME-3 and so on. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct {
  const char *name;   /* NULL for "mismatch" */
  const char *folder; /* against which a relative name is taken; NULL for the current one */
  const char *spared; /* a waveform that the command has yet to write, or NULL */
  uint64_t since;     /* place_clock() when the command began; 0 if no other can be running */
} EvidencePlace;

uint64_t place_clock(void);

/* Fails now if the place has a name, and no file could be written there. */
bool place_check(const EvidencePlace *place, Error *error);

typedef struct {
  char *path;
  char *word; /* for a command that is typed in the place's folder */
} PlacedFile;

typedef struct {
  PlacedFile replay, wave;
  int lock;
} Claim;

/* No other command takes the names before the claim is released. */
Claim place_claim(const EvidencePlace *place);
void place_release(Claim *claim);
