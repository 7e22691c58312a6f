/* GPU files: finding one, reading it, and checking that its values fit together. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/ini.h"
#include "base/paths.h"
#include "base/suggest.h"
#include "csim/config/memory_check.h"

typedef struct {
  GpuConfig *config;
  struct {
    char *key;
    int line;
  } *seen; /* stb_ds array */
} Loader;

static bool take_entry(void *context, const IniEntry *entry, Error *error) {
  Loader *loader = context;
  char *key = xasprintf("%s%s%s", entry->section, *entry->section ? "." : "", entry->key);
  arrput(loader->seen, ((typeof(*loader->seen)){key, entry->line}));
  for (size_t i = 0; i + 1 < arrlenu(loader->seen); i++)
    if (names_match(loader->seen[i].key, key))
      return fail(error, "%s is already set on line %d", key, loader->seen[i].line);
  return config_set(loader->config, key, entry->value, error);
}

/* Puts the file, and the line of the first key that the message names, in front of it. */
static bool place_failure(const Loader *loader, const char *name, Error *error) {
  const char *first = NULL;
  int line = 0;
  for (size_t i = 0; i < arrlenu(loader->seen); i++) {
    const char *mention = strcasestr(error->message, loader->seen[i].key);
    if (mention && (!first || mention < first)) first = mention, line = loader->seen[i].line;
  }
  if (!first) return fail(error, "%s: %s", name, error->message);
  return fail(error, "%s:%d: %s", name, line, error->message);
}

bool config_parse(GpuConfig *config, const char *name, const char *text, size_t size,
                  Error *error) {
  *config = config_default();
  const char *base = basename(name), *dot = strrchr(base, '.');
  int length = (int)(dot ? (size_t)(dot - base) : strlen(base));
  snprintf(config->name, sizeof config->name, "%.*s", length, base);

  Loader loader = {config, NULL};
  bool ok = ini_read_text(name, text, size, take_entry, &loader, error);
  if (ok && !loader.seen) ok = fail(error, "%s sets no key", name);
  if (ok && !config_check(config, error)) ok = place_failure(&loader, name, error);
  for (size_t i = 0; i < arrlenu(loader.seen); i++) free(loader.seen[i].key);
  arrfree(loader.seen);
  return ok;
}

char **config_shipped_gpus(void) {
  char *folder = install_path("share/heddle/gpus");
  char **names = list_folder(folder, ".ini");
  free(folder);
  return names;
}

bool config_is_path(const char *gpu) {
  const char *dot = strrchr(gpu, '.');
  return strchr(gpu, '/') || (dot && strcasecmp(dot, ".ini") == 0);
}

static char *locate(const char *gpu, Error *error) {
  if (config_is_path(gpu)) return xstrdup(gpu);
  char **names = config_shipped_gpus();
  int index = find_name("GPU", gpu, (const char *const *)names, arrlenu(names), error);
  char *path = index < 0 ? NULL : install_path("share/heddle/gpus/%s.ini", names[index]);
  strings_free(names);
  return path;
}

bool config_load(GpuConfig *config, const char *gpu, Error *error) {
  size_t size;
  char *path = locate(gpu ? gpu : "v100", error);
  char *text = path ? file_read(path, INI_FILE_LIMIT, &size, error) : NULL;
  bool ok = text && config_parse(config, path, text, size, error);
  free(text);
  free(path);
  return ok;
}

bool config_check(const GpuConfig *config, Error *error) {
  if (config->process_node_nm && config->process_node_nm < 7)
    return fail(error,
                "process.node_nm must be from 7 to 180, which the scaling rule covers, or 0");
  if (config->sp_queue < config->sp_units)
    return fail(error, "sp.queue must be at least sp.units (%u)", config->sp_units);
  if (config->sfu_queue < config->sfu_units)
    return fail(error, "sfu.queue must be at least sfu.units (%u)", config->sfu_units);
  if (config->sm_sub_cores && config->lsu_queue * config->sm_slots > CONFIG_MAX_LSU_QUEUE)
    return fail(error, "with sm.sub_cores, lsu.queue times sm.slots must be at most %d",
                CONFIG_MAX_LSU_QUEUE);
  if (config->shared_banks & (config->shared_banks - 1))
    return fail(error, "shared.banks must be a power of two, not %u", config->shared_banks);
  if (config->fetch_instruction_bytes & (config->fetch_instruction_bytes - 1))
    return fail(error, "fetch.instruction_bytes must be a power of two, not %u",
                config->fetch_instruction_bytes);
  return config_check_memory(config, error);
}
