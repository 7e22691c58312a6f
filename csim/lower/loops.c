#include "csim/lower/loops.h"

#include "csim/lower/code.h"

enum { USUAL_TURNS = 8, MAX_DEPTH = 4, MAX_BODY = 256, MAX_LOOK_BACK = 256, MAX_STEP = 1 << 24 };

int *guess_frequencies(const PtxFunction *function) {
  int count = code_length(function);
  int *loop_end = BY_INSTRUCTION(function, int); /* by its first instruction */
  for (int i = 0; i < count; i++) {
    int target = branch_target(function, &function->instructions[i]);
    if (target != PTX_NONE && target <= i) loop_end[target] = i + 1;
  }
  int *frequencies = BY_INSTRUCTION(function, int);
  int *closing = BY_INSTRUCTION(function, int);
  for (int i = 0, depth = 0; i < count; i++) {
    depth -= closing[i];
    if (loop_end[i]) depth++, closing[loop_end[i]]++;
    frequencies[i] = 1;
    for (int n = 0; n < MIN(depth, MAX_DEPTH); n++) frequencies[i] *= USUAL_TURNS;
  }
  free(closing);
  free(loop_end);
  return frequencies;
}

int64_t widened(uint64_t bits, PtxType type) {
  if (ptx_type_bytes(type) == 8) return (int64_t)bits;
  return type == PTX_U32 ? (int64_t)(uint32_t)bits : (int32_t)bits;
}

/* The last instruction from first to end - 1 that writes the register, or PTX_NONE. */
static int last_writer(const PtxFunction *function, int first, int end, int reg) {
  PtxUses uses;
  for (int i = end - 1; i >= first; i--) {
    ptx_uses(&function->instructions[i], &uses);
    for (int n = 0; n < uses.write_count; n++)
      if (uses.writes[n] == reg) return i;
  }
  return PTX_NONE;
}

static bool is_invariant(const PtxFunction *function, const CountedLoop *loop,
                         const PtxOperand *operand) {
  if (operand->kind == PTX_OPERAND_IMMEDIATE) return true;
  return operand->kind == PTX_OPERAND_REGISTER &&
         last_writer(function, loop->first, loop->branch, operand->index) == PTX_NONE;
}

static bool is_whole_word(const PtxInstruction *instruction) {
  PtxType type = instruction->types[0];
  return instruction->guard == PTX_NONE && !instruction->is_opaque &&
         !ptx_has(instruction, PTX_MOD_SAT) && instruction->operands[0].count == 0 &&
         (type == PTX_B32 || type == PTX_U32 || type == PTX_S32 || type == PTX_B64 ||
          type == PTX_U64 || type == PTX_S64);
}

/* clang often counts in 64 bits, and tests 32. */
static bool takes_low_half(const PtxFunction *function, const PtxInstruction *instruction) {
  return instruction->opcode == PTX_OP_CVT &&
         (instruction->types[1] == PTX_U64 || instruction->types[1] == PTX_S64) &&
         is_register(instruction->operands) &&
         ptx_type_bytes(function->registers[instruction->operands[0].index].type) == 4;
}

/* What `base` held as the turn began, plus a constant. */
typedef struct {
  int base;
  uint64_t offset;
} Sum;

/* What the register holds before instruction `at`. The base is PTX_NONE if that is no such sum. */
static Sum sum_in(const PtxFunction *function, const CountedLoop *loop, int at, int reg) {
  Sum sum = {reg, 0};
  while ((at = last_writer(function, loop->first, at, sum.base)) != PTX_NONE) {
    const PtxInstruction *writer = &function->instructions[at];
    bool is_add = writer->opcode == PTX_OP_ADD && is_immediate(&writer->operands[2]);
    if ((!is_add && writer->opcode != PTX_OP_MOV && !takes_low_half(function, writer)) ||
        !is_whole_word(writer) || !is_register(&writer->operands[1]))
      return (Sum){PTX_NONE, 0};
    if (is_add) sum.offset += writer->operands[2].value;
    sum.base = writer->operands[1].index;
  }
  return sum;
}

static const struct Relation {
  PtxModifier written, plain, negated, mirrored;
} relations[] = {{PTX_MOD_EQ, PTX_MOD_EQ, PTX_MOD_NE, PTX_MOD_EQ},
                 {PTX_MOD_NE, PTX_MOD_NE, PTX_MOD_EQ, PTX_MOD_NE},
                 {PTX_MOD_LT, PTX_MOD_LT, PTX_MOD_GE, PTX_MOD_GT},
                 {PTX_MOD_LE, PTX_MOD_LE, PTX_MOD_GT, PTX_MOD_GE},
                 {PTX_MOD_GT, PTX_MOD_GT, PTX_MOD_LE, PTX_MOD_LT},
                 {PTX_MOD_GE, PTX_MOD_GE, PTX_MOD_LT, PTX_MOD_LE},
                 {PTX_MOD_LO, PTX_MOD_LT, PTX_MOD_GE, PTX_MOD_GT},
                 {PTX_MOD_LS, PTX_MOD_LE, PTX_MOD_GT, PTX_MOD_GE},
                 {PTX_MOD_HI, PTX_MOD_GT, PTX_MOD_LE, PTX_MOD_LT},
                 {PTX_MOD_HS, PTX_MOD_GE, PTX_MOD_LT, PTX_MOD_LE}};

static const struct Relation *relation_of(PtxModifier written) {
  size_t i = 0;
  while (relations[i].written != written) i++;
  return &relations[i];
}

/* Gives the test's place, and the register that it compares with the bound. */
static int find_test(const PtxFunction *function, CountedLoop *loop, int *tested) {
  const PtxInstruction *branch = &function->instructions[loop->branch];
  int at = last_writer(function, loop->first, loop->branch, branch->guard);
  if (at == PTX_NONE) return PTX_NONE;
  const PtxInstruction *test = &function->instructions[at];
  if (test->opcode != PTX_OP_SETP || test->operand_count != 3 || !is_whole_word(test))
    return PTX_NONE;
  bool is_mirrored = !is_invariant(function, loop, &test->operands[2]);
  const PtxOperand *moving = &test->operands[is_mirrored ? 2 : 1];
  loop->bound = test->operands[is_mirrored ? 1 : 2];
  if (moving->kind != PTX_OPERAND_REGISTER || !is_invariant(function, loop, &loop->bound))
    return PTX_NONE;
  *tested = moving->index;

  const struct Relation *written = relation_of(ptx_modifier_among(test, PTX_MOD_EQ, PTX_MOD_HS));
  loop->relation = branch->is_guard_negated ? written->negated : written->plain;
  if (is_mirrored) loop->relation = relation_of(loop->relation)->mirrored;
  bool is_signed =
      loop->relation == PTX_MOD_NE ||
      (written->written == written->plain && ptx_type_kind(test->types[0]) == PTX_KIND_SIGNED);
  if (ptx_type_bytes(test->types[0]) == 8)
    loop->type = is_signed ? PTX_S64 : PTX_U64;
  else
    loop->type = is_signed ? PTX_S32 : PTX_U32;
  loop->bound.type = loop->type;
  return at;
}

static int64_t as_signed(uint64_t bits, PtxType type) {
  return widened(bits, type == PTX_U32 ? PTX_S32 : type);
}

static bool find_step(const PtxFunction *function, CountedLoop *loop, Sum tested) {
  if (tested.base == PTX_NONE) return false;
  Sum next = sum_in(function, loop, loop->branch, tested.base);
  if (next.base != tested.base) return false;
  loop->counter = tested.base;
  loop->offset = as_signed(tested.offset - next.offset, loop->type);
  bool rises = loop->relation == PTX_MOD_LT || loop->relation == PTX_MOD_LE;
  int64_t step = loop->step = as_signed(next.offset, loop->type);
  if (!step || step <= -MAX_STEP || step >= MAX_STEP || loop->relation == PTX_MOD_EQ) return false;
  return loop->relation == PTX_MOD_NE || rises == (step > 0);
}

/* The constant that the counter has on entry, where only one path leads from its move to there. */
static bool find_start(const PtxFunction *function, const PtxFlow *flow, const CountedLoop *loop,
                       uint64_t *start) {
  int header = flow->block_of[loop->first];
  const int *before = flow->blocks[header].predecessors;
  if (!header || arrlen(before) != 2) return false;
  int b = before[before[0] == header], left = MAX_LOOK_BACK;
  for (; left > 0; b = flow->blocks[b].predecessors[0]) {
    const PtxBlock *block = &flow->blocks[b];
    int at = last_writer(function, MAX(block->first, block->end - left), block->end, loop->counter);
    if (at != PTX_NONE) {
      const PtxInstruction *move = &function->instructions[at];
      if (move->opcode != PTX_OP_MOV || !is_whole_word(move)) return false;
      *start = move->operands[1].value;
      return move->operands[1].kind == PTX_OPERAND_IMMEDIATE;
    }
    if (!b || arrlen(block->predecessors) != 1) break;
    left -= block->end - block->first;
  }
  return false;
}

/* Only numbers that are far from wrapping around are counted. */
static int64_t count_turns(const CountedLoop *loop, uint64_t start) {
  const int64_t far = 1 << 30, least = ptx_type_kind(loop->type) == PTX_KIND_SIGNED ? -far : 0;
  int64_t step = loop->step;
  int64_t first = widened(start + (uint64_t)(loop->offset + step), loop->type);
  int64_t bound = widened(loop->bound.value, loop->type);
  if (first < least || first > far || bound < least || bound > far) return 0;
  int64_t distance = step < 0 ? first - bound : bound - first, stride = llabs(step);
  if (distance < 0 || (loop->relation == PTX_MOD_NE && distance % stride)) return 0;
  distance += loop->relation == PTX_MOD_LE || loop->relation == PTX_MOD_GE;
  int64_t more = (distance + stride - 1) / stride;
  return first + more * step < least ? 0 : more + 1;
}

bool find_counted_loop(const PtxFunction *function, const PtxFlow *flow, int block,
                       CountedLoop *loop) {
  int tested = PTX_NONE;
  *loop = (CountedLoop){flow->blocks[block].first, .branch = flow->blocks[block].end - 1};
  const PtxInstruction *branch = &function->instructions[loop->branch];
  if (branch_target(function, branch) != loop->first || branch->guard == PTX_NONE ||
      loop->branch - loop->first > MAX_BODY)
    return false;
  int test = find_test(function, loop, &tested);
  if (test == PTX_NONE || !find_step(function, loop, sum_in(function, loop, test, tested)))
    return false;
  uint64_t start;
  if (is_immediate(&loop->bound) && find_start(function, flow, loop, &start))
    loop->turns = count_turns(loop, start);
  return true;
}
