#include "sw/run/summary.h"

#include <inttypes.h>
#include <string.h>

#include "base/alloc.h"
#include "base/suggest.h"

#define ROW "  %-13s "

static void keep_first(char **line, const char *text) {
  if (*line) return;
  size_t length = strcspn(text, "\n");
  *line = xstrndup(text, length - (length && text[length - 1] == ':'));
}

static void extend(Summary *summary, const Passage *passage) {
  int64_t end = (int64_t)(passage->origin + passage->end) + summary->correction;
  summary->elapsed_cycles = MAX(summary->elapsed_cycles, (uint64_t)MAX(end, 0));
}

static void correct(Summary *summary, const Counters *correction) {
  counters_add(&summary->total, correction);
  summary->sharing.alone_cycles += correction->cycles;
  int64_t cycles = MAX((int64_t)correction->cycles, -(int64_t)summary->elapsed_cycles);
  summary->correction += cycles;
  summary->elapsed_cycles += (uint64_t)cycles;
}

void summary_add(void *context, const Record *record) {
  Summary *summary = context;
  if (record->kind == RECORD_ARRIVAL) summary->has_arrived = true;
  if (record->kind == RECORD_STOP && !summary->stop) summary->stop = record->stop;
  if (record->kind == RECORD_STOP) keep_first(&summary->why_stopped, record->text);
  if (record->kind == RECORD_FAILED_CALL && !summary->failed_calls++)
    keep_first(&summary->first_failed_call, record->text);
  if (record->kind == RECORD_REFUSAL) summary->total.failed_launches++;
  if (record->kind == RECORD_REFUSAL || record->kind == RECORD_FAULT)
    keep_first(&summary->first_failed_launch, record->text);
  summary->findings += record->kind == RECORD_FINDING;
  if (record->kind == RECORD_FINDING) keep_first(&summary->first_finding, record->text);
  stat_names_add(&summary->stat_names, record);
  cover_records_add(&summary->covers, record);
  if (record->kind == RECORD_PORT) {
    UserPort *port = record->port.is_block_port ? &summary->block : &summary->warp;
    const char *newline = strrchr(record->text, '\n');
    if (port->file || !newline) return;
    *port = (UserPort){xstrndup(record->text, (size_t)(newline - record->text)),
                       xstrdup(newline + 1), record->port.rules_only};
  }
  estimate_add(&summary->estimate, record);
  if (record->kind == RECORD_CORRECTION) correct(summary, &record->correction);
  summary->runs_ahead += record->kind == RECORD_RUN_AHEAD;
  if (record->kind == RECORD_COPY) {
    extend(summary, &record->copy.passage);
    summary->copies++;
    summary->copy_bytes += record->copy.bytes;
    summary->copy_cycles += record->copy.passage.end - record->copy.passage.start;
  }
  if (record->kind == RECORD_KERNEL) {
    const KernelRecord *kernel = &record->kernel;
    extend(summary, &kernel->passage);
    summary->most_kernels = MAX(summary->most_kernels, kernel->company + 1);
    sharing_add(&summary->sharing, kernel);
    summary->parallel_seconds += kernel->parallel_seconds;
    summary->held_kernels += kernel->was_held;
    summary->launches++;
    summary->standin_launches += strstr(record->text, "heddle_standin") != NULL;
    summary->timed_launches += kernel->is_timed;
    summary->is_from_nvcc |= kernel->is_from_nvcc;
    summary->launch_digest += kernel->digest;
    summary->decisions += kernel->decisions;
    summary->mismatches += kernel->mismatches;
    counters_add(&summary->total, &kernel->counters);
    if (kernel_has_cycles(kernel))
      summary->timed_instructions += kernel->counters.warp_instructions;
  }
}

static char *describe_failed_launches(const Summary *summary) {
  uint64_t count = summary->total.failed_launches;
  return xasprintf("%" PRIu64 " launch%s: %s", count,
                   count == 1 ? " failed" : "es failed, the first", summary->first_failed_launch);
}

/* The failures that neither an exit status nor another message tells of. */
static Failure hidden_failure(const Summary *summary, const RunOptions *options) {
  if (summary->stop || summary->signal) return (Failure){0};
  if (summary->inner_signal)
    return (Failure){"signal", xasprintf("one of the programs was ended by signal %d (%s)",
                                         summary->inner_signal, strsignal(summary->inner_signal))};
  if (summary->is_cut_short)
    return (Failure){"signal", xstrdup("one of the programs ended in the middle of a launch")};
  const char *asked = run_options_get(options, "compiler");
  if (asked && summary->launches && !names_match(asked, summary_compiler(summary)))
    return (Failure){"compiler", xasprintf("--compiler is %s, but the executable was built by %s",
                                           asked, summary_compiler(summary))};
  if (options->engine != ENGINE_FUNCTIONAL && summary->launches && !summary->timed_launches)
    return (Failure){"untimed", xasprintf("--kernels starts at launch %" PRIu64
                                          ", but the last was %" PRIu64 ", so nothing was timed",
                                          options->first_timed, summary->launches)};
  return (Failure){0};
}

Failure summary_failure(const Summary *summary, const RunOptions *options) {
  if (summary->stop)
    return (Failure){summary->stop == STATUS_MISMATCH ? "mismatch"
                     : summary->stop == STATUS_STUCK  ? "stuck"
                                                      : "unable",
                     xstrdup(summary->why_stopped)};
  if (summary->findings) return (Failure){"check", xstrdup(summary->first_finding)};
  if (summary->first_failed_launch) return (Failure){"launch", describe_failed_launches(summary)};
  if (summary->signal)
    return (Failure){"signal", xasprintf("the program was ended by signal %d (%s)", summary->signal,
                                         strsignal(summary->signal))};
  if (summary->status)
    return (Failure){"status", xasprintf("the program exited with status %d", summary->status)};
  return hidden_failure(summary, options);
}

const char *user_port_name(const UserPort *port, const char *policy) {
  return port->file ? basename(port->file) : policy;
}

static double ratio(uint64_t part, uint64_t whole) {
  return whole ? (double)part / (double)whole : 0;
}

static void print_title(const Summary *summary, const RunOptions *options, FILE *stream) {
  const GpuConfig *config = &options->config;
  fprintf(stream, "heddle: %" PRIu64 " launch%s on %s", summary->launches,
          summary->launches == 1 ? "" : "es", config->name);
  if (options->engine != ENGINE_FUNCTIONAL)
    fprintf(stream, " with %s and %s",
            user_port_name(&summary->warp, warp_policy_names[config->warp_policy]),
            user_port_name(&summary->block, block_policy_names[config->block_policy]));
  fprintf(stream, ", engine %s", engine_names[options->engine]);
  uint64_t with_cycles = summary->timed_launches + summary->estimate.launches;
  if (options->engine != ENGINE_FUNCTIONAL && with_cycles < summary->launches)
    fprintf(stream, "; --kernels timed %" PRIu64, with_cycles);
  if (summary->estimate.launches) fputs("; an estimate, by sampling", stream);
  if (summary->total.failed_launches)
    fprintf(stream, "; incomplete, with %" PRIu64 " failed", summary->total.failed_launches);
  fputc('\n', stream);
}

typedef struct {
  const char *name;
  uint64_t slots;
} Share;

static int larger_first(const void *a, const void *b) {
  const Share *x = a, *y = b;
  return x->slots == y->slots ? strcmp(x->name, y->name) : x->slots < y->slots ? 1 : -1;
}

static void print_slots(const Summary *summary, FILE *stream) {
  Share stalls[] = {
#define WAIT(ID, name, help) {#name, summary->total.stall_##name},
#include "csim/sm/waits.def"
      {"idle", summary->total.stall_idle}};
  qsort(stalls, COUNT_OF(stalls), sizeof *stalls, larger_first);
  uint64_t slots = summary->timed_instructions;
  for (size_t i = 0; i < COUNT_OF(stalls); i++) slots += stalls[i].slots;
  fprintf(stream, ROW "%.1f%% used; stalls:", "issue slots",
          100 * ratio(summary->timed_instructions, slots));
  for (size_t i = 0; i < COUNT_OF(stalls) && (!i || ratio(stalls[i].slots, slots) >= 0.005); i++)
    fprintf(stream, "%s %.0f%% %s", i ? "," : "", 100 * ratio(stalls[i].slots, slots),
            stalls[i].name);
  fputc('\n', stream);
}

static void print_streams(const Summary *summary, FILE *stream) {
  if (summary->copies)
    fprintf(stream, ROW "%" PRIu64 ", of %.1f MB; with them the run took %" PRIu64 " cycles\n",
            "copies", summary->copies, (double)summary->copy_bytes / 1e6, summary->elapsed_cycles);
  if (summary->held_kernels)
    fprintf(stream,
            ROW
            "the dispatcher reads only version 1's inputs, so it got one kernel at a time; %" PRIu64
            " waited\n",
            "streams", summary->held_kernels);
  else if (summary->most_kernels > 1)
    fprintf(stream, ROW "up to %" PRIu64 " kernels were under way at once\n", "streams",
            summary->most_kernels);
  if (summary->most_kernels > 1 && sharing_throughput(&summary->sharing, summary->total.cycles))
    fprintf(stream, ROW "%.2f times the throughput of one at a time; the worst slow-down is %.2f\n",
            "", sharing_throughput(&summary->sharing, summary->total.cycles),
            summary->sharing.worst_slowdown);
  if (summary->sharing.has_urgent)
    fprintf(stream, ROW "the most urgent kernels waited up to %" PRIu64 " cycles\n", "",
            summary->sharing.urgent_wait);
  if (summary->runs_ahead)
    fprintf(stream, ROW "the GPU went on %" PRIu64 " time%s without waiting for a busy thread\n",
            "host threads", summary->runs_ahead, summary->runs_ahead == 1 ? "" : "s");
}

static void print_sampling(const Summary *summary, FILE *stream) {
  const Estimate *estimate = &summary->estimate;
  CycleRange range = estimate_range(estimate, summary->total.cycles);
  if (estimate->launches)
    fprintf(stream,
            ROW "%" PRIu64 " to %" PRIu64 " (+-%.1f%%) at %.0f%% confidence, from %" PRIu64
                " timed launch%s\n",
            "estimate", range.low, range.high,
            100 * ratio(range.high - summary->total.cycles, summary->total.cycles),
            100 * ESTIMATE_CONFIDENCE, summary->timed_launches,
            summary->timed_launches == 1 ? "" : "es");
  else
    fprintf(stream, ROW "no launch was left out, so the figures are exact\n", "sampling");
  if (estimate->shared_launches)
    fprintf(stream, ROW "%" PRIu64 " were timed because they ran beside other kernels\n", "",
            estimate->shared_launches);
}

static void print_timing(const Summary *summary, const RunOptions *options, FILE *stream) {
  const Counters *total = &summary->total;
  fprintf(stream, ROW "%s%" PRIu64 ", at an IPC of %.2f warp instructions\n", "cycles",
          summary->estimate.launches ? "about " : "", total->cycles,
          ratio(summary->timed_instructions, total->cycles));
  if (options->samples) print_sampling(summary, stream);
  if (total->launch_cycles)
    fprintf(stream, ROW "%" PRIu64 " of those (%.1f%%); the kernels ran for %" PRIu64 "\n",
            "launching", total->launch_cycles, 100 * ratio(total->launch_cycles, total->cycles),
            total->cycles - total->launch_cycles);
  print_streams(summary, stream);
  print_slots(summary, stream);
  uint64_t l1 = total->l1_hits + total->l1_misses, l2 = total->l2_hits + total->l2_misses;
  fprintf(stream, ROW "L1 %.1f%% of %" PRIu64 " loads, L2 %.1f%% of %" PRIu64 "\n", "hit rates",
          100 * ratio(total->l1_hits, l1), l1, 100 * ratio(total->l2_hits, l2), l2);
  if (total->steals) fprintf(stream, ROW "%" PRIu64 " blocks\n", "stolen", total->steals);
  uint64_t sum;
  for (size_t i = 0; i < STAT_PLACES; i++)
    if (stat_names_sum(&summary->stat_names, i, total, &sum))
      fprintf(stream, ROW "%" PRIu64 "\n", summary->stat_names.at[i], sum);
}

static void print_port(const UserPort *port, FILE *stream) {
  if (port->rules_only)
    fprintf(stream, ROW "%s has no reference: only the port's rules were checked\n", "",
            basename(port->file));
  else if (port->file)
    fprintf(stream, ROW "the reference of %s is %s\n", "", basename(port->file),
            basename(port->reference));
}

void summary_print(const Summary *summary, const RunOptions *options, FILE *stream) {
  if (summary->failed_calls)
    fprintf(stream, "heddle: %" PRIu64 " of the program's CUDA calls failed, the first with %s\n",
            summary->failed_calls, summary->first_failed_call);
  if (summary->first_failed_launch) {
    char *text = describe_failed_launches(summary);
    fprintf(stream, "heddle: %s\n", text);
    free(text);
  }
  Failure hidden = hidden_failure(summary, options);
  if (hidden.text) fprintf(stream, "heddle: %s\n", hidden.text);
  free(hidden.text);
  if (!summary->launches) {
    fputs("heddle: the program ran no kernel\n", stream);
    return;
  }
  print_title(summary, options, stream);
  fprintf(stream, ROW "%" PRIu64 " warp, %" PRIu64 " thread\n", "instructions",
          summary->total.warp_instructions, summary->total.thread_instructions);
  if (summary->timed_launches) print_timing(summary, options, stream);
  if (summary->standin_launches)
    fprintf(stream,
            ROW "%" PRIu64 " of the launches are Heddle's stand-ins, not NVIDIA's kernels\n",
            "libraries", summary->standin_launches);
  if (options->engine >= ENGINE_LOCKSTEP) {
    fprintf(stream, ROW "%" PRIu64 " decisions checked, %s\n", "lockstep", summary->decisions,
            summary->mismatches ? "then a mismatch" : "all agreed");
    print_port(&summary->warp, stream);
    print_port(&summary->block, stream);
  }
  if (options->checks && summary->findings)
    fprintf(stream, ROW "%" PRIu64 " finding%s\n", "check", summary->findings,
            summary->findings == 1 ? "" : "s");
  else if (options->checks)
    fprintf(stream, ROW "no race, unwritten memory or undefined mask\n", "check");
  covers_print(summary->covers, stream);
  fprintf(stream, ROW "%.2f s, %" PRIu64 " MB\n", "host", summary->seconds,
          summary->peak_rss_bytes >> 20);
}

void summary_free(Summary *summary) {
  free(summary->first_finding);
  free(summary->first_failed_call);
  free(summary->first_failed_launch);
  free(summary->why_stopped);
  stat_names_free(&summary->stat_names);
  covers_free(summary->covers);
  free(summary->warp.file);
  free(summary->warp.reference);
  free(summary->block.file);
  free(summary->block.reference);
}
