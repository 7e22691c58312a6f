#include "sw/sweep/keys.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/suggest.h"
#include "csim/config/config.h"

static const char *const option_names[] = {
#define RUN_OPTION(name, value, traits, help) name,
#include "sw/run/options.def"
};

bool is_switch(const char *option) {
  static const char *const values[] = {
#define RUN_OPTION(name, value, traits, help) value,
#include "sw/run/options.def"
  };
  for (size_t i = 0; i < COUNT_OF(values); i++)
    if (option == option_names[i]) return !values[i];
  return false;
}

/* Keys are compared by address, so each name of a module's parameter is kept once, for good. */
static const char *find_rtl_key(const char *key) {
  static char **known;
  for (size_t i = 0; i < arrlenu(known); i++)
    if (names_match(known[i], key)) return known[i];
  arrput(known, xasprintf("rtl.%s", rtl_setting_name(key)));
  return arrlast(known);
}

const char *study_find_key(const char *name, Error *error) {
  const char *parameter = rtl_setting_name(name);
  if (parameter && !config_key_of_parameter(parameter)) return find_rtl_key(name);
  if (parameter) name = config_key_of_parameter(parameter);
  size_t count = 0;
  while (config_keys[count]) count++;
  int index = find_name("key", name, config_keys, count, error);
  return index < 0 ? NULL : config_keys[index];
}

const char *study_find_option(const char *name, Error *error) {
  name += strspn(name, "-");
  if (strchr(name, '.')) return study_find_key(name, error);
  int index = find_name("option", name, option_names, COUNT_OF(option_names), error);
  if (index < 0) return NULL;
  name = option_names[index];
  if (!strcmp(name, "check")) {
    fail(error, "a study cannot set check, which counts no cycles: use heddle run --check");
    return NULL;
  }
  if (!strcmp(name, "threads")) {
    fail(error, "a study cannot set threads: the sweep shares out --jobs among its runs");
    return NULL;
  }
  if (strcmp(name, "stats") != 0 && strcmp(name, "mismatch") != 0 && !has_prefix(name, "export"))
    return name;
  fail(error, "a study cannot set %s: the sweep names each run's files", name);
  return NULL;
}

const char *policy_of_key(const char *key) {
  static const char *const keys[][2] = {
#define POLICY_KEY(id, name, ...) {#id "." #name, #id},
#include "csim/sched/block_policies.def"
#define POLICY_KEY(id, name, ...) {#id "." #name, #id},
#include "csim/sched/warp_policies.def"
  };
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    if (!strcmp(keys[i][0], key)) return keys[i][1];
  return NULL;
}
