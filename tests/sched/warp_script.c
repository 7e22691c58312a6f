#include "tests/sched/warp_script.h"

#include "base/bits.h"
#include "csim/config/config.h"

WarpMask warp_set(const int *warps) {
  WarpMask set = 0;
  for (; *warps >= 0; warps++) set |= warp_bit((unsigned)*warps);
  return set;
}

Script *script_start(WarpPolicy policy) {
  static Script script;
  if (script.in) duet_end(&script.duet);
  GpuConfig config = config_default();
  config.warp_policy = policy;
  duet_start(&script.duet, &(PortParams){PORT_WARP, .warp = config_warp_params(&config)}, true);
  script.in = &script.duet.in.warp;
  script.in->sp_free = script.in->sfu_free = script.in->lsu_free = 2;
  return &script;
}

WarpOut tick(Script *script) {
  WarpOut out = duet_step(&script->duet)->warp;
  WarpIn *in = script->in;
  in->launch = in->exit = in->arrive = in->miss = in->evict = in->load_done = false;
  in->ready &= ~(in->load & out.issue);
  in->load &= ~out.issue;
  return out;
}

WarpOut settle(Script *script) {
  for (int cycle = 0; cycle < 100; cycle++) {
    WarpOut out = tick(script);
    assert_int_equal(out.issue, 0);
    if (out.quiet) return out;
  }
  fail_msg("the scheduler never fell quiet");
  return (WarpOut){0};
}

WarpMask issue_from(Script *script, WarpMask ready) {
  script->in->ready = ready;
  WarpMask issue = tick(script).issue;
  script->in->ready = 0;
  return issue;
}

WarpMask fetch_from(Script *script, WarpMask fetchable) {
  script->in->fetchable = fetchable;
  WarpMask fetch = tick(script).fetch;
  script->in->fetchable = 0;
  return fetch;
}

void launch_warp(Script *script, uint8_t block, uint8_t warp, bool first, bool last) {
  WarpIn *in = script->in;
  in->launch = true;
  in->launch_last = last;
  in->launch_warp = warp;
  in->launch_block = script->block_of[warp] = block;
  in->launch_barriers = first ? bit(block) : 0;
  tick(script);
}

void launch_block(Script *script, uint8_t block, WarpMask warps) {
  FOR_EACH_BIT(warp, warps) {
    launch_warp(script, block, (uint8_t)warp, warp == bits_first(warps), warps >> warp == 1);
  }
}

static void warp_event(Script *script, uint8_t warp, bool *flag) {
  *flag = true;
  script->in->event_warp = warp;
  script->in->event_block = script->block_of[warp];
  tick(script);
}

void exit_warp(Script *script, uint8_t warp) { warp_event(script, warp, &script->in->exit); }

void arrive(Script *script, uint8_t warp, bool waits, uint8_t needed) {
  script->in->arrive_waits = waits;
  script->in->arrive_barrier = script->block_of[warp];
  script->in->arrive_warps = needed;
  warp_event(script, warp, &script->in->arrive);
}

void sync_threads(Script *script, uint8_t warp) { arrive(script, warp, true, 0); }
