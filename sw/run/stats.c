#include "sw/run/stats.h"

#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/json_stream.h"
#include "base/output.h"
#include "sw/run/detail.h"
#include "sw/run/launch_list.h"

static const JsonFormat format = {"heddle-stats", .version = 1, .max_bytes = 512 << 20,
                                  "a stats file", "heddle run --stats"};

enum { MAX_COPY_ENTRIES = 10000 };

typedef struct {
  char *kind;
  CopyRecord record;
} CopyEntry;

struct Stats {
  const RunOptions *options;
  LaunchList list;
  Detail detail;
  CopyEntry *copies; /* stb_ds array */
};

static json_t *check_parts(json_t *stats, const char *path, Error *error) {
  json_error_t cause;
  if (!stats || !json_unpack_ex(stats, &cause, 0, "{s{} s{} s[]}", "config", "total", "kernels"))
    return stats;
  fail(error, "%s: %s", path, cause.text);
  json_decref(stats);
  return NULL;
}

json_t *stats_stream(const char *path, void (*visit)(void *context, json_t *launch), void *context,
                     Error *error) {
  JsonList list = {"kernels", visit, context};
  return check_parts(json_stream_file(path, &format, &list, error), path, error);
}

static const char *truth(bool value) { return value ? "true" : "false"; }

/* A member after the first, left out if its text is NULL. */
static void put_text(FILE *stream, const char *key, const char *text) {
  if (!text) return;
  fprintf(stream, ", \"%s\": ", key);
  json_put_string(stream, text);
}

static void put_outcome(FILE *stream, const RunOptions *options, const Summary *summary) {
  Failure failure = summary_failure(summary, options);
  fprintf(stream, " \"status\": %d", summary->status);
  put_text(stream, "failure_kind", failure.kind);
  put_text(stream, "failure", failure.text);
  free(failure.text);
  fprintf(stream,
          ",\n \"launches\": %" PRIu64 ", \"launch_digest\": \"%016" PRIx64
          "\", \"failed_calls\": %" PRIu64 ", \"concurrent\": %s,\n",
          summary->launches, summary->launch_digest, summary->failed_calls,
          truth(summary->is_concurrent));
}

/* Each --set, as given. */
static void put_changes(FILE *stream, const RunOptions *options) {
  fputs(", \"set\": [", stream);
  const char *comma = "";
  for (size_t i = 0; i < arrlenu(options->settings); i++) {
    if (strcmp(options->settings[i].name, "set") != 0) continue;
    fputs(comma, stream);
    json_put_string(stream, options->settings[i].value);
    comma = ", ";
  }
  fputc(']', stream);
}

/* The GPU as it was modelled, since its file may have changed by the time that these are read. */
static void put_gpu_keys(FILE *stream, const GpuConfig *config) {
  for (size_t i = 0; config_keys[i]; i++) {
    char value[CONFIG_TEXT_BYTES];
    config_format(config, i, value);
    fprintf(stream, "%s\"%s\": ", i ? ", " : ",\n  \"gpu_keys\": {", config_keys[i]);
    json_put_string(stream, value);
  }
  fputc('}', stream);
}

static void put_number(FILE *stream, const char *key, uint64_t value) {
  fprintf(stream, ", \"%s\": %" PRIu64, key, value);
}

static void put_config(FILE *stream, const RunOptions *options, const Summary *summary) {
  const GpuConfig *config = &options->config;
  fputs(" \"config\": {\"gpu\": ", stream);
  json_put_string(stream, config->name);
  put_text(stream, "engine", engine_names[options->engine]);
  put_text(stream, "compiler", summary_compiler(summary));
  put_text(stream, "warp_sched",
           user_port_name(&summary->warp, warp_policy_names[config->warp_policy]));
  put_text(stream, "block_sched",
           user_port_name(&summary->block, block_policy_names[config->block_policy]));
  put_text(stream, "coherence", config->l1_coherence == COHERENCE_DENOVO ? "denovo" : "gpu");
  put_text(stream, "warp_rtl", summary->warp.file);
  put_text(stream, "block_rtl", summary->block.file);
  put_text(stream, "nvcc_prepend_flags", run_options_get(options, "NVCC_PREPEND_FLAGS"));
  put_text(stream, "nvcc_append_flags", run_options_get(options, "NVCC_APPEND_FLAGS"));
  put_text(stream, "opt", run_options_passes(options));
  put_text(stream, "memory", options->memory);
  put_text(stream, "kernels", run_options_get(options, "kernels"));
  const char *gpu = run_options_get(options, "gpu");
  put_text(stream, "gpu_file", gpu && config_is_path(gpu) ? gpu : NULL);
  if (options->samples) fputs(", \"sample\": true", stream);
  if (options->max_cycles) put_number(stream, "max_cycles", options->max_cycles);
  if (options->launch_entries != UINT64_MAX)
    put_number(stream, "launch_entries", options->launch_entries);
  put_number(stream, "detail", options->detail);
  put_changes(stream, options);
  put_number(stream, "sms", config->gpu_sms);
  put_number(stream, "slots", config->sm_slots);
  put_number(stream, "clock_mhz", config->gpu_clock_mhz);
  put_gpu_keys(stream, config);
  fputs("},\n", stream);
}

static const char *reference_of(const UserPort *port) {
  return port->rules_only ? "none: only the port's rules were checked" : port->reference;
}

static void put_lockstep(FILE *stream, const Summary *summary) {
  fprintf(stream,
          " \"lockstep\": {\"decisions\": %" PRIu64 ", \"mismatches\": %" PRIu64
          ", \"rules_only\": %s",
          summary->decisions, summary->mismatches,
          truth(summary->warp.rules_only || summary->block.rules_only));
  put_text(stream, "warp_reference", reference_of(&summary->warp));
  put_text(stream, "block_reference", reference_of(&summary->block));
  fputs("},\n", stream);
}

static void put_streams(FILE *stream, const Summary *summary) {
  fprintf(stream, " \"streams\": {\"elapsed_cycles\": %" PRIu64, summary->elapsed_cycles);
  put_number(stream, "most_kernels", summary->most_kernels);
  put_number(stream, "held_kernels", summary->held_kernels);
  const Sharing *sharing = &summary->sharing;
  double throughput = sharing_throughput(sharing, summary->total.cycles);
  if (throughput)
    fprintf(stream, ", \"throughput\": %.4f, \"worst_slowdown\": %.4f", throughput,
            sharing->worst_slowdown);
  if (sharing->has_urgent) put_number(stream, "urgent_wait", sharing->urgent_wait);
  put_number(stream, "copies", summary->copies);
  put_number(stream, "copy_bytes", summary->copy_bytes);
  put_number(stream, "copy_cycles", summary->copy_cycles);
  fputs("},\n", stream);
}

static void put_sampling(FILE *stream, const Summary *summary) {
  const Estimate *estimate = &summary->estimate;
  CycleRange range = estimate_range(estimate, summary->total.cycles);
  fprintf(stream, " \"sampling\": {\"estimate\": %s, \"confidence\": %.2f",
          truth(estimate->launches), ESTIMATE_CONFIDENCE);
  put_number(stream, "cycles_low", range.low);
  put_number(stream, "cycles_high", range.high);
  put_number(stream, "timed_launches", summary->timed_launches);
  put_number(stream, "estimated_launches", estimate->launches);
  put_number(stream, "shared_launches", estimate->shared_launches);
  put_number(stream, "strata", estimate->uncertainty.strata);
  fputs("},\n", stream);
}

static void put_copies(FILE *stream, const CopyEntry *copies, size_t count) {
  fputs(",\n \"copies\": [", stream);
  for (size_t i = 0; i < count; i++) {
    fprintf(stream, "%s\n  {", i ? "," : "");
    passage_write(stream, &copies[i].record.passage);
    put_text(stream, "kind", copies[i].kind);
    put_number(stream, "bytes", copies[i].record.bytes);
    fputc('}', stream);
  }
  fputc(']', stream);
}

Stats *stats_open(const RunOptions *options, Error *error) {
  Stats *stats = xmalloc(sizeof *stats);
  *stats = (Stats){options, .detail = {options->detail, options->launch_entries}};
  if (launch_list_open(&stats->list, options->stats, options->launch_entries, error)) return stats;
  free(stats);
  return NULL;
}

void stats_add(Stats *stats, const Record *record) {
  stat_names_add(&stats->list.stat_names, record);
  if (record->kind == RECORD_KERNEL) launch_list_add(&stats->list, record->text, &record->kernel);
  if (record->kind == RECORD_COPY &&
      arrlenu(stats->copies) < MIN(stats->options->launch_entries, MAX_COPY_ENTRIES))
    arrput(stats->copies, ((CopyEntry){xstrdup(record->text), record->copy}));
  if (stats->detail.limit) detail_add(&stats->detail, record);
}

bool stats_write(Stats *stats, char *const *command, const Summary *summary, Error *error) {
  const RunOptions *options = stats->options;
  Output output;
  if (!output_open(&output, options->stats, FILE_STATS, error)) return false;
  FILE *stream = output.stream;
  fprintf(stream, "{\"format\": \"%s\", \"version\": %d,\n \"command\": [", format.name,
          format.version);
  for (char *const *word = command; *word; word++) {
    if (word != command) fputs(", ", stream);
    json_put_string(stream, *word);
  }
  fputs("],\n", stream);
  put_outcome(stream, options, summary);
  put_config(stream, options, summary);
  fputs(" \"total\": {", stream);
  counters_write(stream, &summary->total, &summary->stat_names);
  fputs("},\n", stream);
  if (options->samples) put_sampling(stream, summary);
  put_streams(stream, summary);
  put_lockstep(stream, summary);
  fprintf(stream, " \"host\": {\"seconds\": %.6f", summary->seconds);
  put_number(stream, "peak_rss_bytes", summary->peak_rss_bytes);
  put_number(stream, "threads", options->threads);
  fprintf(stream, ", \"parallel_seconds\": %.6f", summary->parallel_seconds);
  put_number(stream, "runs_ahead", summary->runs_ahead);
  fputs("},\n", stream);
  fputs(" \"kernels\": [", stream);
  launch_list_write(&stats->list, summary->is_concurrent, stream);
  fputc(']', stream);
  put_copies(stream, stats->copies, summary->is_concurrent ? 0 : arrlenu(stats->copies));
  if (summary->is_concurrent) detail_forget_times(&stats->detail);
  if (options->detail && summary->timed_launches) {
    fputs(",\n \"detail\": ", stream);
    detail_write(&stats->detail, stream);
  }
  fputs("}\n", stream);
  return spool_commit(&stats->list.entries, &output, error);
}

void stats_free(Stats *stats) {
  if (!stats) return;
  launch_list_free(&stats->list);
  detail_free(&stats->detail);
  for (size_t i = 0; i < arrlenu(stats->copies); i++) free(stats->copies[i].kind);
  arrfree(stats->copies);
  free(stats);
}
