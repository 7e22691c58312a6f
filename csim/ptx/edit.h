/* Adding to a module. What these return lives as long as the module, and is freed with it. */
#pragma once

#include "csim/ptx/ptx.h"

void *ptx_allocate(PtxModule *module, size_t bytes); /* zeroed */
const char *ptx_format(PtxModule *module, const char *format, ...) PRINTF_LIKE(2);

/* A name like `stem` that nothing in the function has yet. */
const char *ptx_unique_name(PtxModule *module, PtxFunction *function, const char *stem);

/* Each returns the index of something new, with such a name. */
int ptx_add_register(PtxModule *module, PtxFunction *function, const char *stem, PtxType type);
int ptx_add_label(PtxModule *module, PtxFunction *function, const char *stem, int target);

/* An array of bytes in the function's local memory. */
PtxVariable *ptx_add_local(PtxModule *module, PtxFunction *function, const char *stem,
                           uint64_t bytes, unsigned alignment);

/* Takes an stb_ds array as the function's code. A label of old instruction i goes to moved_to[i].
 */
void ptx_replace_code(PtxFunction *function, PtxInstruction *code, const int *moved_to);

/* An unguarded instruction with zeroed operands. The mnemonic must be valid. */
PtxInstruction ptx_make_instruction(PtxModule *module, const char *mnemonic, int operand_count);

/* A copy whose operands can be changed without changing the original's. */
PtxInstruction ptx_copy_instruction(PtxModule *module, const PtxInstruction *instruction);

/* Frees the arrays of a function that is in no module's list. */
void ptx_free_function(PtxFunction *function);
