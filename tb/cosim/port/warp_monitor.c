#include "base/alloc.h"
#include "base/bits.h"
#include "tb/cosim/port/monitor.h"
#include "tb/cosim/port/rule_words.h"

enum { WARP_THREADS = 32 };

void warp_monitor_start(WarpMonitor *monitor, const WarpParams *params, InputSet reads) {
  monitor->reads = reads;
  for (unsigned warp = 0; warp < params->warps; warp++)
    monitor->slots[warp % params->slots] |= bit(warp);
}

/* ---- What every scheduler must obey ---- */

static bool reads(const WarpMonitor *monitor, InputSet inputs) { return monitor->reads & inputs; }

/* The facts of the rules. */
#define unknown false
#define slot_0 (was->slots[0])
#define awaits_memory                                      \
  ((reads(was, WARP_READS(long_wait)) && in->long_wait) || \
   (reads(was, WARP_READS(mshr_idle)) && !in->mshr_idle) || was->loads_owed)

const char *warp_monitor_check(const WarpMonitor *was, const WarpIn *in, const WarpOut *out,
                               bool drifted) {
#define RULES "tb/checkers/warp_rules.def"
#define ON_TERM DEFINE_TERM
#define ON_RULE RETURN_IF_BROKEN
#include "tb/checkers/rules.def"
  return NULL;
}

static void take_steps(WarpMonitor *next, const WarpIn *in, const WarpOut *out) {
  const WarpMonitor *was = next; /* terms read it before any step */
#define RULES "tb/checkers/warp_rules.def"
#define ON_TERM DEFINE_TERM
#include "tb/checkers/rules.def"
#define RULES "tb/checkers/warp_rules.def"
#define ON_STEP TAKE_STEP
#include "tb/checkers/rules.def"
}

/* ---- What else the promises and the messages need ---- */

static void note_launch(WarpMonitor *monitor, const WarpIn *in) {
  monitor->launched_at[in->launch_warp] = monitor->launches++;
  monitor->block_of[in->launch_warp] = in->launch_block;
  if (!monitor->is_open) monitor->block_barriers[in->launch_block] = in->launch_barriers;
  monitor->block_kernel[in->launch_block] = in->launch_kernel;
  monitor->block_priority[in->launch_block] = in->launch_priority;
}

void warp_monitor_clock(WarpMonitor *next, const WarpIn *in, const WarpOut *out) {
  next->loading = in->load & ~out->issue & next->live;
  if (in->exit) next->loading &= ~bit(in->event_warp);
  if (in->launch) note_launch(next, in);
  take_steps(next, in, out);
  next->issued = out->issue;
  next->was_clocked = true;
  next->slot_fetch = in->slot_fetch;
  next->in_kernel = (next->in_kernel | in->kernel_start | in->launch) & !in->kernel_end;
  if (!reads(next, WARP_READS(load_done))) return;
  if (in->load_done && next->loads_owed) next->loads_owed--;
  if (in->load & out->issue) next->loads_owed += bits_count(in->load & out->issue);
}

/* ---- What the SM promises ---- */

static void repair_launch(const WarpMonitor *monitor, const WarpParams *params, WarpIn *in) {
  bool opens_block = !monitor->is_open;
  if (!opens_block) in->launch_block = (uint8_t)monitor->open_block;
  in->launch = in->launch_warp < params->warps && !bits_has(monitor->live, in->launch_warp) &&
               in->launch_block < params->blocks &&
               !(opens_block && monitor->block_warps[in->launch_block]);
  if (!opens_block) {
    in->launch_barriers = 0;
    in->launch_kernel = monitor->block_kernel[monitor->open_block];
    in->launch_priority = monitor->block_priority[monitor->open_block];
  }
  FOR_EACH_BIT(warp, opens_block ? monitor->live : 0) {
    in->launch_barriers &= ~monitor->block_barriers[monitor->block_of[warp]];
  }
}

static void repair_event(const WarpMonitor *monitor, WarpIn *in) {
  if (!bits_has(monitor->live & ~monitor->waiting, in->event_warp)) {
    in->exit = in->arrive = false;
    return;
  }
  in->event_block = monitor->block_of[in->event_warp];
  in->ready &= ~bit(in->event_warp);
  if (in->exit || !bits_has(monitor->block_barriers[in->event_block], in->arrive_barrier))
    in->arrive = false;
  if (!in->arrive) return;
  in->arrive_warps = MIN(in->arrive_warps, WARP_THREADS);
  in->arrive_waits |= !in->arrive_warps;
}

static void repair_instructions(const WarpMonitor *monitor, const WarpIn *before, WarpIn *in) {
  in->ready &= monitor->live;
  in->long_wait &= monitor->live;
  in->fetchable &= monitor->live;
  in->load = (in->load & monitor->live) | monitor->loading;
  in->lsu |= in->load;
  in->sfu &= ~in->lsu;
  FOR_EACH_BIT(warp, monitor->loading) {
    in->pc[warp] = before->pc[warp];
    in->threads[warp] = before->threads[warp];
  }
  FOR_EACH_BIT(warp, in->load & ~monitor->loading)
    in->threads[warp] = (uint8_t)MIN(MAX(in->threads[warp], 1), WARP_THREADS);
}

static void repair_memory(const WarpParams *params, WarpIn *in) {
  in->miss &= in->miss_warp < params->warps;
  in->evict &= in->evict_warp < params->warps;
  in->load_done &= in->load_warp < params->warps;
  if (!in->load_done) return;
  in->load_lines = MIN(in->load_lines, WARP_THREADS);
  in->load_hits = MIN(in->load_hits, in->load_lines);
  in->load_sets = MIN(in->load_sets, in->load_lines);
}

/* A kernel's start comes with its first launch, if not before. */
static void repair_kernel(const WarpMonitor *monitor, WarpIn *in) {
  in->kernel_start = !monitor->in_kernel && (in->kernel_start || in->launch);
  in->kernel_end &= monitor->in_kernel && !monitor->live && !in->launch && !monitor->is_open &&
                    !monitor->loads_owed;
  if (!reads(monitor, WARP_READS(kernels))) return;
  if (in->kernel_end || !(monitor->in_kernel || in->kernel_start)) in->kernels = 0;
  if (in->launch) in->kernels |= (uint16_t)bit(in->launch_kernel);
  if (monitor->is_open) in->kernels |= (uint16_t)bit(monitor->block_kernel[monitor->open_block]);
  FOR_EACH_BIT(warp, monitor->live) {
    in->kernels |= (uint16_t)bit(monitor->block_kernel[monitor->block_of[warp]]);
  }
}

static void repair_branches(const WarpMonitor *monitor, WarpIn *in) {
  if (!reads(monitor, WARP_READS(taken))) in->taken = in->diverged;
  if (!reads(monitor, WARP_READS(branched))) in->branched = in->taken;
  in->branched &= monitor->issued;
  in->taken &= in->branched;
  in->diverged &= in->taken;
}

/* With sub-cores each slot's units are free by themselves, and a ready warp has its own. */
static bool may_be_sub_cores(const WarpMonitor *monitor, const WarpParams *params,
                             const WarpIn *in) {
  unsigned slots = params->slots;
  if (MIN(MIN(in->sp_free, in->sfu_free), in->lsu_free) < slots) return false;
  FOR_EACH_BIT(warp, reads(monitor, WARP_READS(unit)) ? in->ready : 0) {
    unsigned unit = in->unit[warp];
    if (unit > WARP_UNIT_MEMORY || bits_has(in->sfu, warp) != (unit == WARP_UNIT_SFU) ||
        bits_has(in->lsu, warp) != (unit == WARP_UNIT_MEMORY) ||
        !bits_has(in->unit_free, unit * slots + warp % slots))
      return false;
  }
  return true;
}

/* Double precision runs on the SP pipeline of some GPUs, and the SFU pipeline of others. */
static void repair_units(const WarpMonitor *monitor, const WarpParams *params, WarpIn *in) {
  bool tells_free = reads(monitor, WARP_READS(unit_free)) && !may_be_sub_cores(monitor, params, in);
  bool f64_free = bits_has(in->unit_free, WARP_UNIT_F64 * params->slots);
  bool on_sfu = f64_free == (in->sfu_free > 0);
  bool on_sp = !on_sfu || f64_free == (in->sp_free > 0);
  if (tells_free) in->unit_free = warp_units_free(in, params->slots, on_sfu);
  for (unsigned warp = 0; reads(monitor, WARP_READS(unit)) && warp < params->warps; warp++) {
    uint8_t *unit = &in->unit[warp];
    if (bits_has(in->lsu, warp))
      *unit = WARP_UNIT_MEMORY;
    else if (!bits_has(in->sfu, warp))
      *unit = (uint8_t)(*unit % (WARP_UNIT_F64 + (on_sp || !tells_free)));
    else if (*unit != WARP_UNIT_F64 || (tells_free && !on_sfu))
      *unit = WARP_UNIT_SFU;
  }
}

static void repair_buffers(const WarpMonitor *monitor, const WarpParams *params, WarpIn *in) {
  if (reads(monitor, WARP_READS(buffered)))
    for (unsigned warp = 0; warp < params->warps; warp++) {
      unsigned most = bits_has(monitor->live, warp) ? WARP_MAX_BUFFERED : 0;
      in->buffered[warp] =
          (uint8_t)MAX(MIN(in->buffered[warp], most), bits_has(in->ready | in->load, warp));
    }
}

void warp_monitor_repair(const WarpMonitor *monitor, const WarpParams *params, const WarpIn *before,
                         WarpIn *in) {
  if (in->launch) repair_launch(monitor, params, in);
  if (in->exit || in->arrive) repair_event(monitor, in);
  repair_instructions(monitor, before, in);
  repair_memory(params, in);
  in->sp_free = (uint8_t)MIN(in->sp_free, params->slots);
  in->sfu_free = (uint8_t)MIN(in->sfu_free, params->slots);
  in->lsu_free = (uint8_t)MIN(in->lsu_free, params->slots);
  if (monitor->was_clocked) in->slot_fetch = monitor->slot_fetch;
  in->slot_fetch &= reads(monitor, WARP_READS(slot_fetch));
  repair_kernel(monitor, in);
  repair_branches(monitor, in);
  repair_units(monitor, params, in);
  repair_buffers(monitor, params, in);
}

void warp_monitor_describe(const WarpMonitor *monitor, FILE *stream) {
  fprintf(stream, "\n  oldest first:%s", monitor->live ? "" : " no warp is live");
  for (WarpMask rest = monitor->live; rest;) {
    unsigned oldest = bits_first(rest);
    FOR_EACH_BIT(warp, rest) {
      if (monitor->launched_at[warp] < monitor->launched_at[oldest]) oldest = warp;
    }
    fprintf(stream, " %u", oldest);
    rest &= ~bit(oldest);
  }
}
