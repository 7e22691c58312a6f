#include "sw/passes/trace/route.h"

#include "base/alloc.h"
#include "csim/lower/alias.h"

enum { MAX_REGION_BLOCKS = 64, PAGE_BYTES = 4096 };

/* Copies run twice in a warp that comes to a join both ways, so the others have to be rare. */
#define LEAST_JOIN_SHARE 0.9

static bool contains(const int *blocks, int b) {
  for (int i = 0; i < arrlen(blocks); i++)
    if (blocks[i] == b) return true;
  return false;
}

/* Searches backwards from the source for the nearest block that every way in passes. */
static int find_region_head(const Cfg *cfg, int source, int **crossed) {
  int *frontier = NULL, head = PTX_NONE;
  for (int b = source; head == PTX_NONE && b != 0 && arrlen(*crossed) < MAX_REGION_BLOCKS;) {
    const int *before = cfg->blocks[b].predecessors;
    if (arrlen(before) > MAX_REGION_BLOCKS || contains(before, source)) break;
    for (int i = 0; i < arrlen(before); i++)
      if (!contains(frontier, before[i]) && !contains(*crossed, before[i]))
        arrput(frontier, before[i]);
    int latest = 0;
    for (int i = 0; i < arrlen(frontier); i++)
      if (cfg->blocks[frontier[i]].rank > cfg->blocks[frontier[latest]].rank) latest = i;
    b = frontier[latest];
    arrdelswap(frontier, (size_t)latest);
    if (arrlen(frontier) || cfg->blocks[b].successors[NEXT] == b ||
        cfg->blocks[b].successors[TAKEN] == b)
      arrput(*crossed, b);
    else
      head = b;
  }
  arrfree(frontier);
  return head;
}

static bool stays_inside(const Cfg *cfg, const Route *route, int b) {
  const CfgBlock *block = &cfg->blocks[b];
  if (block->has_jump && !block_branches(block)) return false;
  for (int side = NEXT; side <= TAKEN; side++) {
    int next = block->successors[side];
    if (next != PTX_NONE && next != route->source && !contains(route->crossed, next)) return false;
  }
  return true;
}

static bool find_region(const Cfg *cfg, Route *route) {
  route->target = find_region_head(cfg, route->source, &route->crossed);
  route->share = 1;
  if (route->target == PTX_NONE || !stays_inside(cfg, route, route->target)) return false;
  for (int i = 0; i < arrlen(route->crossed); i++)
    if (!stays_inside(cfg, route, route->crossed[i])) return false;
  return true;
}

static bool find_join(const Cfg *cfg, Route *route) {
  const CfgBlock *source = &cfg->blocks[route->source];
  double total = 0;
  for (int i = 0; i < arrlen(source->predecessors); i++) {
    if (cfg->blocks[source->predecessors[i]].rank >= source->rank) return false;
    total += cfg_traffic(cfg, source->predecessors[i], route->source).any;
  }
  route->share = cfg->blocks[route->target].visits / total;
  return !cfg->blocks[route->target].has_jump && route->share >= LEAST_JOIN_SHARE;
}

bool find_route(const Cfg *cfg, const Traces *traces, int source, RouteKind kind, Route *route) {
  *route = (Route){kind, source, .target = traces->before[source]};
  bool is_join = arrlen(cfg->blocks[source].predecessors) > 1;
  if (kind == ROUTE_REGION) return is_join && find_region(cfg, route);
  if (route->target == PTX_NONE) return false;
  if (kind == ROUTE_JOIN) return is_join && find_join(cfg, route);
  if (is_join || !block_branches(&cfg->blocks[route->target])) return false;
  route->share = cfg_traffic(cfg, route->target, source).any / cfg->blocks[route->target].visits;
  return true;
}

static bool is_aligned_in_variable(const Footprint *load) {
  const PtxVariable *variable = load->start.variable;
  uint64_t offset = load->start.offset;
  return variable && variable->space == load->space && variable->alignment % load->bytes == 0 &&
         offset % load->bytes == 0 && offset < variable->bytes &&
         load->bytes <= variable->bytes - offset;
}

/* Memory between two nearby accesses is mapped, and an access shows how its base is aligned. */
static bool is_between(const Footprint *load, const Footprint *accesses) {
  bool has_below = false, has_above = false;
  for (int i = 0; i < arrlen(accesses); i++) {
    const Footprint *other = &accesses[i];
    uint64_t up = other->start.offset - load->start.offset;
    if (!footprints_share_base(load, other) || other->bytes < load->bytes || up % load->bytes)
      continue;
    has_above |= up < PAGE_BYTES / 2;
    has_below |= -up < PAGE_BYTES / 2;
  }
  return has_below && has_above;
}

bool is_safe_to_speculate(const Cfg *cfg, const Route *route, int load) {
  const PtxInstruction *before = cfg->blocks[route->target].code,
                       *code = cfg->blocks[route->source].code;
  if (code[load].opcode != PTX_OP_LD) return false;
  Pointers pointers = {0};
  Footprint *accesses = NULL;
  for (int i = 0; i < arrlen(before); i++) {
    bool is_access = before[i].opcode == PTX_OP_LD || before[i].opcode == PTX_OP_ST;
    if (is_access && before[i].guard == PTX_NONE && !before[i].is_opaque)
      arrput(accesses, footprint_of(&pointers, &before[i]));
    pointers_step(&pointers, &before[i]);
  }
  for (int i = 0; i < load; i++) pointers_step(&pointers, &code[i]);
  Footprint footprint = footprint_of(&pointers, &code[load]);
  bool is_safe = is_aligned_in_variable(&footprint) ||
                 (footprint.space == PTX_SPACE_GLOBAL && is_between(&footprint, accesses));
  arrfree(accesses);
  pointers_free(&pointers);
  return is_safe;
}
