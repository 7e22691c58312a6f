/* A PTX module loaded on a device: its variables in memory, and its kernels decoded to run. */
#pragma once

#include "csim/exec/kernel.h"
#include "csim/exec/memory.h"

typedef struct Program Program;

/* Places the module's variables in `memory`. The module and the memory must outlive the program.
 * `use_vectors` allows the host's vector instructions, which never change a result. */
Program *program_load(const PtxModule *module, DeviceMemory *memory, bool use_vectors,
                      Error *error);

/* The same, but the variables that are named live at these addresses, which kernels can reach.
 * Those with an initialiser are given its value. */
typedef struct {
  const char *name;
  uint64_t address;
} Placement;

Program *program_load_placed(const PtxModule *module, DeviceMemory *memory, bool use_vectors,
                             const Placement *placed, size_t placed_count, Error *error);
void program_free(Program *program);

/* Decodes a kernel when first asked for it; the program owns it. Fails, naming the place, if it can
 * reach an instruction that is not supported or a function that is not defined. */
const Kernel *program_kernel(Program *program, const char *name, Error *error);

/* Decodes a kernel of `edited`, which differs from the program's module only in its code and in
 * further local variables. It shares the program's variables. The caller frees it, before `edited`.
 */
Kernel *program_link(const Program *program, const PtxModule *edited, const PtxFunction *function,
                     Error *error);

/* Finds a variable in global or constant memory, or a texture or surface reference. */
bool program_variable(const Program *program, const char *name, Allocation *found);

/* The kernel whose address device code has taken, or NULL. */
const PtxFunction *program_kernel_at(const Program *program, uint64_t address);
