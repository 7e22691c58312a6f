/* What the program registers before main: a module of PTX for each .cu file, with its kernels and
 * variables under their host addresses. A module is parsed and loaded when it is first used. */
#pragma once

#include "sw/runtime/runtime.h"

typedef struct {
  const Kernel *kernel;
  KernelInfo info;
  int max_dynamic_shared, carveout; /* from cudaFuncSetAttribute, or -1 */
  size_t constant_bytes;            /* of its module */
  unsigned architecture;            /* that it was compiled for, by which CUB chooses its kernels */
  bool has_run;                     /* or has been launched */
  bool was_refused;                 /* so a refusal has been explained */
} Function;

typedef struct {
  char *device; /* NULL for a texture reference that the compiler dropped */
  size_t bytes;
  bool is_texture;
  cudaTextureReadMode read_mode;
} Symbol;

/* NULL, or false, for an address that was not registered, or whose module the driver API has
 * closed. Bad PTX stops the program. */
Function *module_function(const void *host);
bool module_symbol(const void *host, Symbol *symbol);

/* For a kernel that module_function has found before, whether or not its module is still open. */
Function *module_held_function(const void *host);

/* For a kernel that device code names by its address: what module_function knows it by, or NULL. */
const void *module_host_of(const Program *program, uint64_t address);

/* Modules of the driver API. One owns its PTX, and stays in memory when closed: graphs may hold
 * its kernels. A kernel is given as what module_function knows it by, or NULL. */
struct CUmod_st *module_open(PtxModule *ptx);
bool module_is_open(const struct CUmod_st *module);
void module_close(struct CUmod_st *module);
const void *module_kernel_named(struct CUmod_st *module, const char *name);
bool module_variable_named(struct CUmod_st *module, const char *name, Symbol *symbol);

/* Whether a kernel that has run can call one of the device's own functions, such as "malloc". */
bool modules_have_run(const char *callee);

/* Unloads every module, so that its variables start afresh. */
void modules_reset(void);
