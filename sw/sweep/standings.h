/* What a sweep's results come to: speed-ups, their means, and who leads. */
#pragma once

#include "sw/sweep/results.h"

/* Launches cost cycles that no scheduler can win back, and so dilute a speed-up. */
typedef enum { WITH_LAUNCHES, WITHOUT_LAUNCHES, OVERHEAD_KINDS } Overhead;

/* A run's cycles over its clock. Without a column of clocks, they are alike. */
Figure run_time(const Results *results, size_t program, size_t variant, Overhead overhead);

/* The time of the variant's baseline over its own. A baseline's is exactly 1, with no interval. */
Figure speedup_of(const Results *results, size_t program, size_t variant, Overhead overhead);

typedef struct {
  Figure means[OVERHEAD_KINDS]; /* of its speed-ups */
  bool leads;                   /* it has its setting's best mean, or ties with that */
} Standing;

typedef struct {
  const Results *results;
  Standing *variants;
  bool *is_counted; /* by program: whether it is in the means, as common_programs() says */
  size_t counted;
  bool has_overhead;
} Standings;

Standings standings_of(const Results *results);
void standings_free(Standings *standings);

/* The mean speed-up of one variant over any other. */
Figure standings_compare(const Standings *standings, size_t variant, size_t other);

/* Who wins the setting of this baseline, such as "winner: lrr" or "no winner: gto and lrr tie"; or
 * NULL if it has no two rivals. The caller frees it. */
char *standings_verdict(const Standings *standings, size_t baseline);

/* The tables of speed-ups that end a sweep, and what casts doubt on them. */
void standings_print(const Standings *standings, FILE *stream);
