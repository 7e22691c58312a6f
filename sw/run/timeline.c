/* The kernels and copies are one process, whose threads are the streams, and each SM is another,
 * whose threads are its blocks and warps. */
#include "sw/run/timeline.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/json.h"
#include "base/output.h"
#include "sw/run/spool.h"

/* Thread numbers are unique across processes, and order an SM's tracks. */
enum { KERNEL_PROCESS = 1, FIRST_SM_PROCESS = 2, TRACKS_PER_SM = 1000, FIRST_WARP_TRACK = 900 };
enum { FIRST_STREAM_TRACK = 1000000, TRACKS_PER_STREAM = 256 };

struct Timeline {
  const RunOptions *options;
  Spool events;
  uint64_t spans, blocks;
  bool is_estimate;
  uint64_t offset; /* from the GPU's clock to the run's time */
  uint64_t named_warps[BLOCK_MAX_SMS];
  uint64_t *block_track_ends[BLOCK_MAX_SMS]; /* stb_ds arrays */
  struct {
    uint64_t key;   /* a stream's track */
    uint64_t value; /* the end of its last slice */
  } *stream_ends;
};

static void put_track(FILE *stream, unsigned sm, unsigned track) {
  fprintf(stream, ",\n{\"pid\":%u,\"tid\":%u", FIRST_SM_PROCESS + sm,
          (sm + 1) * TRACKS_PER_SM + track);
}

static void name_track(FILE *stream, unsigned sm, unsigned track, const char *kind,
                       unsigned index) {
  put_track(stream, sm, track);
  fprintf(stream, ",\"ph\":\"M\",\"name\":\"thread_name\",\"args\":{\"name\":\"%s %02u\"}}", kind,
          index);
}

static void put_times(FILE *stream, uint64_t start, uint64_t end) {
  fprintf(stream, ",\"ph\":\"X\",\"ts\":%" PRIu64 ",\"dur\":%" PRIu64, start, end - start);
}

/* The branches of a graph, and launches from the device, overlap within a stream, and so may need
 * more tracks than one. */
static uint64_t stream_track(Timeline *timeline, uint32_t number, uint64_t start, uint64_t end) {
  uint64_t first = FIRST_STREAM_TRACK + (uint64_t)number * TRACKS_PER_STREAM, track = first;
  while (track + 1 < first + TRACKS_PER_STREAM && hmget(timeline->stream_ends, track) > start)
    track++;
  if (hmgeti(timeline->stream_ends, track) < 0)
    fprintf(timeline->events.stream,
            ",\n{\"pid\":%d,\"tid\":%" PRIu64
            ",\"ph\":\"M\",\"name\":\"thread_name\",\"args\":{\"name\":\"stream %u\"}}",
            KERNEL_PROCESS, track, number);
  hmput(timeline->stream_ends, track, end);
  return track;
}

static void begin_slice(FILE *stream, uint64_t track, const char *category, const char *name) {
  fprintf(stream, ",\n{\"pid\":%d,\"tid\":%" PRIu64 ",\"cat\":\"%s\",\"name\":", KERNEL_PROCESS,
          track, category);
  json_put_string(stream, name);
}

/* Its wait for a first block is a slice within it. */
static void put_kernel(Timeline *timeline, const char *name, const KernelRecord *kernel) {
  FILE *stream = timeline->events.stream;
  const Passage *passage = &kernel->passage;
  uint64_t end = passage->origin + passage->end;
  uint64_t begin = end - MIN(kernel->cycles, passage->end - passage->ready);
  uint64_t start = passage->origin + passage->start;
  uint64_t track = stream_track(timeline, passage->stream, begin, end);
  char *label = xasprintf("%s%s", name, kernel->is_estimated ? " (estimated)" : "");
  begin_slice(stream, track, "kernel", label);
  free(label);
  put_times(stream, begin, end);
  fprintf(stream,
          ",\"args\":{\"launch\":%" PRIu64 ",\"warp_instructions\":%" PRIu64
          ",\"priority\":%d,\"wait\":%" PRIu64,
          kernel->launch, kernel->counters.warp_instructions, passage->priority,
          passage->start - passage->ready);
  if (kernel->alone_cycles)
    fprintf(stream, ",\"slowdown\":%.4f", (double)kernel->cycles / (double)kernel->alone_cycles);
  fputs(kernel->is_estimated ? ",\"estimated\":true}}" : "}}", stream);
  if (start <= begin) return;
  begin_slice(stream, track, "wait", "waiting");
  put_times(stream, begin, start);
  fputc('}', stream);
}

static void put_copy(Timeline *timeline, const char *kind, const CopyRecord *copy) {
  FILE *stream = timeline->events.stream;
  const Passage *passage = &copy->passage;
  uint64_t start = passage->origin + passage->start, end = passage->origin + passage->end;
  begin_slice(stream, stream_track(timeline, passage->stream, start, end), "copy", kind);
  put_times(stream, start, end);
  fprintf(stream, ",\"args\":{\"bytes\":%" PRIu64 "}}", copy->bytes);
}

/* Slices on a track may not overlap. Blocks come in order of their ends, so giving each the track
 * that was freed last before it started uses no more tracks than the SM had blocks. */
static unsigned block_track(Timeline *timeline, const BlockRun *block) {
  uint64_t **ends = &timeline->block_track_ends[block->sm];
  unsigned count = (unsigned)arrlenu(*ends), best = count;
  for (unsigned track = 0; track < count; track++)
    if ((*ends)[track] <= block->start && (best == count || (*ends)[track] > (*ends)[best]))
      best = track;
  if (best == count) {
    arrput(*ends, 0);
    name_track(timeline->events.stream, block->sm, best, "blocks", best);
  }
  (*ends)[best] = block->end;
  return best;
}

static void put_block(Timeline *timeline, const BlockRun *block) {
  put_track(timeline->events.stream, block->sm, block_track(timeline, block));
  put_times(timeline->events.stream, timeline->offset + block->start,
            timeline->offset + block->end);
  fprintf(timeline->events.stream,
          ",\"cat\":\"block\",\"name\":\"%sblock %" PRIu64 "\",\"args\":{\"launch\":%" PRIu64 "}}",
          block->stolen ? "stolen " : "", block->number, block->launch);
}

static void put_span(Timeline *timeline, const SpanRecord *span) {
  unsigned track = FIRST_WARP_TRACK + span->warp;
  if (!bits_has(timeline->named_warps[span->sm], span->warp))
    name_track(timeline->events.stream, span->sm, track, "warp", span->warp);
  timeline->named_warps[span->sm] |= bit(span->warp);
  put_track(timeline->events.stream, span->sm, track);
  put_times(timeline->events.stream, timeline->offset + span->start, timeline->offset + span->end);
  fprintf(timeline->events.stream,
          ",\"cat\":\"warp\",\"name\":\"%s\",\"args\":{\"block\":%" PRIu64 "}}",
          span_state_name(span->state), span->block);
}

Timeline *timeline_open(const RunOptions *options, Error *error) {
  Timeline *timeline = xcalloc(1, sizeof *timeline);
  timeline->options = options;
  if (spool_open(&timeline->events, options->timeline, error)) return timeline;
  free(timeline);
  return NULL;
}

void timeline_add(Timeline *timeline, const Record *record) {
  if (record->kind == RECORD_CLOCK) timeline->offset = (uint64_t)record->clock;
  timeline->is_estimate |= record->kind == RECORD_KERNEL && record->kernel.is_estimated;
  timeline->blocks += record->kind == RECORD_BLOCK;
  timeline->spans += record->kind == RECORD_SPAN;
  if (record->kind == RECORD_BLOCK) put_block(timeline, &record->block);
  if (record->kind == RECORD_SPAN) put_span(timeline, &record->span);
  if (record->kind == RECORD_KERNEL && kernel_has_cycles(&record->kernel))
    put_kernel(timeline, record->text, &record->kernel);
  if (record->kind == RECORD_COPY) put_copy(timeline, record->text, &record->copy);
}

bool timeline_write(Timeline *timeline, Error *error) {
  const RunOptions *options = timeline->options;
  Output output;
  if (!output_open(&output, options->timeline, FILE_TIMELINE, error)) return false;
  fprintf(output.stream,
          "{\"otherData\":{\"format\":\"heddle-timeline\",\"version\":1%s},\"traceEvents\":[\n"
          "{\"pid\":%d,\"ph\":\"M\",\"name\":\"process_name\",\"args\":{\"name\":\"Kernels%s\"}}",
          timeline->is_estimate ? ",\"estimate\":true" : "", KERNEL_PROCESS,
          timeline->is_estimate ? " (an estimate, by sampling)" : "");
  for (unsigned sm = 0; sm < options->config.gpu_sms; sm++)
    fprintf(output.stream,
            ",\n{\"pid\":%u,\"ph\":\"M\",\"name\":\"process_name\",\"args\":{\"name\":\"SM %u\"}}",
            FIRST_SM_PROCESS + sm, sm);
  spool_move(&timeline->events, 0, spool_size(&timeline->events), output.stream);
  fputs("\n]}\n", output.stream);
  bool is_written = spool_commit(&timeline->events, &output, error);
  if (is_written && MAX(timeline->spans, timeline->blocks) >= TIMELINE_MAX_EVENTS)
    fprintf(stderr,
            "heddle: the timeline stops after %d warp spans or blocks; --kernels starts it later\n",
            TIMELINE_MAX_EVENTS);
  return is_written;
}

void timeline_free(Timeline *timeline) {
  if (!timeline) return;
  for (unsigned sm = 0; sm < BLOCK_MAX_SMS; sm++) arrfree(timeline->block_track_ends[sm]);
  hmfree(timeline->stream_ends);
  spool_close(&timeline->events);
  free(timeline);
}
