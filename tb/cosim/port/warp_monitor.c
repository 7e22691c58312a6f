#include "base/alloc.h"
#include "base/bits.h"
#include "tb/cosim/port/monitor.h"

enum { NONE = -1, WARP_THREADS = 32 };

void warp_monitor_start(WarpMonitor *monitor, const WarpParams *params, InputSet reads) {
  monitor->reads = reads;
  for (unsigned warp = 0; warp < params->warps; warp++)
    monitor->slots[warp % params->slots] |= bit(warp);
  for (unsigned block = 0; block < WARP_MAX_BLOCKS; block++) monitor->blocks[block].whole = NONE;
  monitor->open_block = NONE;
}

/* ---- What every scheduler must obey ---- */

static bool is_several(WarpMask warps) { return warps & (warps - 1); }

static bool exceeds(WarpMask warps, unsigned limit) {
  for (; warps && limit; limit--) warps &= warps - 1;
  return warps;
}

static WarpMask unit_is_free(const WarpIn *in) {
  return (in->sp_free ? ~(in->sfu | in->lsu) : 0) | (in->sfu_free ? in->sfu : 0) |
         (in->lsu_free ? in->lsu : 0);
}

static WarpMask can_issue(const WarpMonitor *monitor, const WarpIn *in, const WarpOut *out) {
  return in->ready & ~(monitor->waiting | out->held) & unit_is_free(in);
}

static bool is_overlooked_again(const WarpMonitor *monitor, const WarpIn *in, WarpMask eligible) {
  WarpMask new_unit = (in->sfu ^ monitor->overlooked.sfu) | (in->lsu ^ monitor->overlooked.lsu);
  return eligible && eligible == monitor->overlooked.warps && !(eligible & new_unit);
}

static const char *check_issue(const WarpMonitor *monitor, const WarpIn *in, const WarpOut *out) {
  WarpMask issue = out->issue;
  WarpMask eligible = can_issue(monitor, in, out);
  if (!issue)
    return is_overlooked_again(monitor, in, eligible)
               ? "the same warps could issue for two cycles, yet none did"
               : NULL;
  if (issue & ~in->ready) return "a warp issues that is not ready";
  if (issue & monitor->waiting) return "a warp issues while it waits at a barrier";
  if (issue & out->held) return "a warp issues while it is held";
  if (issue & ~eligible) return "a unit gets more instructions than it can accept";
  if (!is_several(issue)) return NULL;
  for (unsigned slot = 0; slot < WARP_MAX_SLOTS; slot++)
    if (is_several(issue & monitor->slots[slot])) return "a slot issues more than one warp";
  if (exceeds(issue & in->sfu, in->sfu_free) || exceeds(issue & in->lsu, in->lsu_free) ||
      exceeds(issue & ~(in->sfu | in->lsu), in->sp_free))
    return "a unit gets more instructions than it can accept";
  return NULL;
}

static bool barrier_completes(const WarpMonitor *monitor) {
  if (!monitor->check.due) return false;
  unsigned arrived = monitor->barriers[monitor->check.barrier].arrived;
  if (monitor->check.warps) return arrived >= monitor->check.warps;
  return monitor->open_block != (int)monitor->check.block &&
         arrived >= bits_count(monitor->blocks[monitor->check.block].warps);
}

const char *warp_monitor_check(const WarpMonitor *monitor, const WarpIn *in, const WarpOut *out) {
  WarpMask released =
      barrier_completes(monitor) ? monitor->barriers[monitor->check.barrier].waiters : 0;
  if (out->released & ~released) return "a barrier releases a warp early";
  if (released & ~out->released) return "a complete barrier does not release its warps";
  if (out->waiting != monitor->waiting) return "waiting_o is not the warps that are at a barrier";
  if (out->fetch & ~in->fetchable) return "a fetch is for a warp that is not fetchable";
  if (is_several(out->fetch)) return "a fetch is for more than one warp";
  if (out->held & ~monitor->live) return "a warp is held that is not live";
  if (out->quiet && (out->issue | out->fetch | out->released))
    return "quiet_o is high in a cycle that issues, fetches or releases";
  if (monitor->unissued > MONITOR_PATIENCE)
    return "every warp has long been ready, yet none issues";
  if (monitor->unfetched > MONITOR_PATIENCE)
    return "every warp has long been fetchable, yet there is no fetch";
  return check_issue(monitor, in, out);
}

/* ---- Following the state ---- */

static bool reads(const WarpMonitor *monitor, InputSet inputs) { return monitor->reads & inputs; }

static bool may_await_memory(const WarpMonitor *monitor, const WarpIn *in) {
  return (reads(monitor, WARP_READS(long_wait)) && in->long_wait) ||
         (reads(monitor, WARP_READS(mshr_idle)) && !in->mshr_idle) || monitor->loads_owed;
}

/* A policy may hold some warps for as long as it likes, but not all of them for ever. */
static void count_stalls(WarpMonitor *monitor, const WarpIn *in, const WarpOut *out) {
  WarpMask runnable = monitor->live & ~monitor->waiting;
  bool unhindered =
      runnable && !(runnable & ~(in->ready & unit_is_free(in))) && !may_await_memory(monitor, in);
  monitor->unissued = unhindered && !out->issue ? monitor->unissued + 1 : 0;
  monitor->unfetched =
      runnable && !(runnable & ~in->fetchable) && !out->fetch ? monitor->unfetched + 1 : 0;
}

static void complete_barrier(WarpMonitor *monitor) {
  unsigned barrier = monitor->check.barrier;
  monitor->waiting &= ~monitor->barriers[barrier].waiters;
  monitor->barriers[barrier].waiters = 0;
  monitor->barriers[barrier].arrived = 0;
  int *whole = &monitor->blocks[monitor->check.block].whole;
  if (*whole == (int)barrier) *whole = NONE;
}

static void arrive(WarpMonitor *monitor, const WarpIn *in) {
  monitor->barriers[in->arrive_barrier].arrived++;
  monitor->check =
      (typeof(monitor->check)){true, in->arrive_barrier, in->event_block, in->arrive_warps};
  if (!in->arrive_warps) monitor->blocks[in->event_block].whole = in->arrive_barrier;
  if (!in->arrive_waits) return;
  monitor->barriers[in->arrive_barrier].waiters |= bit(in->event_warp);
  monitor->waiting |= bit(in->event_warp);
}

static void leave(WarpMonitor *monitor, const WarpIn *in) {
  monitor->live &= ~bit(in->event_warp);
  monitor->blocks[in->event_block].warps &= ~bit(in->event_warp);
  int whole = monitor->blocks[in->event_block].whole;
  if (whole != NONE)
    monitor->check = (typeof(monitor->check)){true, (unsigned)whole, in->event_block, 0};
}

static void launch(WarpMonitor *monitor, const WarpIn *in) {
  monitor->live |= bit(in->launch_warp);
  monitor->launched_at[in->launch_warp] = monitor->launches++;
  monitor->block_of[in->launch_warp] = in->launch_block;
  monitor->blocks[in->launch_block].warps |= bit(in->launch_warp);
  if (monitor->open_block == NONE) monitor->blocks[in->launch_block].barriers = in->launch_barriers;
  monitor->open_block = in->launch_last ? NONE : in->launch_block;
  FOR_EACH_BIT(barrier, in->launch_barriers) monitor->barriers[barrier].arrived = 0;
}

void warp_monitor_clock(WarpMonitor *monitor, const WarpIn *in, const WarpOut *out) {
  monitor->overlooked.warps = out->issue ? 0 : can_issue(monitor, in, out);
  monitor->overlooked.sfu = in->sfu;
  monitor->overlooked.lsu = in->lsu;
  count_stalls(monitor, in, out);
  if (barrier_completes(monitor)) complete_barrier(monitor);
  monitor->check.due = false;
  if (in->arrive) arrive(monitor, in);
  if (in->exit) leave(monitor, in);
  monitor->loading = in->load & ~out->issue & monitor->live;
  if (in->launch) launch(monitor, in);
  monitor->issued = out->issue;
  monitor->in_kernel = (monitor->in_kernel | in->kernel_start | in->launch) & !in->kernel_end;
  if (!reads(monitor, WARP_READS(load_done))) return;
  if (in->load_done && monitor->loads_owed) monitor->loads_owed--;
  if (in->load & out->issue) monitor->loads_owed += bits_count(in->load & out->issue);
}

/* ---- What the SM promises ---- */

static void repair_launch(const WarpMonitor *monitor, const WarpParams *params, WarpIn *in) {
  bool opens_block = monitor->open_block == NONE;
  if (!opens_block) in->launch_block = (uint8_t)monitor->open_block;
  in->launch = in->launch_warp < params->warps && !bits_has(monitor->live, in->launch_warp) &&
               in->launch_block < params->blocks &&
               !(opens_block && monitor->blocks[in->launch_block].warps);
  if (!opens_block) in->launch_barriers = 0;
  FOR_EACH_BIT(warp, opens_block ? monitor->live : 0) {
    in->launch_barriers &= ~monitor->blocks[monitor->block_of[warp]].barriers;
  }
}

static void repair_event(const WarpMonitor *monitor, WarpIn *in) {
  if (!bits_has(monitor->live & ~monitor->waiting, in->event_warp)) {
    in->exit = in->arrive = false;
    return;
  }
  in->event_block = monitor->block_of[in->event_warp];
  in->ready &= ~bit(in->event_warp);
  if (in->exit || !bits_has(monitor->blocks[in->event_block].barriers, in->arrive_barrier))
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
  in->kernel_end &= monitor->in_kernel && !monitor->live && !in->launch &&
                    monitor->open_block == NONE && !monitor->loads_owed;
}

static void repair_branches(const WarpMonitor *monitor, WarpIn *in) {
  if (!reads(monitor, WARP_READS(taken))) in->taken = in->diverged;
  if (!reads(monitor, WARP_READS(branched))) in->branched = in->taken;
  in->branched &= monitor->issued;
  in->taken &= in->branched;
  in->diverged &= in->taken;
}

/* Double precision runs on the SP pipeline of some GPUs, and the SFU pipeline of others. */
static void repair_units(const WarpMonitor *monitor, const WarpParams *params, WarpIn *in) {
  bool tells_free = reads(monitor, WARP_READS(unit_free));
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
