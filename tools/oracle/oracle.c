/* Holds lowering to ptxas, for sm_70 and the GPU file v100, and prints a table in Markdown.
 *
 *   oracle [--held-out] NAME.ptx...
 *
 * NAME.json is a profile of a run, and gives each kernel's block; kernels that it lacks are left
 * out. Without that file, every kernel counts, with blocks of 256 threads. The files that follow
 * --held-out are those that no heuristic was fitted on, and are also summed apart. */
#include <math.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/process.h"
#include "csim/lower/lower.h"
#include "csim/occupancy.h"
#include "sw/passes/compiler.h"
#include "tools/oracle/listing.h"

typedef struct {
  double sum;
  int count;
} Mean;

typedef struct {
  Mean registers, agreement, instructions, distance;
} Totals;

typedef struct {
  GpuConfig config;
  char *scratch;
  bool is_held_out;
  Totals all, held_out;
  Error error;
} Oracle;

/* One kernel, as one of the two compilers made it. */
typedef struct {
  int registers, blocks;
  Summary summary;
} Side;

static void add(Mean *mean, double value) {
  mean->sum += value;
  mean->count++;
}

static void add_error(Mean *mean, double ours, double theirs) {
  if (ours > 0 && theirs > 0) add(mean, fabs(ours - theirs) / theirs);
}

static double percent(Mean mean) { return mean.count ? 100 * mean.sum / mean.count : 0; }

static double cost_of(const Side *side, bool has_loop) {
  return has_loop ? side->summary.loop_cost : side->summary.length;
}

static void add_kernel(Totals *totals, const Side *ours, const Side *theirs, bool has_loop) {
  add_error(&totals->registers, ours->registers, theirs->registers);
  add(&totals->agreement, ours->blocks == theirs->blocks);
  add_error(&totals->instructions, cost_of(ours, has_loop), cost_of(theirs, has_loop));
  add_error(&totals->distance, ours->summary.load_distance, theirs->summary.load_distance);
}

static void print_pair(double ours, double theirs, int digits, const char *unit) {
  if (ours > 0 && theirs > 0)
    printf(" %.*f / %.*f%s |", digits, ours, digits, theirs, unit);
  else
    printf(" |");
}

static void print_kernel(const Oracle *oracle, const char *program, const char *name,
                         const Side *ours, const Side *theirs, bool has_loop) {
  char *plain = (char *)name + strspn(name, "_ZL");
  long length = name[0] == '_' ? strtol(plain, &plain, 10) : 0;
  printf("| %s%s | `%.*s` |", program, oracle->is_held_out ? "*" : "",
         (int)(length ? (size_t)length : strlen(name)), length ? plain : name);
  print_pair(ours->registers, theirs->registers, 0, "");
  printf(" %d / %d |", ours->blocks, theirs->blocks);
  print_pair(cost_of(ours, has_loop), cost_of(theirs, has_loop), has_loop ? 2 : 0,
             has_loop ? " a word" : "");
  print_pair(ours->summary.load_distance, theirs->summary.load_distance, 1, "");
  printf("\n");
}

static void print_totals(const char *title, const Totals *totals) {
  if (!totals->registers.count) return;
  printf("| **%s** | %d kernels | **%.1f%%** off | **%.0f** agree | **%.1f%%** off, of %d |", title,
         totals->registers.count, percent(totals->registers), totals->agreement.sum,
         percent(totals->instructions), totals->instructions.count);
  printf(" **%.0f%%** off, of %d |\n", percent(totals->distance), totals->distance.count);
}

/* Returns nvdisasm's text. */
static char *assemble(Oracle *oracle, PtxModule *module) {
  char *ptx = xasprintf("%s/in.ptx", oracle->scratch), *text = NULL;
  module->target = "sm_70";
  module->version_major = 7;
  module->version_minor = 8;
  Output output;
  bool is_open = output_open(&output, ptx, FILE_UNGUARDED, &oracle->error);
  free(ptx);
  if (!is_open) return NULL;
  ptx_print(module, output.stream);
  if (!output_commit(&output, &oracle->error)) return NULL;
  Process ptxas = {.folder = oracle->scratch}, nvdisasm = {.folder = oracle->scratch};
  process_add(&ptxas, "ptxas", "-arch=sm_70", "in.ptx", "-o", "out.cubin");
  if (!process_check(&ptxas, &oracle->error)) return NULL;
  process_add(&nvdisasm, "nvdisasm", "-c", "out.cubin");
  if (process_run(&nvdisasm, &text, &oracle->error) != 0) {
    if (text) fail(&oracle->error, "nvdisasm failed: %s", text);
    free(text);
    text = NULL;
  }
  process_free(&nvdisasm);
  return text;
}

static Side side_of(const Oracle *oracle, Listed *listing, int registers, BlockDemand block) {
  block.registers = (uint32_t)registers;
  Side side = {registers, (int)occupancy_of(&oracle->config, block).blocks, summarise(listing)};
  listing_free(listing);
  return side;
}

/* By function. It has no threads where there is nothing to compare. The caller frees it. */
static BlockDemand *find_blocks(const PtxModule *module, const Profile *profile) {
  BlockDemand *blocks = xcalloc(arrlenu(module->functions) + 1, sizeof *blocks);
  for (int i = 0; i < arrlen(module->functions); i++) {
    if (!module->functions[i]->is_kernel || !module->functions[i]->is_defined) continue;
    const FunctionProfile *ran = profile_find(profile, module->functions[i]);
    if (!profile->functions) blocks[i].threads = 256;
    if (!ran) continue;
    blocks[i].threads = (uint32_t)ran->largest.threads_per_block;
    blocks[i].shared_bytes = ran->largest.shared_bytes;
  }
  return blocks;
}

static bool compare_module(Oracle *oracle, const char *program, PtxModule *module,
                           const Profile *profile) {
  BlockDemand *blocks = find_blocks(module, profile);
  char *sass = assemble(oracle, module);
  CompilerOptions options = {.passes = {1, {PASS_AUTO}}, .config = &oracle->config};
  bool is_done = sass && compiler_run(module, &options, &oracle->error);
  for (int i = 0; is_done && i < arrlen(module->functions); i++) {
    if (!blocks[i].threads) continue;
    const PtxFunction *kernel = module->functions[i];
    int registers;
    Listed *listing = listing_of_sass(sass, kernel->name, &registers);
    if (!listing) {
      is_done = fail(&oracle->error, "nvdisasm's text does not show %s", kernel->name);
      break;
    }
    Side theirs = side_of(oracle, listing, registers, blocks[i]);
    Side ours =
        side_of(oracle, listing_of_lowered(kernel), lower_registers(module, kernel), blocks[i]);
    bool has_loop = ours.summary.has_loop || theirs.summary.has_loop;
    print_kernel(oracle, program, kernel->name, &ours, &theirs, has_loop);
    add_kernel(&oracle->all, &ours, &theirs, has_loop);
    if (oracle->is_held_out) add_kernel(&oracle->held_out, &ours, &theirs, has_loop);
  }
  free(sass);
  free(blocks);
  return is_done;
}

static bool compare_file(Oracle *oracle, const char *path) {
  if (!has_suffix(path, ".ptx")) return fail(&oracle->error, "%s does not end in .ptx", path);
  size_t size;
  char *text = file_read(path, PTX_MAX_TEXT_BYTES, &size, &oracle->error);
  PtxModule *module = text ? ptx_parse(path, text, size, &oracle->error) : NULL;
  free(text);
  if (!module) return false;
  char *stem = xstrndup(path, strlen(path) - strlen(".ptx")), *json = xasprintf("%s.json", stem);
  const char *slash = strrchr(stem, '/');
  Profile profile = {0};
  bool is_done = (!file_exists(json) || (profile_read(&profile, json, &oracle->error) &&
                                         profile_check(&profile, json, module, &oracle->error))) &&
                 compare_module(oracle, slash ? slash + 1 : stem, module, &profile);
  profile_free(&profile);
  free(json);
  free(stem);
  ptx_free(module);
  return is_done;
}

int main(int count, char **arguments) {
  Oracle oracle = {0};
  bool is_done = count > 1 || fail(&oracle.error, "usage: oracle [--held-out] NAME.ptx...");
  is_done = is_done && config_load(&oracle.config, "sw/gpus/v100.ini", &oracle.error) &&
            (oracle.scratch = make_scratch_folder(&oracle.error));
  if (is_done)
    printf(
        "| Program | Kernel | Registers | Blocks per SM | Instructions | Load to use |\n"
        "|---|---|--:|--:|--:|--:|\n");
  for (int i = 1; is_done && i < count; i++) {
    if (strcmp(arguments[i], "--held-out") == 0)
      oracle.is_held_out = true;
    else
      is_done = compare_file(&oracle, arguments[i]);
  }
  remove_scratch_folder(oracle.scratch);
  if (!is_done) return fprintf(stderr, "oracle: %s\n", oracle.error.message), EXIT_FAILURE;
  print_totals("Held out (\\*)", &oracle.held_out);
  print_totals("All", &oracle.all);
  return EXIT_SUCCESS;
}
