/* The search of a study's [search] for the parameters that give the fewest cycles, as a geometric
 * mean over the programs to tune on and over the settings.
 *
 * It tries every candidate if the budget allows. Otherwise half of the budget goes to a seeded
 * sample of them, and the rest to ever nearer neighbours of the best so far. Each round is a sweep
 * in DIR/search, and depends only on the cycles before it, so a search resumes as a sweep does. */
#pragma once

#include "sw/sweep/sweep.h"

/* Start from {0}. */
typedef struct {
  char **best;   /* an stb_ds array of one, for StudyRequest.candidates; NULL after an interrupt */
  char *summary; /* for people */
  bool has_mismatch;
} SearchOutcome;

/* Takes a sweep of the study as its file has it, and writes DIR/search/candidates.csv. */
bool search_run(const Sweep *sweep, SweepRunner *run, SearchOutcome *outcome, Error *error);
void search_outcome_free(SearchOutcome *outcome);
