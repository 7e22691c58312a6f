/* Small kernels written in PTX, each run functionally and timed, on both paths. */
#include <math.h>
#include <string.h>

#include "csim/exec/real.h"
#include "sw/accelerator/accelerator.h"
#include "tests/support/test.h"

enum { THREADS = 64, WORDS = 2 * THREADS };

/* The body starts on line 9. It has its thread's number in t, zeroed memory at `base`, and its
 * own word of that at `own`, to which r is stored at the end. */
static char *kernel_text(const char *declarations, const char *body) {
  return xasprintf(
      ".version 8.1\n.target sm_90\n.address_size 64\n%s\n"
      ".visible .entry test(.param .u64 memory) {\n"
      ".reg .b32 t, r, a, b; .reg .b64 base, own, x; .reg .pred p, q;\n"
      ".shared .align 16 .b32 near[256]; .local .b32 stack[4]; ld.param.u64 base, [memory];\n"
      "mov.u32 t, %%tid.x; mad.wide.u32 own, t, 4, base; mov.u32 r, 0;\n"
      "%s;\nst.u32 [own], r; ret; }\n",
      declarations, body);
}

enum { IS_TIMED = 1, USES_VECTORS = 2, VARIANTS = 4 };

static bool run(const char *ptx, unsigned variant, uint32_t words[WORDS], Error *error) {
  GpuConfig config = config_default();
  Counters counters = {0};
  config.sim_vector = (variant & USES_VECTORS) != 0;
  Accelerator *model =
      accelerator_open_model(&config, variant & IS_TIMED ? &counters : NULL, error);
  uint64_t address;
  AcceleratorJob job = {"test", 1, THREADS, 0, &address, sizeof address};
  bool ok = model->load(model, ptx, error) &&
            model->reserve(model, WORDS * sizeof *words, &address, error) &&
            model->run(model, &job, error) &&
            model->read(model, words, address, WORDS * sizeof *words, error);
  model->close(model);
  return ok;
}

static void check_results(const char *declarations, const char *body, const uint32_t *expected) {
  char *ptx = kernel_text(declarations, body);
  for (unsigned variant = 0; variant < VARIANTS; variant++) {
    Error error = {0};
    uint32_t words[WORDS] = {0};
    assert_ok(run(ptx, variant, words, &error), &error);
    for (unsigned t = 0; t < THREADS; t++)
      if (words[t] != expected[t])
        fail_msg("%s\nvariant %u: thread %u has %u, not %u", body, variant, t, words[t],
                 expected[t]);
  }
  free(ptx);
}

#define EXPECT(declarations, body, value)                         \
  do {                                                            \
    uint32_t expected[THREADS];                                   \
    for (uint32_t t = 0; t < THREADS; t++) expected[t] = (value); \
    check_results(declarations, body, expected);                  \
  } while (0)

static void expect_error(const char *declarations, const char *body, const char *place,
                         const char *cause) {
  char *ptx = kernel_text(declarations, body);
  for (unsigned variant = 0; variant < VARIANTS; variant++) {
    Error error = {0};
    uint32_t words[WORDS];
    if (run(ptx, variant, words, &error)) fail_msg("%s\nvariant %u: no error", body, variant);
    assert_contains(error.message, place);
    assert_contains(error.message, cause);
    error_clear(&error);
  }
  free(ptx);
}

static void lanes_meet_again(void **state) {
  (void)state;
  EXPECT("",
         "mov.u32 a, t; L: setp.lt.u32 p, a, 3; @p bra D; sub.u32 a, a, 3; bra L;"
         "D: activemask.b32 r",
         UINT32_MAX);
  EXPECT("",
         "rem.u32 a, t, 3; T: .branchtargets A, B, A; brx.idx a, T;"
         "A: activemask.b32 r; bra D; B: mov.u32 r, 7; D: activemask.b32 a; and.b32 r, r, a",
         t % 3 == 1 ? 7
         : t < 32   ? 0x6db6db6d
                    : 0xdb6db6db);
}

/* A long loop of atomics is no wait, so the other lanes are not sent on without it. */
static void a_busy_path_does_not_yield(void **state) {
  (void)state;
  EXPECT("",
         "setp.ne.u32 p, t, 3; @p bra D; mov.u32 b, 0; L: atom.shared.add.u32 a, [near], 1;"
         "add.u32 b, b, a; setp.lt.u32 p, a, 2000; @p bra L; D: activemask.b32 r",
         UINT32_MAX);
}

static void barriers_allow_for_exits_and_divergence(void **state) {
  (void)state;
  EXPECT("", "setp.ge.u32 p, t, 20; @p exit; bar.red.popc.u32 r, 0, !p", t < 20 ? 20 : 0);
  EXPECT("",
         "setp.lt.u32 p, t, 5; @p bra A; barrier.red.popc.u32 r, 0, p; bra D;"
         "A: barrier.red.popc.u32 a, 0, p; add.u32 r, a, 100; D: mov.u32 a, 0",
         t < 5 ? 105 : 5);
}

#define LANES "and.b32 a, t, 31; setp.ge.u32 p, a, 16; setp.lt.u32 q, a, 8;"

static void a_collective_waits_for_its_own_mask(void **state) {
  (void)state;
#define WHOLE "shfl.sync.idx.b32 r, a, 0, 31, -1; bra D;"
#define HALF(add) "shfl.sync.bfly.b32 a, a, 8, 31, 0xffff; add.u32 a, a, " add ";" WHOLE
  EXPECT("", LANES "@p bra R; @q bra L;" HALF("200") "L:" HALF("100") "R:" WHOLE "D: mov.u32 a, 0",
         108);
#define ALL "vote.sync.ballot.b32 r, q, -1; bra D;"
#define SOME "vote.sync.ballot.b32 b, q, 0xffff; setp.eq.u32 q, b, 0xff;" ALL
  EXPECT("", LANES "@p bra R; @q bra L;" SOME "L:" SOME "R:" ALL "D: mov.u32 a, 0", 0xffff);
  /* At one instruction: the low half meets alone first, while the high half waits for all. */
  EXPECT("",
         LANES
         "selp.b32 b, -1, 0xffff, p; L: redux.sync.add.u32 a, a, b; setp.ne.u32 q, b, -1;"
         "mov.u32 b, -1; @q bra L; mov.u32 r, a",
         16 * 120 + 376);
  EXPECT("",
         LANES
         "@p shfl.sync.bfly.b32 r, a, 16, 31, -1; add.u32 a, a, 100;"
         "@!p shfl.sync.bfly.b32 r, a, 16, 31, -1",
         t % 32 < 16 ? t % 32 + 16 : t % 32 - 16 + 100);
}

/* The high half's broadcast must not take the place of its part in the low half's shuffle. */
static void a_collective_waits_for_its_own_qualifiers(void **state) {
  (void)state;
  EXPECT("",
         LANES
         "@p bra R; shfl.sync.bfly.b32 a, a, 1, 31, -1; add.u32 a, a, 50;"
         "R: shfl.sync.idx.b32 r, a, 0, 31, -1",
         51);
}

static void the_lowest_lane_wins_a_store(void **state) {
  (void)state;
  static const char *const bodies[] = {
      "st.u32 [x+256], t; ld.u32 r, [x+256]", "st.u8 [x+256], t; ld.u8 r, [x+256]",
      "st.v2.u32 [x+256], {r, t}; ld.u32 r, [x+260]",
      "mov.u32 b, near; add.u32 b, b, a; st.shared.u32 [b], t; ld.shared.u32 r, [b]"};
  for (size_t i = 0; i < COUNT_OF(bodies); i++) {
    char *body = xasprintf("and.b32 a, t, 48; cvt.u64.u32 x, a; add.u64 x, x, base; %s", bodies[i]);
    EXPECT("", body, t & 48);
    free(body);
  }
}

static void calls_pass_registers_under_a_guard(void **state) {
  (void)state;
  EXPECT(
      ".func (.reg .b32 s) sum(.reg .b32 n) { .reg .pred p; .reg .b32 m; mov.u32 s, 0;"
      "setp.eq.u32 p, n, 0; @p ret; sub.u32 m, n, 1; call (s), sum, (m); add.u32 s, s, n; ret; }",
      "setp.ne.u32 p, t, 9; @p call (r), sum, (t)", t == 9 ? 0 : t * (t + 1) / 2);
}

static void frames_keep_their_alignment(void **state) {
  (void)state;
  EXPECT(".func (.reg .b32 s) where() { .local .align 256 .b8 v[4]; mov.u32 s, v; ret; }",
         "call (r), where; and.b32 r, r, 255", 0);
}

static void variables_have_their_initial_values(void **state) {
  (void)state;
  EXPECT(".const .u32 table[4] = {5, 6, 7}; .global .u64 at = generic(table) + 4;",
         "ld.global.u64 x, [at]; ld.u32 a, [x]; ld.const.u32 b, [table+12]; add.u32 r, a, b", 6);
}

static void addresses_convert_between_spaces(void **state) {
  (void)state;
  EXPECT("",
         "cvta.local.u64 x, stack; st.u32 [x+8], t; isspacep.local p, x; isspacep.global q, x;"
         "@p ld.local.u32 r, [stack+8]; @q mov.u32 r, 0",
         t);
  EXPECT("",
         "st.u32 [own], t; mov.u32 a, near; mad.lo.u32 a, t, 4, a; cp.async.ca.shared.global [a],"
         "[own], 4; cp.async.wait_all; ld.shared.u32 r, [a]",
         t);
}

static void a_load_may_stray_but_not_a_store(void **state) {
  (void)state;
  EXPECT("", "ld.u32 a, [base+-4096]; ld.shared.u32 b, [near+-4]; add.u32 r, a, b", 0);
  expect_error("", "st.u32 [own+260], t", "thread (63,0,0)", "illegal 4-byte store at global");
}

static void faults_name_their_place(void **state) {
  (void)state;
  const char *line = "kernel test at kernel.ptx:9, block (0,0,0), thread (0,0,0)";
  expect_error("", "mov.u64 x, 0; ld.u32 r, [x+16]", line, "load at global address 0x10, outside");
  expect_error("", "ld.u64 x, [own]", "thread (1,0,0)", "misaligned 8-byte load");
  expect_error("", "atom.shared.add.u32 r, [near+1024], 1", line, "atomic at shared address 0x400");
  expect_error("", "st.local.u32 [stack+16], t", line, "outside the thread's stack");
  expect_error("", "setp.eq.u32 p, t, 37; @p trap", "thread (37,0,0)", "trap");
  expect_error("", "add.u32 a, r, 16; bar.sync a", line, "barrier 16");
  expect_error("", "T: .branchtargets A; brx.idx t, T; A: mov.u32 r, 1", "thread (",
               "branch index");
  expect_error("", "P: .callprototype _ (); call base, P", line, "not a function");
  expect_error(".func deep() { call deep; ret; }", "call deep", "kernel.ptx:4", "stack overflows");
  expect_error(".global .texref image;", "tex.1d.v4.s32.s32 {r, a, b, t}, [image, {t}]", line,
               "not bound");
}

static void what_cannot_run_is_refused(void **state) {
  (void)state;
  expect_error("", "mbarrier.expect_tx.shared.b64 [near], 1", "kernel.ptx:9",
               "mbarrier.expect_tx.shared.b64");
  expect_error(".extern .func absent();", "call absent", "kernel.ptx:9",
               "absent is called but not");
  expect_error(".extern .global .u32 absent;", "ld.u32 r, [absent]", "kernel.ptx:9", "not defined");
}

static void endless_waits_are_described(void **state) {
  (void)state;
  const char *loop = "warps 0 to 1: going round the loop at kernel.ptx:9";
  expect_error("", "L: ld.volatile.u32 a, [base]; setp.eq.u32 p, a, 0; @p bra L", "endless", loop);
  expect_error("", "L: st.u32 [own], t; bar.sync 0; add.u32 a, a, 1; rem.u32 a, a, 7; bra L",
               "endless", loop);
  expect_error("", "and.b32 a, t, 1; setp.eq.u32 p, a, 0; @p bra B; A: bra A; B: bra B", "endless",
               loop);
  expect_error("", "shr.u32 a, t, 5; bar.sync a", "deadlock",
               "warp 1: waiting at barrier 1 (kernel.ptx:9), which has 1 of its 2 warps");
  expect_error("",
               "setp.lt.u32 p, t, 7; @p bra A; barrier.sync 1; bra D; A: barrier.sync 2; D: ret",
               "deadlock", "others of its warp at barrier");
}

static void long_waits_are_not_endless(void **state) {
  (void)state;
  /* One warp circles, a barrier a turn, while the other counts in a register. */
  EXPECT("",
         "shr.u32 a, t, 5; L: add.u32 r, r, a; setp.eq.u32 q, r, 20000; bar.red.or.pred p, 0, q;"
         "@!p bra L",
         t < 32 ? 0 : 20000);
  /* Lanes wait, with plain loads, for one that is behind them in their own warp. */
  EXPECT("",
         "mov.u32 b, 1; setp.ne.u32 p, t, 0; @p bra L; st.shared.u32 [near], b; bra D;"
         "L: ld.shared.u32 r, [near]; setp.eq.u32 p, r, 0; @p bra L; D: mov.u32 a, 0",
         t != 0);
  EXPECT("", "L: mov.u32 a, %clock; setp.lt.u32 p, a, 600000; mov.u32 a, 0; @p bra L", 0);
}

static void approximations_are_close(void **state) {
  (void)state;
#define APPROXIMATE(name, value) \
  EXPECT("", "cvt.rn.f32.u32 a, t; " name ".approx.f32 r, a", (uint32_t)real_encode(PTX_F32, value))
  APPROXIMATE("ex2", exp2(t));
  APPROXIMATE("lg2", log2(t));
  APPROXIMATE("sin", sin(t));
  APPROXIMATE("cos", cos(t));
  APPROXIMATE("tanh", tanh(t));
  APPROXIMATE("rsqrt", 1 / sqrt(t));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(lanes_meet_again),
                                     cmocka_unit_test(a_busy_path_does_not_yield),
                                     cmocka_unit_test(barriers_allow_for_exits_and_divergence),
                                     cmocka_unit_test(a_collective_waits_for_its_own_mask),
                                     cmocka_unit_test(a_collective_waits_for_its_own_qualifiers),
                                     cmocka_unit_test(the_lowest_lane_wins_a_store),
                                     cmocka_unit_test(calls_pass_registers_under_a_guard),
                                     cmocka_unit_test(frames_keep_their_alignment),
                                     cmocka_unit_test(variables_have_their_initial_values),
                                     cmocka_unit_test(addresses_convert_between_spaces),
                                     cmocka_unit_test(a_load_may_stray_but_not_a_store),
                                     cmocka_unit_test(faults_name_their_place),
                                     cmocka_unit_test(what_cannot_run_is_refused),
                                     cmocka_unit_test(endless_waits_are_described),
                                     cmocka_unit_test(long_waits_are_not_endless),
                                     cmocka_unit_test(approximations_are_close)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
