#include "csim/config/config.h"

#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/suggest.h"

typedef struct {
  size_t offset;
  uint32_t initial, least, most;
  const char *choices; /* words between spaces, or NULL for a number */
} Key;

#define FIELD(section, name) offsetof(GpuConfig, section##_##name)

static const Key keys[] = {
#define KEY(section, name, initial, least, most, help) \
  {FIELD(section, name), initial, least, most, NULL},
#define CHOICE_KEY(section, name, initial, choices, help) \
  {FIELD(section, name), initial, 0, 0, choices},
#include "csim/config/keys.def"
};

const char *const config_keys[] = {
#define KEY(section, name, ...) #section "." #name,
#define CHOICE_KEY KEY
#include "csim/config/keys.def"
    NULL};

const char *const warp_policy_names[] = {
#define WARP_POLICY(ID, id, name, ...) name,
#include "csim/sched/warp_policies.def"
};

const char *const block_policy_names[] = {
#define BLOCK_POLICY(ID, id, name, ...) name,
#include "csim/sched/block_policies.def"
};

static void store(GpuConfig *config, const Key *key, uint32_t value) {
  *(uint32_t *)((char *)config + key->offset) = value;
}

GpuConfig config_default(void) {
  GpuConfig config = {.name = "default", .warp_policy = WARP_GTO, .block_policy = BLOCK_RR};
  for (size_t i = 0; i < COUNT_OF(keys); i++) store(&config, &keys[i], keys[i].initial);
  return config;
}

static char **split_choices(const char *choices) {
  char **words = NULL;
  while (*choices) {
    size_t length = strcspn(choices, " ");
    arrput(words, xstrndup(choices, length));
    choices += length + (choices[length] == ' ');
  }
  return words;
}

static bool parse_value(const char *name, const Key *key, const char *text, uint64_t *value,
                        Error *error) {
  if (!key->choices) return parse_whole(name, text, key->least, key->most, value, error);
  char **words = split_choices(key->choices);
  int index = find_name(name, text, (const char *const *)words, arrlenu(words), error);
  strings_free(words);
  *value = (uint64_t)index;
  return index >= 0;
}

const char *config_key_of_parameter(const char *name) {
  static const char *const constants[][2] = {
#define POLICY_KEY(policy, key, ...) {#policy "_" #key, #policy "." #key},
#include "csim/sched/block_policies.def"
#define POLICY_KEY(policy, key, ...) {#policy "_" #key, #policy "." #key},
#include "csim/sched/warp_policies.def"
  };
  for (size_t i = 0; i < COUNT_OF(constants); i++)
    if (names_match(name, constants[i][0])) return constants[i][1];
  return NULL;
}

bool config_set(GpuConfig *config, const char *key, const char *value, Error *error) {
  const char *parameter = rtl_setting_name(key);
  if (parameter && !(key = config_key_of_parameter(parameter)))
    return rtl_settings_set(&config->rtl, parameter, value, error);
  int index = find_name("key", key, config_keys, COUNT_OF(keys), error);
  uint64_t number;
  if (index < 0 || !parse_value(config_keys[index], &keys[index], value, &number, error))
    return false;
  store(config, &keys[index], (uint32_t)number);
  if (config->gpu_version <= CONFIG_VERSION) return true;
  return fail(error, "gpu.version is %u, and this Heddle reads GPU files up to version %d",
              config->gpu_version, CONFIG_VERSION);
}

bool config_assign(GpuConfig *config, const char *assignment, Error *error) {
  const char *equals = strchr(assignment, '=');
  if (!equals) return fail(error, "expected SECTION.KEY=VALUE, not '%s'", assignment);
  char *key = xstrndup(assignment, (size_t)(equals - assignment));
  bool ok = config_set(config, key, equals + 1, error);
  free(key);
  return ok;
}

void config_format(const GpuConfig *config, size_t index, char text[CONFIG_TEXT_BYTES]) {
  const Key *key = &keys[index];
  uint32_t value = *(const uint32_t *)((const char *)config + key->offset);
  if (key->choices) {
    char **words = split_choices(key->choices);
    snprintf(text, CONFIG_TEXT_BYTES, "%s", words[value]);
    strings_free(words);
  } else {
    snprintf(text, CONFIG_TEXT_BYTES, "%u", value);
  }
}

bool config_set_warp_policy(GpuConfig *config, const char *name, Error *error) {
  int index = find_name("warp scheduler", name, warp_policy_names, WARP_POLICY_COUNT, error);
  if (index >= 0) config->warp_policy = (WarpPolicy)index;
  return index >= 0;
}

bool config_set_block_policy(GpuConfig *config, const char *name, Error *error) {
  int index = find_name("block scheduler", name, block_policy_names, BLOCK_POLICY_COUNT, error);
  if (index >= 0) config->block_policy = (BlockPolicy)index;
  return index >= 0;
}

WarpParams config_warp_params(const GpuConfig *config) {
  return (WarpParams){
      .policy = config->warp_policy,
      .warps = config->sm_warps,
      .blocks = config->sm_blocks,
      .slots = config->sm_slots,
#define POLICY_KEY(policy, name, ...) .policy##_##name = config->policy##_##name,
#include "csim/sched/warp_policies.def"
  };
}

BlockParams config_block_params(const GpuConfig *config) {
  return (BlockParams){
      .policy = config->block_policy,
      .sms = config->gpu_sms,
      .sm_blocks = config->sm_blocks,
      .sm_warps = config->sm_warps,
      .sm_registers = config->sm_registers,
      .sm_shared = config->sm_shared_bytes,
#define POLICY_KEY(policy, name, ...) .policy##_##name = config->policy##_##name,
#include "csim/sched/block_policies.def"
  };
}
