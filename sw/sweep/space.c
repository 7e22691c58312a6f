#include "sw/sweep/space.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/suggest.h"
#include "base/words.h"
#include "sw/sweep/keys.h"

enum { RANGE_VALUES = 32, MAX_PARAMETERS = 32, MAX_BUDGET = 100000 };

static void add_once(SearchParameter *parameter, char *value) {
  for (size_t i = 0; i < arrlenu(parameter->values); i++)
    if (!strcmp(parameter->values[i], value)) return free(value);
  arrput(parameter->values, value);
}

/* A value, or A..B. A long range gets values that grow in proportion, since 1 differs more from 2
 * than 1,001 from 1,002. */
static bool add_values(SearchParameter *parameter, char *word, Error *error) {
  char *dots = strstr(word, "..");
  if (!dots) return add_once(parameter, xstrdup(word)), true;
  *dots = '\0';
  uint64_t value, last;
  if (!parse_whole("a range's start", word, 0, INT32_MAX, &value, error) ||
      !parse_whole("a range's end", dots + 2, value, INT32_MAX, &last, error))
    return false;
  for (int left = RANGE_VALUES - 1; value < last; left--) {
    add_once(parameter, xasprintf("%" PRIu64, value));
    double next = value ? round((double)value * pow((double)last / (double)value, 1.0 / left)) : 0;
    value = last - value <= (uint64_t)left ? value + 1 : MAX(value + 1, (uint64_t)next);
  }
  add_once(parameter, xasprintf("%" PRIu64, last));
  return true;
}

static bool read_parameter(SearchSpace *space, const IniEntry *entry, Error *error) {
  const char *key = study_find_option(entry->key, error);
  if (!key) return false;
  if (!policy_of_key(key) && !rtl_setting_name(key))
    return fail(error, "%s is neither a policy's constant nor rtl.NAME; sweep it in [options]",
                key);
  for (size_t i = 0; i < arrlenu(space->parameters); i++)
    if (space->parameters[i].key == key) return fail(error, "%s is set twice", key);
  if (arrlenu(space->parameters) == MAX_PARAMETERS)
    return fail(error, "a search takes up to %d parameters", MAX_PARAMETERS);
  arrput(space->parameters, ((SearchParameter){key, .line = entry->line}));
  char **words = NULL;
  bool ok = words_split(entry->value, WORDS_OF_VALUES, &words, error) &&
            (words || fail(error, "%s has no value", key));
  for (size_t i = 0; ok && i < arrlenu(words); i++)
    ok = add_values(&arrlast(space->parameters), words[i], error);
  strings_free(words);
  return ok;
}

bool space_read_entry(SearchSpace *space, const IniEntry *entry, Error *error) {
  enum { TUNE, BUDGET };
  static const char *const keys[] = {"tune", "budget"};
  if (strchr(entry->key, '.')) return read_parameter(space, entry, error);
  int key = find_name("key", entry->key, keys, COUNT_OF(keys), error);
  if (key == BUDGET && space->budget) return fail(error, "budget is set twice");
  if (key == BUDGET)
    return parse_whole("budget", entry->value, 1, MAX_BUDGET, &space->budget, error);
  return key == TUNE && words_split(entry->value, WORDS_OF_LISTS, &space->tune, error) &&
         (space->tune || fail(error, "tune names no program"));
}

void space_free(SearchSpace *space) {
  for (size_t i = 0; i < arrlenu(space->parameters); i++) strings_free(space->parameters[i].values);
  arrfree(space->parameters);
  strings_free(space->tune);
}

static bool has_same_stem(const StudyProgram *a, const StudyProgram *b) {
  return a->stem_length == b->stem_length && !strncmp(a->label, b->label, a->stem_length);
}

static bool mark_named(const StudyProgram *programs, const char *pattern, bool *is_tuned,
                       Error *error) {
  StudyProgram *set = NULL;
  Error no_set = {0};
  study_add_workloads(&set, pattern, 0, &no_set);
  error_clear(&no_set);
  bool has_any = false;
  for (size_t i = 0; i < arrlenu(programs); i++) {
    char *stem = xstrndup(programs[i].label, programs[i].stem_length);
    bool matches = !strcmp(pattern, stem) || fnmatch(pattern, stem, 0) == 0;
    for (size_t j = 0; j < arrlenu(set); j++) matches |= has_same_stem(&set[j], &programs[i]);
    is_tuned[i] |= matches;
    has_any |= matches;
    free(stem);
  }
  study_programs_free(set);
  return has_any || fail(error, "tune names '%s', which is none of the study's programs", pattern);
}

static bool has_same_command(const StudyProgram *a, const StudyProgram *b) {
  bool is_same = arrlenu(a->command) == arrlenu(b->command);
  for (size_t i = 0; is_same && i < arrlenu(a->command); i++)
    is_same = !strcmp(a->command[i], b->command[i]);
  return is_same;
}

static bool check_sides(const StudyProgram *programs, const bool *is_tuned, Error *error) {
  size_t tuned = 0;
  for (size_t i = 0; i < arrlenu(programs); i++) {
    tuned += is_tuned[i];
    for (size_t j = 0; is_tuned[i] && j < arrlenu(programs); j++)
      if (!is_tuned[j] && has_same_command(&programs[i], &programs[j]))
        return fail(error, "the search would tune on %s and report on %s, which is the same",
                    programs[i].label, programs[j].label);
  }
  return tuned < arrlenu(programs) ||
         fail(error, "the search needs a program to report on, beside those that it tunes on");
}

bool space_split(const SearchSpace *space, StudyProgram **programs, bool is_tuning, Error *error) {
  StudyProgram *all = *programs;
  bool *is_tuned = xcalloc(arrlenu(all), sizeof *is_tuned), ok = true;
  for (size_t i = 0; !space->tune && i < arrlenu(all); i++)
    is_tuned[i] = !i || is_tuned[i - 1] == has_same_stem(&all[i - 1], &all[i]);
  for (size_t i = 0; ok && i < arrlenu(space->tune); i++)
    ok = mark_named(all, space->tune[i], is_tuned, error);
  ok = ok && check_sides(all, is_tuned, error);
  *programs = NULL;
  for (size_t i = 0; i < arrlenu(all); i++) {
    if (is_tuned[i] == is_tuning)
      arrput(*programs, all[i]);
    else
      study_program_free(&all[i]);
  }
  arrfree(all);
  free(is_tuned);
  return ok;
}
