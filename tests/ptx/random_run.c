#include <string.h>

#include "base/alloc.h"
#include "base/random.h"
#include "csim/exec/program.h"
#include "tests/ptx/random_kernel.h"

enum { INSTRUCTION_LIMIT = 10 * 1000 * 1000 };

/* Small numbers make comparisons go both ways, and the edges of each type find the odd cases. */
static void fill(uint8_t *buffer, Random *random) {
  static const uint32_t edges[] = {0,          1,          0x7fffffff, 0x80000000, 0xffffffff,
                                   0x7f800000, 0xff800000, 0x007fffff, 0x3f800000, 0x4f000000};
  for (size_t offset = 0; offset < RANDOM_BUFFER_BYTES; offset += 4) {
    uint32_t word = (uint32_t)random_next(random), kind = random_below(random, 4);
    if (kind < 2) word = kind ? word % 64 : edges[word % COUNT_OF(edges)];
    memcpy(buffer + offset, &word, sizeof word);
  }
}

static bool run_launch(Launch *launch, Profile *profile, Error *error) {
  Functional *engine = functional_create(launch, RANDOM_BLOCKS);
  FunctionalStatus status = functional_run(engine, INSTRUCTION_LIMIT);
  functional_destroy(engine);
  if (status == FUNCTIONAL_PAUSED) return fail(error, "the kernel does not end");
  if (status == FUNCTIONAL_FAULT) return fail(error, "%s", launch->fault.text);
  if (profile) profile_add_launch(profile, launch);
  return true;
}

static bool run_kernel(const Kernel *kernel, DeviceMemory *memory, RandomRun run, uint8_t *buffer,
                       Error *error) {
  Random random = {run.input_seed};
  uint64_t address = device_allocate(memory, RANDOM_BUFFER_BYTES);
  fill(device_bytes(memory, address), &random);
  uint64_t parameters[] = {address, address + 8 * random_below(&random, 3), 0};
  parameters[2] = random_below(&random, 40);
  Launch launch = {.kernel = kernel,
                   .grid = {RANDOM_BLOCKS, 1, 1},
                   .block = {RANDOM_THREADS, 1, 1},
                   .parameters = (const uint8_t *)parameters,
                   .memory = memory,
                   .sm_count = 1,
                   .warps_per_sm = 48};
  if (!run_launch(&launch, run.profile, error)) return false;
  memcpy(buffer, device_bytes(memory, address), RANDOM_BUFFER_BYTES);
  return true;
}

bool random_kernel_run(const PtxModule *module, RandomRun run, uint8_t buffer[RANDOM_BUFFER_BYTES],
                       Error *error) {
  DeviceMemory *memory = device_create(1 << 20, false, error);
  if (!memory) return false;
  Program *program = program_load(module, memory, run.use_vectors, error);
  const Kernel *kernel = program ? program_kernel(program, "random", error) : NULL;
  bool has_run = kernel && run_kernel(kernel, memory, run, buffer, error);
  if (program) program_free(program);
  device_destroy(memory);
  return has_run;
}

uint64_t random_kernel_count(uint64_t usual) {
  const char *count = getenv("KERNELS");
  return count ? strtoull(count, NULL, 10) : usual;
}
