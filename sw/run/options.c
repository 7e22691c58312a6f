#include "sw/run/options.h"

#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/cores.h"
#include "base/number.h"
#include "base/suggest.h"
#include "tb/cosim/replay/traffic.h"
#include "tb/cosim/run_export.h"

#define SEPARATOR "\x1f" /* between the settings in RUN_ENVIRONMENT */

enum { DEFAULT_DETAIL = 4096, MAX_DETAIL = 1000000 };

const char *const engine_names[ENGINE_COUNT] = {"functional", "model", "rtl", "lockstep",
                                                "systemc"};

void run_options_add(RunOptions *options, const char *name, const char *value) {
  arrput(options->settings, ((Setting){xstrdup(name), xstrdup(value)}));
}

static bool is(const Setting *setting, const char *name) { return !strcmp(setting->name, name); }

const char *run_options_get(const RunOptions *options, const char *name) {
  for (size_t i = arrlenu(options->settings); i-- > 0;)
    if (is(&options->settings[i], name)) return options->settings[i].value;
  return NULL;
}

const char *run_options_passes(const RunOptions *options) {
  const char *passes = run_options_get(options, "opt");
  return passes ? passes : run_options_get(options, "check") ? "none" : pass_names[PASS_AUTO];
}

const char *run_options_compiler(const RunOptions *options) {
  const char *name = run_options_get(options, "compiler");
  return name ? name : "clang";
}

static const struct {
  const char *name;
  unsigned traits;
} known[] = {
#define RUN_OPTION(name, value, traits, help) {name, traits},
#include "sw/run/options.def"
};

bool run_option_is(const char *name, OptionTrait trait) {
  for (size_t i = 0; i < COUNT_OF(known); i++)
    if (!strcmp(known[i].name, name)) return (known[i].traits & trait) == trait;
  return false;
}

const char *run_options_need_order(const RunOptions *options) {
  for (size_t i = 0; i < COUNT_OF(known); i++)
    if (known[i].traits & OPTION_ORDERED && run_options_get(options, known[i].name))
      return known[i].name;
  return options->detail && run_options_get(options, "detail") ? "detail" : NULL;
}

bool is_dram_key(const char *key) { return !strncasecmp(key, "dram.", strlen("dram.")); }

static bool is_path(const Setting *setting) {
  return is(setting, "gpu") ? config_is_path(setting->value)
                            : run_option_is(setting->name, OPTION_PATH);
}

static bool check_values(RunOptions *options, Error *error) {
  const char *folder = run_options_get(options, "folder");
  for (size_t i = 0; i < arrlenu(options->settings); i++) {
    Setting *setting = &options->settings[i];
    char *value = setting->value;
    if (!*value && !is(setting, "check") && !is(setting, "sample"))
      return fail(error, "--%s needs a value", setting->name);
    if (strstr(value, SEPARATOR)) return fail(error, "--%s has a control character", setting->name);
    if (!folder || !is_path(setting) || *value == '/') continue;
    setting->value = xasprintf("%s/%s", folder, value);
    free(value);
  }
  return true;
}

static bool resolve_config(RunOptions *options, Error *error) {
  GpuConfig *config = &options->config;
  const char *gpu = run_options_get(options, "gpu"), *keys = run_options_get(options, "gpu-keys");
  bool ok =
      keys ? config_parse(config, gpu, keys, strlen(keys), error) : config_load(config, gpu, error);
  for (size_t i = 0; ok && i < arrlenu(options->settings); i++) {
    const Setting *setting = &options->settings[i];
    if (is(setting, "warp-sched")) ok = config_set_warp_policy(config, setting->value, error);
    if (is(setting, "block-sched")) ok = config_set_block_policy(config, setting->value, error);
    if (is(setting, "coherence")) ok = config_set(config, "l1.coherence", setting->value, error);
    if (is(setting, "set")) ok = config_assign(config, setting->value, error);
    if (ok && is(setting, "set") && options->memory && is_dram_key(setting->value))
      ok = fail(error, "%s would do nothing, since --memory replaces the DRAM model",
                setting->value);
  }
  return ok && config_check(config, error);
}

static bool resolve_engine(RunOptions *options, Error *error) {
  const char *name = run_options_get(options, "engine");
  options->checks = run_options_get(options, "check");
  options->samples = run_options_get(options, "sample");
  int usual = options->checks ? ENGINE_FUNCTIONAL : ENGINE_LOCKSTEP;
  int engine = name ? find_name("engine", name, engine_names, ENGINE_COUNT, error) : usual;
  if (engine < 0) return false;
  if (options->checks && (engine != ENGINE_FUNCTIONAL || options->passes.count))
    return fail(error,
                "--check runs the PTX as it is written, on the functional engine: leave out --%s",
                engine != ENGINE_FUNCTIONAL ? "engine" : "opt");
  options->engine = (Engine)engine;
  static const struct {
    const char *option, *need;
    Engine least;
  } needs[] = {{"rtl", "scheduler", ENGINE_MODEL},    {"wave", "Verilog", ENGINE_RTL},
               {"record", "Verilog", ENGINE_RTL},     {"export", "Verilog", ENGINE_RTL},
               {"memory", "SystemC", ENGINE_SYSTEMC}, {"timeline", "cycles", ENGINE_MODEL},
               {"sample", "cycles", ENGINE_MODEL}};
  for (size_t i = 0; i < COUNT_OF(needs); i++)
    if (options->engine < needs[i].least && run_options_get(options, needs[i].option))
      return fail(error, "--%s cannot be used with the %s engine, which runs no %s",
                  needs[i].option, engine_names[engine], needs[i].need);
  return true;
}

static bool resolve_cosim(RunOptions *options, Error *error) {
  CosimOptions *cosim = &options->cosim;
  const char *since = run_options_get(options, "since");
  const char *traffic = run_options_get(options, "export-feed");
  *cosim = (CosimOptions){.engine = options->engine == ENGINE_MODEL ? COSIM_MODEL
                                    : options->engine == ENGINE_RTL ? COSIM_RTL
                                                                    : COSIM_LOCKSTEP,
                          .warp_policy_named = run_options_get(options, "warp-sched"),
                          .block_policy_named = run_options_get(options, "block-sched"),
                          .wave = {.path = run_options_get(options, "wave"),
                                   .feed = run_options_get(options, "wave-feed"),
                                   .cycles = run_options_get(options, "wave-cycles"),
                                   .kernels = run_options_get(options, "wave-kernels"),
                                   .sms = run_options_get(options, "wave-sms")},
                          .evidence = {.name = run_options_get(options, "mismatch"),
                                       .folder = run_options_get(options, "folder"),
                                       .since = since ? strtoull(since, NULL, 10) : 0},
                          .record = run_options_get(options, "record"),
                          .traffic = traffic ? traffic : getenv(TRAFFIC_ENVIRONMENT),
                          .command = run_options_get(options, "command")};
  if (!cosim->wave.path && (cosim->wave.cycles || cosim->wave.kernels || cosim->wave.sms))
    return fail(error, "--wave-cycles, --wave-kernels and --wave-sms need --wave FILE.fst");
  size_t files = 0;
  for (size_t i = 0; i < arrlenu(options->settings); i++) {
    if (!is(&options->settings[i], "rtl")) continue;
    if (files == COSIM_MAX_RTL_FILES) return fail(error, "--rtl may be given once for each port");
    cosim->rtl_files[files++] = options->settings[i].value;
  }
  return true;
}

/* "A-B", "A-" or "A". */
static bool resolve_kernels(RunOptions *options, Error *error) {
  const char *text = run_options_get(options, "kernels");
  options->first_timed = 1;
  options->last_timed = UINT64_MAX;
  if (!text) return true;
  const char *dash = strchr(text, '-'), *last = dash ? dash + 1 : text;
  char *first = xstrndup(text, strcspn(text, "-"));
  bool ok = parse_whole("A", first, 1, UINT64_MAX, &options->first_timed, error) &&
            (!*last ||
             parse_whole("B", last, options->first_timed, UINT64_MAX, &options->last_timed, error));
  free(first);
  return ok || fail(error, "--kernels takes launches A-B with 1 <= A <= B, not '%s'", text);
}

static bool resolve_numbers(RunOptions *options, Error *error) {
  const char *cycles = run_options_get(options, "max-cycles");
  const char *detail = run_options_get(options, "detail");
  options->detail = DEFAULT_DETAIL;
  if (detail && !parse_whole("--detail", detail, 0, MAX_DETAIL, &options->detail, error))
    return false;
  if (!options->stats) options->detail = 0;
  const char *entries = run_options_get(options, "launch-entries");
  options->launch_entries = UINT64_MAX;
  if (entries &&
      !parse_whole("--launch-entries", entries, 0, INT64_MAX, &options->launch_entries, error))
    return false;
  const char *exported = run_options_get(options, "export-cycles");
  options->export_cycles = EXPORT_USUAL_CYCLES;
  if (exported && !options->export) return fail(error, "--export-cycles needs --export DIR");
  if (exported && !parse_whole("--export-cycles", exported, 1, EXPORT_MAX_CYCLES,
                               &options->export_cycles, error))
    return false;
  return !cycles || parse_whole("--max-cycles", cycles, 1, INT64_MAX, &options->max_cycles, error);
}

static bool resolve_threads(RunOptions *options, Error *error) {
  const char *text = run_options_get(options, "threads");
  uint64_t count = text ? 0 : usable_cores();
  if (text && !parse_whole("--threads", text, 1, MAX_RUN_THREADS, &count, error)) return false;
  options->threads = (unsigned)MIN(count, MAX_RUN_THREADS);
  return true;
}

bool run_options_resolve(RunOptions *options, Error *error) {
  if (!check_values(options, error)) return false;
  options->stats = run_options_get(options, "stats");
  options->timeline = run_options_get(options, "timeline");
  options->profile = run_options_get(options, "profile");
  options->export = run_options_get(options, "export");
  options->memory = run_options_get(options, "memory");
  return passes_parse(&options->passes, run_options_passes(options), error) &&
         resolve_engine(options, error) && resolve_config(options, error) &&
         resolve_cosim(options, error) && resolve_kernels(options, error) &&
         resolve_numbers(options, error) && resolve_threads(options, error);
}

/* A user's GPU file is read once: it may be a pipe, or be edited for the next run during this. */
static void encode_gpu_keys(const GpuConfig *config, FILE *stream) {
  fputs("gpu-keys=", stream);
  for (size_t i = 0; config_keys[i]; i++) {
    char value[CONFIG_TEXT_BYTES];
    config_format(config, i, value);
    const char *key = config_keys[i], *dot = strchr(key, '.');
    fprintf(stream, "[%.*s]\n%s = %s\n", (int)(dot - key), key, dot + 1, value);
  }
  fputs(SEPARATOR, stream);
}

char *run_options_encode(const RunOptions *options) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  for (size_t i = 0; i < arrlenu(options->settings); i++)
    fprintf(stream, "%s=%s" SEPARATOR, options->settings[i].name, options->settings[i].value);
  const char *gpu = run_options_get(options, "gpu");
  if (gpu && config_is_path(gpu)) encode_gpu_keys(&options->config, stream);
  fclose(stream);
  return text;
}

void run_options_decode(RunOptions *options, const char *text) {
  char *copy = xstrdup(text), *rest = copy;
  for (char *value; (value = strsep(&rest, SEPARATOR));) {
    const char *name = strsep(&value, "=");
    if (value) run_options_add(options, name, value);
  }
  free(copy);
}

void run_options_free(RunOptions *options) {
  for (size_t i = 0; i < arrlenu(options->settings); i++) {
    free(options->settings[i].name);
    free(options->settings[i].value);
  }
  arrfree(options->settings);
}
