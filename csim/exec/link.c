#include "csim/exec/link.h"

#include "base/alloc.h"
#include "csim/exec/slots.h"

enum { MAX_SHARED_BYTES = 16 << 20, MAX_PARAMETER_BYTES = 1 << 20, WIDEST_ACCESS = 16 };

/* What a kernel can reach. */
typedef struct {
  const PtxFunction **functions; /* stb_ds arrays; the kernel is first */
  const PtxVariable **shared;
  bool *has_function;
  bool calls_indirectly;
  unsigned frame_alignment; /* that of the strictest variable on any stack */
} Reach;

static void reach_function(Reach *reach, const PtxFunction *function) {
  if (!function->is_defined || function->is_kernel || reach->has_function[function->index]) return;
  reach->has_function[function->index] = true;
  arrput(reach->functions, function);
}

static void reach_operand(Reach *reach, const PtxOperand *operand) {
  if (operand->kind == PTX_OPERAND_VARIABLE && operand->variable->space == PTX_SPACE_SHARED)
    arrput(reach->shared, operand->variable);
  if (operand->kind == PTX_OPERAND_VARIABLE && operand->variable->space == PTX_SPACE_LOCAL)
    reach->frame_alignment = MAX(reach->frame_alignment, operand->variable->alignment);
  for (int i = 0; i < operand->count; i++) reach_operand(reach, &operand->elements[i]);
}

/* A pointer may have been made by any kernel, or by an initialiser. */
static void reach_pointed_to(Reach *reach, const PtxModule *module) {
  for (size_t v = 0; v < arrlenu(module->variables); v++) {
    const PtxRelocation *relocations = module->variables[v]->relocations;
    for (size_t i = 0; i < arrlenu(relocations); i++)
      if (relocations[i].function) reach_function(reach, relocations[i].function);
  }
  for (size_t f = 0; f < arrlenu(module->functions); f++) {
    const PtxInstruction *instructions = module->functions[f]->instructions;
    for (const PtxInstruction *at = instructions; at < instructions + arrlen(instructions); at++)
      if (at->opcode == PTX_OP_MOV && at->operands[1].kind == PTX_OPERAND_FUNCTION)
        reach_function(reach, at->operands[1].function);
  }
}

static void reach_instruction(Reach *reach, const PtxModule *module, const PtxInstruction *at) {
  for (int i = 0; i < at->operand_count; i++) reach_operand(reach, &at->operands[i]);
  if (at->opcode != PTX_OP_CALL) return;
  if (at->operands[1].kind == PTX_OPERAND_FUNCTION) {
    reach_function(reach, at->operands[1].function);
  } else if (!reach->calls_indirectly) {
    reach->calls_indirectly = true;
    reach_pointed_to(reach, module);
  }
}

static Reach find_reach(const PtxModule *module, const PtxFunction *kernel) {
  Reach reach = {.has_function = xcalloc(arrlenu(module->functions), sizeof(bool)),
                 .frame_alignment = WIDEST_ACCESS};
  arrput(reach.functions, kernel);
  for (size_t f = 0; f < arrlenu(reach.functions); f++) {
    const PtxInstruction *instructions = reach.functions[f]->instructions;
    for (size_t i = 0; i < arrlenu(instructions); i++)
      reach_instruction(&reach, module, &instructions[i]);
  }
  return reach;
}

static uint64_t align(uint64_t offset, uint64_t alignment) {
  return alignment ? (offset + alignment - 1) / alignment * alignment : offset;
}

/* Puts a variable at the next aligned offset, and returns its end. */
static uint64_t place(const Linker *linker, const PtxVariable *variable, uint64_t offset) {
  offset = align(offset, variable->alignment);
  linker->input->addresses[variable->index] = offset;
  return offset + MIN(variable->bytes, UINT32_MAX);
}

static bool check_size(const Linker *linker, const PtxFunction *function, const char *what,
                       uint64_t bytes, unsigned limit) {
  if (bytes <= limit) return true;
  return fail(linker->error, "%s:%d: %s has %lu bytes of %s; the limit is %u",
              linker->input->module->name, function->line, function->name, bytes, what, limit);
}

static int by_declaration(const void *a, const void *b) {
  return (*(const PtxVariable *const *)a)->index - (*(const PtxVariable *const *)b)->index;
}

/* Every array of unstated size starts where the others end. */
static bool place_shared(const Linker *linker, const PtxVariable **shared) {
  size_t count = arrlenu(shared);
  uint64_t end = 0, alignment = 1;
  if (count) qsort((void *)shared, count, sizeof *shared, by_declaration);
  for (size_t i = 0; i < count; i++) {
    if (shared[i]->bytes == 0)
      alignment = MAX(alignment, MAX(shared[i]->alignment, WIDEST_ACCESS));
    else if (i == 0 || shared[i] != shared[i - 1])
      end = place(linker, shared[i], end);
  }
  end = align(end, alignment);
  for (size_t i = 0; i < count; i++)
    if (shared[i]->bytes == 0) place(linker, shared[i], end);
  linker->kernel->shared_bytes = (unsigned)end;
  return check_size(linker, linker->kernel->function, "shared memory", end, MAX_SHARED_BYTES);
}

static bool place_kernel_parameters(const Linker *linker) {
  Kernel *kernel = linker->kernel;
  PtxVariable **parameters = kernel->function->parameters;
  uint64_t end = 0;
  kernel->parameter_count = (unsigned)arrlenu(parameters);
  kernel->parameters = xcalloc(kernel->parameter_count + 1, sizeof *kernel->parameters);
  for (unsigned i = 0; i < kernel->parameter_count; i++) {
    end = place(linker, parameters[i], end);
    uint32_t bytes = (uint32_t)parameters[i]->bytes;
    kernel->parameters[i] = (KernelParameter){(uint32_t)end - bytes, bytes};
  }
  kernel->parameter_bytes = (unsigned)end;
  return check_size(linker, kernel->function, "parameters", end, MAX_PARAMETER_BYTES);
}

static uint64_t place_on_stack(const Linker *linker, PtxVariable **variables, uint64_t end) {
  for (size_t i = 0; i < arrlenu(variables); i++)
    if (variables[i]->space == PTX_SPACE_LOCAL || variables[i]->space == PTX_SPACE_PARAM)
      end = place(linker, variables[i], end);
  return end;
}

static bool place_frame(const Linker *linker, const PtxFunction *function, Extent *size) {
  uint64_t end = place_on_stack(linker, function->variables, 0);
  if (!function->is_kernel)
    end = place_on_stack(linker, function->results,
                         place_on_stack(linker, function->parameters, end));
  end = align(end, linker->frame_alignment);
  size->local = (uint32_t)end;
  return check_size(linker, function, "local memory", end, LAUNCH_MAX_STACK_BYTES);
}

static bool reads_other_warps(const Op *op) {
  switch (op->instruction->opcode) {
    case PTX_OP_LD: return op->cache >= CACHE_GLOBAL;
    case PTX_OP_MBARRIER: return op->kind == ACCESS_LOAD;
    case PTX_OP_ATOM:
    case PTX_OP_NANOSLEEP:
    case PTX_OP_MEMBAR:
    case PTX_OP_FENCE:
    case PTX_OP_CALL: return true;
    default: return false;
  }
}

static void mark_waiting_loops(Kernel *kernel, uint32_t first, uint32_t end) {
  Op *ops = kernel->code->ops;
  uint32_t after_read = 0, after_access = 0; /* the latest of each so far */
  for (uint32_t pc = first; pc < end; pc++) {
    Op *op = &ops[pc];
    if (reads_other_warps(op)) after_read = pc + 1;
    if (reads_other_warps(op) && op->access_bytes) after_access = pc + 1;
    if (op->run != run_branch) continue;
    op->may_wait = op->target < after_read;
    kernel->may_wait |= op->may_wait;
    op->poll = op->target < after_access ? &ops[after_access - 1] : NULL;
  }
}

static void mark_direct_accesses(Kernel *kernel, uint32_t end) {
  for (const Op *op = kernel->code->ops; op < kernel->code->ops + end; op++) {
    PtxOpcode opcode = op->instruction->opcode;
    bool is_image = ptx_opcode_timing(opcode) == PTX_TIMING_TEXTURE || opcode == PTX_OP_TXQ ||
                    opcode == PTX_OP_SUQ;
    kernel->reads_directly |= is_image || op->instruction->space == PTX_SPACE_CONST;
    kernel->is_exclusive |= opcode == PTX_OP_SUST;
    builtin_mark(kernel, op);
  }
}

/* Returns the PC after the function's last. `pcs` may be NULL. */
static uint32_t number_bundles(const PtxFunction *function, uint32_t pc, uint32_t *pcs) {
  for (int i = 0; i < arrlen(function->instructions); i++) {
    if (pcs) pcs[i] = pc;
    pc += !function->instructions[i].is_folded;
  }
  return pc;
}

static bool decode_body(Linker *linker) {
  const PtxFunction *function = linker->function;
  uint32_t entry = linker->routine->entry, pc = entry;
  for (int first = 0, end; first < arrlen(function->instructions); first = end, pc++) {
    end = ptx_bundle_end(function, first);
    linker->kernel->origins[pc] = (OpOrigin){function, &function->instructions[end - 1]};
    if (decode_bundle(linker, first)) continue;
    char where[256];
    kernel_place(linker->kernel, pc, where, sizeof where);
    return fail(linker->error, "%s: in kernel %s: %s", where, linker->kernel->name,
                linker->error->message);
  }
  mark_waiting_loops(linker->kernel, entry, pc);
  return true;
}

static bool link_function(Linker *linker, const PtxFunction *function) {
  Kernel *kernel = linker->kernel;
  Routine *routine = &kernel->code->routines[function->index];
  if (!place_frame(linker, function, &routine->size)) return false;
  PtxFlow flow = ptx_flow_build(function);
  uint32_t *slots = slots_assign(function, &flow, &routine->size, &linker->reserved);
  uint32_t *pcs = xcalloc(arrlenu(function->instructions), sizeof *pcs);
  number_bundles(function, routine->entry, pcs);
  linker->pcs = pcs;
  linker->function = function, linker->routine = routine;
  linker->flow = &flow, linker->slots = slots;

  unsigned slot_count = routine->size.rows + routine->size.predicates;
  kernel->slot_count = MAX(kernel->slot_count, slot_count);
  if (!function->is_kernel) {
    routine->parameters = decode_parameters(linker, function->parameters);
    routine->results = decode_parameters(linker, function->results);
  }
  bool ok = slot_count <= UINT16_MAX
                ? decode_body(linker)
                : fail(linker->error, "%s keeps more than %d registers live at once",
                       function->name, UINT16_MAX);
  free(slots);
  free(pcs);
  ptx_flow_free(&flow);
  linker->flow = NULL;
  return ok;
}

static Kernel *kernel_create(const PtxModule *module, const PtxFunction **functions) {
  Code *code = xcalloc(1, sizeof *code);
  code->routine_count = (unsigned)arrlenu(module->functions);
  code->routines = xcalloc(code->routine_count, sizeof *code->routines);
  for (unsigned i = 0; i < code->routine_count; i++) code->routines[i].entry = NO_PC;
  unsigned count = 0;
  size_t with_folded = 0;
  for (size_t i = 0; i < arrlenu(functions); i++) {
    code->routines[functions[i]->index].entry = count;
    count = number_bundles(functions[i], count, NULL);
    with_folded += arrlenu(functions[i]->instructions);
  }
  code->ops = xaligned(with_folded * sizeof(Op));
  Kernel *kernel = xmalloc(sizeof *kernel);
  *kernel = (Kernel){.name = functions[0]->name,
                     .module = module,
                     .function = functions[0],
                     .op_count = count,
                     .timing = xaligned(count * sizeof(OpTiming)),
                     .origins = xcalloc(count, sizeof(OpOrigin)),
                     .branches = xcalloc(count, sizeof(BranchCount)),
                     .code = code};
  return kernel;
}

static Row *make_constant_rows(ConstantRow *constants) {
  Row *rows = xaligned(2 * (hmlenu(constants) + 1) * sizeof(Row));
  for (size_t i = 0; i < hmlenu(constants); i++)
    for (unsigned l = 0; l < WARP_LANES; l++)
      row_write(&rows[constants[i].value], FORM_64, l, constants[i].key);
  return rows;
}

Kernel *kernel_link(const LinkInput *input, const PtxFunction *function, Error *error) {
  Reach reach = find_reach(input->module, function);
  Kernel *kernel = kernel_create(input->module, reach.functions);
  Linker linker = {.input = input,
                   .kernel = kernel,
                   .frame_alignment = reach.frame_alignment,
                   .next_folded = kernel->op_count,
                   .error = error};
  bool ok = place_kernel_parameters(&linker) && place_shared(&linker, reach.shared);
  for (size_t i = 0; ok && i < arrlenu(reach.functions); i++)
    ok = link_function(&linker, reach.functions[i]);
  if (ok) mark_direct_accesses(kernel, linker.next_folded);
  kernel->local_bytes = kernel->code->routines[function->index].size.local;
  kernel->code->constants = make_constant_rows(linker.constants);
  hmfree(linker.constants);
  hmfree(linker.layouts);
  arrfree(reach.functions);
  arrfree(reach.shared);
  free(reach.has_function);
  if (!ok) kernel_free(kernel);
  return ok ? kernel : NULL;
}

void kernel_free(Kernel *kernel) {
  if (!kernel) return;
  Code *code = kernel->code;
  for (Op *op = code->ops; op < code->ops + kernel->op_count && op->instruction; op++) {
    if (op->instruction->opcode == PTX_OP_BRX) arrfree(op->targets);
    if (op->instruction->opcode != PTX_OP_CALL || !op->call) continue;
    arrfree(op->call->arguments);
    arrfree(op->call->results);
    free(op->call);
  }
  for (unsigned i = 0; i < code->routine_count; i++) {
    arrfree(code->routines[i].parameters);
    arrfree(code->routines[i].results);
  }
  for (size_t i = 0; i < arrlenu(code->owned); i++) free(code->owned[i]);
  arrfree(code->owned);
  free(code->routines);
  free(code->constants);
  free(code->ops);
  free(code);
  free(kernel->parameters);
  free(kernel->timing);
  free(kernel->origins);
  free(kernel->branches);
  free(kernel);
}
