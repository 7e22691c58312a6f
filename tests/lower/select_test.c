/* The machine instructions that small kernels become. Each expectation is what ptxas writes for
 * sm_70, with a letter for each instruction's unit. */
#include <string.h>

#include "csim/exec/kernel.h"
#include "csim/lower/lower.h"
#include "tests/ptx/module.h"
#include "tests/support/test.h"

/* Whether an add or a move is on the integer unit or the multiplier is left open: both are i. */
static char letter_of(const PtxInstruction *instruction) {
  OpClass class = op_class(instruction);
  if (instruction->opcode == PTX_OP_RET) return 'x';
  if (instruction->opcode == PTX_OP_RED) return 'R';
  switch (class) {
    case OP_SFU: return 's';
    case OP_CONVERT: return 'c';
    case OP_SPECIAL: return 't';
    case OP_BRANCH: return 'b';
    case OP_GLOBAL: return 'G';
    case OP_SHARED: return 'S';
    case OP_CONSTANT: return 'C';
    case OP_PARAM: return 'P';
    case OP_BARRIER: return '|';
    default: break;
  }
  if (class >= OP_F32_ADD && class < OP_F32_DIV) return 'f';
  if (class >= OP_F64_ADD && class < OP_F64_DIV) return 'd';
  return class < OP_INT_DIV || class == OP_SIMPLE ? 'i' : '?';
}

static PtxModule *selected(char *text) {
  PtxModule *module = parse_text(text);
  free(text);
  GpuConfig config = config_default();
  lower_select(&(Lowering){module, arrlast(module->functions), .config = &config});
  return module;
}

/* The body works on the volatile loads %a, %b, %c (words) and %x, %y (f32), and %p and %q are the
 * kernel's pointers. Returns the letters that lie between its two barriers. */
static const char *letters(const char *body) {
  PtxModule *module = selected(xasprintf(
      MODULE_HEADER
      ".const .b32 table[8]; .shared .b32 tile[64];\n"
      ".entry k(.param .u64 first, .param .u64 second, .param .u32 count) {\n"
      ".reg .b32 %%a, %%b, %%c, %%r<9>; .reg .f32 %%x, %%y, %%f<9>; .reg .f64 %%g<3>;\n"
      ".reg .b64 %%p, %%q, %%d<9>; .reg .pred %%t<4>;\n"
      "ld.volatile.shared.u64 %%p, [tile]; ld.volatile.shared.v2.f32 {%%x, %%y}, [tile];\n"
      "mov.u32 %%r0, %%tid.x; ld.volatile.shared.v4.u32 {%%a, %%b, %%c, _}, [%%r0]; bar.sync 0;\n"
      "ld.param.u64 %%d0, [second]; cvta.to.global.u64 %%q, %%d0; %s; bar.sync 0; ret; }",
      body));
  static char text[256];
  const PtxFunction *function = module->functions[0];
  size_t length = 0;
  for (int i = 0; i < arrlen(function->instructions); i++)
    if (!function->instructions[i].is_folded)
      text[length++] = letter_of(&function->instructions[i]);
  text[length] = 0;
  *strrchr(text, '|') = 0;
  ptx_free(module);
  return strchr(text, '|') + 1;
}

#define KEEP "; st.global.u32 [%p], %r1"
#define KEEP_REAL "; st.global.f32 [%p], %f1"
#define CHECK(body, expected) assert_string_equal(letters(body), expected)

static void constants_become_operands(void **state) {
  (void)state;
  CHECK("ld.param.u32 %r2, [count]; add.s32 %r1, %a, %r2" KEEP, "iG");
  CHECK("ld.const.u32 %r2, [table+4]; xor.b32 %r1, %a, %r2" KEEP, "iG");
  CHECK("mov.u32 %r2, %ctaid.x; mov.u32 %r3, %ntid.x; mad.lo.s32 %r1, %r2, %r3, %a" KEEP, "tiG");
  /* An instruction has room for one, and a store for none. */
  CHECK("ld.param.u32 %r2, [count]; add.s32 %r1, %r2, 5" KEEP, "iiG");
  CHECK("mov.u32 %r1, 5" KEEP, "iG");
  CHECK("mov.u32 %r1, 0" KEEP, "G");
  CHECK(
      "mov.u64 %d1, table; cvt.u64.u32 %d2, %a; add.s64 %d3, %d1, %d2; ld.const.u32 %r1, "
      "[%d3]" KEEP,
      "CG");
}

static void address_arithmetic_folds(void **state) {
  (void)state;
  CHECK(
      "mul.wide.s32 %d1, %a, 4; add.s64 %d2, %p, %d1; add.s64 %d3, %d2, 8; st.global.u32 [%d3], %b",
      "iG");
  CHECK("mul.wide.s32 %d1, %a, 4; add.s64 %d2, %q, %d1; st.global.u32 [%d2], %b", "iiG");
  CHECK("cvt.s64.s32 %d1, %a; shl.b64 %d2, %d1, 2; add.s64 %d3, %q, %d2; st.global.u32 [%d3], %b",
        "iiiG");
  /* A shared address has 32 bits, whatever the PTX says. */
  CHECK(
      "mov.u64 %d1, tile; cvt.s64.s32 %d2, %a; shl.b64 %d3, %d2, 2; add.s64 %d4, %d1, %d3;"
      "st.shared.u32 [%d4], %b",
      "iS");
}

static void operations_fuse(void **state) {
  (void)state;
  CHECK("add.s32 %r2, %a, %b; sub.s32 %r1, %r2, %c" KEEP, "iG");
  CHECK("not.b32 %r2, %a; and.b32 %r3, %r2, %b; or.b32 %r1, %r3, %c" KEEP, "iG");
  CHECK("neg.f32 %f2, %x; abs.f32 %f3, %y; mul.f32 %f4, %f2, %f3; add.f32 %f1, %f4, %x" KEEP_REAL,
        "fG");
  CHECK("mul.rn.f32 %f2, %x, %y; add.rn.f32 %f1, %f2, %x" KEEP_REAL, "ffG");
  CHECK(
      "setp.lt.s32 %t1, %a, %b; setp.lt.s32 %t2, %b, %c; and.pred %t3, %t1, %t2;"
      "not.pred %t0, %t3; @%t0 st.global.u32 [%p], %a",
      "iiG");
}

static void sequences_expand(void **state) {
  (void)state;
  CHECK("div.u32 %r1, %a, %b" KEEP, "csiciiiiiiiiiiiiiiG");
  CHECK("div.approx.ftz.f32 %f1, %x, %y" KEEP_REAL, "sfG");
  CHECK("sin.approx.f32 %f1, %x" KEEP_REAL, "fsG");
  CHECK("ex2.approx.f32 %f1, %x" KEEP_REAL, "ifsfG");
  CHECK("cvt.f64.f32 %g1, %x; mul.f64 %g2, %g1, %g1; cvt.rn.f32.f64 %f1, %g2" KEEP_REAL, "cdcG");
  CHECK("add.s64 %d1, %p, %q; st.global.u64 [%p], %d1", "iiG");
  const char *both =
      letters("div.u32 %r2, %a, %b; rem.u32 %r3, %c, %b; add.s32 %r1, %r2, %r3" KEEP);
  assert_ptr_equal(strchr(both, 's'), strrchr(both, 's')); /* one reciprocal serves both */
}

static void what_is_not_needed_goes(void **state) {
  (void)state;
  CHECK("ld.global.u32 %r2, [%p]; mul.lo.s32 %r3, %r2, %a", "");
  CHECK("ld.volatile.global.u32 %r2, [%p]", "G");
  CHECK("atom.global.add.u32 %r2, [%p], %a", "R");
  CHECK("xor.b32 %r2, %a, %b; mov.b32 %r3, %a; xor.b32 %r4, %r3, %b; mul.lo.s32 %r1, %r2, %r4" KEEP,
        "iiG");
}

static void short_branches_become_guards(void **state) {
  (void)state;
  CHECK("setp.eq.s32 %t1, %a, 0; @%t1 bra over; st.global.u32 [%p], %b; over: mov.b32 %r1, %c" KEEP,
        "iGG");
  CHECK(
      "setp.eq.s32 %t1, %a, 0; @%t1 bra over; setp.lt.s32 %t2, %b, %c; @!%t2 bra over;"
      "st.global.u32 [%p], %b; over: mov.b32 %r1, %c" KEEP,
      "iiGG");
  /* A longer one keeps its branch, and gains a convergence barrier. */
  CHECK("setp.eq.s32 %t1, %a, 0; @%t1 bra over; membar.cta; over: mov.b32 %r1, %c" KEEP, "ib?biiG");
}

static void a_divisor_is_inverted_outside_its_loop(void **state) {
  (void)state;
  const char *code = letters(
      "again: .pragma \"nounroll\"; ld.volatile.global.u32 %r2, [%p];"
      "div.u32 %r1, %r2, %b; setp.ne.s32 %t1, %r1, 0; @%t1 bra again");
  assert_true(strchr(code, 's') && strchr(code, 's') < strchr(code, 'G'));
}

#define FOUR_LOADS                                                                     \
  "ld.shared.u32 %r3, [%d3]; ld.shared.u32 %r4, [%d3+4]; ld.shared.u32 %r5, [%d3+12];" \
  "ld.shared.u32 %r6, [%d3+8]; st.global.v4.u32 [%p], {%r3, %r4, %r5, %r6}"
#define ROW(bytes) "mov.u64 %d1, tile; mul.wide.u32 %d2, %a, " #bytes "; add.s64 %d3, %d1, %d2;"

static void aligned_shared_loads_join(void **state) {
  (void)state;
  CHECK(ROW(64) FOUR_LOADS, "iSG");
  CHECK(ROW(8) FOUR_LOADS, "iSSG");
  CHECK(ROW(68) FOUR_LOADS, "iSSSSG");
  CHECK(ROW(64) "ld.shared.u32 %r3, [%d3]; st.shared.u32 [%b], %c; ld.shared.u32 %r4, [%d3+4];"
                "st.global.v2.u32 [%p], {%r3, %r4}", "iSSSG");
}

static void source_lines_survive(void **state) {
  (void)state;
  PtxModule *module = selected(
      kernel_text(".loc 1 7 0\n ld.param.u64 %rd0, [a]; ld.global.u32 %r0, [%rd0];\n"
                  ".loc 1 8 0\n div.u32 %r1, 100, %r0;\n .loc 1 9 0\n st.global.u32 [%rd0], %r1;"));
  const PtxFunction *function = module->functions[0];
  for (int i = 0; i < arrlen(function->instructions); i++) {
    char letter = letter_of(&function->instructions[i]);
    if (letter == 's' || letter == 'c') assert_int_equal(function->instructions[i].source.line, 8);
    assert_in_range(function->instructions[i].source.line, 7, 9);
  }
  ptx_free(module);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(constants_become_operands),
                                     cmocka_unit_test(address_arithmetic_folds),
                                     cmocka_unit_test(operations_fuse),
                                     cmocka_unit_test(sequences_expand),
                                     cmocka_unit_test(what_is_not_needed_goes),
                                     cmocka_unit_test(short_branches_become_guards),
                                     cmocka_unit_test(a_divisor_is_inverted_outside_its_loop),
                                     cmocka_unit_test(aligned_shared_loads_join),
                                     cmocka_unit_test(source_lines_survive)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
