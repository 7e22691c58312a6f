#include "sw/sweep/search.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/random.h"
#include "base/suggest.h"
#include "sw/sweep/interrupt.h"

enum { USUAL_CANDIDATES = 32 }; /* what the budget allows if the study states none */

typedef struct {
  char *key;     /* its text: KEY=VALUE..., or UNTUNED */
  size_t *point; /* each parameter's index among its values; NULL for UNTUNED */
  double score;  /* the mean logarithm of its cycles; INFINITY if a run failed */
} Candidate;

typedef struct {
  const Sweep *sweep;
  const SearchParameter *parameters;
  SweepRunner *run;
  Candidate *candidates; /* an stb_ds map, in the order of their trial */
  size_t tried;          /* the rest wait for the next round */
  size_t limit, runs_each;
  char *programs; /* the labels of those to tune on */
  Random random;
  SearchOutcome *outcome;
} Search;

static bool read_round(const Search *search, char **candidates, bool is_tuning, Study *study,
                       Error *error) {
  StudyRequest request = search->sweep->study->request;
  request.candidates = candidates;
  request.is_tuning = is_tuning;
  return study_read(study, search->sweep->study->path, &request, error);
}

/* ---- Before any run ---- */

static bool check_policy(const Study *round, const SearchParameter *parameter, Error *error) {
  RunOptions options = {0};
  bool ok = study_options(round, 0, &options, error);
  const char *policy = policy_of_key(parameter->key);
  if (ok && !options.cosim.rtl_files[0] &&
      !(policy && (names_match(policy, warp_policy_names[options.config.warp_policy]) ||
                   names_match(policy, block_policy_names[options.config.block_policy]))))
    ok = fail(error, "%s:%d: the search tunes the last variant, whose schedulers have no %s",
              basename(round->path), parameter->line, parameter->key);
  run_options_free(&options);
  return ok;
}

/* Each value is tried alone; those that only do not go together fail in their runs. */
static bool check_values(const Search *search, Error *error) {
  char **singles = NULL;
  for (const SearchParameter *each = search->parameters;
       each < search->parameters + arrlen(search->parameters); each++)
    for (size_t i = 0; i < arrlenu(each->values); i++)
      arrput(singles, xasprintf("%s=%s", each->key, each->values[i]));
  Study study;
  bool ok = read_round(search, singles, false, &study, error);
  study_free(&study);
  strings_free(singles);
  return ok;
}

static bool prepare(Search *search, Error *error) {
  char **untuned = NULL;
  arrput(untuned, xstrdup(UNTUNED));
  Study round;
  bool ok = read_round(search, untuned, true, &round, error);
  for (size_t i = 0; ok && i < arrlenu(search->parameters); i++)
    ok = check_policy(&round, &search->parameters[i], error);
  for (size_t i = 0; i < arrlenu(round.programs); i++)
    words_append(&search->programs, ", ", round.programs[i].label);
  search->runs_each = arrlenu(round.programs) * round.combinations;
  size_t budget = round.search.budget;
  if (ok) search->limit = budget ? budget / search->runs_each : USUAL_CANDIDATES;
  if (ok && search->limit < 2)
    ok = fail(error, "%s: each candidate takes %zu runs, so the budget must be at least %zu",
              basename(round.path), search->runs_each, 2 * search->runs_each);
  study_free(&round);
  strings_free(untuned);
  return ok && check_values(search, error);
}

/* ---- Choosing candidates ---- */

static size_t room(const Search *search) { return search->limit - shlenu(search->candidates); }

/* Adds it to the next round, if it is new and the budget allows. */
static void propose(Search *search, const size_t *point) {
  size_t count = arrlenu(search->parameters);
  char *text = xstrdup("");
  for (size_t i = 0; i < count; i++) {
    words_append(&text, " ", search->parameters[i].key);
    words_append(&text, "=", search->parameters[i].values[point[i]]);
  }
  if (!room(search) || shgeti(search->candidates, text) >= 0) return free(text);
  size_t *copy = memcpy(xcalloc(count, sizeof *copy), point, count * sizeof *copy);
  shputs(search->candidates, ((Candidate){text, copy, INFINITY}));
}

static double space_size(const Search *search) {
  double size = 1;
  for (size_t i = 0; i < arrlenu(search->parameters); i++)
    size *= (double)arrlenu(search->parameters[i].values);
  return size;
}

static void propose_all(Search *search, size_t *point, size_t parameter) {
  if (parameter == arrlenu(search->parameters)) return propose(search, point);
  for (size_t i = 0; i < arrlenu(search->parameters[parameter].values); i++) {
    point[parameter] = i;
    propose_all(search, point, parameter + 1);
  }
}

/* A Latin hypercube: each parameter takes one value from each of `count` parts of its range. */
static void propose_sample(Search *search, size_t count) {
  size_t width = arrlenu(search->parameters), *points = xcalloc(count * width, sizeof *points);
  for (size_t parameter = 0; parameter < width; parameter++) {
    uint32_t values = (uint32_t)arrlenu(search->parameters[parameter].values);
    for (size_t i = 0; i < count; i++) {
      size_t other = random_below(&search->random, (uint32_t)i + 1);
      points[i * width + parameter] = points[other * width + parameter];
      points[other * width + parameter] =
          (i * values + random_below(&search->random, values)) / count;
    }
  }
  for (size_t i = 0; i < count; i++) propose(search, &points[i * width]);
  free(points);
}

/* Those that differ in one parameter, by one `parts`th of its range or else by one value. Returns
 * whether every step was by one value. */
static bool propose_neighbours(Search *search, const size_t *centre, size_t parts, size_t *point) {
  bool is_finest = true;
  for (size_t i = 0; i < arrlenu(search->parameters); i++) {
    memcpy(point, centre, arrlenu(search->parameters) * sizeof *point);
    size_t count = arrlenu(search->parameters[i].values), step = MAX(1, count / parts);
    point[i] = centre[i] - MIN(centre[i], step);
    propose(search, point);
    point[i] = MIN(centre[i] + step, count - 1);
    propose(search, point);
    is_finest &= step == 1;
  }
  return is_finest;
}

/* From number `first` on. The earlier one wins a draw, and the defaults are the first of all. */
static const Candidate *best_from(const Search *search, size_t first) {
  const Candidate *best = &search->candidates[first];
  for (size_t i = first; i < search->tried; i++)
    if (search->candidates[i].score < best->score) best = &search->candidates[i];
  return best;
}

/* Once the best has no new neighbour, what is left of the budget goes to further samples. */
static void propose_more(Search *search, size_t *point) {
  bool is_finest = false;
  for (size_t parts = 4; !is_finest && search->tried == shlenu(search->candidates); parts *= 2)
    is_finest = propose_neighbours(search, best_from(search, 1)->point, parts, point);
  while (room(search) && search->tried == shlenu(search->candidates))
    propose_sample(search, (room(search) + 1) / 2);
}

/* ---- Running them ---- */

/* A round's combinations go by candidate, and then by setting. */
static void take_scores(Search *search, const Sweep *round) {
  Candidate *fresh = &search->candidates[search->tried];
  size_t count = shlenu(search->candidates) - search->tried;
  size_t combinations = round->study->combinations;
  for (size_t i = 0; i < count; i++) fresh[i].score = 0;
  for (size_t job = 0; job < sweep_job_count(round); job++) {
    Receipt receipt = job_receipt(round, job);
    double cycles = receipt.readings ? (double)receipt.readings[0].counts[0] : 0;
    fresh[job % combinations * count / combinations].score +=
        cycles ? log(cycles) / (double)search->runs_each : INFINITY;
    search->outcome->has_mismatch |= receipt.status == STATUS_MISMATCH;
    receipt_free(&receipt);
  }
  search->tried += count;
}

static bool run_round(Search *search, Error *error) {
  char **texts = NULL, *folder = xasprintf("%s/search", search->sweep->folder);
  char *logs = xasprintf("%s/logs", folder);
  for (size_t i = search->tried; i < shlenu(search->candidates); i++)
    arrput(texts, search->candidates[i].key);
  fprintf(stderr, "heddle: searching: candidates %zu to %zu of at most %zu\n", search->tried + 1,
          shlenu(search->candidates), search->limit);
  Study study;
  Sweep round = *search->sweep;
  round.study = &study;
  round.folder = folder;
  bool ok = read_round(search, texts, true, &study, error) && make_folders(logs, error) &&
            search->run(&round, error);
  if (ok) take_scores(search, &round);
  study_free(&study);
  arrfree(texts);
  free(logs);
  free(folder);
  return ok;
}

static bool explore(Search *search, Error *error) {
  size_t *point = xcalloc(arrlenu(search->parameters), sizeof *point);
  shputs(search->candidates, ((Candidate){xstrdup(UNTUNED), .score = INFINITY}));
  bool is_exhaustive = space_size(search) <= (double)room(search);
  if (is_exhaustive)
    propose_all(search, point, 0);
  else
    propose_sample(search, search->limit / 2);
  bool ok = run_round(search, error);
  while (ok && !is_exhaustive && room(search) && !interrupt_signal() &&
         isfinite(best_from(search, 0)->score)) {
    propose_more(search, point);
    ok = run_round(search, error);
  }
  free(point);
  return ok;
}

/* ---- The outcome ---- */

static bool write_candidates(const Search *search, Error *error) {
  Table table = {0};
  table_start_row(&table);
  table_add(&table, "candidate");
  table_add(&table, "mean_cycles");
  for (size_t i = 0; i < search->tried; i++) {
    const Candidate *each = &search->candidates[i];
    table_start_row(&table);
    table_add(&table, "%s", each->key);
    table_take(&table, isfinite(each->score) ? xasprintf("%.1f", exp(each->score)) : NULL);
  }
  char *path = xasprintf("%s/search/candidates.csv", search->sweep->folder);
  bool ok = table_write(&table, path, FILE_UNGUARDED, error);
  free(path);
  table_free(&table);
  return ok;
}

static bool conclude(const Search *search, Error *error) {
  const Candidate *best = best_from(search, 0);
  if (!isfinite(best->score))
    return fail_with(error, search->outcome->has_mismatch ? STATUS_MISMATCH : STATUS_UNABLE,
                     "no candidate took cycles on every program to tune on; see %s/search/logs",
                     search->sweep->folder);
  size_t failed = 0;
  for (size_t i = 0; i < search->tried; i++) failed += search->candidates[i].score == INFINITY;
  arrput(search->outcome->best, xstrdup(best->key));
  search->outcome->summary = xasprintf(
      "tuned: %s\n"
      "  the best of %zu candidates (%zu failed), in %zu runs of a budget of %zu\n"
      "  on %s, which the results leave out",
      best->key, search->tried, failed, search->tried * search->runs_each,
      MAX(search->sweep->study->search.budget, search->limit * search->runs_each),
      search->programs);
  return true;
}

bool search_run(const Sweep *sweep, SweepRunner *run, SearchOutcome *outcome, Error *error) {
  Search search = {sweep, sweep->study->search.parameters, run, .programs = xstrdup(""),
                   .outcome = outcome};
  bool ok = prepare(&search, error) && explore(&search, error) &&
            (interrupt_signal() || (write_candidates(&search, error) && conclude(&search, error)));
  for (size_t i = 0; i < shlenu(search.candidates); i++) {
    free(search.candidates[i].key);
    free(search.candidates[i].point);
  }
  shfree(search.candidates);
  free(search.programs);
  return ok;
}

void search_outcome_free(SearchOutcome *outcome) {
  strings_free(outcome->best);
  free(outcome->summary);
}
