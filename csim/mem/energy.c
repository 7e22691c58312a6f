/* A first-order energy model: each counted event costs what the GPU file's [energy] says. */
#include "csim/mem/mem.h"
#include "csim/mem/system.h"

void mem_add_energy(const GpuConfig *config, Counters *count) {
  /* A miss reads the array and later fills it. */
  uint64_t l1_accesses = count->l1_hits + 2 * count->l1_misses + count->l1_stores +
                         count->l1_atomics + count->l1_forwards;
  uint64_t dram_sectors = count->dram_sector_reads + count->dram_sector_writes;

  count->core_energy_pj = count->warp_instructions * config->energy_warp_instruction_pj +
                          count->thread_instructions * config->energy_lane_pj;
  count->l1_energy_pj = l1_accesses * config->energy_l1_access_pj;
  count->l2_energy_pj = count->l2_sectors * config->energy_l2_sector_pj;
  count->noc_energy_pj = count->noc_flits * config->energy_flit_hop_pj;
  count->dram_energy_pj = dram_sectors * config->energy_dram_sector_pj;
  count->static_energy_pj = count->cycles * config->gpu_sms * config->energy_sm_cycle_pj;
  counters_sum_energy(count);
}
