/* Moves a slice up its route. A result whose register is in use on the way gets a new one, and a
 * copy stays behind to put it where the rest of the code expects it. */
#include "base/alloc.h"
#include "csim/ptx/edit.h"
#include "sw/passes/trace/slice.h"

typedef struct {
  const Cfg *cfg;
  const Route *route;
  /* By the registers that there were at the start. */
  bool *is_crossed; /* an instruction that stays behind mentions it */
  int *moved_to;    /* where the hoisted code keeps its value, plus one; or 0 */
  PtxInstruction *hoisted, *remaining;
  int renamed;
} Move;

static void note_crossed(Move *move, const PtxInstruction *instruction) {
  PtxUses uses;
  ptx_uses(instruction, &uses);
  for (int i = 0; i < uses.read_count; i++) move->is_crossed[uses.reads[i]] = true;
  for (int i = 0; i < uses.write_count; i++) move->is_crossed[uses.writes[i]] = true;
}

static void note_route(Move *move) {
  const CfgBlock *blocks = move->cfg->blocks, *target = &blocks[move->route->target];
  if (target->has_jump) note_crossed(move, &target->jump);
  for (int i = 0; i < arrlen(move->route->crossed); i++) {
    const CfgBlock *block = &blocks[move->route->crossed[i]];
    for (int n = 0; n < arrlen(block->code); n++) note_crossed(move, &block->code[n]);
    if (block->has_jump) note_crossed(move, &block->jump);
  }
}

static bool is_in_use(const Move *move, int reg) {
  if (move->is_crossed[reg]) return true;
  if (move->route->kind != ROUTE_BRANCH) return false;
  const int *sides = move->cfg->blocks[move->route->target].successors;
  return cfg_is_live_in(move->cfg, sides[sides[NEXT] == move->route->source ? TAKEN : NEXT], reg);
}

static int rename_result(Move *move, const PtxInstruction *origin, int reg) {
  static const char *const copies[] = {
      [2] = "mov.b16", [4] = "mov.b32", [8] = "mov.b64", [16] = "mov.b128"};
  const Job *job = move->cfg->job;
  PtxRegister old = job->function->registers[reg];
  int fresh = ptx_add_register(job->module, job->function, old.name, old.type);
  const char *mnemonic = old.type == PTX_PRED ? "mov.pred" : copies[ptx_type_bytes(old.type)];
  PtxInstruction copy = ptx_make_instruction(job->module, mnemonic, 2);
  copy.operands[0] = (PtxOperand){PTX_OPERAND_REGISTER, copy.types[0], true, .index = reg};
  copy.operands[1] = (PtxOperand){PTX_OPERAND_REGISTER, copy.types[0], .index = fresh};
  copy.line = origin->line;
  copy.source = origin->source;
  arrput(move->remaining, copy);
  move->is_crossed[reg] = true;
  move->renamed++;
  return fresh;
}

static int current_home(const Move *move, int reg) {
  return move->moved_to[reg] ? move->moved_to[reg] - 1 : reg;
}

static void redirect(const Move *move, PtxOperand *operands, int count, bool results) {
  for (PtxOperand *operand = operands; count--; operand++) {
    if (operand->count) redirect(move, operand->elements, operand->count, results);
    if (operand->kind == PTX_OPERAND_REGISTER && operand->is_written == results)
      operand->index = current_home(move, operand->index);
  }
}

static PtxInstruction with_new_registers(Move *move, const PtxInstruction *original) {
  PtxInstruction copy = ptx_copy_instruction(move->cfg->job->module, original);
  if (copy.guard != PTX_NONE) copy.guard = current_home(move, copy.guard);
  redirect(move, copy.operands, copy.operand_count, false);
  PtxUses uses;
  ptx_uses(original, &uses);
  for (int i = 0; i < uses.write_count; i++) {
    int reg = uses.writes[i];
    move->moved_to[reg] = 1 + (is_in_use(move, reg) ? rename_result(move, original, reg) : reg);
  }
  redirect(move, copy.operands, copy.operand_count, true);
  return copy;
}

static void part_source(Move *move, const Slice *slice) {
  const Route *route = move->route;
  const PtxInstruction *code = move->cfg->blocks[route->source].code;
  Predication predication =
      predication_for(move->cfg, route->target, route->source, &move->hoisted);
  for (int i = 0; i < arrlen(code); i++) {
    if (i >= SLICE_REACH || !slice->is_chosen[i]) {
      note_crossed(move, &code[i]);
      arrput(move->remaining, code[i]);
      continue;
    }
    PtxInstruction instruction = with_new_registers(move, &code[i]);
    instruction.discards_old |= slice->needs_guard[i];
    (slice->needs_guard[i] ? append_predicated : append_speculated)(&predication, instruction);
  }
}

static void append_to(Cfg *cfg, int b, const PtxInstruction *code) {
  for (int i = 0; i < arrlen(code); i++) arrput(cfg->blocks[b].code, code[i]);
}

/* A way in that ends in a jump gets a block of its own for the copy. */
static void compensate(Cfg *cfg, int from, int join, const PtxInstruction *code) {
  if (cfg->blocks[from].has_jump) {
    int edge = cfg_add_block(cfg, join), *sides = cfg->blocks[from].successors;
    cfg->blocks[edge].line = cfg->blocks[join].line;
    sides[sides[TAKEN] == join ? TAKEN : NEXT] = edge;
    from = edge;
  }
  append_to(cfg, from, code);
}

static char *describe(const Move *move, const Slice *slice) {
  static const char *const crossings[] = {[ROUTE_BRANCH] = "a branch",
                                          [ROUTE_REGION] = "a whole region",
                                          [ROUTE_JOIN] = "a join, with compensation"};
  int guarded = 0;
  for (int i = 0; i < SLICE_REACH; i++) guarded += slice->is_chosen[i] && slice->needs_guard[i];
  return xasprintf("hoisting %d load%s above %s (%td moved, %d predicated, %d renamed)",
                   slice->loads, slice->loads == 1 ? "" : "s", crossings[move->route->kind],
                   arrlen(move->hoisted), guarded, move->renamed);
}

static void propose(const Cfg *cfg, const Route *route, const Slice *slice, Proposal *proposal) {
  size_t registers = arrlenu(cfg->job->function->registers) + 1;
  Move move = {cfg, route, xcalloc(registers, sizeof(bool)),
               .moved_to = xcalloc(registers, sizeof(int))};
  note_route(&move);
  part_source(&move, slice);
  const CfgBlock *source = &cfg->blocks[route->source];
  *proposal = (Proposal){cfg_copy(cfg), source->line, describe(&move, slice)};
  arrfree(proposal->cfg.blocks[route->source].code);
  proposal->cfg.blocks[route->source].code = move.remaining;
  if (route->kind != ROUTE_JOIN) append_to(&proposal->cfg, route->target, move.hoisted);
  for (int i = 0; route->kind == ROUTE_JOIN && i < arrlen(source->predecessors); i++)
    compensate(&proposal->cfg, source->predecessors[i], route->source, move.hoisted);
  arrfree(move.hoisted);
  free(move.is_crossed);
  free(move.moved_to);
}

int propose_hoist(const Cfg *cfg, const Traces *traces, int source, int most, Proposal *proposal) {
  Slice slice = {0};
  for (RouteKind kind = ROUTE_BRANCH; kind <= ROUTE_JOIN && !slice.loads; kind++) {
    Route route;
    if (find_route(cfg, traces, source, kind, &route)) slice = choose_slice(cfg, &route, most);
    if (slice.loads) propose(cfg, &route, &slice, proposal);
    arrfree(route.crossed);
  }
  return slice.loads;
}
