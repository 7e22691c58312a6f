/* Special registers, and other operands whose values are known only as a thread runs. */
#include "csim/exec/paths.h"

static uint32_t component(Dim3 d, unsigned axis) { return axis == 0 ? d.x : axis == 1 ? d.y : d.z; }

static uint64_t read_clock(Launch *launch) {
  launch->changes++; /* a loop that watches the clock is getting somewhere */
  launch->has_read_clock = true;
  return launch->clock;
}

static uint64_t read_nanoseconds(Launch *launch) {
  uint64_t cycles = read_clock(launch);
  return launch->clock_mhz ? cycles * 1000 / launch->clock_mhz : cycles;
}

/* Each block is a cluster of its own. */
static uint64_t shared_value(const Warp *warp, const Op *op) {
  Launch *launch = warp->launch;
  unsigned special = op->special;
  switch (special) {
    case PTX_SREG_NTID_X ... PTX_SREG_NTID_Z:
      return component(launch->block, special - PTX_SREG_NTID_X);
    case PTX_SREG_CTAID_X ... PTX_SREG_CTAID_Z:
      return component(warp->block->index, special - PTX_SREG_CTAID_X);
    case PTX_SREG_CLUSTERID_X ... PTX_SREG_CLUSTERID_Z:
      return component(warp->block->index, special - PTX_SREG_CLUSTERID_X);
    case PTX_SREG_NCTAID_X ... PTX_SREG_NCTAID_Z:
      return component(launch->grid, special - PTX_SREG_NCTAID_X);
    case PTX_SREG_NCLUSTERID_X ... PTX_SREG_NCLUSTERID_Z:
      return component(launch->grid, special - PTX_SREG_NCLUSTERID_X);
    case PTX_SREG_CLUSTER_NCTAID_X ... PTX_SREG_CLUSTER_NCTAID_Z:
    case PTX_SREG_CLUSTER_NCTARANK: return 1;
    case PTX_SREG_WARPID: return warp->index;
    case PTX_SREG_NWARPID: return launch->warps_per_sm;
    case PTX_SREG_SMID: return warp->block->sm;
    case PTX_SREG_NSMID: return launch->sm_count;
    case PTX_SREG_GRIDID: return launch->number;
    case PTX_SREG_ENVREG1: return launch->grid_barrier >> 32;
    case PTX_SREG_ENVREG2: return (uint32_t)launch->grid_barrier;
    case PTX_SREG_DYNAMIC_SMEM_SIZE: return launch->dynamic_shared_bytes;
    case PTX_SREG_TOTAL_SMEM_SIZE:
    case PTX_SREG_AGGR_SMEM_SIZE: return warp->block->shared_bytes;
    case PTX_SREG_CLOCK:
    case PTX_SREG_CLOCK64: return read_clock(launch);
    case PTX_SREG_GLOBALTIMER:
    case PTX_SREG_GLOBALTIMER_LO: return read_nanoseconds(launch);
    case PTX_SREG_CLOCK_HI: return read_clock(launch) >> 32;
    case PTX_SREG_GLOBALTIMER_HI: return read_nanoseconds(launch) >> 32;
    case SPECIAL_FRAME: return warp->local_base + (uint64_t)op->offset;
    default: return 0;
  }
}

static uint32_t lane_value(PtxSpecial special, unsigned l) {
  LaneMask own = 1U << l, below = own - 1;
  switch (special) {
    case PTX_SREG_LANEMASK_EQ: return own;
    case PTX_SREG_LANEMASK_LE: return below | own;
    case PTX_SREG_LANEMASK_LT: return below;
    case PTX_SREG_LANEMASK_GE: return ~below;
    case PTX_SREG_LANEMASK_GT: return ~(below | own);
    default: return l;
  }
}

/* Other paths may keep registers in the same rows, so only the instruction's lanes are written. */
static void fill(Row *restrict row, LaneMask lanes, const Row *restrict values) {
  if (lanes == ALL_LANES)
    *row = *values;
  else
    FOR_LANES(l, lanes) row->lane[l] = values->lane[l];
}

static void broadcast(Row *row, LaneMask lanes, uint32_t value) {
  Row values;
  for (unsigned l = 0; l < WARP_LANES; l++) values.lane[l] = value;
  fill(row, lanes, &values);
}

Step run_prepare(Warp *warp, const Op *op, LaneMask lanes) {
  Row *scratch = &warp->banks[BANK_REGISTERS][ROW_SCRATCH];
  unsigned special = op->special;
  uint64_t value = 0;
  if (special <= PTX_SREG_TID_Z) {
    fill(scratch, lanes, &warp->stacks->thread_index[special - PTX_SREG_TID_X]);
  } else if (special == PTX_SREG_LANEID ||
             (special >= PTX_SREG_LANEMASK_EQ && special <= PTX_SREG_LANEMASK_GT)) {
    FOR_LANES(l, lanes) scratch->lane[l] = lane_value(special, l);
  } else {
    value = shared_value(warp, op);
    broadcast(scratch, lanes, (uint32_t)value);
  }
  if (op->source[0].form == FORM_64) broadcast(scratch + 1, lanes, (uint32_t)(value >> 32));
  return op->then(warp, op, lanes);
}
