#include "csim/ptx/ptxas_options.h"

#include <string.h>

#include "base/alloc.h"

enum { LEAST_BOUND = 16, MOST_REGISTERS = 255 }; /* ptxas raises a lower bound to the first */

static bool takes_default(const PtxInstruction *instruction) {
  return instruction->opcode == PTX_OP_LD &&
         (instruction->space == PTX_SPACE_GLOBAL || instruction->space == PTX_SPACE_GENERIC) &&
         !ptx_modifier_among(instruction, PTX_MOD_VOLATILE, PTX_MOD_L2_256B);
}

static void qualify_loads(PtxFunction *function, const char *name) {
  PtxModifier cache = PTX_MOD_CA;
  while (cache <= PTX_MOD_CV && strcmp(ptx_modifier_name(cache), name) != 0) cache++;
  for (int i = 0; cache <= PTX_MOD_CV && i < arrlen(function->instructions); i++)
    if (takes_default(&function->instructions[i]))
      function->instructions[i].modifiers[cache / 64] |= UINT64_C(1) << cache % 64;
}

static void bound_registers(PtxFunction *function, unsigned long count) {
  bool has_bounds =
      function->max_registers || function->max_threads[0] || function->required_threads[0];
  if (function->is_kernel && !has_bounds && count)
    function->max_registers = (unsigned)MIN(MAX(count, LEAST_BOUND), MOST_REGISTERS);
}

void ptx_apply_options(PtxModule *module, const char *options) {
  char *words = xstrdup(options), *rest;
  const char *cache = "", *count = "", *before = "";
  for (char *word = strtok_r(words, " =", &rest); word; word = strtok_r(NULL, " =", &rest)) {
    if (!strcmp(before, "dlcm") || !strcmp(before, "def-load-cache")) cache = word;
    if (!strcmp(before, "maxrregcount")) count = word;
    before = word + strspn(word, "-");
  }
  for (int i = 0; i < arrlen(module->functions); i++) {
    qualify_loads(module->functions[i], cache);
    bound_registers(module->functions[i], strtoul(count, NULL, 10));
  }
  free(words);
}
