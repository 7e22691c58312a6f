/* What the model tells its schedulers, as heard by spies that stand in front of gto and steal. */
#include <string.h>

#include "base/bits.h"
#include "csim/gpu.h"
#include "csim/sched/block_reference.h"
#include "csim/sched/warp_reference.h"
#include "tb/cosim/port/monitor.h"
#include "tests/model/sub_cores.h"
#include "tests/support/test.h"

enum { SMS = 3, BLOCKS = 14, BLOCK_WARPS = 2, ROUNDS = 20, LAUNCHES = 2, BUFFER_BYTES = 1 << 20 };
enum { WARPS_RUN = LAUNCHES * BLOCKS * BLOCK_WARPS, BARRIERS = 8, REGISTERS = 8 };

/* In each round a warp loads, uses every class of unit, and parts at one branch. Barrier 7 leaves
 * room for two blocks on an SM. */
static const char kernel_text[] =
    ".version 7.0\n.target sm_75\n.address_size 64\n"
    ".visible .entry k(.param .u64 buffer, .param .u32 rounds) {\n"
    "  .reg .pred %p, %odd; .reg .b32 %t, %n; .reg .b64 %g, %x; .reg .f32 %f; .reg .f64 %d;\n"
    "  ld.param.u64 %g, [buffer]; ld.param.u32 %n, [rounds]; mov.u32 %t, %tid.x;\n"
    "  and.b32 %t, %t, 1; setp.eq.u32 %odd, %t, 1;\n"
    "again:\n"
    "  mul.wide.u32 %x, %n, 128; add.u64 %x, %x, %g; ld.global.f32 %f, [%x];\n"
    "  add.f32 %f, %f, %f; sin.approx.f32 %f, %f; add.f64 %d, %d, %d;\n"
    "  @%odd bra joined; add.u32 %t, %t, 1;\n"
    "joined:\n"
    "  bar.sync 7; sub.u32 %n, %n, 1; setp.ne.u32 %p, %n, 0; @%p bra again;\n  ret;\n}\n";

typedef struct {
  Schedulers schedulers;
  InputSet reads[PORT_KINDS];
  unsigned made[PORT_KINDS], steps[PORT_KINDS];
  unsigned starts, ends, branched, taken, diverged, issued_by_unit[WARP_UNIT_MEMORY + 1];
  unsigned buffered[WARP_MAX_BUFFERED + 1], done[BLOCKS], samples;
  uint64_t memory_stalls, idle_slots, l1_hits, l1_misses;
  Counters total;
} Heard;

typedef struct {
  union {
    WarpPort warp;
    BlockPort block;
  };
  WarpPort *inner_warp;
  BlockPort *inner_block;
  Heard *heard;
  Port port;
  Monitor monitor;
  PortIn before;
} Spy;

/* Inputs that keep the port's promises need no repair. */
static void check_promises(Spy *spy, const PortIn *in, const PortOut *out) {
  PortIn repaired = *in;
  monitor_repair(&spy->monitor, &spy->before, &repaired);
  const Signal *broken = signals_differ(&spy->port.inputs, in, &repaired);
  if (broken) fail_msg("the model breaks a promise about %s", broken->name);
  monitor_clock(&spy->monitor, in, out);
  spy->before = *in;
  spy->heard->steps[spy->port.params.kind]++;
}

static bool step_warp(WarpPort *port, const WarpIn *in, WarpOut *out) {
  Spy *spy = (Spy *)port;
  Heard *heard = spy->heard;
  spy->inner_warp->step(spy->inner_warp, in, out);
  check_promises(spy, &(PortIn){.warp = *in}, &(PortOut){.warp = *out});
  heard->starts += in->kernel_start;
  heard->ends += in->kernel_end;
  heard->branched += bits_count(in->branched);
  heard->taken += bits_count(in->taken);
  heard->diverged += bits_count(in->diverged);
  FOR_EACH_BIT(warp, out->issue) {
    heard->issued_by_unit[in->unit[warp]]++;
    heard->buffered[in->buffered[warp]]++;
  }
  return true;
}

static bool step_block(BlockPort *port, const BlockIn *in, BlockOut *out) {
  Spy *spy = (Spy *)port;
  Heard *heard = spy->heard;
  spy->inner_block->step(spy->inner_block, in, out);
  check_promises(spy, &(PortIn){.block = *in}, &(PortOut){.block = *out});
  assert_int_equal(in->need_barriers, BARRIERS);
  assert_int_equal(in->need_registers, BLOCK_WARPS * WARP_LANES * REGISTERS);
  heard->samples += in->sample;
  for (unsigned sm = 0; sm < SMS; sm++) {
    if (sm_mask_has(&in->done, sm)) heard->done[in->done_block[sm]]++;
    if (!in->sample) continue;
    heard->memory_stalls += in->memory_stalls[sm];
    heard->idle_slots += in->idle_slots[sm];
    heard->l1_hits += in->l1_hits[sm];
    heard->l1_misses += in->l1_misses[sm];
  }
  return true;
}

static void destroy(Spy *spy) {
  if (spy->inner_warp) spy->inner_warp->destroy(spy->inner_warp);
  if (spy->inner_block) spy->inner_block->destroy(spy->inner_block);
  monitor_free(&spy->monitor);
  free(spy);
}

static void destroy_warp(WarpPort *port) { destroy((Spy *)port); }
static void destroy_block(BlockPort *port) { destroy((Spy *)port); }

static Spy *make_spy(Heard *heard, PortParams params) {
  Spy *spy = xcalloc(1, sizeof *spy);
  spy->heard = heard;
  spy->port = port_reading(&params, heard->reads[params.kind]);
  monitor_start(&spy->monitor, &spy->port);
  heard->made[params.kind]++;
  return spy;
}

static WarpPort *make_warp(Schedulers *self, const Gpu *gpu, const WarpParams *params,
                           unsigned sm) {
  (void)gpu, (void)sm;
  Spy *spy = make_spy((Heard *)self, (PortParams){PORT_WARP, .warp = *params});
  spy->inner_warp = warp_reference_create(params);
  spy->warp = (WarpPort){step_warp, destroy_warp, .reads = spy->port.reads};
  return &spy->warp;
}

static BlockPort *make_block(Schedulers *self, const Gpu *gpu, const BlockParams *params) {
  (void)gpu;
  Spy *spy = make_spy((Heard *)self, (PortParams){PORT_BLOCK, .block = *params});
  spy->inner_block = block_reference_create(params);
  spy->block = (BlockPort){step_block, destroy_block, .reads = spy->port.reads};
  return &spy->block;
}

static Heard listen_with(InputSet reads, const char *const *settings, size_t count) {
  Heard heard = {{make_warp, .block = make_block},
                 .reads = {reads, reads | BLOCK_READS(need_barriers)}};
  Error error = {0};
  GpuConfig config = config_default();
  config.gpu_sms = SMS;
  config.block_policy = BLOCK_STEAL;
  for (size_t i = 0; i < count; i++) assert_ok(config_assign(&config, settings[i], &error), &error);
  PtxModule *module = ptx_parse("test.ptx", kernel_text, strlen(kernel_text), &error);
  assert_ok(module, &error);
  DeviceMemory *memory = device_create(2 * BUFFER_BYTES, false, &error);
  Program *program = program_load(module, memory, true, &error);
  assert_ok(program, &error);
  uint64_t parameters[] = {device_allocate(memory, BUFFER_BYTES), ROUNDS};
  Gpu *gpu = gpu_create(&(GpuParts){&config, memory, .schedulers = &heard.schedulers});
  for (int i = 0; i < LAUNCHES; i++) {
    Launch launch = {.kernel = program_kernel(program, "k", &error),
                     .grid = {BLOCKS / 2, 2, 1},
                     .block = {BLOCK_WARPS * WARP_LANES, 1, 1},
                     .parameters = (const uint8_t *)parameters};
    KernelRun run = {.launch = &launch, .registers = REGISTERS, .timed = true};
    assert_ok(gpu_run(gpu, &run, &error) == GPU_DONE, &error);
    assert_int_equal(run.blocks_per_sm, 2);
    counters_add(&heard.total, &run.counters);
  }
  gpu_destroy(gpu);
  program_free(program);
  device_destroy(memory);
  ptx_free(module);
  return heard;
}

static Heard listen_to(InputSet reads, const char *setting) {
  return listen_with(reads, &setting, setting != NULL);
}

#define EVERYTHING (~(InputSet)0)

static void schedulers_are_made_once_and_hear_of_each_kernel(void **state) {
  (void)state;
  Heard heard = listen_to(EVERYTHING, NULL);
  assert_int_equal(heard.made[PORT_WARP], SMS);
  assert_int_equal(heard.made[PORT_BLOCK], 1);
  assert_int_equal(heard.starts, SMS * LAUNCHES);
  assert_int_equal(heard.ends, SMS * LAUNCHES);
  for (unsigned block = 0; block < BLOCKS; block++) assert_int_equal(heard.done[block], LAUNCHES);
}

static void branches_units_and_buffers_are_as_the_code_has_them(void **state) {
  (void)state;
  const char *const settings[] = {"sfu.runs_f64=no", "sfu.runs_f64=yes"};
  for (size_t i = 0; i < COUNT_OF(settings); i++) {
    Heard heard = listen_to(EVERYTHING, settings[i]);
    assert_int_equal(heard.branched, WARPS_RUN * 2 * ROUNDS);
    assert_int_equal(heard.taken, WARPS_RUN * (2 * ROUNDS - 1));
    assert_int_equal(heard.diverged, WARPS_RUN * ROUNDS);
    assert_int_equal(heard.issued_by_unit[WARP_UNIT_F32], WARPS_RUN * ROUNDS);
    assert_int_equal(heard.issued_by_unit[WARP_UNIT_F64], WARPS_RUN * ROUNDS);
    assert_int_equal(heard.issued_by_unit[WARP_UNIT_SFU], WARPS_RUN * ROUNDS);
    assert_int_equal(heard.issued_by_unit[WARP_UNIT_MEMORY], WARPS_RUN * (ROUNDS + 2));
    assert_int_equal(heard.buffered[1] + heard.buffered[2], heard.total.warp_instructions);
    assert_true(heard.buffered[1] && heard.buffered[2]);
  }
}

/* A sample is rounded down, and the last part of each kernel is in none. */
static void assert_sampled(const Heard *heard, uint64_t sampled, uint64_t total) {
  uint64_t unseen = (uint64_t)SMS * (heard->samples + LAUNCHES * BLOCK_SAMPLE_CYCLES);
  assert_in_range(sampled, MAX(total - MIN(unseen, total), 1), total);
}

static void the_feedback_adds_up_to_the_counters(void **state) {
  (void)state;
  Heard heard = listen_to(EVERYTHING, NULL);
  const Counters *total = &heard.total;
  uint64_t periods = total->cycles / BLOCK_SAMPLE_CYCLES, slots = config_default().sm_slots;
  assert_in_range(heard.samples, periods - LAUNCHES, periods);
  assert_sampled(&heard, heard.memory_stalls,
                 (total->stall_memory + total->stall_occluded) / slots);
  assert_sampled(&heard, heard.idle_slots, (total->stall_idle + total->stall_barrier) / slots);
  assert_in_range(heard.l1_hits, total->l1_hits * 9 / 10, total->l1_hits);
  assert_in_range(heard.l1_misses, total->l1_misses * 9 / 10, total->l1_misses);

  Heard unskipped = listen_to(EVERYTHING, "sim.skip=off");
  assert_int_equal(unskipped.memory_stalls, heard.memory_stalls);
  assert_int_equal(unskipped.idle_slots, heard.idle_slots);
}

static void inputs_that_are_not_read_wake_nobody_and_change_nothing(void **state) {
  (void)state;
  Heard all = listen_to(EVERYTHING, NULL), few = listen_to(0, NULL);
  assert_memory_equal(&all.total, &few.total, sizeof all.total);
  assert_int_equal(few.starts + few.branched + few.samples, 0);
  for (PortKind kind = 0; kind < PORT_KINDS; kind++) assert_true(few.steps[kind] < all.steps[kind]);
}

static void sub_cores_keep_the_promises_with_one_fetch_or_four(void **state) {
  (void)state;
  size_t count = COUNT_OF(sub_core_settings);
  Heard all = listen_with(EVERYTHING, sub_core_settings, count);
  assert_int_equal(all.issued_by_unit[WARP_UNIT_F64], WARPS_RUN * ROUNDS);
  assert_int_equal(all.buffered[1] + all.buffered[2] + all.buffered[3],
                   all.total.warp_instructions);
  Heard few = listen_with(WARP_READS(slot_fetch), sub_core_settings, count);
  assert_memory_equal(&all.total, &few.total, sizeof all.total);
  Heard one_fetch = listen_with(0, sub_core_settings, count);
  assert_int_equal(one_fetch.total.warp_instructions, all.total.warp_instructions);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(schedulers_are_made_once_and_hear_of_each_kernel),
      cmocka_unit_test(branches_units_and_buffers_are_as_the_code_has_them),
      cmocka_unit_test(sub_cores_keep_the_promises_with_one_fetch_or_four),
      cmocka_unit_test(the_feedback_adds_up_to_the_counters),
      cmocka_unit_test(inputs_that_are_not_read_wake_nobody_and_change_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
