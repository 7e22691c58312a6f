/* Here a launch's time is its cycles without launch overhead, which is known. */
#include "sw/session/strata.h"

#include <math.h>

#include "base/alloc.h"
#include "base/random.h"
#include "sw/session/scaling.h"

enum {
  AFTER_COLD = 8, /* the stretch after a timed launch that met cold caches */
  GROWTH = 16,   /* a stretch is at most so many times all before it, and half the run's launches */
  SHORTEST = 32, /* however much the times vary */
  ALWAYS_FINE = 128, /* and no longer than this, or a tenth of the run so far */
  WARM_UP = 16,      /* timed launches in a row that warm the L1s for a sample */
  OWN_WARM_UP = 4,   /* or so many of its own family among them */
  FIT_POINTS = 32
};

#define STANDARD_ERROR 0.01 /* that is aimed at, as a part of the run's time */

/* Of a stratum's times, before two can be compared, or since the last. */
#define UNKNOWN_SPREAD 0.1

enum { BLOCKS, INSTRUCTIONS, REQUESTS, LONGEST, MISSES, FEATURES };

/* A stratum reaches so many times above and below its first launch. */
static const double reach[FEATURES] = {2, 1.5, 1.5, 1.5, 3};

typedef struct {
  double logs[FEATURES];
  double size; /* the logarithm of what its time is taken to follow */
  double work; /* what its other counters are taken to follow */
} Features;

typedef struct {
  Features features;
  Counters counters;
  bool is_typical; /* it was of this stratum, and its caches were warm */
} Sample;

/* Untimed launches that await their stretch's sample. */
typedef struct {
  Multiple sums; /* of `weight_of`, and of work */
  Counters told;
} Backlog;

typedef struct {
  Features first;
  double exponent; /* of the size, in the time */
  Sample sample;
  Backlog backlog;
  uint64_t launches, pick, stretch_end; /* the latter two count launches */
  bool has_sampled;                     /* in this stretch */

  /* The estimate is a sum of samples times weights, so its variance is theirs times
   * these squares. */
  double represented;   /* the time that the present sample stands for */
  double squares;       /* of that for earlier samples, and of each untimed launch's time */
  double misfit, pairs; /* half the squared relative errors of each sample's forecast of the next */
  Uncertainty told;
} Stratum;

typedef struct {
  double size, time; /* logarithms */
} Point;

typedef struct {
  uint64_t key;
  Stratum *strata;          /* stb_ds array */
  Point points[FIT_POINTS]; /* its latest timed launches */
  uint64_t fitted;
  uint64_t last_timed; /* a number among all launches */
  unsigned in_a_row;   /* its timed launches since any was untimed */
} Family;

struct Strata {
  Family *families; /* stb_ds map */
  Random random;
  double sms, time;
  uint64_t slots;
  uint64_t launches, last_untimed; /* numbers from 1 */
  uint64_t warming_for;            /* a family until whose next launch all are timed, or 0 */
};

Strata *strata_create(const GpuConfig *config, uint64_t seed) {
  Strata *strata = xmalloc(sizeof *strata);
  *strata = (Strata){.random = {seed},
                     .sms = config->gpu_sms,
                     .slots = (uint64_t)config->gpu_sms * config->sm_slots};
  hmdefaults(strata->families, (Family){0});
  return strata;
}

void strata_destroy(Strata *strata) {
  if (!strata) return;
  for (size_t i = 0; i < hmlenu(strata->families); i++) arrfree(strata->families[i].strata);
  hmfree(strata->families);
  free(strata);
}

/* Sorting. */

/* What is added keeps amounts that take next to no time from making strata. */
static Features features_of(const Strata *strata, const LaunchWork *work) {
  double sms = strata->sms, requests = (double)work->requests;
  double total = (double)work->instructions + requests;
  return (Features){{[BLOCKS] = log((double)work->blocks + sms / 2),
                     [INSTRUCTIONS] = log((double)work->instructions + 64 * sms),
                     [REQUESTS] = log(requests + 32 * sms),
                     [LONGEST] = log((double)work->longest + 128),
                     [MISSES] = log((double)work->misses + requests / 16 + 64)},
                    .size = log(total / sms + (double)work->longest + 1),
                    .work = total + 1};
}

/* 1 is the edge of a stratum. */
static double distance(const Features *a, const Features *b) {
  double most = 0;
  for (size_t i = 0; i < FEATURES; i++)
    most = MAX(most, fabs(a->logs[i] - b->logs[i]) / log(reach[i]));
  return most;
}

static Stratum *nearest(const Family *family, const Features *features, double within) {
  Stratum *best = NULL;
  for (Stratum *each = family->strata; each < family->strata + arrlen(family->strata); each++) {
    double apart = distance(&each->first, features);
    if (apart >= within) continue;
    within = apart;
    best = each;
  }
  return best;
}

/* The slope of the family's times near a size, by least squares. Until sizes differ, it is
 * a half. */
static double fit_exponent(const Family *family, double size) {
  double n = 1e-9, x = 0, y = 0, xx = 0, xy = 0, doubt = 0.003;
  for (const Point *at = family->points; at < family->points + MIN(family->fitted, FIT_POINTS);
       at++) {
    double dx = at->size - size, weight = exp(-2 * dx * dx);
    n += weight;
    x += weight * dx;
    y += weight * at->time;
    xx += weight * dx * dx;
    xy += weight * dx * at->time;
  }
  double slope = (xy - x * y / n + doubt / 2) / (xx - x * x / n + doubt);
  return MIN(MAX(slope, 0), 1.25);
}

/* A new one borrows its neighbour's sample. */
static Stratum *stratum_of(Family *family, const Features *features) {
  Stratum *stratum = nearest(family, features, 1);
  if (stratum) return stratum;
  const Stratum *neighbour = nearest(family, features, INFINITY);
  Stratum fresh = {*features, fit_exponent(family, features->size), .stretch_end = 1};
  if (neighbour) fresh.sample = neighbour->sample;
  fresh.sample.is_typical = false;
  arrput(family->strata, fresh);
  return &arrlast(family->strata);
}

static Family *family_of(Strata *strata, uint64_t key) {
  if (hmgeti(strata->families, key) < 0) hmputs(strata->families, ((Family){.key = key}));
  return hmgetp(strata->families, key);
}

/* Choosing. */

static bool is_due(const Stratum *stratum) {
  return !stratum || (!stratum->has_sampled && stratum->launches >= stratum->pick);
}

bool strata_want_timed(const Strata *strata, const Candidate *candidate) {
  Family *families = strata->families;
  Features features = features_of(strata, &candidate->work);
  return strata->warming_for || is_due(nearest(hmgetp(families, candidate->family), &features, 1));
}

static bool is_warm(const Strata *strata, const Family *family, const Candidate *candidate) {
  return !candidate->needs_warm_up || !strata->last_untimed || family->in_a_row >= OWN_WARM_UP ||
         strata->launches > strata->last_untimed + WARM_UP;
}

static double time_of(const Counters *counters) {
  return (double)(counters->cycles - counters->launch_cycles);
}

static double spread_squared(const Stratum *stratum) {
  if (stratum->pairs) return stratum->misfit / stratum->pairs;
  double beyond = distance(&stratum->first, &stratum->sample.features);
  return pow(UNKNOWN_SPREAD * MAX(beyond, 1), 2);
}

/* Each stratum is allowed the part of the variance that it has of the time. */
static void plan_stretch(Strata *strata, Stratum *stratum) {
  double run = strata->time / (time_of(&stratum->sample.counters) + 1); /* in such launches */
  double length = MIN(MAX(run / 10, ALWAYS_FINE), (double)(GROWTH * stratum->launches));
  length = MIN(length, MAX((double)strata->launches / 2, AFTER_COLD));
  if (stratum->pairs)
    length = MIN(length, MAX(2 * pow(STANDARD_ERROR, 2) * run / (spread_squared(stratum) + 1e-12),
                             SHORTEST));
  if (!stratum->sample.is_typical) length = AFTER_COLD;
  uint32_t launches = (uint32_t)MIN(length, UINT32_MAX);
  stratum->pick = stratum->launches + random_below(&strata->random, launches);
  stratum->stretch_end = stratum->launches + launches;
  stratum->has_sampled = false;
}

/* Estimating. */

static double weight_of(const Stratum *stratum, const Features *features) {
  return exp(stratum->exponent * (features->size - stratum->first.size));
}

static void estimate(const Strata *strata, const Stratum *stratum, Multiple sums,
                     Counters *counters) {
  const Sample *sample = &stratum->sample;
  sums.time /= weight_of(stratum, &sample->features);
  sums.work /= sample->features.work;
  counters_scale(counters, &sample->counters, sums, strata->slots);
}

static Uncertainty count_launch(Strata *strata, Family *family, Stratum *stratum, double time) {
  strata->time += time;
  if (++stratum->launches >= stratum->stretch_end && stratum->has_sampled) {
    stratum->exponent = fit_exponent(family, stratum->first.size);
    plan_stretch(strata, stratum);
  }
  double variance = spread_squared(stratum) * (stratum->squares + pow(stratum->represented, 2)) +
                    pow(UNKNOWN_SPREAD * time_of(&stratum->backlog.told), 2);
  Uncertainty before = stratum->told;
  stratum->told =
      (Uncertainty){variance, variance * variance / (stratum->pairs ? stratum->pairs : 4), 1};
  return (Uncertainty){variance - before.variance, stratum->told.doubt - before.doubt,
                       1 - before.strata};
}

static void take_sample(const Strata *strata, Stratum *stratum, const Sample *sample,
                        Counters *correction) {
  if (stratum->sample.is_typical) {
    double time = time_of(&sample->counters);
    double forecast = time_of(&stratum->sample.counters) * weight_of(stratum, &sample->features) /
                      weight_of(stratum, &stratum->sample.features);
    stratum->misfit += pow(2 * (time - forecast) / (time + forecast + 1), 2) / 2;
    stratum->pairs++;
  }
  stratum->sample = *sample;
  stratum->has_sampled = true;
  const Backlog *backlog = &stratum->backlog;
  *correction = backlog->told;
  estimate(strata, stratum, backlog->sums, correction);
  stratum->squares += pow(stratum->represented - time_of(&backlog->told), 2);
  stratum->represented = time_of(correction);
  counters_subtract(correction, &backlog->told);
  stratum->backlog = (Backlog){0};
}

/* Gives a launch its stratum's counters in place of its own. */
static void impute(const Strata *strata, Stratum *stratum, const Features *features,
                   Counters *counters) {
  Multiple own = {1, weight_of(stratum, features), features->work};
  estimate(strata, stratum, own, counters);
  if (!stratum->has_sampled) {
    Backlog *backlog = &stratum->backlog;
    backlog->sums.launches++;
    backlog->sums.time += own.time;
    backlog->sums.work += own.work;
    counters_add(&backlog->told, counters);
  }
  stratum->represented += time_of(counters);
  stratum->squares += pow(time_of(counters), 2);
}

Uncertainty strata_add_timed(Strata *strata, const Candidate *candidate, const Counters *counters,
                             Counters *correction) {
  Family *family = family_of(strata, candidate->family);
  strata->launches++;
  if (family->last_timed < strata->last_untimed) family->in_a_row = 0;
  bool is_ready = is_warm(strata, family, candidate);
  Sample sample = {features_of(strata, &candidate->work), *counters,
                   is_ready && family->last_timed};
  family->in_a_row++;
  family->last_timed = strata->launches;
  if (sample.is_typical)
    family->points[family->fitted++ % FIT_POINTS] =
        (Point){sample.features.size, log(time_of(counters) + 1)};

  Stratum *stratum = stratum_of(family, &sample.features);
  *correction = (Counters){0};
  if (!is_ready && stratum->launches) { /* it met colder caches than in a full run */
    *correction = *counters;
    impute(strata, stratum, &sample.features, correction);
    counters_subtract(correction, counters);
  } else if (is_due(stratum)) {
    take_sample(strata, stratum, &sample, correction);
  }
  if (strata->warming_for == family->key || strata->launches > strata->last_untimed + WARM_UP)
    strata->warming_for = 0;
  if (!is_ready && is_due(stratum) && !strata->warming_for) strata->warming_for = family->key;
  return count_launch(strata, family, stratum, time_of(counters));
}

Uncertainty strata_add_untimed(Strata *strata, const Candidate *candidate, Counters *counters) {
  Family *family = family_of(strata, candidate->family);
  Features features = features_of(strata, &candidate->work);
  Stratum *stratum = stratum_of(family, &features);
  strata->last_untimed = ++strata->launches;
  impute(strata, stratum, &features, counters);
  return count_launch(strata, family, stratum, time_of(counters));
}
