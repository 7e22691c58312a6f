/* What occupancy means for a function: which counts of registers are equally good, and how much
 * latency the other warps hide. */
#include "csim/occupancy.h"

#include "base/alloc.h"
#include "csim/exec/row.h"
#include "csim/lower/budget.h"
#include "csim/ptx/liveness.h"
#include "sw/passes/pass.h"

/* One in so many resident warps is taken to be ready, with the rest waiting for memory. */
enum { USUAL_THREADS = 256, WARPS_PER_READY_WARP = 3 };

static uint64_t volume(const unsigned *extents) {
  return (uint64_t)MIN(extents[0], LAUNCH_MAX_THREADS) * MIN(extents[1], LAUNCH_MAX_THREADS) *
         MIN(extents[2], LAUNCH_MAX_THREADS);
}

/* The threads in a block, or 0 if neither the profile nor the kernel says. */
static uint32_t known_threads(const Job *job) {
  uint64_t threads = job->profile ? job->profile->largest.threads_per_block : 0;
  if (!threads) threads = volume(job->function->required_threads);
  return (uint32_t)MIN(threads, LAUNCH_MAX_THREADS);
}

static BlockDemand block_demand(const Job *job) {
  uint64_t bound = volume(job->function->max_threads);
  uint32_t guess = bound ? (uint32_t)MIN(bound, LAUNCH_MAX_THREADS) : USUAL_THREADS;
  BlockDemand demand = {.threads = known_threads(job) ? known_threads(job) : guess};
  PtxVariable **variables = job->function->variables;
  for (int i = 0; i < arrlen(variables); i++)
    if (variables[i]->space == PTX_SPACE_SHARED) demand.shared_bytes += variables[i]->bytes;
  if (job->profile)
    demand.shared_bytes = MAX(demand.shared_bytes, job->profile->largest.shared_bytes);
  return demand;
}

static uint32_t count_for(const Job *job, int pressure) {
  return (uint32_t)(job->options->skips_lowering ? MAX(pressure, 1) : registers_for(pressure));
}

static uint32_t blocks_with(const Job *job, BlockDemand demand, int pressure) {
  demand.registers = count_for(job, pressure);
  return occupancy_of(job->options->config, demand).blocks;
}

static uint32_t warps_with(const Job *job, int pressure) {
  const GpuConfig *config = job->options->config;
  BlockDemand one_warp = {WARP_LANES, .registers = count_for(job, pressure)};
  return MIN(config->sm_warps, config->sm_registers / occupancy_of(config, one_warp).registers);
}

/* The most registers that cost no occupancy whatever the size of a block. A function that is not a
 * kernel may not grow at all, since its callers' registers lie under its own. */
static int safe_limit(const Job *job, int registers) {
  if (!job->function->is_kernel) return registers;
  int limit = registers;
  while (limit < REGION_MAX_PRESSURE && warps_with(job, limit + 1) == warps_with(job, registers))
    limit++;
  return limit;
}

static int find_overlap(const Job *job, BlockDemand demand) {
  const GpuConfig *config = job->options->config;
  Occupancy occupancy = occupancy_of(config, demand);
  uint64_t blocks = occupancy.blocks, launched = job->profile ? job->profile->largest.blocks : 0;
  if (launched) blocks = MIN(blocks, (launched + config->gpu_sms - 1) / config->gpu_sms);
  return MAX((int)(blocks * occupancy.warps / config->sm_slots / WARPS_PER_READY_WARP), 1);
}

void survey_occupancy(Job *job) {
  const PtxFunction *function = job->function;
  BlockDemand demand = block_demand(job);
  int registers = ptx_peak_registers(job->module, function);
  demand.registers = count_for(job, registers);
  job->overlap = find_overlap(job, demand);
  int limit =
      function->is_kernel && known_threads(job) ? REGION_MAX_PRESSURE : safe_limit(job, registers);
  Lowering lowering = {job->module, job->function, .config = job->options->config};
  limit = MIN(limit, pressure_within(register_limit(&lowering)));
  for (int count = REGION_MAX_PRESSURE; count >= 0; count--) {
    bool is_step =
        count >= limit || (function->is_kernel &&
                           blocks_with(job, demand, count) != blocks_with(job, demand, count + 1));
    job->ceiling[count] = is_step ? count : job->ceiling[count + 1];
  }
}
