#include "csim/config/memory_check.h"

#include "csim/exec/access.h"

static bool is_power_of_two(uint32_t value) { return value > 0 && !(value & (value - 1)); }

static bool check_sets(const char *keys, uint32_t size_kb, uint32_t lines_per_set, Error *error) {
  uint32_t lines = size_kb * (1024 / ACCESS_LINE_BYTES);
  if (lines % lines_per_set == 0 && is_power_of_two(lines / lines_per_set)) return true;
  return fail(error, "%s give %g sets of %d-byte lines, which must be a power of two", keys,
              (double)lines / lines_per_set, ACCESS_LINE_BYTES);
}

bool config_check_memory(const GpuConfig *config, Error *error) {
  if (!is_power_of_two(config->l2_interleave_bytes))
    return fail(error, "l2.interleave_bytes must be a power of two");
  if (!is_power_of_two(config->l2_fetch_bytes))
    return fail(error, "l2.fetch_bytes must be 32, 64 or 128");
  if (config->l2_banks % config->l2_partitions)
    return fail(error, "l2.banks must be a multiple of l2.partitions");
  if (config->dram_rfc >= config->dram_refi)
    return fail(error, "dram.rfc must be less than dram.refi");
  if (config->l2_latency_spread / 2 > config->l2_latency)
    return fail(error, "l2.latency_spread must be at most twice l2.latency");
  if (config->dram_row_bytes % config->l2_interleave_bytes)
    return fail(error, "dram.row_bytes must be a multiple of l2.interleave_bytes");
  return check_sets("l1.size_kb and l1.ways", config->l1_size_kb, config->l1_ways, error) &&
         check_sets("l2.size_kb, l2.banks and l2.ways", config->l2_size_kb,
                    config->l2_banks * config->l2_ways, error);
}
