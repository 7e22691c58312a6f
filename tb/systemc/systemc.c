#include "tb/systemc/systemc.h"

#include <dlfcn.h>

#include "base/alloc.h"
#include "base/paths.h"
#include "tb/cosim/plugin/plugin.h"
#include "tb/systemc/bridge.h"

#define OWNER_OF(pointer, Type, member) ((Type *)((char *)(pointer) - offsetof(Type, member)))

/* The port that the model sees, and the one inside the unit's module. */
typedef struct {
  union {
    WarpPort warp;
    BlockPort block;
  } outer;
  WarpPort *warp;
  BlockPort *block;
  Systemc *systemc;
} UnitPort;

struct Systemc {
  Schedulers outer, *inner;
  Dram dram;
  const Bridge *bridge;
  Platform *platform;
  const GpuMoment *moment;
  unsigned sms;
  UnitPort units[BLOCK_MAX_SMS + 1];
};

/* ---- The user's memory ---- */

char *systemc_build_memory(const char *file, Error *error) {
  const char *compiler[] = {"g++", "-std=c++17", "-x", "c++", NULL};
  const char *linking[] = {"-lsystemc", NULL};
  return plugin_build(&(PluginRecipe){"memory", compiler, linking, .is_slow = true}, file, error);
}

bool systemc_prepare(const char *memory_file, Error *error) {
  if (!memory_file) return true;
  char *library = systemc_build_memory(memory_file, error);
  bool ok = library;
  free(library);
  return ok;
}

/* Frees `path`. */
static void *load_symbol(char *path, const char *name, Error *error) {
  void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  void *symbol = library ? dlsym(library, name) : NULL;
  if (!library) fail(error, "%s", dlerror());
  if (library && !symbol) fail(error, "it does not define extern \"C\" %s()", name);
  free(path);
  return symbol;
}

static void *load_memory(const char *file, Error *error) {
  char *library = systemc_build_memory(file, error);
  void *make_memory = library ? load_symbol(library, "heddle_memory", error) : NULL;
  if (!make_memory) fail(error, "cannot use the memory %s: %s", file, error->message);
  return make_memory;
}

/* ---- From the model into the platform ---- */

static bool step_unit(UnitPort *unit, const PortIn *in, PortOut *out) {
  Systemc *systemc = unit->systemc;
  return systemc->bridge->step(systemc->platform, (unsigned)(unit - systemc->units),
                               systemc->moment->cycle, in, out);
}

static bool step_warp(WarpPort *port, const WarpIn *in, WarpOut *out) {
  PortOut picks;
  bool ok = step_unit((UnitPort *)port, (const PortIn *)in, &picks);
  *out = picks.warp;
  return ok;
}

static bool step_block(BlockPort *port, const BlockIn *in, BlockOut *out) {
  PortOut picks;
  bool ok = step_unit((UnitPort *)port, (const PortIn *)in, &picks);
  *out = picks.block;
  return ok;
}

static void destroy_warp(WarpPort *port) {
  WarpPort *inner = ((UnitPort *)port)->warp;
  inner->destroy(inner);
}

static void destroy_block(BlockPort *port) {
  BlockPort *inner = ((UnitPort *)port)->block;
  inner->destroy(inner);
}

static WarpPort *make_warp(Schedulers *self, const Gpu *gpu, const WarpParams *params,
                           unsigned sm) {
  Systemc *systemc = OWNER_OF(self, Systemc, outer);
  WarpPort *inner = systemc->inner->warp(systemc->inner, gpu, params, sm);
  systemc->units[sm] =
      (UnitPort){.outer.warp = {step_warp, destroy_warp, inner->reads, inner->stat_count},
                 .warp = inner,
                 .systemc = systemc};
  return &systemc->units[sm].outer.warp;
}

static BlockPort *make_block(Schedulers *self, const Gpu *gpu, const BlockParams *params) {
  Systemc *systemc = OWNER_OF(self, Systemc, outer);
  UnitPort *unit = &systemc->units[systemc->sms];
  BlockPort *inner = systemc->inner->block(systemc->inner, gpu, params);
  *unit = (UnitPort){.outer.block = {step_block, destroy_block, inner->reads, inner->stat_count},
                     .block = inner,
                     .systemc = systemc};
  return &unit->outer.block;
}

static uint64_t access_memory(Dram *dram, DramRequest request, uint64_t now) {
  Systemc *systemc = OWNER_OF(dram, Systemc, dram);
  return systemc->bridge->access(systemc->platform, request, now);
}

/* ---- From the platform into the Verilated modules ---- */

static bool clock_unit(void *context, unsigned number, const PortIn *in, PortOut *out) {
  const UnitPort *unit = &((Systemc *)context)->units[number];
  return unit->warp ? unit->warp->step(unit->warp, &in->warp, &out->warp)
                    : unit->block->step(unit->block, &in->block, &out->block);
}

Systemc *systemc_open(const char *memory_file, GpuParts *parts, Error *error) {
  const Bridge *bridge = load_symbol(install_path("lib/heddle/systemc.so"), "heddle_bridge", error);
  if (!bridge) return NULL;
  void *make_memory = memory_file ? load_memory(memory_file, error) : NULL;
  if (memory_file && !make_memory) return NULL;

  Systemc *systemc = xcalloc(1, sizeof *systemc);
  systemc->outer = (Schedulers){make_warp, make_block, .in_cycle_order = true};
  systemc->inner = parts->schedulers;
  systemc->dram.access = access_memory;
  systemc->sms = parts->config->gpu_sms;
  systemc->bridge = bridge;
  systemc->platform = bridge->create(&(PlatformParts){
      .sms = systemc->sms,
      .clock_mhz = parts->config->gpu_clock_mhz,
      .clock_unit = clock_unit,
      .context = systemc,
      .make_memory = make_memory,
      .dram = make_memory ? NULL : dram_create(parts->config),
  });
  parts->schedulers = &systemc->outer;
  parts->dram = &systemc->dram;
  return systemc;
}

typedef struct {
  Gpu *gpu;
  uint64_t until;
  KernelRun **ended;
  Error *error;
  GpuOutcome outcome;
} Job;

static void run_job(void *context) {
  Job *job = context;
  job->outcome = gpu_advance(job->gpu, job->until, job->ended, job->error);
}

GpuOutcome systemc_advance(Systemc *systemc, Gpu *gpu, uint64_t until, KernelRun **ended,
                           Error *error) {
  Job job = {.gpu = gpu, .until = until, .ended = ended, .error = error};
  systemc->moment = gpu_moment(gpu);
  systemc->bridge->run(systemc->platform, run_job, &job);
  const char *failure = systemc->bridge->failure(systemc->platform);
  if (!failure) return job.outcome;
  fail(error, "the SystemC platform stopped at cycle %lu: %s", systemc->moment->cycle, failure);
  return GPU_STOPPED;
}
