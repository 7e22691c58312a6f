/* The GPU model as a C library: times a kernel under each warp scheduler.
 *
 *   cc run_kernel.c $(pkg-config --cflags --libs heddle) -o run_kernel */
#include <inttypes.h>
#include <stdio.h>

#include "csim/gpu.h"
#include "csim/ptx/liveness.h"

enum { BLOCKS = 60, THREADS = 256, COUNT = BLOCKS * THREADS };

/* out[i] = i * i */
static const char ptx[] =
    ".version 7.8\n.target sm_75\n.address_size 64\n"
    ".entry square(.param .u64 out) {\n"
    "  .reg .b32 %block, %i;\n"
    "  .reg .b64 %address;\n"
    "  mov.u32 %block, %ctaid.x;\n"
    "  mov.u32 %i, %tid.x;\n"
    "  mad.lo.u32 %i, %block, 256, %i;\n"
    "  ld.param.u64 %address, [out];\n"
    "  mad.wide.u32 %address, %i, 4, %address;\n"
    "  mul.lo.u32 %i, %i, %i;\n"
    "  st.global.u32 [%address], %i;\n"
    "  ret;\n"
    "}\n";

static bool time_kernel(const GpuConfig *config, DeviceMemory *memory, const Kernel *kernel,
                        Error *error) {
  uint64_t bytes = COUNT * sizeof(uint32_t), out = device_allocate(memory, bytes);
  Launch launch = {.kernel = kernel,
                   .grid = {BLOCKS, 1, 1},
                   .block = {THREADS, 1, 1},
                   .parameters = (const uint8_t *)&out};
  KernelRun run = {.launch = &launch,
                   .registers = (uint32_t)ptx_peak_registers(kernel->module, kernel->function),
                   .timed = true};
  Gpu *gpu = gpu_create(&(GpuParts){.config = config, .memory = memory});
  GpuOutcome outcome = gpu_run(gpu, &run, error);
  if (outcome == GPU_FAULT) fail(error, "%s", launch.fault.text);
  if (outcome == GPU_DONE) {
    gpu_host(gpu, MEM_HOST_READ, out, bytes);
    const uint32_t *squares = (const uint32_t *)device_bytes(memory, out);
    printf("%-12s %5" PRIu64 " cycles, out[1000] = %" PRIu32 "\n",
           warp_policy_names[config->warp_policy], run.counters.cycles, squares[1000]);
  }
  gpu_destroy(gpu);
  return outcome == GPU_DONE;
}

int main(void) {
  Error error = {0};
  GpuConfig config;
  if (!config_load(&config, "gtx480", &error)) return error_report(&error);
  PtxModule *module = ptx_parse("square.ptx", ptx, sizeof ptx, &error);
  DeviceMemory *memory = module ? device_create(1 << 20, false, &error) : NULL;
  Program *program = memory ? program_load(module, memory, true, &error) : NULL;
  const Kernel *kernel = program ? program_kernel(program, "square", &error) : NULL;
  if (!kernel) return error_report(&error);

  for (config.warp_policy = 0; config.warp_policy < WARP_POLICY_COUNT; config.warp_policy++)
    if (!config_check(&config, &error) || !time_kernel(&config, memory, kernel, &error))
      return error_report(&error);

  program_free(program);
  device_destroy(memory);
  ptx_free(module);
  return 0;
}
