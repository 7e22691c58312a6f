#include "sw/runtime/module.h"

#include "base/demangle.h"
#include "base/file.h"
#include "csim/exec/mappings.h"
#include "csim/ptx/edit.h"
#include "sw/runtime/fatbin.h"
#include "sw/runtime/memory.h"

/* nvcc's __managed__ variable: the host has a pointer to it, which we set. */
typedef struct {
  void **pointer;
  const char *name;
} PointedTo;

typedef struct CUmod_st {
  const void *fatbin; /* NULL for one that the driver API loaded */
  PtxModule *ptx;
  Program *program;
  PointedTo *pointed_to; /* stb_ds arrays */
  Placement *placed;     /* clang's __managed__ variables: kernels use the host's */
  bool is_open;          /* from its registration until its program or library ends */
  bool is_repeat;        /* what is registered with it is ignored */
} Module;

typedef struct {
  const void *key;
  Module *module;
  const char *name;
  Function function;
} RegisteredFunction;

typedef struct {
  void *key;
  Module *module;
  const char *name;
  bool is_texture;
  cudaTextureReadMode read_mode;
} RegisteredVariable;

typedef struct {
  const char *begin, *end;
} Section;

static Module **modules;
static RegisteredFunction *functions; /* stb_ds maps */
static RegisteredVariable *variables;
static Section *managed_sections;

static bool has_managed(const Module *module) { return module->pointed_to || module->placed; }

/* Several modules share an inline variable. */
static void map_variable(const Module *module, Placement placed) {
  Mappings *mappings = device_mappings(runtime.session->memory);
  Allocation place;
  if (program_variable(module->program, placed.name, &place) && place.bytes &&
      !mappings_find(mappings, place.base, place.bytes)) {
    mappings_add(mappings, (void *)place.base, place.bytes, MEMORY_MANAGED_VARIABLE);
    memory_share((void *)place.base, place.bytes);
  }
}

/* nvcc's code then names the variable by that address. */
static void point_to_variable(Module *module, PointedTo variable) {
  Allocation place;
  if (!program_variable(module->program, variable.name, &place)) return;
  device_set_flags(runtime.session->memory, place.base, MEMORY_MANAGED_VARIABLE | DEVICE_SHARED);
  memory_share((void *)place.base, place.bytes);
  *variable.pointer = (void *)place.base;
  hmputs(variables, ((RegisteredVariable){(void *)place.base, module, .name = variable.name}));
}

static bool hands_over_memory(const PtxInstruction *instruction) {
  if (instruction->opcode != PTX_OP_CALL || instruction->operands[1].kind != PTX_OPERAND_FUNCTION)
    return false;
  const char *name = instruction->operands[1].function->name;
  return strcmp(name, "vprintf") == 0 || has_prefix(name, DEVICE_CALL_PREFIX "Launch") ||
         has_prefix(name, DEVICE_CALL_PREFIX "Mem");
}

/* Work that a thread adds sees all that it has written, so NVIDIA's device runtime has a fence. So
 * does printf here, which reads its strings behind the caches. */
static void add_fences(PtxModule *ptx, PtxFunction *function) {
  size_t count = arrlenu(function->instructions), first = 0;
  while (first < count && !hands_over_memory(&function->instructions[first])) first++;
  if (first == count) return;
  PtxInstruction *code = NULL;
  int *moved_to = xcalloc(count + 1, sizeof *moved_to);
  for (size_t i = 0; i < count; i++) {
    moved_to[i] = (int)arrlen(code);
    if (hands_over_memory(&function->instructions[i])) {
      PtxInstruction fence = ptx_make_instruction(ptx, "membar.gl", 0);
      fence.line = function->instructions[i].line;
      fence.source = function->instructions[i].source;
      arrput(code, fence);
    }
    arrput(code, function->instructions[i]);
  }
  moved_to[count] = (int)arrlen(code);
  ptx_replace_code(function, code, moved_to);
  free(moved_to);
}

/* Returns `ptx`, which may be NULL. */
static PtxModule *with_fences(PtxModule *ptx) {
  for (size_t i = 0; ptx && i < arrlenu(ptx->functions); i++) add_fences(ptx, ptx->functions[i]);
  return ptx;
}

static void load(Module *module) {
  if (module->program) return;
  Session *session = runtime.session;
  Error error = {0};
  if (!module->ptx) module->ptx = with_fences(fatbin_module(module->fatbin, &error));
  if (module->ptx)
    module->program =
        program_load_placed(module->ptx, session->memory, session->options.config.sim_vector,
                            module->placed, arrlenu(module->placed), &error);
  if (!module->program) runtime_stop(&error);
  for (size_t i = 0; i < arrlenu(module->placed); i++) map_variable(module, module->placed[i]);
  for (size_t i = 0; i < arrlenu(module->pointed_to); i++)
    point_to_variable(module, module->pointed_to[i]);
}

static void unload(Module *module) {
  Allocation place;
  for (size_t i = 0; module->is_open && i < arrlenu(module->placed); i++)
    if (program_variable(module->program, module->placed[i].name, &place))
      memset((void *)place.base, 0, place.bytes);
  for (size_t i = 0; module->is_open && i < arrlenu(module->pointed_to); i++)
    (void)hmdel(variables, *module->pointed_to[i].pointer);
  program_free(module->program);
  module->program = NULL;
}

void modules_reset(void) {
  for (size_t i = 0; i < hmlenu(functions); i++) {
    functions[i].function.kernel = NULL;
    functions[i].function.has_run = false;
  }
  for (size_t i = 0; i < arrlenu(modules); i++)
    if (modules[i]->program) unload(modules[i]);
  for (size_t i = 0; i < arrlenu(modules); i++)
    if (modules[i]->is_open && has_managed(modules[i]))
      load(modules[i]); /* the host uses those without a call */
}

static bool calls(const Kernel *kernel, const char *callee) {
  for (unsigned pc = 0; pc < kernel->op_count; pc++) {
    const PtxInstruction *instruction = kernel->origins[pc].instruction;
    if (instruction->opcode != PTX_OP_CALL) continue;
    const PtxOperand *target = &instruction->operands[1];
    if (target->kind == PTX_OPERAND_FUNCTION && !strcmp(target->function->name, callee))
      return true;
  }
  return false;
}

bool modules_have_run(const char *callee) {
  for (size_t i = 0; i < hmlenu(functions); i++)
    if (functions[i].function.has_run && calls(functions[i].function.kernel, callee)) return true;
  return false;
}

static const RegisteredVariable *variable_named(const char *name) {
  for (size_t i = 0; name && i < hmlenu(variables); i++)
    if (!strcmp(variables[i].name, name)) return &variables[i];
  return NULL;
}

/* A module's constants form one bank, which each of its kernels has whole. The tables of the maths
 * library, which have plain C names that the host does not know, are not the user's. */
static size_t constant_bytes(const PtxModule *ptx) {
  size_t bytes = 0;
  for (size_t i = 0; i < arrlenu(ptx->variables); i++) {
    const PtxVariable *variable = ptx->variables[i];
    if (variable->space == PTX_SPACE_CONST &&
        (!strncmp(variable->name, "_Z", 2) || variable_named(variable->name)))
      bytes += -bytes % MAX(variable->alignment, 1) + variable->bytes;
  }
  return bytes;
}

static void describe(RegisteredFunction *entry) {
  KernelInfo *info = &entry->function.info;
  const Module *module = entry->module;
  const char *digits = module->ptx->target + strcspn(module->ptx->target, "0123456789");
  entry->function.architecture =
      module->fatbin ? fatbin_architecture(module->fatbin) : (unsigned)strtoul(digits, NULL, 10);
  entry->function.constant_bytes = constant_bytes(module->ptx);
  info->name = demangle_name(entry->name);
  if (module->fatbin) info->registers = fatbin_registers(module->fatbin, entry->name);
  info->is_from_nvcc |= info->registers > 0;
  Error error = {0};
  if (!session_measure(runtime.session, entry->function.kernel, info, &error)) runtime_stop(&error);
}

Function *module_held_function(const void *host) {
  RegisteredFunction *entry = hmgetp(functions, host);
  Function *function = &entry->function;
  if (function->kernel) return function;
  load(entry->module);
  Error error = {0};
  function->kernel = program_kernel(entry->module->program, entry->name, &error);
  unsigned architecture = runtime.session->options.config.gpu_architecture;
  if (!function->kernel || !kernel_fits_architecture(function->kernel, architecture, &error))
    runtime_stop(&error);
  function->info.program = entry->module->program;
  function->max_dynamic_shared = function->carveout = -1;
  if (!function->info.name) describe(entry);
  return function;
}

Function *module_function(const void *host) {
  const RegisteredFunction *entry = hmgetp_null(functions, host);
  bool is_there = entry && (entry->module->fatbin || entry->module->is_open);
  return is_there ? module_held_function(host) : NULL;
}

/* A kernel that has no address on the host is known by its code's. */
static const void *register_code(Module *module, const PtxFunction *code) {
  if (hmgeti(functions, code) < 0)
    hmputs(functions, ((RegisteredFunction){.key = code, .module = module, .name = code->name}));
  return code;
}

/* The host need not have registered a kernel that only the device launches. */
static const void *find_or_register(const Program *program, const PtxFunction *code) {
  Module *module = NULL;
  for (size_t i = 0; i < hmlenu(functions); i++) {
    if (functions[i].module->program != program) continue;
    module = functions[i].module;
    if (!strcmp(functions[i].name, code->name)) return functions[i].key;
  }
  return register_code(module, code);
}

const void *module_host_of(const Program *program, uint64_t address) {
  static struct {
    const PtxFunction *key;
    const void *value;
  } *hosts; /* stb_ds map */
  const PtxFunction *code = program_kernel_at(program, address);
  if (code && hmgeti(hosts, code) < 0) {
    const void *host = find_or_register(program, code);
    hmput(hosts, code, host);
  }
  return code ? hmget(hosts, code) : NULL;
}

bool module_symbol(const void *host, Symbol *symbol) {
  const RegisteredVariable *entry = hmgetp_null(variables, (void *)host);
  /* Until CUDA 5, a symbol could also be given as its name. */
  if (!entry && !is_device_address(host)) entry = variable_named(host);
  if (!entry) return false;
  RegisteredVariable variable = *entry; /* loading adds to the map */
  load(variable.module);
  Allocation place = {0};
  bool exists = program_variable(variable.module->program, variable.name, &place);
  *symbol = (Symbol){.device = (char *)place.base,
                     .bytes = place.bytes,
                     .is_texture = variable.is_texture,
                     .read_mode = variable.read_mode};
  return exists || symbol->is_texture;
}

Module *module_open(PtxModule *ptx) {
  Module *module = xmalloc(sizeof *module);
  *module = (Module){.ptx = with_fences(ptx), .is_open = true};
  arrput(modules, module);
  return module;
}

bool module_is_open(const Module *module) {
  for (size_t i = 0; i < arrlenu(modules); i++)
    if (modules[i] == module) return module->is_open;
  return false;
}

void module_close(Module *module) { module->is_open = false; }

const void *module_kernel_named(Module *module, const char *name) {
  for (size_t i = 0; i < arrlenu(module->ptx->functions); i++) {
    const PtxFunction *code = module->ptx->functions[i];
    if (code->is_kernel && !strcmp(code->name, name)) return register_code(module, code);
  }
  return NULL;
}

bool module_variable_named(Module *module, const char *name, Symbol *symbol) {
  load(module);
  Allocation place;
  if (!program_variable(module->program, name, &place)) return false;
  *symbol = (Symbol){.device = (char *)place.base, .bytes = place.bytes};
  return true;
}

/* What the compilers' start-up code calls. Each has further arguments, which say nothing that the
 * PTX does not. */

/* heddle cc has clang's code register early, before the program's constructors; and then it does so
 * again. */
Module *__cudaRegisterFatBinary(const void *fatbin) {
  Module *module = xmalloc(sizeof *module);
  *module = (Module){.fatbin = fatbin, .is_open = true};
  runtime_lock();
  for (size_t i = 0; i < arrlenu(modules); i++)
    module->is_repeat |= modules[i]->is_open && modules[i]->fatbin == fatbin;
  arrput(modules, module);
  runtime_unlock();
  return module;
}

/* A module stays, since the program's destructors may run later than this and still use it. */
void __cudaUnregisterFatBinary(Module *module) {
  if (module->placed) runtime_settle(); /* those variables go with their library */
  runtime_lock();
  Allocation place;
  for (size_t i = 0; module->program && module->is_open && i < arrlenu(module->placed); i++)
    if (program_variable(module->program, module->placed[i].name, &place))
      memory_share((void *)place.base, 0);
  for (size_t i = 0; i < arrlenu(modules); i++)
    if (modules[i]->fatbin == module->fatbin) modules[i]->is_open = false;
  runtime_unlock();
}

void __cudaRegisterFunction(Module *module, const void *host, const char *alias, const char *name) {
  (void)alias;
  if (module->is_repeat) return;
  runtime_lock();
  hmputs(functions, ((RegisteredFunction){.key = host, .module = module, .name = name}));
  runtime_unlock();
}

/* nvcc's launches go through a handle, which here is the kernel's host address. */
cudaError_t __cudaGetKernel(cudaKernel_t *handle, const void *kernel) {
  runtime_lock();
  RegisteredFunction *entry = hmgetp_null(functions, kernel);
  if (entry) entry->function.info.is_from_nvcc = true;
  runtime_unlock();
  return ANSWER(handle, (cudaKernel_t)kernel);
}

static bool is_in_managed_section(const char *host) {
  for (size_t i = 0; i < arrlenu(managed_sections); i++)
    if (host >= managed_sections[i].begin && host < managed_sections[i].end) return true;
  return false;
}

static void register_variable(RegisteredVariable variable) {
  Module *module = variable.module;
  if (module->is_repeat) return;
  variable.name = xstrdup(variable.name); /* its library may be unloaded */
  runtime_lock();
  if (is_in_managed_section(variable.key)) {
    if (module->program) unload(module); /* files compiled with -dc register with it in turn */
    arrput(module->placed, ((Placement){variable.name, (uintptr_t)variable.key}));
  }
  hmputs(variables, variable);
  runtime_unlock();
}

void __cudaRegisterVar(Module *module, void *host, const char *alias, const char *name) {
  (void)alias;
  register_variable((RegisteredVariable){host, module, .name = name});
}

void __cudaRegisterManagedVar(Module *module, void **host, const char *alias, const char *name) {
  (void)alias;
  arrput(module->pointed_to, ((PointedTo){host, xstrdup(name)})); /* it outlives its library */
  register_variable((RegisteredVariable){host, module, .name = name});
}

void __cudaRegisterTexture(Module *module, textureReference *host, const char *alias,
                           const char *name, int dimensions, cudaTextureReadMode read_mode) {
  (void)alias, (void)dimensions;
  register_variable((RegisteredVariable){host, module, name, true, read_mode});
}

/* clang has no __managed__, so heddle cc gathers such variables in a section and announces it,
 * as a variable of no module. nvcc's own use, for any variable of the host's, needs a GPU that
 * reads pageable memory. */
void __cudaRegisterHostVar(Module *module, const char *name, const char *begin, size_t bytes) {
  (void)name;
  if (module) runtime_unsupported("__cudaRegisterHostVar");
  runtime_lock();
  arrput(managed_sections, ((Section){begin, begin + bytes}));
  runtime_unlock();
}

bool __cudaInitModule(Module *module) {
  if (has_managed(module)) QUERY_CALL((load(module), cudaSuccess));
  return true;
}

void __cudaRegisterFatBinaryEnd(Module *module) { __cudaInitModule(module); }
