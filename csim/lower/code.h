/* What the steps of lowering share for reading and editing code. Private to csim/lower. */
#pragma once

#include "base/alloc.h"
#include "csim/lower/lowering.h"
#include "csim/ptx/edit.h"

static inline int code_length(const PtxFunction *function) {
  return (int)arrlen(function->instructions);
}

/* Zeroed, and for the caller to free. */
#define BY_REGISTER(function, type) \
  ((type *)xcalloc(arrlenu((function)->registers) + 1, sizeof(type)))
#define BY_INSTRUCTION(function, type) \
  ((type *)xcalloc(arrlenu((function)->instructions) + 1, sizeof(type)))

/* The operands that name a register, those inside addresses and vectors too, but not the guard. */
typedef struct {
  int count;
  PtxOperand *at[PTX_MAX_ELEMENTS];
} Mentions;

void find_mentions(const PtxInstruction *instruction, Mentions *mentions);

static inline PtxOperand register_operand(int reg, PtxType type, bool is_written) {
  return (PtxOperand){PTX_OPERAND_REGISTER, type, is_written, .index = reg};
}

static inline bool is_register(const PtxOperand *operand) {
  return operand->kind == PTX_OPERAND_REGISTER && !operand->is_negated && !operand->selector;
}

static inline bool is_immediate(const PtxOperand *operand) {
  return operand->kind == PTX_OPERAND_IMMEDIATE;
}

/* The low bits of `value`, as many as the type has. */
PtxOperand immediate_operand(uint64_t value, PtxType type);
int64_t signed_value(const PtxOperand *immediate);

/* A register of the same type and width. */
int add_register_like(const Lowering *lowering, int reg);

/* An unguarded instruction with the lines of `origin`, and zeroed operands. */
PtxInstruction instruction_at(const Lowering *lowering, const PtxInstruction *origin,
                              const char *mnemonic, int operand_count);

bool uses_carry(const PtxInstruction *instruction);
bool reads_clock(const PtxOperand *operands, int count);

/* An access that is neither volatile nor ordered. */
bool is_weak(const PtxInstruction *access);

/* Its results depend on its operands alone, and it cannot fault. */
bool is_pure(const PtxFunction *function, const PtxInstruction *instruction);

/* A load of a kernel's parameter or of constant memory, from a fixed and valid address. */
bool reads_constant_bank(const PtxFunction *function, const PtxInstruction *instruction);

/* An ld that is neither volatile nor ordered, and is no part of a call. */
bool is_plain_load(const PtxInstruction *instruction);

/* That opcode on 32 or 64-bit integers, with no carry, saturation or high half. */
bool is_integer(const PtxInstruction *instruction, PtxOpcode opcode);

/* Its result needs two machine registers, or would if it were not folded. */
bool has_wide_result(const PtxFunction *function, const PtxInstruction *instruction);

/* A mov from one register to another of the same type. */
bool is_copy(const PtxFunction *function, const PtxInstruction *instruction);

/* The address of a load, store or atomic, or NULL. */
PtxOperand *address_of(const PtxInstruction *instruction);

/* The index of the instruction that a bra goes to, or PTX_NONE for any other. */
int branch_target(const PtxFunction *function, const PtxInstruction *instruction);

/* By instruction, whether anything jumps to it. The caller frees the result. */
bool *find_targets(const PtxFunction *function);

/* By register, whether it is a parameter or a result, which calls use unseen. Likewise. */
bool *find_pinned(const PtxFunction *function);

/* An instruction that is dropped stays in its place until the sweep. */
static inline void drop(PtxInstruction *instruction) { instruction->mnemonic = NULL; }
void sweep(PtxFunction *function);

/* If `from` is marked then so is `to`. */
typedef struct {
  int from, to;
} Implication;

/* Marks all that follows, among `count` marks, and frees the stb_ds array. */
void spread_marks(bool *marks, size_t count, Implication *implications);
