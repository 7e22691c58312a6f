#include "tests/model/rig.h"

#include <string.h>

#include "tests/support/test.h"

#define KERNEL(name, body)                                                       \
  ".visible .entry " name                                                        \
  "(.param .u64 buffer, .param .u32 count) {\n"                                  \
  "  .reg .pred %p; .reg .b32 %n, %t, %b, %v; .reg .b64 %g, %x; .reg .f32 %f;\n" \
  "  ld.param.u64 %g, [buffer]; ld.param.u32 %n, [count];\n" body "\n  ret;\n}\n"
#define LOOP(body) "again: " body " sub.u32 %n, %n, 1; setp.ne.u32 %p, %n, 0; @%p bra again;"
#define OWN_WORD                                                                              \
  "mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mov.u32 %v, %ntid.x; mad.lo.u32 %t, %b, %v, %t;" \
  "mul.wide.u32 %x, %t, 4; add.u64 %x, %x, %g;"

// clang-format off
static const char kernel_text[] = ".version 7.0\n.target sm_75\n.address_size 64\n"
    KERNEL("work", LOOP("add.f32 %f, %f, %f;"))
    KERNEL("walk", OWN_WORD LOOP(
        "ld.global.f32 %f, [%x]; add.f32 %f, %f, %f; add.u64 %x, %x, 4096; bar.sync 2;"))
    KERNEL("tally", OWN_WORD
        "ld.global.u32 %v, [%x]; bar.sync 1; add.u32 %v, %v, 1; st.global.u32 [%x], %v;")
    KERNEL("await",
        "again: ld.volatile.global.u32 %v, [%g]; setp.lt.u32 %p, %v, %n; @%p bra again;")
    KERNEL("raise", "st.volatile.global.u32 [%g], %n;")
    KERNEL("race", OWN_WORD
        ".reg .pred %odd; .reg .b64 %y; and.b32 %b, %n, 1; setp.ne.u32 %odd, %b, 0;"
        LOOP("atom.global.add.u32 %v, [%g], 7; and.b32 %v, %v, 1020;"
             "cvt.u64.u32 %y, %v; add.u64 %y, %y, %g; ld.global.u32 %b, [%y + 4];"
             "mov.u32 %v, %clock; add.u32 %b, %b, %v; st.global.u32 [%x + 4], %b; membar.gl;"
             "ld.volatile.global.u32 %v, [%y + 8]; xor.b32 %t, %t, %v; st.global.u32 [%y + 12], %t;")
        "@%odd st.global.u32 [%x + 0x10000000], %t;");
// clang-format on

Rig rig_start(BlockPolicy policy, const char *const *settings, size_t count, GpuParts parts) {
  Rig rig = {.config = config_default(), .is_timed = true};
  Error *error = &rig.error;
  rig.config.gpu_sms = SMS;
  rig.config.block_policy = policy;
  rig.config.gpu_launch_cycles = 500;
  for (size_t i = 0; i < count; i++)
    assert_ok(config_assign(&rig.config, settings[i], error), error);
  assert_ok(rig.module = ptx_parse("test.ptx", kernel_text, strlen(kernel_text), error), error);
  rig.memory = device_create(2 * BUFFER_BYTES, false, error);
  assert_ok(rig.program = program_load(rig.module, rig.memory, true, error), error);
  rig.buffer = device_allocate(rig.memory, BUFFER_BYTES);
  parts.config = &rig.config;
  parts.memory = rig.memory;
  rig.gpu = gpu_create(&parts);
  rig.kernels = xcalloc(MAX_KERNELS, sizeof *rig.kernels);
  return rig;
}

void rig_end(Rig *rig) {
  gpu_destroy(rig->gpu);
  program_free(rig->program);
  device_destroy(rig->memory);
  ptx_free(rig->module);
  free(rig->kernels);
  error_clear(&rig->error);
}

const KernelRun *rig_submit(Rig *rig, Shape shape) {
  Submitted *kernel = &rig->kernels[rig->count++];
  *kernel = (Submitted){.parameters = {rig->buffer + shape.offset, shape.count}};
  kernel->launch = (Launch){.kernel = program_kernel(rig->program, shape.name, &rig->error),
                            .grid = {shape.blocks, 1, 1},
                            .block = {shape.threads, 1, 1},
                            .parameters = (const uint8_t *)kernel->parameters,
                            .number = rig->count};
  kernel->run = (KernelRun){&kernel->launch, 8, rig->is_timed, .priority = shape.priority,
                            .stream = (uint8_t)rig->count};
  assert_ok(gpu_submit(rig->gpu, &kernel->run, &rig->error) == GPU_DONE, &rig->error);
  return &kernel->run;
}

GpuOutcome rig_run(Rig *rig, uint64_t stride) {
  while (rig->ended < rig->count) {
    KernelRun *ended;
    GpuOutcome outcome =
        gpu_advance(rig->gpu, gpu_moment(rig->gpu)->cycle + stride, &ended, &rig->error);
    if (outcome != GPU_DONE && outcome != GPU_PAUSED) return outcome;
    rig->ended += outcome == GPU_DONE;
  }
  return GPU_DONE;
}

uint32_t *rig_words(const Rig *rig) { return (uint32_t *)device_bytes(rig->memory, rig->buffer); }
