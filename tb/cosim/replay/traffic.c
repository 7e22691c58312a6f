#include "tb/cosim/replay/traffic.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"

/* A step is written as those of its words that changed, each after its index, and then END. */
enum { STEP_WORDS = sizeof(TrafficStep) / sizeof(uint64_t), END = UINT16_MAX };

typedef struct {
  union {
    WarpPort warp;
    BlockPort block;
  };
  void *inner;
  const GpuMoment *moment;
  FILE *file;
  uint64_t steps_left;
  Port port;
  TrafficStep last;
} Tap;

char *traffic_request(PortKind kind, unsigned sm, uint64_t steps, const char *folder) {
  return xasprintf("%s %u %" PRIu64 " %s", port_infos[kind].name, sm, steps, folder);
}

/* A port cannot give a reason for stopping, and a part of the traffic must not pass for all. */
static void give_up(void) {
  Error error = {0};
  fail_on(&error, "write", "a scheduler's traffic");
  _exit(error_report(&error));
}

static Tap *open_tap(const char *request, const PortParams *params, unsigned sm, InputSet reads) {
  const char *port = port_infos[params->kind].name;
  if (!request || !has_prefix(request, port)) return NULL;
  char *folder;
  unsigned long wanted = strtoul(request + strlen(port), &folder, 10);
  if (wanted != sm && wanted != TRAFFIC_EVERY_SM) return NULL;
  Tap *tap = xaligned(sizeof *tap);
  tap->steps_left = strtoull(folder, &folder, 10) / (wanted == sm ? 1 : sm + 1);
  tap->port = port_reading(params, reads);
  char *path = xasprintf("%s/%d.%u" TRAFFIC_SUFFIX, folder + (*folder == ' '), (int)getpid(), sm);
  if (!(tap->file = fopen(path, "wbe"))) give_up();
  free(path);
  return tap;
}

static void put_word(Tap *tap, size_t offset, uint64_t word) {
  char *last = (char *)&tap->last + offset;
  uint16_t index = (uint16_t)(offset / sizeof word);
  if (!memcmp(last, &word, sizeof word)) return;
  memcpy(last, &word, sizeof word);
  fwrite(&index, sizeof index, 1, tap->file);
  fwrite(&word, sizeof word, 1, tap->file);
}

/* Each step is flushed, since a program may end or fork at any time. */
static void record(Tap *tap, const void *in, const void *out, size_t out_size) {
  if (!tap->steps_left) return;
  tap->steps_left--;
  PortOut whole = {0};
  memcpy(&whole, out, out_size);
  put_word(tap, offsetof(TrafficStep, cycle), tap->moment->cycle);
  FOR_EACH_INPUT_WORD(place, &tap->port.layout) {
    put_word(tap, offsetof(TrafficStep, in) + place->offset, input_word(place, in));
  }
  for (size_t i = 0; i < COUNT_OF(whole.words); i++)
    put_word(tap, offsetof(TrafficStep, out) + i * sizeof whole.words[0], whole.words[i]);
  fwrite(&(uint16_t){END}, sizeof(uint16_t), 1, tap->file);
  if (fflush(tap->file)) give_up();
}

static bool step_warps(WarpPort *port, const WarpIn *in, WarpOut *out) {
  WarpPort *inner = ((Tap *)port)->inner;
  bool ok = inner->step(inner, in, out);
  record((Tap *)port, in, out, sizeof *out);
  return ok;
}

static bool step_blocks(BlockPort *port, const BlockIn *in, BlockOut *out) {
  BlockPort *inner = ((Tap *)port)->inner;
  bool ok = inner->step(inner, in, out);
  record((Tap *)port, in, out, sizeof *out);
  return ok;
}

static void close_tap(Tap *tap) {
  fclose(tap->file);
  free(tap);
}

static void destroy_warps(WarpPort *port) {
  WarpPort *inner = ((Tap *)port)->inner;
  inner->destroy(inner);
  close_tap((Tap *)port);
}

static void destroy_blocks(BlockPort *port) {
  BlockPort *inner = ((Tap *)port)->inner;
  inner->destroy(inner);
  close_tap((Tap *)port);
}

WarpPort *traffic_tap_warps(WarpPort *port, const char *request, const Gpu *gpu,
                            const WarpParams *params, unsigned sm) {
  Tap *tap = open_tap(request, &(PortParams){PORT_WARP, .warp = *params}, sm, port->reads);
  if (!tap) return port;
  tap->warp = *port;
  tap->warp.step = step_warps;
  tap->warp.destroy = destroy_warps;
  tap->inner = port;
  tap->moment = gpu_sm_moment(gpu, sm);
  return &tap->warp;
}

BlockPort *traffic_tap_blocks(BlockPort *port, const char *request, const Gpu *gpu,
                              const BlockParams *params) {
  Tap *tap = open_tap(request, &(PortParams){PORT_BLOCK, .block = *params}, 0, port->reads);
  if (!tap) return port;
  tap->block = *port;
  tap->block.step = step_blocks;
  tap->block.destroy = destroy_blocks;
  tap->inner = port;
  tap->moment = gpu_moment(gpu);
  return &tap->block;
}

bool traffic_next(FILE *file, TrafficStep *step) {
  uint16_t index = 0;
  while (fread(&index, sizeof index, 1, file) && index < STEP_WORDS)
    if (!fread((char *)step + index * sizeof(uint64_t), sizeof(uint64_t), 1, file)) return false;
  return index == END;
}
