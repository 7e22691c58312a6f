/* A study's combinations of options. */
#include <string.h>

#include "base/alloc.h"
#include "sw/cc/cc.h"
#include "sw/sweep/study.h"

const StudyChoice *study_choice(const Study *study, size_t combination, size_t axis) {
  size_t place = study->places[combination];
  for (size_t i = arrlenu(study->axes) - 1; i > axis; i--) place /= arrlenu(study->axes[i].choices);
  return &study->axes[axis].choices[place % arrlenu(study->axes[axis].choices)];
}

/* A setting of one combination. */
typedef struct {
  const StudySetting *setting;
  const Axis *axis;
} Wish;

static bool is_same_option(const StudySetting *a, const StudySetting *b) {
  return (a->key && a->key == b->key) || (a->option == b->option && (!a->key || !b->key));
}

static bool is_rtl(const StudySetting *setting) { return !strcmp(setting->option, "rtl"); }

/* A port has one scheduler, whether a policy or a file names it. But policies that are swept
 * beside --rtl are the references that it is checked against. */
static bool overrides(Wish later, Wish earlier) {
  const StudySetting *new = later.setting, *old = earlier.setting;
  if (later.axis->origin <= earlier.axis->origin) return false;
  if (later.axis->origin == FROM_COMMAND && arrlenu(earlier.axis->choices) > 1) return false;
  if (is_rtl(new) && !new->value) return old->is_verilog;
  if (new->value &&new->port != NO_PORT &&new->port == old->port) return true;
  return is_same_option(new, old) && !(is_rtl(new) && new->port != NO_PORT && old->port != NO_PORT);
}

static bool check_pair(const StudySetting *a, const StudySetting *b, Error *error) {
  if (a->is_verilog && b->is_verilog && a->port != NO_PORT && a->port == b->port)
    return fail(error, "%s and %s are for the same port", a->value, b->value);
  return is_rtl(a) || !is_same_option(a, b) ||
         fail(error, "%s is set twice", a->key ? a->key : a->option);
}

static void add_setting(RunOptions *options, const StudySetting *setting) {
  char *assignment = setting->key ? xasprintf("%s=%s", setting->key, setting->value) : NULL;
  if (assignment)
    run_options_add(options, "set", assignment);
  else
    run_options_add(options, setting->is_verilog ? "rtl" : setting->option, setting->value);
  free(assignment);
}

/* The settings that nothing overrides. Leaves out one axis, or with SIZE_MAX none. */
static Wish *wishes_without(const Study *study, size_t combination, size_t left_out) {
  Wish *all = NULL, *kept = NULL;
  for (size_t axis = 0; axis < arrlenu(study->axes); axis++) {
    const StudyChoice *choice = study_choice(study, combination, axis);
    for (size_t i = 0; axis != left_out && i < arrlenu(choice->settings); i++)
      arrput(all, ((Wish){&choice->settings[i], &study->axes[axis]}));
  }
  for (size_t i = 0; i < arrlenu(all); i++) {
    bool stands = all[i].setting->value;
    for (size_t j = 0; j < arrlenu(all); j++) stands &= !overrides(all[j], all[i]);
    if (stands) arrput(kept, all[i]);
  }
  arrfree(all);
  return kept;
}

static bool is_verilog(const StudySetting *setting) { return setting->is_verilog; }
static bool is_memory(const StudySetting *setting) { return !strcmp(setting->option, "memory"); }

static bool has_wish(const Wish *wishes, bool (*matches)(const StudySetting *)) {
  for (size_t i = 0; i < arrlenu(wishes); i++)
    if (matches(wishes[i].setting)) return true;
  return false;
}

/* Whether the setting is named anywhere; with `only_swept`, on an axis of several choices. */
static bool names_any(const Study *study, bool (*matches)(const StudySetting *), bool only_swept) {
  for (const Axis *axis = study->axes; axis < study->axes + arrlen(study->axes); axis++)
    for (const StudyChoice *each = axis->choices; each < axis->choices + arrlen(axis->choices);
         each++)
      for (size_t i = 0; i < arrlenu(each->settings); i++)
        if (matches(&each->settings[i]) && (!only_swept || arrlenu(axis->choices) > 1)) return true;
  return false;
}

/* A parameter of the user's module means nothing to the built-in policies that it is compared with,
 * and nor does a key of the DRAM model to the user's memory. */
static bool is_moot(const Study *study, const Wish *wishes, const StudySetting *setting) {
  if (!setting->key) return false;
  if (is_dram_key(setting->key))
    return has_wish(wishes, is_memory) && names_any(study, is_memory, true);
  return rtl_setting_name(setting->key) && !has_wish(wishes, is_verilog) &&
         names_any(study, is_verilog, false);
}

char *study_cell(const Study *study, size_t combination, size_t axis) {
  const Axis *own = &study->axes[axis];
  const StudyChoice *choice = study_choice(study, combination, axis);
  const char *used = NULL;
  for (size_t other = 0; own->origin < FROM_VARIANTS && other < arrlenu(study->axes); other++) {
    if (study->axes[other].origin == FROM_SWEEP) continue;
    const StudyChoice *rival = study_choice(study, combination, other);
    for (const StudySetting *each = rival->settings;
         each < rival->settings + arrlen(rival->settings); each++)
      if (overrides((Wish){each, &study->axes[other]}, (Wish){choice->settings, own}))
        used = each->value ? each->value : "default";
  }
  if (!used || !strcmp(used, choice->name)) return xstrdup(choice->name);
  return arrlenu(own->choices) > 1 ? xasprintf("%s (not %s)", used, choice->name) : xstrdup(used);
}

static bool resolve_without(const Study *study, size_t combination, size_t left_out,
                            RunOptions *options, Error *error) {
  run_options_add(options, "folder", study->folder);
  Wish *wishes = wishes_without(study, combination, left_out);
  bool ok = true;
  for (size_t i = 0; i < arrlenu(wishes); i++) {
    for (size_t j = 0; ok && j < i; j++)
      ok = check_pair(wishes[j].setting, wishes[i].setting, error);
    if (!is_moot(study, wishes, wishes[i].setting)) add_setting(options, wishes[i].setting);
  }
  arrfree(wishes);
  Compiler compiler;
  return ok && run_options_resolve(options, error) &&
         cc_compiler_named(run_options_compiler(options), &compiler, error);
}

bool study_options(const Study *study, size_t combination, RunOptions *options, Error *error) {
  return resolve_without(study, combination, SIZE_MAX, options, error);
}

static bool is_valid_without(const Study *study, size_t combination, size_t axis, Error *error) {
  RunOptions options = {0};
  bool ok = resolve_without(study, combination, axis, &options, error);
  run_options_free(&options);
  return ok;
}

/* The axis to blame for an error is the last one without which it goes away or changes. */
static bool blame(const Study *study, const char *path, size_t combination, Error *error) {
  for (size_t axis = arrlenu(study->axes); axis-- > 0;) {
    Error other = {0};
    bool matters = is_valid_without(study, combination, axis, &other) ||
                   strcmp(other.message, error->message) != 0;
    error_clear(&other);
    const StudyChoice *choice = study_choice(study, combination, axis);
    if (matters && study->axes[axis].origin == FROM_COMMAND)
      return fail(error, "%s with --rtl: %s", path, error->message);
    if (matters && study->axes[axis].origin == FROM_SWEEP)
      return fail(error, "%s: %s: %s", path, choice->name, error->message);
    if (matters)
      return fail(error, "%s:%d: %s = %s: %s", path, choice->line, study->axes[axis].name,
                  choice->name, error->message);
  }
  return fail(error, "%s: %s", path, error->message);
}

static bool uses_command_s_rtl(const Study *study) {
  bool is_used = false;
  for (size_t combination = 0; combination < study->combinations && !is_used; combination++) {
    Wish *wishes = wishes_without(study, combination, SIZE_MAX);
    for (size_t i = 0; i < arrlenu(wishes); i++) is_used |= wishes[i].axis->origin == FROM_COMMAND;
    arrfree(wishes);
  }
  return is_used;
}

bool study_check(const Study *study, const char *path, Error *error) {
  for (size_t combination = 0; combination < study->combinations; combination++)
    if (!is_valid_without(study, combination, SIZE_MAX, error))
      return blame(study, path, combination, error);
  return !study->request.rtl_files || uses_command_s_rtl(study) ||
         fail(error, "%s: every variant names its own scheduler, so no run would use --rtl", path);
}
