#include "sw/run/stats.h"

#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/json.h"
#include "base/output.h"

static const JsonFormat format = {"heddle-stats", .version = 1, .max_bytes = 512 << 20,
                                  "a stats file", "heddle run --stats"};

json_t *stats_read(const char *path, Error *error) {
  json_t *stats = json_read_file(path, &format, error);
  json_error_t cause;
  if (!stats || !json_unpack_ex(stats, &cause, 0, "{s{} s{} s[]}", "config", "total", "kernels"))
    return stats;
  fail(error, "%s: %s", path, cause.text);
  json_decref(stats);
  return NULL;
}

static const char *truth(bool value) { return value ? "true" : "false"; }

/* A member after the first, left out if its text is NULL. */
static void put_text(FILE *stream, const char *key, const char *text) {
  if (!text) return;
  fprintf(stream, ", \"%s\": ", key);
  json_put_string(stream, text);
}

static void put_counters(FILE *stream, const Counters *counters) {
  for (size_t i = 0; i < COUNTER_COUNT; i++)
    fprintf(stream, "%s\"%s\": %" PRIu64, i ? ", " : "", counter_names[i],
            counter_value(counters, i));
}

static void put_outcome(FILE *stream, const Summary *summary) {
  Failure failure = summary_failure(summary);
  fprintf(stream, " \"status\": %d", summary->status);
  put_text(stream, "failure_kind", failure.kind);
  put_text(stream, "failure", failure.text);
  free(failure.text);
  fprintf(stream,
          ",\n \"launches\": %" PRIu64 ", \"launch_digest\": \"%016" PRIx64
          "\", \"failed_calls\": %" PRIu64 ",\n",
          summary->launches, summary->launch_digest, summary->failed_calls);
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

static void put_config(FILE *stream, const RunOptions *options, const Summary *summary) {
  const GpuConfig *config = &options->config;
  fputs(" \"config\": {\"gpu\": ", stream);
  json_put_string(stream, config->name);
  put_text(stream, "engine", engine_names[options->engine]);
  put_text(stream, "compiler", summary->is_from_nvcc ? "nvcc" : "clang");
  put_text(stream, "warp_sched",
           user_port_name(&summary->warp, warp_policy_names[config->warp_policy]));
  put_text(stream, "block_sched",
           user_port_name(&summary->block, block_policy_names[config->block_policy]));
  put_text(stream, "coherence", config->l1_coherence == COHERENCE_DENOVO ? "denovo" : "gpu");
  put_text(stream, "warp_rtl", summary->warp.file);
  put_text(stream, "block_rtl", summary->block.file);
  put_text(stream, "opt", run_options_get(options, "opt"));
  put_text(stream, "memory", options->memory);
  put_text(stream, "kernels", run_options_get(options, "kernels"));
  put_changes(stream, options);
  fprintf(stream, ", \"sms\": %u, \"slots\": %u, \"clock_mhz\": %u},\n", config->gpu_sms,
          config->sm_slots, config->gpu_clock_mhz);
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

typedef struct {
  FILE *stream;
  uint64_t count;
} KernelList;

static void put_kernel(void *context, const Record *record) {
  if (record->kind != RECORD_KERNEL) return;
  KernelList *list = context;
  const KernelRecord *kernel = &record->kernel;
  fputs(list->count++ ? ",\n  {\"name\": " : "\n  {\"name\": ", list->stream);
  json_put_string(list->stream, record->text);
  fprintf(list->stream,
          ", \"grid\": [%u, %u, %u], \"block\": [%u, %u, %u], \"registers\": %u, "
          "\"shared_bytes\": %u, \"blocks_per_sm\": %u, \"timed\": %s, \"finished\": %s, ",
          kernel->grid.x, kernel->grid.y, kernel->grid.z, kernel->block.x, kernel->block.y,
          kernel->block.z, kernel->registers, kernel->shared_bytes, kernel->blocks_per_sm,
          truth(kernel->is_timed), truth(kernel->is_finished));
  put_counters(list->stream, &kernel->counters);
  fputc('}', list->stream);
}

bool stats_write(const RunOptions *options, char *const *command, const Summary *summary,
                 FILE *journal, Error *error) {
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
  put_outcome(stream, summary);
  put_config(stream, options, summary);
  fputs(" \"total\": {", stream);
  put_counters(stream, &summary->total);
  fputs("},\n", stream);
  put_lockstep(stream, summary);
  fprintf(stream, " \"host\": {\"seconds\": %.6f, \"peak_rss_bytes\": %" PRIu64 "},\n",
          summary->seconds, summary->peak_rss_bytes);
  fputs(" \"kernels\": [", stream);
  journal_read(journal, put_kernel, &(KernelList){.stream = stream});
  fputc(']', stream);
  if (options->detail && summary->timed_launches) {
    fputs(",\n \"detail\": ", stream);
    detail_write(stream, journal, options->detail);
  }
  fputs("}\n", stream);
  return output_commit(&output, error);
}
