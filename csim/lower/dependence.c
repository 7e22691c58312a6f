#include "csim/lower/dependence.h"

#include <string.h>

#include "base/alloc.h"
#include "csim/lower/alias.h"
#include "csim/lower/motion.h"
#include "csim/ptx/liveness.h"

/* After this many stores the next is ordered against every access, which bounds the edges. */
enum { MAX_UNORDERED_STORES = 64 };

typedef struct {
  int key;      /* the register */
  int value;    /* what it holds, or PTX_NONE */
  int writer;   /* a node, or PTX_NONE */
  int *readers; /* nodes, since that write */
} Holding;

typedef struct {
  int node;
  bool is_store;
  Footprint footprint;
} Touch;

typedef struct {
  Latency *latency;
  const void *context;
} Timing;

typedef struct {
  const Timing *timing;
  const PtxLiveSet *live_out;
  const PtxInstruction **issued; /* stb_ds array, by node: the last of its bundle */
  Region region;
  Holding *holdings; /* stb_ds map */
  Pointers pointers;
  Touch *touches; /* since the last fence */
  int stores, fence;
} Builder;

static Holding *holding_of(Builder *builder, int reg) {
  if (hmgeti(builder->holdings, reg) < 0)
    hmputs(builder->holdings, ((Holding){reg, .value = PTX_NONE, .writer = PTX_NONE}));
  return hmgetp(builder->holdings, reg);
}

static int exposed_latency(const Builder *builder, int node) {
  return builder->timing->latency(builder->timing->context, builder->issued[node]);
}

/* The scoreboard holds back a second write, like a read, until the first is done. */
static void wait_for_writer(Builder *builder, const Holding *holding, int node) {
  if (holding->writer == PTX_NONE) return;
  int latency = exposed_latency(builder, holding->writer);
  region_add_edge(&builder->region, holding->writer, node, latency);
}

static void add_read(Builder *builder, int node, int reg) {
  Holding *holding = holding_of(builder, reg);
  wait_for_writer(builder, holding, node);
  arrput(holding->readers, node);
  if (holding->value == PTX_NONE)
    holding->value = region_add_value(&builder->region, builder->live_out->weights[reg], false);
  region_add_use(&builder->region, node, holding->value);
}

/* A guarded write changes some lanes of the value that is there, and makes no new one. */
static void add_write(Builder *builder, int node, int reg) {
  Holding *holding = holding_of(builder, reg);
  wait_for_writer(builder, holding, node);
  for (int i = 0; i < arrlen(holding->readers); i++)
    if (holding->readers[i] != node)
      region_add_edge(&builder->region, holding->readers[i], node, 1);
  arrfree(holding->readers);
  holding->writer = node;
  if (!ptx_overwrites(builder->issued[node])) return;
  holding->value = region_add_value(&builder->region, builder->live_out->weights[reg], false);
  arrput(builder->region.nodes[node].defines, holding->value);
}

static void add_memory_edges(Builder *builder, int node, Motion motion) {
  bool is_fence = motion == MOTION_LOCAL ||
                  (motion == MOTION_STORE && ++builder->stores > MAX_UNORDERED_STORES);
  Touch touch = {node, motion == MOTION_STORE,
                 footprint_of(&builder->pointers, builder->issued[node])};
  if (builder->fence != PTX_NONE) region_add_edge(&builder->region, builder->fence, node, 1);
  for (int i = 0; i < arrlen(builder->touches); i++) {
    const Touch *earlier = &builder->touches[i];
    if (is_fence ||
        ((touch.is_store || earlier->is_store) && may_alias(&touch.footprint, &earlier->footprint)))
      region_add_edge(&builder->region, earlier->node, node, 1);
  }
  arrput(builder->touches, touch);
  if (!is_fence) return;
  arrfree(builder->touches);
  builder->stores = 0;
  builder->fence = node;
}

/* Returns the end of the bundle. */
static int add_node(Builder *builder, int first) {
  const PtxFunction *function = builder->live_out->function;
  int node = region_add_node(&builder->region, 1), end = ptx_bundle_end(function, first);
  arrput(builder->issued, &function->instructions[end - 1]);
  PtxUses uses;
  for (int at = first; at < end; at++) {
    const PtxInstruction *instruction = &function->instructions[at];
    ptx_uses(instruction, &uses);
    for (int i = 0; i < uses.read_count; i++) {
      const int *readers = holding_of(builder, uses.reads[i])->readers;
      bool is_known = readers && arrlast(readers) == node;
      if (!is_known && !function->registers[uses.reads[i]].is_folded)
        add_read(builder, node, uses.reads[i]);
    }
    if (!instruction->is_folded) {
      for (int i = 0; i < uses.write_count; i++) add_write(builder, node, uses.writes[i]);
      Motion motion = motion_in_block(function, instruction);
      if (motion != MOTION_FREE) add_memory_edges(builder, node, motion);
    }
    pointers_step(&builder->pointers, instruction);
  }
  return end;
}

/* Later code waits for a result that is live out. One that nothing reads takes no register. */
static void close_values(Builder *builder) {
  Region *region = &builder->region;
  for (Holding *holding = builder->holdings; holding < builder->holdings + hmlen(builder->holdings);
       holding++) {
    arrfree(holding->readers);
    if (!ptx_is_live(builder->live_out, holding->key)) continue;
    if (holding->value != PTX_NONE) region->values[holding->value].is_live_out = true;
    if (holding->writer != PTX_NONE)
      region->nodes[holding->writer].tail = exposed_latency(builder, holding->writer);
  }
  for (int v = 0; v < arrlen(region->values); v++)
    if (!region->values[v].users && !region->values[v].is_live_out)
      region->values[v] = (RegionValue){.is_live_out = true};
}

/* Walks `live` back from the region's end to its start. */
static Region build_region(const Timing *timing, PtxLiveSet *live, int first, int end) {
  const PtxInstruction *code = live->function->instructions;
  Builder builder = {timing, live, .fence = PTX_NONE};
  for (int i = first; i < end;) i = add_node(&builder, i);
  close_values(&builder);
  for (int i = end - 1; i >= first; i--) ptx_live_step_back(live, &code[i]);
  builder.region.entry_pressure = live->pressure;
  region_finish(&builder.region);
  hmfree(builder.holdings);
  arrfree(builder.issued);
  arrfree(builder.touches);
  pointers_free(&builder.pointers);
  return builder.region;
}

static int bundle_before(const PtxFunction *function, int end) {
  int first = end - 1;
  while (first && function->instructions[first - 1].is_folded) first--;
  return first;
}

static void add_block(PlacedRegion **regions, const Timing *timing, PtxLiveSet *live,
                      const PtxBlock *block) {
  const PtxFunction *function = live->function;
  for (int end = block->end, first = end; end > block->first; end = first) {
    for (int nodes = 0;
         first > block->first && nodes < REGION_MAX_NODES &&
         motion_in_block(function, &function->instructions[first - 1]) != MOTION_NONE;
         nodes++)
      first = bundle_before(function, first);
    if (first < end) {
      arrput(*regions, ((PlacedRegion){first, build_region(timing, live, first, end)}));
      continue;
    }
    first = bundle_before(function, end);
    for (int i = end - 1; i >= first; i--) ptx_live_step_back(live, &function->instructions[i]);
  }
}

static int by_place(const void *a, const void *b) {
  return ((const PlacedRegion *)a)->first - ((const PlacedRegion *)b)->first;
}

PlacedRegion *find_regions(const PtxFunction *function, Latency *latency, const void *context) {
  Timing timing = {latency, context};
  PtxFlow flow = ptx_flow_build(function);
  PtxLiveness liveness = ptx_liveness_build(function, &flow);
  PtxLiveSet live = ptx_live_create(function);
  PlacedRegion *regions = NULL;
  for (int b = 0; b < flow.block_count; b++) {
    ptx_live_start(&live, &liveness, b);
    add_block(&regions, &timing, &live, &flow.blocks[b]);
  }
  if (regions) qsort(regions, arrlenu(regions), sizeof *regions, by_place);
  ptx_live_free(&live);
  ptx_liveness_free(&liveness);
  ptx_flow_free(&flow);
  return regions;
}

/* A .pragma belongs to the start of its block, and stays there. */
void reorder_region(PtxFunction *function, const PlacedRegion *placed, const int *order) {
  int first = placed->first, count = placed->region.node_count;
  int *starts = xcalloc((size_t)count + 1, sizeof *starts);
  for (int i = 0; i < count; i++)
    starts[i + 1] = ptx_bundle_end(function, first + starts[i]) - first;
  size_t bytes = (size_t)starts[count] * sizeof(PtxInstruction);
  PtxInstruction *code = &function->instructions[first], *old = memcpy(xmalloc(bytes), code, bytes);
  for (int i = 0, at = 0; i < count; i++)
    for (int from = starts[order[i]]; from < starts[order[i] + 1]; from++, at++) {
      code[at] = old[from];
      code[at].pragma = old[at].pragma;
    }
  free(old);
  free(starts);
}
