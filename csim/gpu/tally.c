#include "csim/gpu/tally.h"

static void move_on(PortTally *tally, uint64_t cycle, const uint32_t values[PORT_MAX_STATS]) {
  for (unsigned i = 0; i < PORT_MAX_STATS; i++) {
    tally->sums[i] += tally->values[i] * (cycle - tally->since);
    tally->values[i] = values[i];
  }
  tally->since = cycle;
}

static bool step_warp(WarpPort *port, const WarpIn *in, WarpOut *out) {
  PortTally *tally = (PortTally *)port;
  WarpPort *inner = tally->inner;
  bool ok = inner->step(inner, in, out);
  move_on(tally, *tally->cycle, out->stats);
  return ok;
}

static bool step_block(BlockPort *port, const BlockIn *in, BlockOut *out) {
  PortTally *tally = (PortTally *)port;
  BlockPort *inner = tally->inner;
  bool ok = inner->step(inner, in, out);
  move_on(tally, *tally->cycle, out->stats);
  return ok;
}

static void destroy_warp(WarpPort *port) {
  WarpPort *inner = ((PortTally *)port)->inner;
  inner->destroy(inner);
}

static void destroy_block(BlockPort *port) {
  BlockPort *inner = ((PortTally *)port)->inner;
  inner->destroy(inner);
}

WarpPort *tally_warp_port(PortTally *tally, WarpPort *port) {
  if (!port->stat_count) return port;
  tally->inner = port;
  tally->warp = (WarpPort){step_warp, destroy_warp, port->reads, port->stat_count};
  return &tally->warp;
}

BlockPort *tally_block_port(PortTally *tally, BlockPort *port) {
  if (!port->stat_count) return port;
  tally->inner = port;
  tally->block = (BlockPort){step_block, destroy_block, port->reads, port->stat_count};
  return &tally->block;
}

void tally_stop(PortTally *tally, uint64_t end) {
  if (tally->inner) move_on(tally, end, (uint32_t[PORT_MAX_STATS]){0});
}

void tally_take(PortTally *tally, uint64_t totals[PORT_MAX_STATS]) {
  for (unsigned i = 0; tally->inner && i < PORT_MAX_STATS; i++) {
    totals[i] += tally->sums[i];
    tally->sums[i] = 0;
  }
}
