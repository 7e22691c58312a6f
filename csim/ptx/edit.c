#include "csim/ptx/edit.h"

#include "base/alloc.h"
#include "csim/ptx/form.h"

const char *ptx_unique_name(PtxModule *module, PtxFunction *function, const char *stem) {
  return ptx_format(module, "%s$%llu", stem, ++function->last_suffix);
}

int ptx_add_register(PtxModule *module, PtxFunction *function, const char *stem, PtxType type) {
  arrput(function->registers,
         ((PtxRegister){ptx_unique_name(module, function, stem), .type = type}));
  return (int)arrlen(function->registers) - 1;
}

int ptx_add_label(PtxModule *module, PtxFunction *function, const char *stem, int target) {
  arrput(function->labels, ((PtxLabel){ptx_unique_name(module, function, stem), target}));
  return (int)arrlen(function->labels) - 1;
}

PtxVariable *ptx_add_local(PtxModule *module, PtxFunction *function, const char *stem,
                           uint64_t bytes, unsigned alignment) {
  PtxVariable *variable = ptx_allocate(module, sizeof *variable);
  *variable = (PtxVariable){.name = ptx_unique_name(module, function, stem),
                            .index = (int)arrlen(module->variables),
                            .function = function,
                            .space = PTX_SPACE_LOCAL,
                            .type = PTX_B8,
                            .bytes = bytes,
                            .alignment = alignment,
                            .is_array = true,
                            .reg = PTX_NONE,
                            .line = function->line};
  arrput(module->variables, variable);
  arrput(function->variables, variable);
  return variable;
}

void ptx_replace_code(PtxFunction *function, PtxInstruction *code, const int *moved_to) {
  for (int i = 0; i < arrlen(function->labels); i++)
    function->labels[i].target = moved_to[function->labels[i].target];
  arrfree(function->instructions);
  function->instructions = code;
}

PtxInstruction ptx_make_instruction(PtxModule *module, const char *mnemonic, int operand_count) {
  Form form;
  Error error = {0};
  if (!form_decode(mnemonic, &form, &error)) abort();
  form.instruction.operand_count = operand_count;
  form.instruction.operands = ptx_allocate(module, (size_t)operand_count * sizeof(PtxOperand));
  return form.instruction;
}

static PtxOperand *copy_operands(PtxModule *module, const PtxOperand *operands, int count) {
  PtxOperand *copy = ptx_allocate(module, (size_t)count * sizeof *copy);
  for (int i = 0; i < count; i++) {
    copy[i] = operands[i];
    if (copy[i].count) copy[i].elements = copy_operands(module, copy[i].elements, copy[i].count);
  }
  return copy;
}

PtxInstruction ptx_copy_instruction(PtxModule *module, const PtxInstruction *instruction) {
  PtxInstruction copy = *instruction;
  copy.operands = copy_operands(module, copy.operands, copy.operand_count);
  return copy;
}
