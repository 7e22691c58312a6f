/* Lines that need no coherence, such as a thread's local memory. The L1 is a plain write-back cache
 * for them, in which `owned` marks the words written. Only their timing is modelled. */
#include "csim/mem/l1.h"
#include "csim/mem/protocol.h"

static MemOutcome store(Mem *mem, Lookup *lookup) {
  if (l1_is_congested(mem, lookup->l1)) return MEM_QUEUE_FULL;
  const GpuConfig *config = mem->config;
  bool may_keep = lookup->line || config->l1_store_buffer || config->l1_stores == STORES_UPDATE;
  if (may_keep && l1_claim(mem, lookup)) {
    lookup->line->valid |= lookup->request->words;
    lookup->line->owned |= lookup->request->words;
    return MEM_HIT;
  }
  if (may_keep && !config->l1_streaming) return MEM_NO_LINE;
  l1_send_write_back(mem, lookup->l1, lookup->request->line, lookup->request->words);
  return MEM_HIT;
}

static void write_back(Mem *mem, L1 *l1, L1Line *line) {
  l1_send_write_back(mem, l1, l1_address(line), line->owned);
  line->owned = 0;
}

const Protocol private_protocol = {.load = l1_load, .store = store, .write_back = write_back};
