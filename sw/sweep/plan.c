/* Which combinations a study runs, and which of them are rivals. */
#include <string.h>

#include "base/alloc.h"
#include "base/suggest.h"
#include "sw/sweep/study.h"

static const struct {
  const char *key, *title;
} bounds[BOUND_KINDS] = {{"ideal.barriers", "no barrier wait"},
                         {"ideal.mshrs", "no MSHR limit"},
                         {"ideal.fetch", "perfect front end"},
                         {"ideal.reuse", "perfect reuse"}};

bool bounds_add(unsigned *set, const char *name, Error *error) {
  const char *names[BOUND_KINDS + 3] = {[BOUND_KINDS] = "all", "yes", "no"};
  for (size_t i = 0; i < BOUND_KINDS; i++) names[i] = strchr(bounds[i].key, '.') + 1;
  int index = find_name("bound", name, names, COUNT_OF(names), error);
  if (index >= 0 && index < BOUND_KINDS) *set |= 1U << index;
  if (index >= BOUND_KINDS && strcmp(names[index], "no") != 0) *set = ALL_BOUNDS;
  return index >= 0;
}

char *bounds_in_force(const GpuConfig *config) {
  const uint32_t is_on[BOUND_KINDS] = {config->ideal_barriers, config->ideal_mshrs,
                                       config->ideal_fetch, config->ideal_reuse};
  char *names = xstrdup("");
  for (size_t i = 0; i < BOUND_KINDS; i++)
    if (is_on[i]) words_append(&names, " ", strchr(bounds[i].key, '.') + 1);
  return names;
}

/* A study is about the highest of these that it sweeps. Its other axes make the settings. */
typedef enum { ABOUT_THE_GPU, ABOUT_THE_CODE, ABOUT_SCHEDULERS } Subject;

static Subject subject_of_setting(const StudySetting *setting) {
  const char *key = setting->key, *option = setting->option;
  if (key) return policy_of_key(key) || rtl_setting_name(key) ? ABOUT_SCHEDULERS : ABOUT_THE_GPU;
  if (setting->port != NO_PORT || !strcmp(option, "rtl")) return ABOUT_SCHEDULERS;
  return !strcmp(option, "opt") || !strcmp(option, "compiler") ? ABOUT_THE_CODE : ABOUT_THE_GPU;
}

static Subject subject_of(const Axis *axis) {
  Subject subject = ABOUT_THE_GPU;
  for (const StudyChoice *each = axis->choices; each < axis->choices + arrlen(axis->choices);
       each++)
    for (size_t i = 0; i < arrlenu(each->settings); i++)
      subject = MAX(subject, subject_of_setting(&each->settings[i]));
  return subject;
}

static void mark_settings(Study *study) {
  Subject subject = study->search.parameters ? ABOUT_SCHEDULERS : ABOUT_THE_GPU;
  for (const Axis *axis = study->axes; axis < study->axes + arrlen(study->axes); axis++)
    if (arrlenu(axis->choices) > 1) subject = MAX(subject, subject_of(axis));
  for (Axis *axis = study->axes; axis < study->axes + arrlen(study->axes); axis++)
    axis->is_setting = arrlenu(axis->choices) > 1 && subject_of(axis) < subject;
}

char *study_setting(const Study *study, size_t combination) {
  char *text = xstrdup("");
  for (size_t axis = 0; axis < arrlenu(study->axes); axis++) {
    if (!study->axes[axis].is_setting) continue;
    words_append(&text, " ", study->axes[axis].name);
    words_append(&text, "=", study_choice(study, combination, axis)->name);
  }
  return text;
}

/* Its first choice has no name, and changes nothing. */
static Axis *add_axis(Study *study, const char *name) {
  arrput(study->axes, ((Axis){.name = xstrdup(name), .origin = FROM_SWEEP}));
  arrput(arrlast(study->axes).choices, ((StudyChoice){.name = xstrdup("")}));
  return &arrlast(study->axes);
}

static bool add_candidates(Study *study, Error *error) {
  char *const *candidates = study->request.candidates;
  Axis *axis = add_axis(study, "tuned");
  bool ok = true;
  for (size_t i = 0; ok && i < arrlenu(candidates); i++) {
    arrput(axis->choices, ((StudyChoice){.name = xstrdup(candidates[i])}));
    ok = !strcmp(candidates[i], UNTUNED) ||
         choice_add_all(&arrlast(axis->choices), study, candidates[i], error);
  }
  return ok;
}

static bool add_bounds(Study *study, Error *error) {
  Axis *axis = add_axis(study, "bound");
  bool ok = true;
  for (size_t i = 0; ok && i < BOUND_KINDS; i++) {
    if (!(study->bounds >> i & 1)) continue;
    arrput(axis->choices, ((StudyChoice){.name = xstrdup(bounds[i].title)}));
    ok = choice_add(&arrlast(axis->choices), study, bounds[i].key, "1", error);
  }
  return ok;
}

/* Whether a place among the first `axes` axes is its setting's first rival, or its last. */
static bool is_at_end(const Study *study, size_t axes, size_t place, bool wants_last) {
  while (axes-- > 0) {
    size_t count = arrlenu(study->axes[axes].choices);
    if (!study->axes[axes].is_setting && place % count != (wants_last ? count - 1 : 0))
      return false;
    place /= count;
  }
  return true;
}

/* Of each setting, the last rival is tuned, and the first is given ideal hardware. */
static void list_combinations(Study *study, size_t own_axes, size_t own_places) {
  size_t tunings = 1 + arrlenu(study->request.candidates);
  size_t ideals = 1 + (size_t)__builtin_popcount(study->bounds);
  for (size_t place = 0; !study->request.is_tuning && place < own_places; place++)
    arrput(study->places, place * tunings * ideals);
  bool is_a_copy =
      tunings == 2 && !study->request.is_tuning && !strcmp(study->request.candidates[0], UNTUNED);
  for (size_t tuning = 1; tuning < tunings && !is_a_copy; tuning++)
    for (size_t place = 0; place < own_places; place++)
      if (is_at_end(study, own_axes, place, true))
        arrput(study->places, (place * tunings + tuning) * ideals);
  for (size_t place = 0; place < own_places; place++)
    for (size_t ideal = 1; ideal < ideals && is_at_end(study, own_axes, place, false); ideal++)
      arrput(study->places, place * tunings * ideals + ideal);
  study->combinations = arrlenu(study->places);
}

bool study_plan(Study *study, Error *error) {
  size_t own_axes = arrlenu(study->axes), own_places = 1;
  for (size_t i = 0; i < own_axes; i++) {
    own_places *= arrlenu(study->axes[i].choices);
    if (own_places * arrlenu(study->programs) > STUDY_MAX_RUNS)
      return fail(error, "it asks for more than %d runs", STUDY_MAX_RUNS);
  }
  mark_settings(study);
  if (study->request.candidates && !add_candidates(study, error)) return false;
  if (study->bounds && !add_bounds(study, error)) return false;
  list_combinations(study, own_axes, own_places);
  return true;
}
