/* The bounds that are a matter of sizes. The SM looks after ideal.fetch and ideal.barriers. */
#pragma once
#include "csim/config/config.h"
#include "csim/mem/request.h"

static inline void ideal_resize(GpuConfig *config) {
  if (config->ideal_mshrs) {
    config->l1_mshrs = config->l1_uncached_requests = 1 << 20;
    config->l1_streaming = true;
  }
  if (config->ideal_reuse) {
    config->l1_size_kb = 4096;
    config->l1_ways = 16;
    config->l1_hashed = L1_HASH_ALL;
    config->l1_unified = config->l1_evict_first = false;
  }
}
