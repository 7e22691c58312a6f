/* Unrolls counted loops of one block about as far as nvcc and ptxas do between them.
 *
 * Where the turns are known, the body is copied to fill a budget. Otherwise the loop is preceded by
 * wider ones, each of which runs while at least its own number of turns is sure to be left. */
#include <string.h>

#include "csim/lower/code.h"
#include "csim/lower/loops.h"
#include "csim/lower/steps.h"

/* Sizes are in instructions, with each load or store counted twice, and were found by giving ptxas
 * loops of each size. */
enum {
  CONTROL_SIZE = 4, /* of what a turn spends on its counter, a pointer, the test and the branch */
  MAX_SIZE = 50,
  MAX_SIZE_WITHOUT_ACCESSES = 24,
  MAX_SIZE_OF_KNOWN = 76,
  KNOWN_BUDGET = 350,
  WHOLE_BUDGET = 520,
  FACTOR = 4,         /* of nvcc, and again of ptxas */
  MAX_GROWTH = 20000, /* of a function */
};

typedef struct {
  const Lowering *lowering;
  PtxInstruction *code; /* stb_ds array: the new code */
  CountedLoop loop;
} Unroller;

typedef struct {
  int size, accesses;
  bool is_forbidden;
  bool is_collective; /* lanes with different numbers of turns must not part ways early */
} Body;

static bool says_nounroll(const PtxInstruction *instruction) {
  return instruction->pragma && strstr(instruction->pragma, "nounroll");
}

static Body measure(const PtxFunction *function, const CountedLoop *loop) {
  Body body = {0};
  for (int i = loop->first; i <= loop->branch; i++) {
    const PtxInstruction *instruction = &function->instructions[i];
    PtxEffect effect = ptx_opcode_effect(instruction->opcode);
    bool is_access = effect == PTX_EFFECT_LOAD || effect == PTX_EFFECT_STORE ||
                     ptx_opcode_timing(instruction->opcode) == PTX_TIMING_MEMORY;
    body.accesses += is_access;
    body.size += 1 + is_access;
    body.is_forbidden |=
        says_nounroll(instruction) || instruction->is_opaque || instruction->opcode == PTX_OP_CALL;
    body.is_collective |=
        effect == PTX_EFFECT_COLLECTIVE || (effect == PTX_EFFECT_ORDERED && !is_access);
  }
  return body;
}

/* A front end that unrolls leaves the remaining turns to a marked loop just before or after. */
static bool has_remainder(const PtxFunction *function, const PtxFlow *flow, int block) {
  enum { REACH = 4 };
  for (int b = MAX(block - REACH, 0); b <= MIN(block + REACH, flow->block_count - 1); b++)
    if (says_nounroll(&function->instructions[flow->blocks[b].first])) return true;
  return false;
}

static PtxOperand register_of(int reg, PtxType type) { return register_operand(reg, type, false); }

static PtxOperand immediate_of(int64_t value, PtxType type) {
  return immediate_operand((uint64_t)value, type);
}

static PtxOperand new_register(const Unroller *unroller, PtxType type) {
  const Lowering *lowering = unroller->lowering;
  return register_of(ptx_add_register(lowering->module, lowering->function, "%turn", type), type);
}

static int new_label(const Unroller *unroller) {
  const Lowering *lowering = unroller->lowering;
  return ptx_add_label(lowering->module, lowering->function, "$L__unrolled", 0);
}

static void place_label(const Unroller *unroller, int label) {
  unroller->lowering->function->labels[label].target = (int)arrlen(unroller->code);
}

/* What is made up here belongs to the source line of the loop's branch. */
static PtxInstruction *emit(Unroller *unroller, const char *mnemonic, int count,
                            const PtxOperand *operands) {
  const PtxInstruction *branch = &unroller->lowering->function->instructions[unroller->loop.branch];
  PtxInstruction instruction = instruction_at(unroller->lowering, branch, mnemonic, count);
  memcpy(instruction.operands, operands, (size_t)count * sizeof *operands);
  instruction.operands[0].is_written = operands[0].kind == PTX_OPERAND_REGISTER;
  arrput(unroller->code, instruction);
  return &arrlast(unroller->code);
}

static void emit_branch(Unroller *unroller, int guard, bool is_negated, int label) {
  PtxInstruction *branch =
      emit(unroller, "bra", 1, &(PtxOperand){PTX_OPERAND_LABEL, .index = label});
  branch->guard = guard;
  branch->is_guard_negated = is_negated;
}

/* Returns a new predicate. It is also false where `also` is, unless that is PTX_NONE. */
static int emit_test(Unroller *unroller, PtxModifier relation, PtxOperand a, PtxOperand b,
                     int also) {
  const char *mnemonic =
      ptx_format(unroller->lowering->module, "setp.%s%s.%s", ptx_modifier_name(relation),
                 also == PTX_NONE ? "" : ".and", ptx_type_name(a.type));
  PtxOperand operands[] = {new_register(unroller, PTX_PRED), a, b, register_of(also, PTX_PRED)};
  emit(unroller, mnemonic, also == PTX_NONE ? 3 : 4, operands);
  return operands[0].index;
}

static PtxOperand emit_sum(Unroller *unroller, PtxOperand a, int64_t b) {
  if (!b) return a;
  PtxOperand operands[] = {new_register(unroller, a.type), a, immediate_of(b, a.type)};
  emit(unroller, ptx_format(unroller->lowering->module, "add.%s", ptx_type_name(a.type)), 3,
       operands);
  return operands[0];
}

/* What the last turn compared with the bound, or would have before the first. */
static PtxOperand emit_position(Unroller *unroller) {
  const CountedLoop *loop = &unroller->loop;
  PtxOperand counter = register_of(loop->counter, loop->type);
  if (ptx_type_bytes(unroller->lowering->function->registers[loop->counter].type) >
      ptx_type_bytes(loop->type)) {
    counter = new_register(unroller, loop->type);
    emit(unroller, loop->type == PTX_S32 ? "cvt.s32.u64" : "cvt.u32.u64", 2,
         (PtxOperand[]){counter, register_of(loop->counter, PTX_U64)});
  }
  return emit_sum(unroller, counter, loop->offset);
}

static void emit_turns(Unroller *unroller, int64_t turns) {
  const Lowering *lowering = unroller->lowering;
  while (turns--)
    for (int i = unroller->loop.first; i < unroller->loop.branch; i++)
      arrput(unroller->code,
             ptx_copy_instruction(lowering->module, &lowering->function->instructions[i]));
}

/* The loop itself, with so many turns between its tests. */
static void emit_loop(Unroller *unroller, int64_t turns) {
  const PtxInstruction *branch = &unroller->lowering->function->instructions[unroller->loop.branch];
  int top = new_label(unroller);
  place_label(unroller, top);
  emit_turns(unroller, turns);
  emit_branch(unroller, branch->guard, branch->is_guard_negated, top);
}

/* The bound, drawn back by all but one of a wide loop's steps. *is_sound becomes a predicate that
 * says that this did not wrap around, unless that is certain. */
static PtxOperand emit_limit(Unroller *unroller, int turns, int *is_sound) {
  const CountedLoop *loop = &unroller->loop;
  PtxModifier before = loop->step < 0 ? PTX_MOD_GT : PTX_MOD_LT;
  PtxType type = loop->type;
  int64_t back = (1 - turns) * loop->step;
  int64_t bound = widened(loop->bound.value, type);
  if (loop->bound.kind == PTX_OPERAND_IMMEDIATE && bound >= 0 && bound <= INT32_MAX / 2 &&
      (bound + back >= 0 || ptx_type_kind(type) == PTX_KIND_SIGNED))
    return immediate_of(bound + back, type);
  PtxOperand limit = emit_sum(unroller, loop->bound, back);
  *is_sound = emit_test(unroller, before, limit, loop->bound, PTX_NONE);
  return limit;
}

static void emit_wide_loop(Unroller *unroller, int turns, int done) {
  const CountedLoop *loop = &unroller->loop;
  PtxModifier short_of = loop->step < 0 ? PTX_MOD_GT : PTX_MOD_LT;
  if (loop->relation != PTX_MOD_NE) short_of = loop->relation;
  int top = new_label(unroller), next = new_label(unroller), is_sound = PTX_NONE;
  PtxOperand limit = emit_limit(unroller, turns, &is_sound);
  emit_branch(unroller, emit_test(unroller, short_of, emit_position(unroller), limit, is_sound),
              true, next);
  place_label(unroller, top);
  emit_turns(unroller, turns);
  PtxOperand position = emit_position(unroller);
  emit_branch(unroller, emit_test(unroller, short_of, position, limit, PTX_NONE), false, top);
  emit_branch(unroller, emit_test(unroller, loop->relation, position, loop->bound, PTX_NONE), true,
              done);
  place_label(unroller, next);
}

/* Whether so many turns fit between 0 and a constant bound. A block's threads often share a small
 * array, in a turn or two each. */
static bool has_room(const CountedLoop *loop, int turns) {
  if (!is_immediate(&loop->bound) || loop->step < 0) return true;
  int64_t bound = widened(loop->bound.value, loop->type);
  return bound <= 0 || bound > (turns - 1) * loop->step;
}

/* Each of these returns the most turns that it put in a row, or 0 if it did nothing. */
static int unroll_unknown(Unroller *unroller, Body body, bool is_unrolled) {
  const CountedLoop *loop = &unroller->loop;
  int most = body.accesses ? MAX_SIZE : MAX_SIZE_WITHOUT_ACCESSES;
  if (body.is_collective || body.size > most || !has_room(loop, FACTOR)) return 0;
  bool is_twice = !is_unrolled && has_room(loop, FACTOR * FACTOR) &&
                  (body.size - CONTROL_SIZE) * FACTOR + CONTROL_SIZE <= most;
  int done = new_label(unroller);
  if (is_twice) emit_wide_loop(unroller, FACTOR * FACTOR, done);
  emit_wide_loop(unroller, FACTOR, done);
  if (is_unrolled) emit_wide_loop(unroller, 2, done);
  emit_loop(unroller, 1);
  place_label(unroller, done);
  return is_twice ? FACTOR * FACTOR : FACTOR;
}

static int unroll_known(Unroller *unroller, Body body) {
  int64_t turns = unroller->loop.turns, work = MAX(body.size - CONTROL_SIZE, CONTROL_SIZE);
  if (body.size > MAX_SIZE_OF_KNOWN) return 0;
  if (turns * work <= WHOLE_BUDGET) return emit_turns(unroller, turns), (int)turns;
  int64_t most = KNOWN_BUDGET / work, factor = most;
  while (turns % factor) factor--;
  if (factor < most * 2 / 3) factor = most;
  emit_turns(unroller, turns % factor);
  emit_loop(unroller, factor);
  return (int)factor;
}

static bool unroll_block(Unroller *unroller, const PtxFlow *flow, int block) {
  const PtxFunction *function = unroller->lowering->function;
  CountedLoop *loop = &unroller->loop;
  if (arrlen(unroller->code) - flow->blocks[block].first > MAX_GROWTH ||
      !find_counted_loop(function, flow, block, loop))
    return false;
  Body body = measure(function, loop);
  if (body.is_forbidden) return false;
  int factor = loop->turns ? unroll_known(unroller, body)
                           : unroll_unknown(unroller, body, has_remainder(function, flow, block));
  if (!factor) return false;
  lower_explain(unroller->lowering, function->instructions[loop->first].line,
                "unrolled a loop %d times", factor);
  return true;
}

void unroll(const Lowering *lowering) {
  PtxFunction *function = lowering->function;
  PtxFlow flow = ptx_flow_build(function);
  Unroller unroller = {.lowering = lowering};
  int old_labels = (int)arrlen(function->labels);
  int *moved_to = BY_INSTRUCTION(function, int);
  for (int i = 0; i < arrlen(function->instructions);) {
    int block = flow.block_of[i];
    moved_to[i] = (int)arrlen(unroller.code);
    if (i == flow.blocks[block].first && unroll_block(&unroller, &flow, block))
      i = unroller.loop.branch + 1;
    else
      arrput(unroller.code, function->instructions[i++]);
  }
  for (int i = 0; i < old_labels; i++)
    function->labels[i].target = moved_to[function->labels[i].target];
  arrfree(function->instructions);
  function->instructions = unroller.code;
  free(moved_to);
  ptx_flow_free(&flow);
}
