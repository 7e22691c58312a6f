/* The host's side of the kernel in ants.cu. */
#include "base/alloc.h"
#include "base/file.h"
#include "base/paths.h"
#include "csim/ptx/ptx.h"
#include "sw/passes/aco/colony.h"

enum { LINE_BYTES = 128 };

/* The arguments of the kernel, in its order. */
typedef struct {
  AntProblem problem;
  uint64_t cells, winner;
  uint32_t spacing, stride;
} Parameters;

bool colony_load_kernel(Accelerator *accelerator, Error *error) {
  char *path = install_path("share/heddle/compiler/ants.ptx");
  char *ptx = file_read(path, PTX_MAX_TEXT_BYTES, NULL, error);
  bool ok = ptx && accelerator->load(accelerator, ptx, error);
  free(ptx);
  free(path);
  return ok;
}

/* The problem as the device sees it, once its block is copied to `address`. */
static AntProblem moved_to(const Problem *problem, uint64_t address) {
  AntProblem moved = problem->ants;
#define MOVE(table) \
  moved.table = (void *)(address + (size_t)((const uint8_t *)moved.table - problem->block))
  MOVE(nodes), MOVE(edges), MOVE(uses), MOVE(weights), MOVE(start), MOVE(appeal), MOVE(trails);
#undef MOVE
  return moved;
}

/* The buffer holds the winner, the problem and then the ants' cells. */
bool colony_accelerated(const Problem *problem, const AcoOptions *options, uint32_t *winner,
                        Error *error) {
  Accelerator *gpu = options->accelerator;
  uint32_t ants = problem->ants.ants, cells = problem->ants.cells.count;
  size_t cells_offset = (problem->bytes / LINE_BYTES + 2) * LINE_BYTES;
  uint64_t base;
  if (!gpu->reserve(gpu, cells_offset + (size_t)ants * cells * sizeof(int16_t), &base, error))
    return false;
  Parameters parameters = {.problem = moved_to(problem, base + LINE_BYTES),
                           .cells = base + cells_offset,
                           .winner = base,
                           .spacing = options->interleaves ? 1 : cells,
                           .stride = options->interleaves ? ants : 1};
  AcceleratorJob job = {.kernel = "ants",
                        .blocks = ants / ACO_BLOCK_ANTS,
                        .threads = ACO_BLOCK_ANTS,
                        .parameters = &parameters,
                        .parameter_bytes = sizeof parameters};
  *winner = UINT32_MAX;
  return gpu->write(gpu, base, winner, sizeof *winner, error) &&
         gpu->write(gpu, base + LINE_BYTES, problem->block, problem->bytes, error) &&
         gpu->run(gpu, &job, error) && gpu->read(gpu, winner, base, sizeof *winner, error);
}
