/* How long the proofs may take, and where they leave things. */
#pragma once

typedef struct {
  const char *folder; /* made if need be; gets the replays */
  double seconds;     /* of the tools' processor time, for all of it */
  double deadline;    /* by wall_seconds, at which it ends in any case; 0 for none */
  void (*progress)(void *context, const char *step); /* may be NULL */
  void *context;
  const char *hints; /* NULL, or a file to read in place of the installed hints, and to add to */
  double search_seconds; /* the most of `seconds` for bounded search and PDR; 0 for no limit */
} ProofOptions;
