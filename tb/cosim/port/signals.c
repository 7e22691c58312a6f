/* The signals of both ports. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "tb/cosim/port/port.h"

#define FIELD(type, field, role, bits) \
  {#field, SIGNAL_##role, offsetof(type, field), sizeof((type){0}.field), bits, 1}
#define ARRAY(type, field, bits, count) \
  {#field, SIGNAL_LEVEL, offsetof(type, field), sizeof((type){0}.field[0]), bits, count}

static Signals warp_inputs(unsigned warps, unsigned barriers) {
  return (Signals){
      .size = sizeof(WarpIn),
      .list =
          {FIELD(WarpIn, ready, SET, warps),       FIELD(WarpIn, sfu, SET, warps),
           FIELD(WarpIn, lsu, SET, warps),         FIELD(WarpIn, load, SET, warps),
           FIELD(WarpIn, long_wait, SET, warps),   FIELD(WarpIn, fetchable, SET, warps),
           FIELD(WarpIn, sp_free, LEVEL, 3),       FIELD(WarpIn, sfu_free, LEVEL, 3),
           FIELD(WarpIn, lsu_free, LEVEL, 3),      FIELD(WarpIn, mshr_free, LEVEL, 8),
           FIELD(WarpIn, mshr_idle, LEVEL, 1),     FIELD(WarpIn, launch, EVENT, 1),
           FIELD(WarpIn, launch_warp, DETAIL, 6),  FIELD(WarpIn, launch_block, DETAIL, 5),
           FIELD(WarpIn, launch_last, DETAIL, 1),  FIELD(WarpIn, launch_barriers, DETAIL, barriers),
           FIELD(WarpIn, exit, EVENT, 1),          FIELD(WarpIn, arrive, EVENT, 1),
           FIELD(WarpIn, event_warp, DETAIL, 6),   FIELD(WarpIn, event_block, DETAIL, 5),
           FIELD(WarpIn, arrive_waits, DETAIL, 1), FIELD(WarpIn, arrive_barrier, DETAIL, 6),
           FIELD(WarpIn, arrive_warps, DETAIL, 6), FIELD(WarpIn, miss, EVENT, 1),
           FIELD(WarpIn, miss_warp, DETAIL, 6),    FIELD(WarpIn, miss_tag, DETAIL, 16),
           FIELD(WarpIn, evict, EVENT, 1),         FIELD(WarpIn, evict_warp, DETAIL, 6),
           FIELD(WarpIn, evict_tag, DETAIL, 16),   FIELD(WarpIn, load_done, EVENT, 1),
           FIELD(WarpIn, load_warp, DETAIL, 6),    FIELD(WarpIn, load_pc, DETAIL, 16),
           FIELD(WarpIn, load_lines, DETAIL, 6),   FIELD(WarpIn, load_hits, DETAIL, 6),
           FIELD(WarpIn, load_sets, DETAIL, 6),    ARRAY(WarpIn, pc, 16, warps),
           ARRAY(WarpIn, threads, 6, warps)},
  };
}

static Signals warp_outputs(unsigned warps) {
  return (Signals){
      .size = sizeof(WarpOut),
      .list = {FIELD(WarpOut, issue, SET, warps), FIELD(WarpOut, fetch, SET, warps),
               FIELD(WarpOut, waiting, SET, warps), FIELD(WarpOut, released, SET, warps),
               FIELD(WarpOut, held, SET, warps), FIELD(WarpOut, demand, LEVEL, 8),
               FIELD(WarpOut, quiet, LEVEL, 1)},
  };
}

static Signals block_inputs(unsigned sms) {
  return (Signals){
      .size = sizeof(BlockIn),
      .list = {FIELD(BlockIn, ready, SET, sms), FIELD(BlockIn, done, SET, sms),
               FIELD(BlockIn, launch, EVENT, 1), FIELD(BlockIn, grid_x, DETAIL, 31),
               FIELD(BlockIn, grid_y, DETAIL, 16), FIELD(BlockIn, grid_z, DETAIL, 16),
               FIELD(BlockIn, need_warps, DETAIL, 7), FIELD(BlockIn, need_registers, DETAIL, 24),
               FIELD(BlockIn, need_shared, DETAIL, 24)},
  };
}

static Signals block_outputs(void) {
  return (Signals){
      .size = sizeof(BlockOut),
      .list = {FIELD(BlockOut, valid, LEVEL, 1), FIELD(BlockOut, sm, LEVEL, 7),
               FIELD(BlockOut, x, LEVEL, 31), FIELD(BlockOut, y, LEVEL, 16),
               FIELD(BlockOut, z, LEVEL, 16), FIELD(BlockOut, stolen, LEVEL, 1),
               FIELD(BlockOut, idle, LEVEL, 1), FIELD(BlockOut, quiet, LEVEL, 1)},
  };
}

Port port_describe(const PortParams *params) {
  Port port = {.params = *params, .info = &port_infos[params->kind]};
  if (params->kind == PORT_WARP) {
    port.inputs = warp_inputs(params->warp.warps, warp_barrier_count(params->warp.blocks));
    port.outputs = warp_outputs(params->warp.warps);
  } else {
    port.inputs = block_inputs(params->block.sms);
    port.outputs = block_outputs();
  }
  return port;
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
         signal->size);
  return value;
}

void signal_set(const Signal *signal, void *record, unsigned element, Value value) {
  memcpy((char *)record + signal->offset + (size_t)element * signal->size, &value, signal->size);
}

bool signal_matters(const Signal *signal, const void *record) {
  if (signal->role != SIGNAL_DETAIL) return true;
  while (signal->role == SIGNAL_DETAIL) signal--;
  for (; signal->role == SIGNAL_EVENT; signal--)
    if (signal_get(signal, record, 0)) return true;
  return false;
}

static void print_set(FILE *stream, Value set) {
  const char *gap = "";
  for (unsigned member = 0; set; member++, set >>= 1) {
    if (!(set & 1)) continue;
    fprintf(stream, "%s%u", gap, member);
    gap = " ";
    if ((set & 7) != 7) continue;
    for (; set & 2; set >>= 1) member++;
    fprintf(stream, "-%u", member);
  }
}

char *signal_format(const Signal *signal, Value value) {
  if (signal->role != SIGNAL_SET) return xasprintf("%" PRIu64, (uint64_t)value);
  if (!value) return xstrdup("none");
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  print_set(stream, value);
  fclose(stream);
  return text;
}

const Signal *signals_differ(const Signals *signals, const void *a, const void *b) {
  if (!memcmp(a, b, signals->size)) return NULL;
  FOR_EACH_SIGNAL(signal, signals) {
    size_t size = (size_t)signal->size * signal->count;
    if (memcmp((const char *)a + signal->offset, (const char *)b + signal->offset, size) != 0)
      return signal;
  }
  return NULL;
}
