/* CUDA through clang, with no SDK: one pass over a source makes PTX, and a second embeds it in the
 * host's object. With -dc the first makes bitcode instead, which becomes PTX at the device link. */
#include <string.h>

#include "base/alloc.h"
#include "base/cache.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "csim/exec/device_call.h"
#include "sw/cc/build.h"
#include "sw/cc/copies.h"
#include "sw/cc/dialect.h"
#include "sw/cc/registrations.h"

/* Plain "fast" would also fuse libclc's operations, whose argument reductions need them apart. */
#define CONTRACT "-ffp-contract=fast-honor-pragmas"

enum { OPTIONS_BYTES = 32 };

/* NVIDIA's fat binary, with one entry. The text follows, padded with NULs. */
typedef struct {
  uint32_t magic;
  uint16_t version, header_size;
  uint64_t size; /* of all that follows */
  struct {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t padded_size;
    uint32_t compressed_size, options_at;
    uint16_t ptx_minor, ptx_major;
    uint32_t architecture, name_offset, name_size;
    uint64_t flags, unused, expanded_size;
    uint32_t options_offset, options_size; /* within the entry */
    char options[OPTIONS_BYTES];           /* for ptxas */
  } entry;
} FatBinary;

/* The options that act as device code becomes PTX, which with -dc is at the device link. */
typedef struct {
  uint8_t division : 4; /* a Division */
  uint8_t is_sm_80 : 1;
  uint8_t below_sm_75 : 3; /* by how much the architecture that was asked for is */
  char load_cache[2];      /* these two as in Request */
  uint8_t max_registers;
} Lowering;

typedef enum { DIVISION_ROUNDED, DIVISION_FULL_RANGE, DIVISION_APPROXIMATE } Division;

/* What a -dc object holds in place of a fat binary. The bitcode follows. */
typedef struct {
  char magic[24];
  uint32_t size;
  Lowering lowering;
} Relocatable;

#define RELOCATABLE_MAGIC "heddle device bitcode 1"

static char *locate(Error *error) {
  if (file_exists(CLANG)) return xstrdup(CLANG);
  fail(error, "%s is missing; install the package clang-19", CLANG);
  return NULL;
}

static bool write_with_header(Build *build, const char *path, const void *header,
                              size_t header_size, const char *body, size_t body_size,
                              size_t padding) {
  Output output;
  if (!output_open(&output, path, FILE_UNGUARDED, build->error)) return false;
  fwrite(header, 1, header_size, output.stream);
  fwrite(body, 1, body_size, output.stream);
  while (padding--) fputc(0, output.stream);
  return output_commit(&output, build->error);
}

/* LLVM leaves a missing function or variable as an `.extern` for a linker that never comes. */
static bool check_defined(Build *build, const char *ptx, const char *place) {
  static const char *const served[] = {"vprintf", "malloc", "free", "__assertfail"};
  for (const char *line = ptx; (line = strstr(line, "\n.extern ")); line++) {
    if (has_prefix(line, "\n.extern .shared")) continue;
    const char *end = line + 1 + strcspn(line + 1, "[;\n"), *name = end;
    while (strchr(SYMBOL_LETTERS, name[-1])) name--;
    const char *symbol = build_format(build, "%.*s", (int)(end - name), name);
    bool known = has_prefix(symbol, DEVICE_CALL_PREFIX);
    for (size_t i = 0; i < COUNT_OF(served); i++) known |= strcmp(symbol, served[i]) == 0;
    if (known) continue;
    if (strncmp(symbol, "__nv_", 5) == 0)
      return fail(build->error, "%s: the device function %s is not supported", place, symbol + 5);
    return fail(build->error, "%s: device code uses %s, which is not defined%s", place, symbol,
                build->request->relocatable ? "" : "; if another file has it, compile with -dc");
  }
  return true;
}

/* The headers need sm_75's builtins, so for an earlier architecture only __CUDA_ARCH__ differs. */
static unsigned target_of(Lowering lowering) { return lowering.is_sm_80 ? 80 : 75; }

static Lowering lowering_of(const Request *request) {
  Lowering lowering = {.division = DIVISION_ROUNDED,
                       .is_sm_80 = request_architecture(request) == 80,
                       .below_sm_75 = (75 - MIN(request_architecture(request), 75)) & 7,
                       .max_registers = request->max_registers};
  if (!request_maths(request, MATHS_PREC_DIV))
    lowering.division = request->fast_maths ? DIVISION_APPROXIMATE : DIVISION_FULL_RANGE;
  memcpy(lowering.load_cache, request->load_cache, sizeof lowering.load_cache);
  return lowering;
}

static void add_division(Process *process, Lowering lowering) {
  process_add(process, "-mllvm");
  process_addf(process, "-nvptx-prec-divf32=%d", DIVISION_APPROXIMATE - lowering.division);
}

/* Wraps the PTX file as nvcc would. `place` says where it came from, in messages. */
static bool write_fat_binary(Build *build, const char *ptx_path, Lowering lowering,
                             const char *place, const char *path) {
  enum { KIND_PTX = 1, FLAGS_64_BIT_LINUX = 0x11 };
  const char *ptx = build_read(build, ptx_path, NULL);
  if (!ptx || !check_defined(build, ptx, place)) return false;
  size_t size = strlen(ptx), padding = 8 - size % 8;
  FatBinary header = {
      0xba55ed50,
      1,
      offsetof(FatBinary, entry),
      sizeof header.entry + size + padding,
      {KIND_PTX, 0x101, sizeof header.entry, size + padding, .ptx_minor = 8, .ptx_major = 7,
       .architecture = lowering.is_sm_80 ? 80 : 75U - lowering.below_sm_75,
       .flags = FLAGS_64_BIT_LINUX}};
  header.entry.options_at =
      (uint32_t)(offsetof(FatBinary, entry.options_offset) - header.header_size);
  header.entry.options_offset = (uint32_t)(offsetof(FatBinary, entry.options) - header.header_size);
  header.entry.options_size = (uint32_t)snprintf(
      header.entry.options, OPTIONS_BYTES, "-maxrregcount=%d%s%.2s", lowering.max_registers,
      *lowering.load_cache ? " -dlcm=" : "", lowering.load_cache);
  return write_with_header(build, path, &header, sizeof header, ptx, size, padding);
}

static bool write_relocatable(Build *build, const char *bitcode_path, const char *path) {
  size_t size;
  const char *bitcode = build_read(build, bitcode_path, &size);
  Relocatable header = {RELOCATABLE_MAGIC, bitcode ? (uint32_t)size : 0,
                        lowering_of(build->request)};
  return bitcode && write_with_header(build, path, &header, sizeof header, bitcode, size, 0);
}

/* Both passes must give a file's static kernels the same names, unlike any other file's. */
static void add_unit_identity(Process *process, const Unit *unit) {
  Digest digest = {0};
  char *source = absolute_path(unit->source);
  digest_text(&digest, source);
  digest_text(&digest, unit->name);
  char *option = xasprintf("-cuid=%llx", (unsigned long long)digest.low);
  process_add(process, option, "-Xclang", option); /* the driver keeps it from a host-only pass */
  free(option);
  free(source);
}

/* -include cannot take a path with a quote in it, so the header is searched for; by a name that
 * leads to no other toolkit's. */
#define RUNTIME_HEADER "heddle/fallback/../../cuda_runtime.h"

/* Starts either pass. The folder given as --cuda-path holds no SDK, so that none is picked up. */
static Process begin_pass(Build *build, const Unit *unit, const char *side) {
  const Request *request = build->request;
  const char *include = build_format(build, "%s/include", build->toolkit);
  Process process = {0};
  process_add(&process, CLANG, "-x", "cuda", build_format(build, "--cuda-%s-only", side),
              build_format(build, "--cuda-gpu-arch=sm_%u", target_of(lowering_of(request))),
              "-nocudainc", "-nocudalib", build_format(build, "--cuda-path=%s", build->scratch),
              "-Xclang", "-target-sdk-version=11.8");
  process_addf(&process, "-D__CUDA_ARCH_LIST__=%u0", request_architecture(request));
  process_add(&process, "-D__CUDACC__", "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=13",
              "-D__CUDACC_VER_MINOR__=0", "-D__CUDACC_VER_BUILD__=0", "-isystem", include,
              "-isystem", build_format(build, "%s/cccl", include), "-idirafter",
              build_format(build, "%s/heddle/fallback", include), "-include", RUNTIME_HEADER);

  /* nvcc lets these pass, so programs rely on them. */
  process_add(&process, "-fgpu-defer-diag", "-Xclang", "-fcuda-allow-variadic-functions",
              "-fno-strict-return", "-fno-strict-aliasing", "-Wno-c++11-narrowing", "-Wno-register",
              "-Wno-reserved-user-defined-literal", "-Wno-dynamic-exception-spec",
              "-Wno-return-mismatch", "-Wno-non-pod-varargs", "-Wno-vla-cxx-extension",
              "-Wno-unknown-warning-option", "-Qunused-arguments");
  /* Hosts' checks often let an int wrap, as the device's does, and g++ mostly leaves them be. */
  if (!strcmp(side, "host")) process_add(&process, "-fwrapv");
  /* Often one lane sets a variable and all shuffle it, from which LLVM would infer that all set it.
   */
  process_add(&process, "-Xclang", "-no-enable-noundef-analysis");
  if (request->standard) process_addf(&process, "-std=%s", request->standard);
  if (request->relocatable) {
    process_add(&process, "-fgpu-rdc", "-D__CUDACC_RDC__");
    add_unit_identity(&process, unit);
  }
  if (request->precompiled)
    process_add(&process, "-include-pch",
                build_format(build, "%s/%s.pch", request->precompiled, side));
  if (unit->goal == GOAL_DEVICE_HEADERS || unit->goal == GOAL_HOST_HEADERS)
    process_add(&process, "-Xclang", "-emit-pch", "-Xclang", "-fno-pch-timestamp",
                "-fpch-instantiate-templates");
  add_words(&process, request->preprocessor);
  return process;
}

static bool finish_pass(Build *build, Process *process, const Unit *unit) {
  if (dialect_mend(build, process, unit->source)) return build_pass(build, process, unit);
  process_free(process);
  return false;
}

static const char *contraction_of(const Request *request) {
  return request_maths(request, MATHS_FMAD) ? CONTRACT : "-ffp-contract=off";
}

/* heddle/device.h reads the macros. */
static void add_maths_options(Process *process, const Request *request) {
  process_add(process, contraction_of(request));
  if (request_maths(request, MATHS_FTZ)) process_add(process, "-fgpu-flush-denormals-to-zero");
  if (!request_maths(request, MATHS_PREC_SQRT)) process_add(process, "-D__HEDDLE_FAST_SQRT__");
  if (request->fast_maths) process_add(process, "-D__HEDDLE_FAST_MATHS__");
}

/* nvcc preprocesses both sides with the host's compiler, so these options of it hold for both. */
static void add_host_preprocessor(Process *process, char *const *host) {
  static const char *const flags[] = {"-D", "-U", "-I", "-include", "-isystem", "-iquote", "-std="};
  for (size_t i = 0; i < arrlenu(host); i++) {
    if (strcmp(host[i], "-fopenmp") == 0) process_add(process, "-D_OPENMP=202011");
    for (size_t k = 0; k < COUNT_OF(flags); k++) {
      if (!has_prefix(host[i], flags[k])) continue;
      process_add(process, host[i]);
      if (strcmp(host[i], flags[k]) == 0 && i + 1 < arrlenu(host)) process_add(process, host[++i]);
      break;
    }
  }
}

/* Makes LLVM's optimized IR: as text, unless it is to be linked. The host's pass reports the
 * warnings. */
static bool device_pass(Build *build, const Unit *unit, bool bitcode, const char *output) {
  const Request *request = build->request;
  Process process = begin_pass(build, unit, "device");
  process_add(&process, "--cuda-feature=+ptx78", "-O3", "-gline-directives-only", "-w",
              "-U__CUDA_ARCH__");
  process_addf(&process, "-D__CUDA_ARCH__=%u0", request_architecture(request));
  process_add(&process, "-Xclang", "-mlink-builtin-bitcode", "-Xclang",
              build_format(build, "%s/libdevice.bc", build->toolkit));
  add_host_preprocessor(&process, request->host);
  add_maths_options(&process, request);
  process_add(&process, "-emit-llvm", bitcode ? "-c" : "-S", unit->source, "-o", output);
  return finish_pass(build, &process, unit);
}

/* Starts a step that reads IR. */
static Process begin_back_end(Build *build, Lowering lowering, const char *contraction) {
  Process process = {0};
  process_add(&process, CLANG, "--target=nvptx64-nvidia-cuda",
              build_format(build, "-march=sm_%u", target_of(lowering)), "--cuda-feature=+ptx78",
              "-nocudalib", build_format(build, "--cuda-path=%s", build->scratch), "-O3",
              contraction, "-w", "-S");
  add_division(&process, lowering);
  return process;
}

static bool ir_to_ptx(Build *build, const char *ir_path, Lowering lowering, const char *contraction,
                      const char *place, const char *ptx) {
  const char *ir = build_read(build, ir_path, NULL), *path = build_temporary(build, ".ll");
  if (!ir) return false;
  char *widened = widen_copies(ir);
  arrput(build->strings, widened);
  if (!file_write(path, widened, strlen(widened), build->error)) return false;
  Process process = begin_back_end(build, lowering, contraction);
  process_add(&process, "-Xclang", "-disable-llvm-passes", "-fno-verbose-asm", path, "-o", ptx);
  return build_step(build, &process, build_format(build, "compile %s", place));
}

static bool make_ptx(Build *build, const Unit *unit, const char *ptx) {
  const char *ir = build_temporary(build, ".ll");
  return device_pass(build, unit, false, ir) &&
         ir_to_ptx(build, ir, lowering_of(build->request), contraction_of(build->request),
                   unit->source, ptx);
}

static bool make_fat_binary(Build *build, const Unit *unit, const char *path) {
  const char *ptx = build_temporary(build, ".ptx");
  return make_ptx(build, unit, ptx) &&
         write_fat_binary(build, ptx, lowering_of(build->request), unit->source, path);
}

static bool make_relocatable(Build *build, const Unit *unit, const char *path) {
  const char *bitcode = build_temporary(build, ".bc");
  return device_pass(build, unit, true, bitcode) && write_relocatable(build, bitcode, path);
}

/* `device_code` is NULL unless this makes an object. */
static bool host_pass(Build *build, const Unit *unit, const char *device_code) {
  Process process = begin_pass(build, unit, "host");
  add_words(&process, build->request->host);
  add_dependency_options(build, &process, unit);
  if (device_code)
    process_add(&process, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", device_code);
  process_add(&process, unit->goal == GOAL_PREPROCESSED ? "-E" : "-c", unit->source, "-o",
              unit->output);
  return finish_pass(build, &process, unit);
}

static bool compile(Build *build, const Unit *unit) {
  char *clang = locate(build->error);
  if (!clang) return false;
  free(clang);
  if (unit->goal == GOAL_DEVICE_HEADERS) return device_pass(build, unit, false, unit->output);
  if (unit->goal == GOAL_PTX) return make_ptx(build, unit, unit->output);
  if (unit->goal == GOAL_FAT_BINARY) return make_fat_binary(build, unit, unit->output);
  if (unit->goal != GOAL_OBJECTS) return host_pass(build, unit, NULL);

  const char *code = build_temporary(build, ".bin");
  return (build->request->relocatable ? make_relocatable : make_fat_binary)(build, unit, code) &&
         host_pass(build, unit, code);
}

/* Copies each piece of bitcode in an object or archive to a file, and names it to `linker`.
 * All are lowered alike, so `lowering` becomes the most careful that any asks for. */
static bool extract_bitcode(Build *build, const char *bytes, size_t size, Process *linker,
                            Lowering *lowering) {
  const char *end = bytes + size, *at = bytes;
  Relocatable header;
  while ((at = memmem(at, (size_t)(end - at), RELOCATABLE_MAGIC, sizeof header.magic))) {
    size_t left = (size_t)(end - at);
    if (left >= sizeof header) memcpy(&header, at, sizeof header);
    if (left < sizeof header || header.size > left - sizeof header)
      return fail(build->error, "an object's device code is cut short");
    const char *path = build_temporary(build, ".bc");
    if (!file_write(path, at + sizeof header, header.size, build->error)) return false;
    process_add(linker, path);
    if (header.lowering.division < lowering->division)
      lowering->division = header.lowering.division;
    if (header.lowering.is_sm_80) lowering->is_sm_80 = true;
    if (header.lowering.below_sm_75) lowering->below_sm_75 = header.lowering.below_sm_75;
    if (*header.lowering.load_cache) memcpy(lowering->load_cache, header.lowering.load_cache, 2);
    lowering->max_registers = MAX(lowering->max_registers, header.lowering.max_registers);
    at += sizeof header + header.size;
  }
  return true;
}

static bool bitcode_to_fat_binary(Build *build, const char *bitcode, Lowering lowering) {
  const char *ir = build_temporary(build, ".ll"), *ptx = build_temporary(build, ".ptx");
  Process process = begin_back_end(build, lowering, CONTRACT);
  process_add(&process, "-emit-llvm", bitcode, "-o", ir);
  return build_step(build, &process, "optimize the linked device code") &&
         ir_to_ptx(build, ir, lowering, CONTRACT, "the linked device code", ptx) &&
         write_fat_binary(build, ptx, lowering, "device link",
                          build_format(build, "%s/linked.fatbin", build->scratch));
}

static bool link_device(Build *build, const char *const *objects, const char *output) {
  const char *bitcode = build_temporary(build, ".bc"), *units = "";
  Lowering lowering = {.division = DIVISION_APPROXIMATE};
  Process linker = {0};
  process_add(&linker, "llvm-link-19", "-o", bitcode);
  for (size_t i = 0; i < arrlenu(objects); i++) {
    size_t size;
    const char *bytes = build_read(build, objects[i], &size);
    if (!bytes || !extract_bitcode(build, bytes, size, &linker, &lowering)) {
      process_free(&linker);
      return false;
    }
    registrations_list(build, bytes, size, "__nv_", &units);
  }
  return build_step(build, &linker, "link the device code") &&
         bitcode_to_fat_binary(build, bitcode, lowering) &&
         registrations_compile(build, units, output);
}

const Toolchain clang_toolchain = {locate, compile, link_device};
