#include "csim/exec/program.h"

#include <string.h>

#include "base/alloc.h"
#include "csim/exec/link.h"

struct Program {
  LinkInput input;
  DeviceMemory *memory;
  uint64_t *allocations; /* stb_ds array */
  Kernel **kernels;      /* by function, once decoded */
};

static bool is_in_device_memory(const PtxVariable *variable) {
  bool is_handle = ptx_type_kind(variable->type) == PTX_KIND_HANDLE;
  return (variable->space == PTX_SPACE_GLOBAL || variable->space == PTX_SPACE_CONST) &&
         (variable->linkage != PTX_EXTERN || is_handle);
}

static bool allocate(Program *program, const PtxVariable *variable, Error *error) {
  if (program->input.addresses[variable->index]) return true;
  uint64_t alignment = MAX(variable->alignment, DEVICE_ALIGNMENT);
  uint64_t bytes = MIN(variable->bytes, DEVICE_SPAN) + alignment - DEVICE_ALIGNMENT;
  uint64_t base = device_allocate(program->memory, bytes);
  if (!base)
    return fail(error, "%s:%d: the variable %s, of %lu bytes, does not fit in device memory",
                program->input.module->name, variable->line, variable->name, variable->bytes);
  arrput(program->allocations, base);
  program->input.addresses[variable->index] = (base + alignment - 1) / alignment * alignment;
  return true;
}

static bool initialise(const Program *program, const PtxVariable *variable, Error *error) {
  const uint64_t *addresses = program->input.addresses;
  uint8_t *bytes = device_bytes(program->memory, addresses[variable->index]);
  if (variable->data) memcpy(bytes, variable->data, arrlenu(variable->data));
  for (size_t i = 0; i < arrlenu(variable->relocations); i++) {
    const PtxRelocation *at = &variable->relocations[i];
    if (at->variable && !is_in_device_memory(at->variable))
      return fail(error, "%s:%d: %s holds the address of %s, which is not in device memory",
                  program->input.module->name, variable->line, variable->name, at->variable->name);
    uint64_t address = at->variable ? addresses[at->variable->index]
                                    : FUNCTION_BASE + (uint64_t)at->function->index;
    uint64_t value = (address + (uint64_t)at->addend) >> at->shift;
    memcpy(bytes + at->offset, &value, at->bytes);
  }
  return true;
}

static bool load_variables(Program *program, Error *error) {
  PtxVariable **variables = program->input.module->variables;
  for (size_t i = 0; i < arrlenu(variables); i++)
    if (is_in_device_memory(variables[i]) && !allocate(program, variables[i], error)) return false;
  for (size_t i = 0; i < arrlenu(variables); i++)
    if (is_in_device_memory(variables[i]) && !initialise(program, variables[i], error))
      return false;
  return true;
}

Program *program_load(const PtxModule *module, DeviceMemory *memory, bool use_vectors,
                      Error *error) {
  return program_load_placed(module, memory, use_vectors, NULL, 0, error);
}

Program *program_load_placed(const PtxModule *module, DeviceMemory *memory, bool use_vectors,
                             const Placement *placed, size_t placed_count, Error *error) {
  Program *program = xmalloc(sizeof *program);
  *program =
      (Program){.input = {module, use_vectors && vector_is_available(),
                          xcalloc(arrlenu(module->variables) + 1, sizeof(uint64_t))},
                .memory = memory,
                .kernels = (Kernel **)xcalloc(arrlenu(module->functions) + 1, sizeof(Kernel *))};
  for (size_t i = 0; i < placed_count; i++) {
    const PtxVariable *variable = ptx_find_variable(module, placed[i].name);
    if (variable) program->input.addresses[variable->index] = placed[i].address;
  }
  if (load_variables(program, error)) return program;
  program_free(program);
  return NULL;
}

void program_free(Program *program) {
  if (!program) return;
  for (size_t i = 0; i < arrlenu(program->input.module->functions); i++)
    kernel_free(program->kernels[i]);
  while (arrlenu(program->allocations)) device_free(program->memory, arrpop(program->allocations));
  arrfree(program->allocations);
  free((void *)program->kernels);
  free(program->input.addresses);
  free(program);
}

const Kernel *program_kernel(Program *program, const char *name, Error *error) {
  const PtxFunction *function = ptx_find_function(program->input.module, name);
  if (!function || !function->is_kernel || !function->is_defined) {
    fail(error, "%s has no kernel %s", program->input.module->name, name);
    return NULL;
  }
  Kernel **kernel = &program->kernels[function->index];
  if (!*kernel) *kernel = kernel_link(&program->input, function, error);
  return *kernel;
}

Kernel *program_link(const Program *program, const PtxModule *edited, const PtxFunction *function,
                     Error *error) {
  LinkInput input = program->input;
  input.module = edited;
  input.addresses = xcalloc(arrlenu(edited->variables) + 1, sizeof(uint64_t));
  memcpy(input.addresses, program->input.addresses,
         arrlenu(program->input.module->variables) * sizeof(uint64_t));
  Kernel *kernel = kernel_link(&input, function, error);
  free(input.addresses);
  return kernel;
}

bool program_variable(const Program *program, const char *name, Allocation *found) {
  const PtxVariable *variable = ptx_find_variable(program->input.module, name);
  if (!variable || !is_in_device_memory(variable)) return false;
  *found = (Allocation){program->input.addresses[variable->index], variable->bytes};
  return true;
}

const PtxFunction *program_kernel_at(const Program *program, uint64_t address) {
  PtxFunction **functions = program->input.module->functions;
  uint64_t index = address - FUNCTION_BASE;
  return index < arrlenu(functions) && functions[index]->is_kernel ? functions[index] : NULL;
}
