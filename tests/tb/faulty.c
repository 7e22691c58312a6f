#include "tests/tb/faulty.h"

#include "base/alloc.h"
#include "csim/sched/block_reference.h"
#include "csim/sched/warp_reference.h"
#include "tb/stimulus/sizes.h"

typedef struct {
  union {
    WarpPort warp;
    BlockPort block;
  };
  WarpPort *sound_warp;
  BlockPort *sound_block;
} Faulty;

static Spoiler *spoiler;
static BlockPort *stepped;

SharingCore *faulty_core(void) { return (SharingCore *)stepped; }

/* A unit keeps its inputs and outputs in the unions, so the casts are sound. */
static bool step_warp(WarpPort *port, const WarpIn *in, WarpOut *out) {
  WarpPort *sound = ((Faulty *)port)->sound_warp;
  sound->step(sound, in, out);
  spoiler((const PortIn *)in, (PortOut *)out);
  return true;
}

static bool step_block(BlockPort *port, const BlockIn *in, BlockOut *out) {
  BlockPort *sound = stepped = ((Faulty *)port)->sound_block;
  sound->step(sound, in, out);
  spoiler((const PortIn *)in, (PortOut *)out);
  return true;
}

static void destroy_warp(WarpPort *port) {
  WarpPort *sound = ((Faulty *)port)->sound_warp;
  sound->destroy(sound);
  free(port);
}

static void destroy_block(BlockPort *port) {
  BlockPort *sound = ((Faulty *)port)->sound_block;
  sound->destroy(sound);
  free(port);
}

static WarpPort *create_warp(const WarpParams *params) {
  Faulty *faulty = xmalloc(sizeof *faulty);
  *faulty = (Faulty){.warp = {.step = step_warp, .destroy = destroy_warp},
                     .sound_warp = warp_reference_create(params)};
  return &faulty->warp;
}

static BlockPort *create_block(const BlockParams *params) {
  Faulty *faulty = xmalloc(sizeof *faulty);
  *faulty = (Faulty){.block = {.step = step_block, .destroy = destroy_block},
                     .sound_block = block_reference_create(params)};
  return &faulty->block;
}

const Dut *faulty_dut(PortKind kind, Spoiler *spoil) {
  static Dut dut;
  GpuConfig config = config_default();
  PortParams usual = port_params(&config, kind), params = params_at_size(&usual, SIZE_ODD);
  spoiler = spoil;
  dut = (Dut){.design = {port_describe(&params), .built_in = true}, .reference_is_policy = true};
  dut.reference = kind == PORT_WARP ? (Reference){"faulty", .create_warp = create_warp}
                                    : (Reference){"faulty", .create_block = create_block};
  return &dut;
}
