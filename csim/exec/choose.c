/* Chooses the code that runs an instruction, from its opcode, types and modifiers. */
#include "base/alloc.h"
#include "csim/exec/link.h"
#include "csim/exec/matrix.h"

static PtxType half_of(PtxType type) {
  switch (type) {
    case PTX_F16X2: return PTX_F16;
    case PTX_BF16X2: return PTX_BF16;
    case PTX_U16X2: return PTX_U16;
    case PTX_S16X2: return PTX_S16;
    default: return type;
  }
}

static void decode_types(Op *op) {
  const PtxType *types = op->instruction->types;
  PtxType from = types[1] ? types[1] : types[0];
  op->type = (uint8_t)half_of(types[0]);
  op->from = (uint8_t)half_of(from);
  op->is_packed = op->from != from && op->instruction->opcode != PTX_OP_CVT;
  op->bytes = (uint8_t)(op->type ? ptx_type_bytes(op->type) : 0);
  op->is_signed = op->type && ptx_type_kind(op->type) == PTX_KIND_SIGNED;
  op->relation = (uint8_t)relation_of(op->instruction);
  op->flushes = op_has(op, PTX_MOD_FTZ);
}

static CachePolicy cache_policy(const Op *op) {
  if (ptx_modifier_among(op->instruction, PTX_MOD_VOLATILE, PTX_MOD_MMIO) ||
      op_has(op, PTX_MOD_CV) || op_has(op, PTX_MOD_WT))
    return CACHE_COHERENT;
  if (op_has(op, PTX_MOD_CG)) return CACHE_GLOBAL;
  bool is_used_once = op_has(op, PTX_MOD_CS) || op_has(op, PTX_MOD_LU) ||
                      op_has(op, PTX_MOD_L1_EVICT_FIRST) || op_has(op, PTX_MOD_L1_NO_ALLOCATE);
  return is_used_once ? CACHE_STREAMING : CACHE_NORMAL;
}

static Handler *access_handler(Op *op, AccessKind kind, bool use_vectors) {
  const PtxInstruction *instruction = op->instruction;
  unsigned bytes = ptx_type_bytes(instruction->types[0]) * (unsigned)instruction->vector;
  if (instruction->vector > ACCESS_MAX_ROWS || bytes > 4 * ACCESS_MAX_ROWS) return NULL;
  op->kind = (uint8_t)kind;
  op->access_bytes = (uint8_t)bytes;
  op->cache = (uint8_t)cache_policy(op);
  op->operation = (uint8_t)ptx_modifier_among(instruction, PTX_MOD_AND, PTX_MOD_CAS);
  op->acquires = op_has(op, PTX_MOD_ACQUIRE) || op_has(op, PTX_MOD_ACQ_REL);
  op->releases = op_has(op, PTX_MOD_RELEASE) || op_has(op, PTX_MOD_ACQ_REL);
  Handler *fast = use_vectors ? vector_access(op) : NULL;
  return fast ? fast : run_access;
}

static Handler *arithmetic_handler(Op *op, bool use_vectors) {
  static Scalar *(*const families[])(const Op *) = {bits_scalar,  compare_scalar,  convert_scalar,
                                                    video_scalar, floating_scalar, integer_scalar};
  if (op->type == PTX_NO_TYPE && op->instruction->opcode != PTX_OP_ISSPACEP) return NULL;
  for (size_t i = 0; !op->scalar && i < COUNT_OF(families); i++) op->scalar = families[i](op);
  if (!op->scalar || op->source_count > 4 || op->result_count > 4) return NULL;
  if (op->instruction->opcode == PTX_OP_LOP3 && op->result_count > 1) return NULL;
  Handler *fast = use_vectors ? vector_arithmetic(op) : NULL;
  return fast ? fast : run_lanes;
}

/* For instructions that affect only timing. */
static Step run_hint(Warp *warp, const Op *op, LaneMask lanes) {
  (void)warp, (void)op, (void)lanes;
  return STEP_NEXT;
}

static Handler *mbarrier_handler(Op *op) {
  bool polls = op_has(op, PTX_MOD_TEST_WAIT) || op_has(op, PTX_MOD_TRY_WAIT);
  op->kind = polls ? ACCESS_LOAD : ACCESS_STORE;
  op->access_bytes = 8;
  return run_mbarrier;
}

/* Groups and waits are the timing model's business: a copy that is not timed is done at once. */
static Handler *copy_handler(Op *op, bool use_vectors) {
  if (op_has(op, PTX_MOD_MBARRIER)) return mbarrier_handler(op);
  if (op->instruction->operand_count < 3) return run_hint;
  uint64_t bytes = op->instruction->operands[2].value;
  op->kind = ACCESS_LOAD;
  op->cache = (uint8_t)cache_policy(op);
  op->access_bytes = (uint8_t)bytes;
  if (bytes != 4 && bytes != 8 && bytes != 16) return NULL;
  Handler *fast = use_vectors ? vector_access(op) : NULL;
  return fast ? fast : run_copy;
}

static Step run_fence(Warp *warp, const Op *op, LaneMask lanes) {
  (void)warp, (void)lanes;
  return op_has(op, PTX_MOD_CTA) ? STEP_NEXT : STEP_FENCE;
}

static Handler *handler_of(Op *op, bool use_vectors) {
  const PtxInstruction *instruction = op->instruction;
  if (instruction->types[0] == PTX_B128 || op_has(op, PTX_MOD_SHARED_CLUSTER)) return NULL;
  switch (instruction->opcode) {
    case PTX_OP_LD:
    case PTX_OP_LDU: return access_handler(op, ACCESS_LOAD, use_vectors);
    case PTX_OP_ST: return access_handler(op, ACCESS_STORE, use_vectors);
    case PTX_OP_ATOM:
    case PTX_OP_RED: return access_handler(op, ACCESS_ATOMIC, use_vectors);
    case PTX_OP_CP: return copy_handler(op, use_vectors);
    case PTX_OP_MBARRIER: return mbarrier_handler(op);
    case PTX_OP_MOVMATRIX: return run_move_matrix;
    case PTX_OP_LDMATRIX:
      op->kind = ACCESS_LOAD;
      op->access_bytes = 16;
      return run_load_matrix;
    case PTX_OP_TEX:
    case PTX_OP_TLD4:
    case PTX_OP_TXQ:
    case PTX_OP_SULD:
    case PTX_OP_SUQ:
    case PTX_OP_SUST:
    case PTX_OP_SURED: return texture_handler(op, use_vectors);
    case PTX_OP_ACTIVEMASK: return run_active_mask;
    case PTX_OP_REDUX: return op->type == PTX_F32 ? NULL : run_collective;
    case PTX_OP_SHFL:
    case PTX_OP_VOTE:
    case PTX_OP_MATCH:
    case PTX_OP_ELECT: return run_collective;
    case PTX_OP_BAR:
    case PTX_OP_BARRIER:
      if (op_has(op, PTX_MOD_CLUSTER)) return NULL;
      return op_has(op, PTX_MOD_WARP) ? run_collective : run_barrier;
    case PTX_OP_MEMBAR:
    case PTX_OP_FENCE: return run_fence;
    case PTX_OP_TRAP:
    case PTX_OP_BRKPT: return run_trap;
    case PTX_OP_STEP:
    case PTX_OP_PREFETCH:
    case PTX_OP_PREFETCHU:
    case PTX_OP_APPLYPRIORITY:
    case PTX_OP_DISCARD:
    case PTX_OP_NANOSLEEP:
    case PTX_OP_PMEVENT: return run_hint;
    default: return arithmetic_handler(op, use_vectors);
  }
}

bool choose_handler(Op *op, bool use_vectors) {
  decode_types(op);
  Handler *handler = handler_of(op, use_vectors);
  *(op->run == run_prepare ? &op->then : &op->run) = handler;
  return handler != NULL;
}
