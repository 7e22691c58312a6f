/* heddle opt: runs compiler passes on a PTX file. */
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/number.h"
#include "base/output.h"
#include "base/suggest.h"
#include "csim/ptx/matrix.h"
#include "sw/cli/gpu_options.h"
#include "sw/passes/compiler.h"

static const Option options[] = {
    {"pass", "PASS[,PASS]", "none, auto, list, trace or aco, in the order to run them", 0},
    {"output", "OUT.ptx", "where to write the result", 'o'},
    {"profile", "FILE.json", "from 'heddle run --profile'; trace needs one", 0},
    {"backend", "seq|cpu|cuda", "where aco searches (default cpu); all give the same code", 0},
    {"seed", "N", "of aco's search (default 0)", 0},
    {"gpu", "NAME|FILE.ini", "whose latencies and registers to schedule for (default v100)", 0},
    {"set", "SECTION.KEY=VALUE", "change a key of the GPU file", 0},
    {"explain", NULL, "say on stderr what was done to each region, and why", 0},
    {0},
};

static bool read_options(const Arguments *arguments, CompilerOptions *compiler, Error *error) {
  const char *passes = option_value(arguments, "pass"), *seed = option_value(arguments, "seed");
  const char *backend = option_value(arguments, "backend");
  if (arguments->operand_count != 1) return fail(error, "opt takes one PTX file");
  if (!passes) return fail(error, "name the passes, as in --pass auto");
  if (!option_value(arguments, "output")) return fail(error, "name the output, as in -o out.ptx");
  if (same_file(option_value(arguments, "output"), arguments->operands[0]))
    return fail(error, "the output would overwrite the input %s", arguments->operands[0]);
  if (!output_check(option_value(arguments, "output"), FILE_PTX, error) ||
      !passes_parse(&compiler->passes, passes, error))
    return false;
  if (passes_have(&compiler->passes, PASS_TRACE) && !option_value(arguments, "profile"))
    return fail(error, "trace needs --profile FILE.json, which 'heddle run --profile' writes");
  int index =
      backend ? find_name("back end", backend, backend_names, BACKEND_COUNT, error) : BACKEND_CPU;
  if (index < 0) return false;
  compiler->backend = (Backend)index;
  compiler->explanation = option_value(arguments, "explain") ? stderr : NULL;
  return !seed || parse_whole("--seed", seed, 0, UINT64_MAX, &compiler->seed, error);
}

static PtxModule *read_module(const char *path, Error *error) {
  size_t size;
  char *text = file_read(path, PTX_MAX_TEXT_BYTES, &size, error);
  if (!text) return NULL;
  PtxModule *module = ptx_parse(path, text, size, error);
  size_t length = strlen(text); /* PTX cut from an executable ends in NULs */
  while (size > length && !text[size - 1]) size--;
  free(text);
  if (!module || size == length) return module;
  ptx_free(module);
  fail(error, "%s has a NUL in the middle, at byte %zu", path, length);
  return NULL;
}

static bool write_module(const PtxModule *module, const char *path, Error *error) {
  Output output;
  if (!output_open(&output, path, FILE_PTX, error)) return false;
  ptx_print(module, output.stream);
  return output_commit(&output, error);
}

static int run(const Arguments *arguments, Error *error) {
  GpuConfig config;
  Profile profile = {0};
  CompilerOptions compiler = {.config = &config, .profile = &profile, .notices = stderr};
  if (!read_options(arguments, &compiler, error) || !gpu_options_read(arguments, &config, error))
    return STATUS_UNABLE;
  const char *profile_path = option_value(arguments, "profile");
  PtxModule *module = read_module(arguments->operands[0], error);
  if (module && passes_have(&compiler.passes, PASS_AUTO)) ptx_split_fragments(module);
  bool is_done = module &&
                 (!profile_path || (profile_read(&profile, profile_path, error) &&
                                    profile_check(&profile, profile_path, module, error))) &&
                 compiler_run(module, &compiler, error) &&
                 write_module(module, option_value(arguments, "output"), error);
  profile_free(&profile);
  ptx_free(module);
  return is_done ? STATUS_OK : STATUS_UNABLE;
}

const Command opt_command = {
    .name = "opt",
    .usage = "--pass PASS[,PASS] [options] IN.ptx -o OUT.ptx",
    .summary = "Lower and schedule the instructions of a PTX file.",
    .example = "heddle opt --pass trace,aco --profile bfs.json --explain bfs.ptx -o fast.ptx",
    .options = options,
    .run = run,
};
