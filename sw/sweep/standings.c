#include "sw/sweep/standings.h"

#include <math.h>
#include <string.h>
#include "base/file.h"

/* A slower clock takes fewer cycles, as memory seems nearer, so times are compared. Results from
 * before the counter of launch cycles have no overhead. */
Figure run_time(const Results *results, size_t program, size_t variant, Overhead overhead) {
  double launching = results_value(results, program, variant, "launch_cycles");
  double clock = results_value(results, program, variant, "clock_mhz");
  Figure time = results_figure(results, program, variant, "cycles",
                               overhead == WITHOUT_LAUNCHES && launching > 0 ? launching : 0);
  for (size_t i = 0; clock > 0 && i < time.count; i++) time.logs[i] -= log(clock);
  return time;
}

static Figure ratio_of(const Results *results, size_t program, size_t variant, size_t other,
                       Overhead overhead) {
  Figure own = run_time(results, program, variant, overhead);
  if (variant == other) return figure_over_itself(&own);
  Figure theirs = run_time(results, program, other, overhead);
  return figure_ratio(&theirs, &own);
}

Figure speedup_of(const Results *results, size_t program, size_t variant, Overhead overhead) {
  return ratio_of(results, program, variant, results->variants[variant].baseline, overhead);
}

static Figure mean_of(const Standings *standings, size_t variant, size_t other, Overhead overhead) {
  Mean mean = {0};
  for (size_t program = 0; program < arrlenu(standings->results->programs); program++) {
    if (!standings->is_counted[program]) continue;
    Figure ratio = ratio_of(standings->results, program, variant, other, overhead);
    mean_add(&mean, &ratio);
  }
  return mean_figure(&mean);
}

Figure standings_compare(const Standings *standings, size_t variant, size_t other) {
  return mean_of(standings, variant, other, WITH_LAUNCHES);
}

static double mean_value(const Standings *standings, size_t variant) {
  return figure_interval(&standings->variants[variant].means[WITH_LAUNCHES]).value;
}

static bool is_rival(const Standings *standings, size_t variant, size_t baseline) {
  const ResultsVariant *own = &standings->results->variants[variant];
  return own->baseline == baseline && !own->is_bound && !isnan(mean_value(standings, variant));
}

static void find_leaders(Standings *standings, size_t baseline) {
  size_t count = arrlenu(standings->results->variants), best = baseline;
  for (size_t i = baseline; i < count; i++)
    if (is_rival(standings, i, baseline) && mean_value(standings, i) > mean_value(standings, best))
      best = i;
  for (size_t i = baseline; i < count; i++) {
    if (!is_rival(standings, i, baseline)) continue;
    Figure lead = standings_compare(standings, best, i);
    standings->variants[i].leads = figure_is_tie(&lead);
  }
}

Standings standings_of(const Results *results) {
  size_t programs = arrlenu(results->programs), variants = arrlenu(results->variants);
  Standings standings = {results, xcalloc(variants, sizeof(Standing)),
                         .is_counted = xcalloc(programs, sizeof(bool))};
  bool *has = xcalloc(programs * variants, sizeof *has);
  for (size_t i = 0; i < programs * variants; i++) {
    has[i] = !results->variants[i % variants].is_bound &&
             speedup_of(results, i / variants, i % variants, WITH_LAUNCHES).count;
    standings.has_overhead |=
        results_value(results, i / variants, i % variants, "launch_cycles") > 0;
  }
  standings.counted = common_programs(has, programs, variants, standings.is_counted);
  free(has);
  for (size_t i = 0; i < variants; i++)
    for (Overhead overhead = 0; overhead < OVERHEAD_KINDS; overhead++)
      standings.variants[i].means[overhead] =
          mean_of(&standings, i, results->variants[i].baseline, overhead);
  for (size_t i = 0; i < variants; i++)
    if (results->variants[i].baseline == i) find_leaders(&standings, i);
  return standings;
}

void standings_free(Standings *standings) {
  free(standings->variants);
  free(standings->is_counted);
}

/* How its timed launches differ from those of the program's first run; or "". */
static const char *timed_others(const Results *results, size_t program, size_t variant) {
  const char *words = results_text(results, program, variant, "launches_differ");
  return has_prefix(words, TIMED_OTHERS) ? words : "";
}

static bool timed_alike(const Standings *standings, size_t variant, size_t other) {
  const Results *results = standings->results;
  for (size_t program = 0; program < arrlenu(results->programs); program++)
    if (standings->is_counted[program] &&
        strcmp(timed_others(results, program, variant), timed_others(results, program, other)) != 0)
      return false;
  return true;
}

char *standings_verdict(const Standings *standings, size_t baseline) {
  enum { MAX_NAMED = 8 };
  const ResultsVariant *variants = standings->results->variants;
  size_t rivals = 0, leaders = 0, size;
  bool has_intervals = true, are_alike = true;
  for (size_t i = baseline; i < arrlenu(variants); i++) {
    if (!is_rival(standings, i, baseline)) continue;
    const Standing *own = &standings->variants[i];
    rivals++;
    leaders += own->leads;
    are_alike &= timed_alike(standings, i, baseline);
    const Figure *mean = &own->means[WITH_LAUNCHES]; /* sampling's error is not that of timing */
    has_intervals &= i == baseline || mean->count > 1 || (mean->doubt && !mean->is_estimate);
  }
  if (rivals < 2) return NULL;
  if (!are_alike) return xstrdup("no winner: the variants timed different launches");
  if (!has_intervals) return xstrdup("no winner: without repeats, any difference may be noise");
  if (leaders > MAX_NAMED) return xasprintf("no winner: %zu variants tie", leaders);
  char *text;
  FILE *stream = open_memstream(&text, &size);
  fputs(leaders == 1 ? "winner: " : "no winner: ", stream);
  for (size_t i = baseline, left = leaders; left; i++) {
    if (!is_rival(standings, i, baseline) || !standings->variants[i].leads) continue;
    left--;
    fprintf(stream, "%s%s", variants[i].short_name, left > 1 ? ", " : left ? " and " : "");
  }
  if (leaders > 1) fputs(" tie", stream);
  fclose(stream);
  return text;
}
