#include "sw/runtime/copy_engines.h"

#include "sw/runtime/memory.h"

enum { SECTOR_BYTES = 32 };
typedef enum { ENGINE_IN, ENGINE_OUT, ENGINE_WITHIN, ENGINES } CopyEngine;

typedef struct {
  Work **queue; /* stb_ds array, of which those before `first` are done */
  size_t first;
} Lane;

static Lane lanes[ENGINES];

static uint64_t bytes_of(const CopyTask *copy) {
  return copy->extent.width * copy->extent.height * copy->extent.depth;
}

static CopyEngine direction_of(const CopyTask *copy) {
  if (copy->to_place != PLACE_DEVICE) return ENGINE_OUT;
  return copy->from_place == PLACE_DEVICE || !copy->from_place ? ENGINE_WITHIN : ENGINE_IN;
}

static const char *kind_of(const CopyTask *copy) {
  static const char *const names[] = {"to_device", "to_host", "within_device"};
  bool is_within_host = copy->to_place != PLACE_DEVICE && copy->from_place != PLACE_DEVICE;
  return !copy->from_place ? "fill" : is_within_host ? "within_host" : names[direction_of(copy)];
}

/* Within the device, a copy reads and writes at the rate at which DRAM reads. */
static uint64_t cycles_of(const CopyTask *copy, const GpuConfig *config) {
  uint64_t bytes = bytes_of(copy), per_microsecond = config->copy_link_gb_s * UINT64_C(1000);
  if (direction_of(copy) == ENGINE_WITHIN) {
    per_microsecond = (uint64_t)config->dram_channels * SECTOR_BYTES * config->dram_clock_mhz;
    bytes *= (uint64_t)config->dram_read_cycles * (copy->from_place ? 2 : 1);
  }
  return config->copy_latency +
         (bytes * config->gpu_clock_mhz + per_microsecond - 1) / per_microsecond;
}

void copy_engines_add(Work *work) {
  const GpuConfig *config = &runtime.session->options.config;
  CopyEngine engine = direction_of(&work->task.copy);
  Lane *lane = &lanes[engine == ENGINE_OUT && config->copy_engines == 1 ? ENGINE_IN : engine];
  uint64_t free_at = arrlenu(lane->queue) ? arrlast(lane->queue)->passage.end : 0;
  work->passage.start = MAX(runtime.session->now, free_at);
  work->passage.end = work->passage.start + cycles_of(&work->task.copy, config);
  arrput(lane->queue, work);
}

static uint64_t next_end_of(const Lane *lane) {
  return arrlenu(lane->queue) ? lane->queue[lane->first]->passage.end : UINT64_MAX;
}

static Lane *next_lane(void) {
  Lane *next = lanes;
  for (Lane *lane = lanes; lane < lanes + ENGINES; lane++)
    if (next_end_of(lane) < next_end_of(next)) next = lane;
  return next;
}

uint64_t copy_engines_next_end(void) { return next_end_of(next_lane()); }

static char *row_of(Box box, size_t y, size_t z) {
  return (char *)box.start + (z * box.rows + y) * box.pitch;
}

static void fill_row(char *row, uint32_t pattern, size_t bytes) {
  memcpy(row, &pattern, MIN(bytes, sizeof pattern));
  for (size_t done = sizeof pattern; done < bytes; done *= 2)
    memcpy(row + done, row, MIN(done, bytes - done));
}

void copy_move_bytes(const CopyTask *copy) {
  for (size_t z = 0; z < copy->extent.depth; z++)
    for (size_t y = 0; y < copy->extent.height; y++) {
      char *to = row_of(copy->to, y, z);
      if (copy->from_place)
        memmove(to, row_of(copy->from, y, z), copy->extent.width);
      else
        fill_row(to, copy->pattern, copy->extent.width);
    }
}

/* Tells the model. Copying to the host's memory must not fill the L2. */
static bool prepare(Box box, MemoryPlace place, cudaExtent extent, MemHostAction action) {
  if (place == PLACE_NONE || (place != PLACE_DEVICE && !is_device_address(box.start))) return true;
  size_t span =
      (size_t)(row_of(box, extent.height - 1, extent.depth - 1) - row_of(box, 0, 0)) + extent.width;
  if (span > region_rest(memory_region(box.start), box.start)) return false;
  if (place == PLACE_DEVICE) memory_touch(action, box.start, span);
  return true;
}

static void perform(Work *work, Error *error) {
  const CopyTask *copy = &work->task.copy;
  if (!prepare(copy->from, copy->from_place, copy->extent, MEM_HOST_READ) ||
      !prepare(copy->to, copy->to_place, copy->extent, MEM_HOST_WRITE)) {
    fail(error, "the memory of a copy to %p, in stream %u, was freed before the copy ran",
         copy->to.start, work->passage.stream);
    return;
  }
  copy_move_bytes(copy);
  session_place(runtime.session, &work->passage);
  session_record(runtime.session,
                 &(Record){RECORD_COPY, kind_of(copy), .copy = {work->passage, bytes_of(copy)}});
}

bool copy_engines_finish_one(Error *error) {
  Lane *lane = next_lane();
  if (!arrlenu(lane->queue) || (next_end_of(lane) > runtime.session->now && !runtime.sticky))
    return false;
  Work *work = lane->queue[lane->first++];
  if (2 * lane->first >= arrlenu(lane->queue)) {
    arrdeln(lane->queue, 0, lane->first);
    lane->first = 0;
  }
  if (!runtime.sticky) perform(work, error);
  work_finish(work);
  return true;
}
