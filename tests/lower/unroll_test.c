/* Loops are unrolled as far as ptxas's are, and take the same turns whatever their bounds. */
#include <inttypes.h>
#include <string.h>

#include "csim/lower/steps.h"
#include "tests/ptx/module.h"
#include "tests/ptx/random_kernel.h"
#include "tests/support/test.h"

static PtxModule *unrolled(PtxModule *module) {
  GpuConfig config = config_default();
  Lowering lowering = {module, module->functions[0], .config = &config};
  lay_out(&lowering);
  unroll(&lowering);
  return module;
}

/* The most loads that any one block has. */
static int widest(const char *start, const char *body, const char *bound) {
  char *text = xasprintf(
      "ld.param.u64 %%rd0, [a]; ld.global.u32 %%r1, [%%rd0]; mov.u32 %%r0, %s;\n"
      "L: %s ld.global.u32 %%r2, [%%rd0]; add.s32 %%r3, %%r3, %%r2; add.s32 %%r0, %%r0, 1;\n"
      "setp.lt.s32 %%p0, %%r0, %s; @%%p0 bra L; st.global.u32 [%%rd0], %%r3; ret;",
      start, body, bound);
  PtxModule *module = unrolled(parse_kernel(text));
  const PtxInstruction *code = module->functions[0]->instructions;
  int most = 0;
  for (int i = 2, loads = 0; i < arrlen(code); i++) {
    loads = code[i].opcode == PTX_OP_BRA ? 0 : loads + (code[i].opcode == PTX_OP_LD);
    most = MAX(most, loads);
  }
  ptx_free(module);
  free(text);
  return most;
}

static void factors_follow_what_is_known(void **state) {
  (void)state;
  assert_int_equal(widest("0", "", "%r1"), 16);
  assert_int_equal(widest("0", "", "50"), 50);
  assert_in_range(widest("0", "", "100000"), 50, 100);
  assert_int_equal(widest("0", ".pragma \"nounroll\";", "%r1"), 1);
  assert_int_equal(widest("0", ".pragma \"nounroll\";", "50"), 1);
  assert_int_equal(widest("0", "add.s32 %r1, %r1, %r2;", "%r1"), 1);
  assert_int_equal(widest("0", "activemask.b32 %r3;", "%r1"), 1);
}

typedef struct {
  const char *type, *relation, *opposite;
  int64_t start, step;
  bool is_known, has_stride, tests_early, jumps_back;
} Shape;

/* Each thread hashes the counter's values. Unless all is known, its bound is its index in steps
 * from the start, plus `slack`. */
static char *loop_text(Shape shape, int slack) {
  const char *t = shape.type;
  char *step = xasprintf("%" PRId64, shape.step);
  char *bound = xasprintf("%" PRId64,
                          (int64_t)((uint64_t)shape.start + (uint64_t)(shape.step * 201 + slack)));
  char *test =
      xasprintf("setp.%s.%s %%p, %%i, %s;", shape.jumps_back ? shape.opposite : shape.relation, t,
                shape.is_known ? bound : "%n");
  char *text =
      xasprintf(MODULE_HEADER
                ".entry random(.param .u64 a) {\n"
                ".reg .pred %%p; .reg .%s %%i, %%n, %%s, %%h; .reg .u32 %%t; .reg .u64 %%a;\n"
                "mov.u32 %%t, %%tid.x; ld.param.u64 %%a, [a]; mad.wide.u32 %%a, %%t, 8, %%a;\n"
                "cvt.%s.u32 %%n, %%t; mov.%s %%i, %" PRId64
                "; mov.%s %%s, %s; mov.%s %%h, 1;\n"
                "mad.lo.%s %%n, %%n, %%s, %%i; add.%s %%n, %%n, %d;\n"
                "L: mad.lo.%s %%h, %%h, 31, %%i; %s add.%s %%i, %%i, %s; %s %s\n"
                "OUT: add.%s %%h, %%h, %%i; st.global.%s [%%a], %%h; ret; }",
                t, t, t, shape.start, t, step, t, t, t, slack, t, shape.tests_early ? test : "", t,
                shape.has_stride ? "%s" : step, shape.tests_early ? "" : test,
                shape.jumps_back ? "@%p bra OUT; bra L;" : "@%p bra L;", t, t);
  free(test);
  free(bound);
  free(step);
  return text;
}

/* Returns whether it was unrolled, and frees the text. */
static bool try_loop(char *text) {
  static uint8_t expected[RANDOM_BUFFER_BYTES], buffer[RANDOM_BUFFER_BYTES];
  PtxModule *module = parse_text(text);
  Error error = {0};
  ptrdiff_t length = arrlen(module->functions[0]->instructions);
  assert_ok(random_kernel_run(module, (RandomRun){0}, expected, &error), &error);
  assert_ok(random_kernel_run(unrolled(module), (RandomRun){0}, buffer, &error), &error);
  if (memcmp(buffer, expected, sizeof buffer) != 0) fail_msg("the result changed:\n%s", text);
  bool has_grown = arrlen(module->functions[0]->instructions) > length;
  ptx_free(module);
  free(text);
  return has_grown;
}

/* Loops start at the very end of their type's range, where a bound that is drawn back wraps. */
static void every_kind_of_loop_takes_the_same_turns(void **state) {
  (void)state;
  static const struct {
    const char *type;
    int64_t least, most;
  } ranges[] = {{"s32", INT32_MIN, INT32_MAX},     {"u32", 0, UINT32_MAX}, {"s32", -7, 7},
                {"s64", INT64_MIN + 1, INT64_MAX}, {"u64", 0, -1},         {"u32", 5, 700}};
  static const char *const relations[][2] = {{"lt", "ge"}, {"le", "gt"}, {"ne", "eq"},
                                             {"gt", "le"}, {"ge", "lt"}, {"ne", "eq"}};
  for (size_t r = 0; r < COUNT_OF(ranges); r++)
    for (size_t c = 0; c < COUNT_OF(relations); c++)
      for (int bits = 0; bits < 32; bits++) {
        bool descends = c >= 3, is_exact = c % 3 == 2;
        Shape shape = {ranges[r].type,
                       relations[c][0],
                       relations[c][1],
                       descends ? ranges[r].most : ranges[r].least,
                       (descends ? -1 : 1) * (bits & 16 ? 3 : 1),
                       bits & 1,
                       bits & 2,
                       bits & 4,
                       bits & 8};
        bool is_counted = !shape.has_stride;
        assert_int_equal(try_loop(loop_text(shape, is_exact   ? (int)shape.step
                                                   : descends ? -1
                                                              : 1)),
                         is_counted);
      }
}

static void a_counter_may_be_wider_than_its_test(void **state) {
  (void)state;
  static const char *const bounds[] = {"%t", "700"};
  for (size_t i = 0; i < COUNT_OF(bounds); i++) {
    char *text = xasprintf(
        MODULE_HEADER
        ".entry random(.param .u64 a) {\n"
        ".reg .pred %%p; .reg .b32 %%t, %%low; .reg .b64 %%a, %%i, %%h; mov.u32 %%t, %%tid.x;\n"
        "ld.param.u64 %%a, [a]; mad.wide.u32 %%a, %%t, 8, %%a; mov.u64 %%h, 1;\n"
        "mov.u64 %%i, 0x1fffffffd; L: mad.lo.u64 %%h, %%h, 31, %%i; add.s64 %%i, %%i, 1;\n"
        "cvt.u32.u64 %%low, %%i; setp.ne.s32 %%p, %%low, %s; @%%p bra L;\n"
        "st.global.u64 [%%a], %%h; ret; }",
        bounds[i]);
    assert_true(try_loop(text));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(factors_follow_what_is_known),
                                     cmocka_unit_test(a_counter_may_be_wider_than_its_test),
                                     cmocka_unit_test(every_kind_of_loop_takes_the_same_turns)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
