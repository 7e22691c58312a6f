#include "csim/lower/spill.h"

#include "csim/lower/code.h"
#include "csim/lower/loops.h"
#include "csim/ptx/liveness.h"

typedef struct {
  double accesses; /* that spilling it would add to a run */
  int extent;      /* the instructions over which it is live, roughly */
  int place;       /* in the list of live registers, plus one; or 0 */
  int seen_at;     /* the end of the last bundle that mentioned it */
  int stand_in;    /* the register that holds it for that bundle */
  uint64_t offset; /* in local memory */
  bool is_spilled;
} Value;

typedef struct {
  const Lowering *lowering;
  PtxFunction *function;
  Value *values;   /* by register */
  bool *is_pinned; /* likewise */
  int *live;       /* stb_ds array, of those that are not spilled */
  int pressure, ceiling;
  PtxVariable *memory;
  PtxInstruction *code; /* stb_ds array: the new code */
} Spiller;

static int words_of(const Spiller *spiller, int reg) {
  return ptx_register_words(&spiller->function->registers[reg]);
}

static unsigned bytes_of(const Spiller *spiller, int reg) {
  return ptx_type_bytes(spiller->function->registers[reg].type);
}

static void extend(Value *value, int at, int block_end) {
  value->extent += (value->seen_at > at && value->seen_at <= block_end ? value->seen_at : at) - at;
  value->seen_at = at;
}

static void appraise(Spiller *spiller, const PtxFlow *flow, const PtxLiveness *liveness) {
  int *frequencies = guess_frequencies(spiller->function);
  PtxUses uses;
  for (int b = 0; b < flow->block_count; b++) {
    const PtxBlock *block = &flow->blocks[b];
    for (int n = 0; n < arrlen(liveness->live_out[b]); n++)
      spiller->values[liveness->live_out[b][n]].seen_at = block->end;
    for (int i = block->end - 1; i >= block->first; i--) {
      ptx_uses(&spiller->function->instructions[i], &uses);
      for (int n = 0; n < uses.read_count + uses.write_count; n++) {
        int reg = n < uses.read_count ? uses.reads[n] : uses.writes[n - uses.read_count];
        spiller->values[reg].accesses += frequencies[i];
        extend(&spiller->values[reg], i, block->end);
      }
    }
    for (int n = 0; n < arrlen(liveness->live_in[b]); n++)
      extend(&spiller->values[liveness->live_in[b][n]], block->first, block->end);
  }
  free(frequencies);
}

static void set_live(Spiller *spiller, int reg, bool is_live) {
  Value *value = &spiller->values[reg];
  if (!words_of(spiller, reg) || is_live == (value->place != 0)) return;
  spiller->pressure += is_live ? words_of(spiller, reg) : -words_of(spiller, reg);
  if (is_live) {
    arrput(spiller->live, reg);
    value->place = (int)arrlen(spiller->live);
    return;
  }
  int last = arrpop(spiller->live);
  if (last != reg) spiller->live[value->place - 1] = last;
  spiller->values[last].place = value->place;
  value->place = 0;
}

/* Spills what costs least for the room that it makes, but nothing that this bundle mentions. */
static void relieve(Spiller *spiller, int ceiling, int bundle_end) {
  while (spiller->pressure > ceiling) {
    int best = PTX_NONE;
    double least = 0;
    for (int i = 0; i < arrlen(spiller->live); i++) {
      int reg = spiller->live[i];
      const Value *value = &spiller->values[reg];
      if (spiller->is_pinned[reg] || value->seen_at == bundle_end || bytes_of(spiller, reg) > 8)
        continue;
      double cost = value->accesses / (value->extent + 1);
      if (best == PTX_NONE || cost < least) best = reg, least = cost;
    }
    if (best == PTX_NONE) return;
    spiller->values[best].is_spilled = true;
    set_live(spiller, best, false);
  }
}

/* Makes what the bundle reads or writes live, or with `ends` ends what has no life before it. */
static void mention(Spiller *spiller, int first, int end, bool is_read, bool ends) {
  PtxUses uses;
  for (int i = first; i < end; i++) {
    const PtxInstruction *instruction = &spiller->function->instructions[i];
    ptx_live_uses(spiller->function, instruction, &uses);
    for (int n = 0; n < (is_read ? uses.read_count : uses.write_count); n++) {
      int reg = is_read ? uses.reads[n] : uses.writes[n];
      Value *value = &spiller->values[reg];
      value->seen_at = end;
      bool is_dead = value->is_spilled || (!is_read && ptx_overwrites(instruction));
      set_live(spiller, reg, !ends || !is_dead);
    }
  }
}

static void choose_in_block(Spiller *spiller, const PtxBlock *block, const int *live_out) {
  const PtxInstruction *code = spiller->function->instructions;
  while (arrlen(spiller->live)) set_live(spiller, arrlast(spiller->live), false);
  for (int n = 0; n < arrlen(live_out); n++)
    if (!spiller->values[live_out[n]].is_spilled) set_live(spiller, live_out[n], true);
  for (int end = block->end, first; end > block->first; end = first) {
    for (first = end - 1; first > block->first && code[first - 1].is_folded;) first--;
    const PtxInstruction *issued = &code[end - 1];
    mention(spiller, first, end, false, false);
    relieve(spiller, spiller->ceiling, end);
    if (ptx_overwrites(issued)) mention(spiller, first, end, false, true);
    mention(spiller, first, end, true, false);
    int in_callee =
        issued->opcode == PTX_OP_CALL ? ptx_callee_registers(spiller->lowering->module, issued) : 0;
    relieve(spiller, spiller->ceiling - in_callee, end);
    if (!ptx_overwrites(issued)) mention(spiller, first, end, false, true);
    mention(spiller, first, end, true, true);
  }
}

/* Larger values come first, so that each is aligned. */
static uint64_t lay_out(Spiller *spiller) {
  uint64_t total = 0;
  for (unsigned bytes = 8; bytes; bytes /= 2)
    for (int reg = 0; reg < arrlen(spiller->function->registers); reg++) {
      Value *value = &spiller->values[reg];
      value->seen_at = PTX_NONE;
      if (!value->is_spilled || bytes_of(spiller, reg) != bytes) continue;
      value->offset = total;
      total += bytes;
    }
  return total;
}

static void emit_access(Spiller *spiller, bool is_store, int reg, const PtxInstruction *beside) {
  PtxModule *module = spiller->lowering->module;
  const char *mnemonic =
      ptx_format(module, "%s.local.b%u", is_store ? "st" : "ld", 8 * bytes_of(spiller, reg));
  PtxInstruction access = instruction_at(spiller->lowering, beside, mnemonic, 2);
  PtxOperand *base = ptx_allocate(module, sizeof *base);
  *base = (PtxOperand){PTX_OPERAND_VARIABLE, PTX_U64, .variable = spiller->memory};
  access.operands[!is_store] = (PtxOperand){PTX_OPERAND_ADDRESS, PTX_U64, .count = 1,
                                            .value = spiller->values[reg].offset, .elements = base};
  access.operands[is_store] = (PtxOperand){PTX_OPERAND_REGISTER, access.types[0], !is_store,
                                           .index = spiller->values[reg].stand_in};
  arrput(spiller->code, access);
}

static void find_stand_in(Spiller *spiller, int reg, bool needs_value, int end) {
  Value *value = &spiller->values[reg];
  PtxFunction *function = spiller->function;
  if (!value->is_spilled || value->seen_at == end) return;
  value->seen_at = end;
  value->stand_in = add_register_like(spiller->lowering, reg);
  if (needs_value) emit_access(spiller, false, reg, &function->instructions[end - 1]);
}

/* A guarded write leaves some lanes as they were, so it needs the old value too. */
static void rewrite_bundle(Spiller *spiller, int first, int end) {
  const PtxInstruction *code = spiller->function->instructions, *issued = &code[end - 1];
  PtxUses uses = {0};
  for (int i = first; i < end; i++) {
    ptx_uses(&code[i], &uses);
    for (int n = 0; n < uses.read_count; n++) find_stand_in(spiller, uses.reads[n], true, end);
  }
  for (int n = 0; n < uses.write_count; n++)
    find_stand_in(spiller, uses.writes[n], !ptx_overwrites(issued), end);
  for (int i = first; i < end; i++) {
    Mentions mentions;
    find_mentions(&code[i], &mentions);
    for (int n = 0; n < mentions.count; n++) {
      const Value *value = &spiller->values[mentions.at[n]->index];
      if (value->is_spilled) mentions.at[n]->index = value->stand_in;
    }
    arrput(spiller->code, code[i]);
  }
  for (int n = 0; n < uses.write_count; n++)
    if (spiller->values[uses.writes[n]].is_spilled)
      emit_access(spiller, true, uses.writes[n], issued);
}

static void rewrite(Spiller *spiller) {
  PtxFunction *function = spiller->function;
  int *moved_to = BY_INSTRUCTION(function, int);
  for (int first = 0, end; first < arrlen(function->instructions); first = end) {
    end = ptx_bundle_end(function, first);
    moved_to[first] = (int)arrlen(spiller->code);
    rewrite_bundle(spiller, first, end);
  }
  ptx_replace_code(function, spiller->code, moved_to);
  free(moved_to);
}

int spill(const Lowering *lowering, int ceiling) {
  PtxFunction *function = lowering->function;
  Spiller spiller = {lowering, function, .ceiling = ceiling, .is_pinned = find_pinned(function),
                     .values = BY_REGISTER(function, Value)};
  PtxFlow flow = ptx_flow_build(function);
  PtxLiveness liveness = ptx_liveness_build(function, &flow);
  appraise(&spiller, &flow, &liveness);
  for (int reg = 0; reg < arrlen(function->registers); reg++)
    spiller.values[reg].seen_at = PTX_NONE;
  for (int b = 0; b < flow.block_count; b++)
    choose_in_block(&spiller, &flow.blocks[b], liveness.live_out[b]);
  ptx_liveness_free(&liveness);
  ptx_flow_free(&flow);
  uint64_t bytes = lay_out(&spiller);
  if (bytes) {
    spiller.memory = ptx_add_local(lowering->module, function, "__spill", bytes, 8);
    rewrite(&spiller);
  }
  arrfree(spiller.live);
  free(spiller.is_pinned);
  free(spiller.values);
  return (int)bytes;
}
