/* Reading a study file. */
#include "sw/sweep/study.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/ini.h"
#include "base/number.h"
#include "base/paths.h"
#include "base/suggest.h"
#include "sw/sweep/figure.h"

static Axis *find_axis(Study *study, const char *name, Origin origin) {
  for (size_t i = 0; i < arrlenu(study->axes); i++)
    if (!strcmp(study->axes[i].name, name)) return &study->axes[i];
  arrput(study->axes, ((Axis){.name = xstrdup(name), .origin = origin}));
  return &arrlast(study->axes);
}

static StudyChoice *add_choice(Axis *axis, const char *name, int line, Error *error) {
  for (size_t i = 0; i < arrlenu(axis->choices); i++) {
    if (strcmp(axis->choices[i].name, name) != 0) continue;
    fail(error, "%s has '%s' twice", axis->name, name);
    return NULL;
  }
  arrput(axis->choices, ((StudyChoice){.name = xstrdup(name), .line = line}));
  return &arrlast(axis->choices);
}

static bool keeps_case(const char *name, const char *value) {
  return strpbrk(value, "./") || !strcmp(name, "wave-kernels") || run_option_is(name, OPTION_PATH);
}

static bool split_values(const char *name, const char *text, char ***values, Error *error) {
  if (!words_split(text, run_option_is(name, OPTION_LIST) ? WORDS_OF_LISTS : WORDS_OF_VALUES,
                   values, error))
    return false;
  for (size_t i = 0; i < arrlenu(*values); i++)
    if (!keeps_case(name, (*values)[i]))
      for (char *at = (*values)[i]; *at; at++) *at = (char)tolower((unsigned char)*at);
  return *values || fail(error, "%s has no value", name);
}

static bool read_option(Study *study, const IniEntry *entry, Error *error) {
  const char *name = study_find_option(entry->key, error);
  if (!name) return false;
  Axis *axis = find_axis(study, name, FROM_OPTIONS);
  if (axis->choices) return fail(error, "%s is already set on line %d", name, axis->choices->line);
  char **values = NULL;
  bool ok = split_values(name, entry->value, &values, error);
  for (size_t i = 0; ok && i < arrlenu(values); i++) {
    StudyChoice *choice = add_choice(axis, values[i], entry->line, error);
    ok = choice && choice_add(choice, study, name, values[i], error);
  }
  strings_free(values);
  return ok;
}

/* name = OPTION=VALUE... */
static bool read_variant(Study *study, const IniEntry *entry, Error *error) {
  if (!*entry->key) return fail(error, "a variant needs a name");
  Axis *axis = find_axis(study, "variant", FROM_VARIANTS);
  StudyChoice *choice = add_choice(axis, entry->key, entry->line, error);
  return choice && choice_add_all(choice, study, entry->value, error);
}

static bool read_program(Study *study, const IniEntry *entry, Error *error) {
  if (arrlenu(study->programs) == STUDY_MAX_RUNS) return fail(error, "too many programs");
  if (!*entry->key) return fail(error, "a program needs a label");
  arrput(study->programs, ((StudyProgram){xstrdup(entry->key), .stem_length = strlen(entry->key),
                                          .line = entry->line}));
  char ***command = &arrlast(study->programs).command;
  if (!words_split(entry->value, WORDS_OF_COMMAND, command, error)) return false;
  if (arrlenu(*command) > 1 && !strcmp((*command)[1], "="))
    return fail(error, "write an '=' in a label without spaces around it");
  return *command || fail(error, "%s names no program", entry->key);
}

static bool read_size(Study *study, const IniEntry *entry, Error *error) {
  for (size_t i = 0; i < arrlenu(study->sizes); i++)
    if (names_match(study->sizes[i].name, entry->key))
      return fail(error, "%s is already set on line %d", entry->key, study->sizes[i].line);
  if (!*entry->key) return fail(error, "a size needs a name");
  arrput(study->sizes, ((StudySize){xstrdup(entry->key), .line = entry->line}));
  char ***values = &arrlast(study->sizes).values;
  return words_split(entry->value, WORDS_OF_VALUES, values, error) &&
         (*values || fail(error, "%s has no value", entry->key));
}

static bool read_search(Study *study, const IniEntry *entry, Error *error) {
  return space_read_entry(&study->search, entry, error);
}

static bool read_repeats(Study *study, const char *text, Error *error) {
  uint64_t count;
  if (study->repeats) return fail(error, "repeats is set twice");
  if (!parse_whole("repeats", text, 1, MAX_REPEATS, &count, error)) return false;
  study->repeats = (unsigned)count;
  return true;
}

static bool read_version(const char *text, Error *error) {
  uint64_t version;
  return parse_whole("version", text, 1, UINT32_MAX, &version, error) &&
         (version <= STUDY_VERSION ||
          fail(error, "the study has version %s, and this Heddle reads up to %d", text,
               STUDY_VERSION));
}

bool study_set_synth(Study *study, const char *target, Error *error) {
  int index = find_name("target", target, synth_target_names, SYNTH_TARGETS, error);
  study->synth = (SynthTarget)index;
  return study->has_costs = index >= 0;
}

static bool read_activity(Study *study, const char *text, Error *error) {
  if (study->activity) return fail(error, "activity is set twice");
  bool ok = words_split(text, WORDS_OF_COMMAND, &study->activity, error);
  arrput(study->activity, NULL);
  return ok && (*study->activity || fail(error, "activity names no program"));
}

static bool read_setting(Study *study, const IniEntry *entry, Error *error) {
  enum { VERSION, WORKLOADS, SYNTH, ACTIVITY, REPEATS, BOUNDS };
  static const char *const keys[] = {"version",  "workloads", "synth",
                                     "activity", "repeats",   "bounds"};
  int key = find_name("key", entry->key, keys, COUNT_OF(keys), error);
  if (key == VERSION) return read_version(entry->value, error);
  if (key == SYNTH && study->has_costs) return fail(error, "synth is set twice");
  if (key == SYNTH) return study_set_synth(study, entry->value, error);
  if (key == ACTIVITY) return read_activity(study, entry->value, error);
  if (key == REPEATS) return read_repeats(study, entry->value, error);
  char **names = NULL;
  bool ok = key >= 0 && split_values(entry->key, entry->value, &names, error);
  for (size_t i = 0; ok && i < arrlenu(names); i++)
    ok = key == BOUNDS ? bounds_add(&study->bounds, names[i], error)
                       : study_add_workloads(&study->programs, names[i], entry->line, error);
  strings_free(names);
  return ok;
}

static bool read_entry(void *context, const IniEntry *entry, Error *error) {
  static const char *const sections[] = {"study",    "programs", "options",
                                         "variants", "sizes",    "search"};
  static bool (*const readers[])(Study *, const IniEntry *, Error *) = {
      read_setting, read_program, read_option, read_variant, read_size, read_search};
  if (!*entry->section) return fail(error, "%s comes before [programs] or [options]", entry->key);
  int section = find_name("section", entry->section, sections, COUNT_OF(sections), error);
  return section >= 0 && readers[section](context, entry, error);
}

static bool add_rtl_files(Study *study, Error *error) {
  Axis *axis = find_axis(study, "rtl", FROM_COMMAND);
  if (axis->choices) return fail(error, "--rtl is given, and the study's [options] set rtl too");
  StudyChoice *choice = add_choice(axis, basename(study->request.rtl_files[0]), 0, error);
  bool ok = true;
  for (size_t i = 0; ok && i < arrlenu(study->request.rtl_files); i++) {
    char *path = absolute_path(study->request.rtl_files[i]);
    ok = choice_add(choice, study, "rtl", path, error);
    free(path);
  }
  return ok;
}

static bool has_distinct_labels(const StudyProgram *programs, const char *path, Error *error) {
  struct {
    char *key;
    bool value;
  } *seen = NULL;
  for (size_t i = 0; i < arrlenu(programs) && !error->message; i++) {
    if (shget(seen, programs[i].label))
      fail(error, "%s:%d: two programs have the label '%s'", path, programs[i].line,
           programs[i].label);
    shput(seen, programs[i].label, true);
  }
  shfree(seen);
  return !error->message;
}

/* A set leaves out the workloads that any of the study's GPUs is too old for. */
static void leave_out_workloads(Study *study) {
  unsigned needed = 0;
  for (size_t i = 0; i < arrlenu(study->programs); i++)
    needed = MAX(needed, study->programs[i].architecture);
  for (size_t combination = 0; needed && combination < study->combinations; combination++) {
    RunOptions options = {0};
    Error ignored = {0}; /* a candidate may be refused */
    if (study_options(study, combination, &options, &ignored))
      study_drop_workloads(&study->programs, &options.config, &study->notes);
    error_clear(&ignored);
    run_options_free(&options);
  }
}

/* The GPU of the first combination picks the workloads' sizes. A candidate may be refused, and its
 * runs will say so; the GPU is read before that. */
static bool size_programs(Study *study, const char *path, Error *error) {
  RunOptions first = {0};
  study_options(study, 0, &first, error);
  error_clear(error);
  study_size_workloads(study->programs, &first.config);
  run_options_free(&first);
  for (const StudySize *size = study->sizes; size < study->sizes + arrlen(study->sizes); size++)
    if (!study_apply_size(&study->programs, size, STUDY_MAX_RUNS, error))
      return fail(error, "%s:%d: %s", path, size->line, error->message);
  if (study->sizes && !has_distinct_labels(study->programs, path, error)) return false;
  const StudyRequest *request = &study->request;
  if ((study->sizes && !study_check_sizes(study->programs, error)) ||
      (request->candidates &&
       !space_split(&study->search, &study->programs, request->is_tuning, error)))
    return fail(error, "%s: %s", path, error->message);
  return study->combinations * arrlenu(study->programs) <= STUDY_MAX_RUNS ||
         fail(error, "%s: it asks for more than %d runs", path, STUDY_MAX_RUNS);
}

static void apply_request(Study *study) {
  const StudyRequest *request = &study->request;
  if (request->repeats) study->repeats = request->repeats;
  study->are_repeats_asked = study->repeats;
  if (!study->repeats) study->repeats = USUAL_REPEATS;
  if (request->wants_bounds) study->bounds = ALL_BOUNDS;
  if (request->is_tuning) study->repeats = 1, study->bounds = 0;
}

bool study_read(Study *study, const char *path, const StudyRequest *request, Error *error) {
  *study = (Study){.path = absolute_path(path), .request = *request};
  study->folder = xstrndup(study->path, MAX(1, (size_t)(strrchr(study->path, '/') - study->path)));
  if (!ini_read_file(path, read_entry, study, error)) return false;
  if (!study->programs) return fail(error, "%s has no [programs]", path);
  if (!has_distinct_labels(study->programs, path, error)) return false;
  if (!study->search.parameters && (study->search.tune || study->search.budget))
    return fail(error, "%s: [search] names no parameter, such as ccws.k = 1..32", path);
  if (request->rtl_files && !add_rtl_files(study, error)) return false;
  apply_request(study);
  if (!study_plan(study, error)) return fail(error, "%s: %s", path, error->message);
  if (!request->is_tuning && !study_check(study, path, error)) return false;
  leave_out_workloads(study);
  return size_programs(study, path, error);
}

void study_free(Study *study) {
  for (size_t i = 0; i < arrlenu(study->axes); i++) {
    Axis *axis = &study->axes[i];
    for (size_t j = 0; j < arrlenu(axis->choices); j++) {
      StudyChoice *choice = &axis->choices[j];
      for (size_t k = 0; k < arrlenu(choice->settings); k++) free(choice->settings[k].value);
      arrfree(choice->settings);
      free(choice->name);
    }
    arrfree(axis->choices);
    free(axis->name);
  }
  arrfree(study->axes);
  arrfree(study->places);
  for (size_t i = 0; i < arrlenu(study->sizes); i++) {
    free(study->sizes[i].name);
    strings_free(study->sizes[i].values);
  }
  arrfree(study->sizes);
  space_free(&study->search);
  study_programs_free(study->programs);
  strings_free(study->activity);
  strings_free(study->notes);
  free(study->path);
  free(study->folder);
}
