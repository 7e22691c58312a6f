#include "csim/sched/block_reference.h"

#include "csim/sched/block_core.h"
#include "csim/sched/block_policies.h"

BlockPort *block_reference_create(const BlockParams *params) {
  BlockPort *port = (params->policy == BLOCK_RR ? block_rr_create : block_chunks_create)(params);
  block_core_count_barriers((BlockCore *)port);
  return port;
}
