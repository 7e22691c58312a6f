/* The description of a GPU: every size, latency and policy constant. A plain value; copy it freely.
 * Section names, keys and words match in any letter case, and with '-' for '_'. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "csim/config/rtl_settings.h"
#include "csim/sched/block_port.h"
#include "csim/sched/warp_port.h"

enum { CONFIG_VERSION = 1, CONFIG_TEXT_BYTES = 64, CONFIG_MAX_LSU_QUEUE = 32 };

typedef struct GpuConfig {
  char name[CONFIG_TEXT_BYTES]; /* the file's, without folder or suffix */
  WarpPolicy warp_policy;
  BlockPolicy block_policy;
#define KEY(section, name, ...) uint32_t section##_##name;
#define CHOICE_KEY(section, name, ...) uint32_t section##_##name;
#include "csim/config/keys.def"
  RtlSettings rtl;
} GpuConfig;

/* Every key at its default, with gto and rr. */
GpuConfig config_default(void);

/* Whether `gpu` is a path, which has a '/' or ends in .ini, and not a shipped GPU's name. */
bool config_is_path(const char *gpu);

/* Fills `config` with the defaults and then a GPU file: a name, a path, or NULL for v100. A
 * message names the file, the line and the key. */
bool config_load(GpuConfig *config, const char *gpu, Error *error);
bool config_parse(GpuConfig *config, const char *name, const char *text, size_t size, Error *error);

/* Sets one key, such as "sm.warps". config_assign takes "sm.warps=32". A key "rtl.NAME"
 * goes into `rtl`, unless NAME is the Verilog parameter of a policy's constant. */
bool config_set(GpuConfig *config, const char *key, const char *value, Error *error);
bool config_assign(GpuConfig *config, const char *assignment, Error *error);

/* The key of the policy's constant whose Verilog parameter this is, or NULL. */
const char *config_key_of_parameter(const char *name);

/* Refuses values that do not fit together. Call it after the last change. */
bool config_check(const GpuConfig *config, Error *error);

/* The keys in the order of their table, ending with NULL, and the value of the one at an index. */
extern const char *const config_keys[];
void config_format(const GpuConfig *config, size_t index, char text[CONFIG_TEXT_BYTES]);

/* The shipped GPUs' names. Free with strings_free. */
char **config_shipped_gpus(void);

extern const char *const warp_policy_names[WARP_POLICY_COUNT];
extern const char *const block_policy_names[BLOCK_POLICY_COUNT];
bool config_set_warp_policy(GpuConfig *config, const char *name, Error *error);
bool config_set_block_policy(GpuConfig *config, const char *name, Error *error);

/* What the two schedulers are built for. */
WarpParams config_warp_params(const GpuConfig *config);
BlockParams config_block_params(const GpuConfig *config);
