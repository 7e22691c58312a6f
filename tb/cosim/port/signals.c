/* A port's signals, and their values. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "tb/cosim/port/port.h"

/* The monitor has to know what a scheduler may rightly be waiting for, and whether a kernel runs.
 */
static InputSet with_inputs_for_rules(InputSet reads, InputSet kept) {
  if (kept & WARP_READS(load_done)) reads |= WARP_READS(load);
  if (kept & WARP_READS(mshr_free)) reads |= WARP_READS(mshr_idle);
  InputSet kernel = WARP_READS(kernel_start) | WARP_READS(kernel_end);
  return kept & kernel ? reads | kernel : reads;
}

/* The rules speak of a sharing dispatcher's kernels. Any other has neither these nor kernel_o. */
static InputSet settle_sharing(Signals *outputs, InputSet reads) {
  InputSet for_rules = BLOCK_READS(launch_cooperative) | BLOCK_READS(done_kernel);
  if (reads & BLOCK_READS(launch_kernel)) return reads | for_rules | BLOCK_READS(need_barriers);
  for (Signal *output = outputs->list + (signals_find(outputs, "kernel") - outputs->list);
       output->name; output++)
    output[0] = output[1];
  return reads & ~for_rules;
}

Port port_reading(const PortParams *params, InputSet reads) {
  Port port = {.params = *params, .info = &port_infos[params->kind]};
  if (params->kind == PORT_WARP) {
    warp_signals(&params->warp, &port.inputs, &port.outputs);
    Signals named = port.inputs;
    reads = with_inputs_for_rules(reads, signals_keep(&named, reads));
  } else {
    block_signals(&params->block, &port.inputs, &port.outputs);
    reads = settle_sharing(&port.outputs, reads);
  }
  port.reads = signals_keep(&port.inputs, reads);
  inputs_lay_out(&port.layout, &port.inputs);
  return port;
}

Port port_describe(const PortParams *params) { return port_reading(params, ~(InputSet)0); }

void port_add_stats(Port *port, const PortStats *stats) {
  unsigned first =
      port->params.kind == PORT_WARP ? offsetof(WarpOut, stats) : offsetof(BlockOut, stats);
  if (stats->count)
    port->outputs.size = port->params.kind == PORT_WARP ? sizeof(WarpOut) : sizeof(BlockOut);
  Signal *end = port->outputs.list;
  while (end->name) end++;
  for (unsigned i = 0, size = sizeof(uint32_t); i < stats->count; i++)
    end[i] = (Signal){stats->list[i].name, "Counters", SIGNAL_LEVEL,       first + i * size, size,
                      stats->list[i].bits, 1,          .is_optional = true};
}

const Signal *signals_find(const Signals *signals, const char *name) {
  FOR_EACH_SIGNAL(signal, signals) {
    if (!strcmp(signal->name, name)) return signal;
  }
  return NULL;
}

Value signal_get(const Signal *signal, const void *record, unsigned element) {
  Value value = 0;
  memcpy(&value, (const char *)record + signal->offset + (size_t)element * signal->size,
         MIN(signal->size, sizeof value));
  return value;
}

void signal_set(const Signal *signal, void *record, unsigned element, Value value) {
  memcpy((char *)record + signal->offset + (size_t)element * signal->size, &value,
         MIN(signal->size, sizeof value));
}

bool signal_matters(const Signal *signal, const void *record) {
  if (signal->role != SIGNAL_DETAIL) return true;
  return memchr((const char *)record + signal->event_offset, true, signal->event_count);
}

static bool has_member(const Signal *set, const void *record, unsigned member) {
  return member < set->bits &&
         ((const uint8_t *)record)[set->offset + member / 8] >> member % 8 & 1;
}

char *signal_format(const Signal *signal, const void *record) {
  if (signal->role != SIGNAL_SET) return xasprintf("%" PRIu64, signal_get(signal, record, 0));
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  const char *gap = "";
  for (unsigned member = 0; member < signal->bits; member++) {
    if (!has_member(signal, record, member)) continue;
    fprintf(stream, "%s%u", gap, member);
    gap = " ";
    unsigned last = member;
    while (has_member(signal, record, last + 1)) last++;
    if (last > member + 1) fprintf(stream, "-%u", member = last);
  }
  if (!*gap) fputs("none", stream);
  fclose(stream);
  return text;
}

const Signal *signals_differ(const Signals *signals, const void *a, const void *b) {
  FOR_EACH_SIGNAL(signal, signals) {
    size_t size = (size_t)signal->size * signal->count;
    if (memcmp((const char *)a + signal->offset, (const char *)b + signal->offset, size) != 0)
      return signal;
  }
  return NULL;
}
