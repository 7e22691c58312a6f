#include "sw/passes/trace/slice.h"

#include "base/alloc.h"
#include "csim/lower/alias.h"
#include "csim/lower/motion.h"

/* In cycles of one warp's latency: what an extra instruction costs when other warps want the slot,
 * and what it is worth to get past a block's end, from where a later step may go on. */
enum { INSTRUCTION_COST = 16, BOUNDARY_GAIN = 16 };

typedef struct {
  int ready_at;  /* if every instruction in the target issued as soon as its operands allow */
  int writer;    /* in the source block, plus one; or 0 */
  bool is_stuck; /* its value comes from something that cannot move */
} Known;

typedef struct {
  const Cfg *cfg;
  const Route *route;
  Known *known;      /* by register */
  Footprint *stores; /* stb_ds array: those that a load would cross */
  int passed;        /* cycles from the target's start to the source's */
  bool is_fenced;
  int *feeders[SLICE_REACH]; /* by instruction: stb_ds arrays of earlier ones */
} Scan;

/* Returns when the instruction can issue. */
static int time_instruction(Scan *scan, const PtxInstruction *instruction, int earliest) {
  PtxUses uses;
  ptx_uses(instruction, &uses);
  for (int i = 0; i < uses.read_count; i++)
    earliest = MAX(earliest, scan->known[uses.reads[i]].ready_at);
  int latency = latency_of(scan->cfg->job->options->config, instruction);
  for (int i = 0; i < uses.write_count; i++)
    scan->known[uses.writes[i]].ready_at = earliest + latency;
  return earliest;
}

/* Returns when the block's last instruction issues. */
static int time_block(Scan *scan, const CfgBlock *block, int start) {
  int end = start + (int)arrlen(block->code);
  for (int i = 0; i < arrlen(block->code); i++) {
    int issue = time_instruction(scan, &block->code[i], start);
    end = MAX(end, issue);
  }
  return block->has_jump ? time_instruction(scan, &block->jump, end) : end;
}

static void leave_behind(Scan *scan, const PtxInstruction *instruction) {
  Motion motion = motion_of(scan->cfg->job->function, instruction);
  if (motion == MOTION_STORE) arrput(scan->stores, footprint_of(NULL, instruction));
  scan->is_fenced |= motion > MOTION_STORE;
  PtxUses uses;
  ptx_uses(instruction, &uses);
  for (int i = 0; i < uses.write_count; i++) scan->known[uses.writes[i]].is_stuck = true;
}

static void scan_route(Scan *scan) {
  const CfgBlock *blocks = scan->cfg->blocks, *target = &blocks[scan->route->target];
  scan->passed = time_block(scan, target, 0);
  for (int i = (int)arrlen(scan->route->crossed) - 1; i >= 0; i--) {
    const CfgBlock *block = &blocks[scan->route->crossed[i]];
    if (2 * block->visits > target->visits) scan->passed = time_block(scan, block, scan->passed);
    for (int n = 0; n < arrlen(block->code); n++) leave_behind(scan, &block->code[n]);
  }
}

static bool can_move(const Scan *scan, const PtxInstruction *instruction, const PtxUses *uses) {
  Motion motion = motion_of(scan->cfg->job->function, instruction);
  if (motion > MOTION_LOAD || !ptx_overwrites(instruction)) return false;
  for (int i = 0; i < uses->read_count; i++)
    if (scan->known[uses->reads[i]].is_stuck) return false;
  for (int i = 0; i < uses->write_count; i++) { /* no mov could copy a byte, were it renamed */
    PtxType type = scan->cfg->job->function->registers[uses->writes[i]].type;
    if (type != PTX_PRED && ptx_type_bytes(type) == 1) return false;
  }
  if (motion == MOTION_FREE) return true;
  Footprint footprint = footprint_of(NULL, instruction);
  for (int i = 0; i < arrlen(scan->stores); i++)
    if (may_alias(&footprint, &scan->stores[i])) return false;
  return true;
}

static void note_movable(Scan *scan, int index, const PtxUses *uses) {
  for (int i = 0; i < uses->read_count; i++) {
    int writer = scan->known[uses->reads[i]].writer;
    if (writer) arrput(scan->feeders[index], writer - 1);
  }
  for (int i = 0; i < uses->write_count; i++) {
    scan->known[uses->writes[i]].writer = index + 1;
    scan->known[uses->writes[i]].is_stuck = false;
  }
}

/* Returns how many instructions it adds to the slice. */
static int choose(const Scan *scan, Slice *slice, int index) {
  if (slice->is_chosen[index]) return 0;
  slice->is_chosen[index] = true;
  int added = 1;
  for (int i = 0; i < arrlen(scan->feeders[index]); i++)
    added += choose(scan, slice, scan->feeders[index][i]);
  return added;
}

/* A load gains the cycles by which it starts earlier. It loses by the warps that did not need it,
 * and by a conjunction for its guard. */
static void consider_load(const Scan *scan, Slice *slice, int index, int issue) {
  const Route *route = scan->route;
  const PtxInstruction *load = &scan->cfg->blocks[route->source].code[index];
  Slice trial = *slice;
  int added = choose(scan, &trial, index);
  int gain = MIN(scan->passed - issue, latency_of(scan->cfg->job->options->config, load));
  if (route->kind != ROUTE_JOIN) gain += BOUNDARY_GAIN;
  bool has_two_guards = slice->needs_guard[index] && load->guard != PTX_NONE;
  if (route->share * gain <= INSTRUCTION_COST * ((1 - route->share) * added + has_two_guards))
    return;
  *slice = trial;
  slice->loads++;
}

Slice choose_slice(const Cfg *cfg, const Route *route, int most) {
  const PtxFunction *function = cfg->job->function;
  const PtxInstruction *code = cfg->blocks[route->source].code;
  Scan scan = {cfg, route, .known = xcalloc(arrlenu(function->registers) + 1, sizeof(Known))};
  Slice slice = {0};
  scan_route(&scan);
  for (int i = 0; i < MIN(arrlen(code), SLICE_REACH) && !scan.is_fenced && slice.loads < most;
       i++) {
    PtxUses uses;
    ptx_uses(&code[i], &uses);
    if (!can_move(&scan, &code[i], &uses)) {
      leave_behind(&scan, &code[i]);
      continue;
    }
    slice.needs_guard[i] = route->kind == ROUTE_BRANCH &&
                           motion_of(function, &code[i]) == MOTION_LOAD &&
                           !is_safe_to_speculate(cfg, route, i);
    int condition_at =
        slice.needs_guard[i] ? scan.known[cfg->blocks[route->target].jump.guard].ready_at : 0;
    int issue = time_instruction(&scan, &code[i], condition_at);
    note_movable(&scan, i, &uses);
    if (is_long_load(&code[i])) consider_load(&scan, &slice, i, issue);
  }
  for (int i = 0; i < SLICE_REACH; i++) arrfree(scan.feeders[i]);
  arrfree(scan.stores);
  free(scan.known);
  return slice;
}
