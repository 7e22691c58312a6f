/* The device headers and libdevice, through programs that check their own results. */
#include <string.h>

#include "base/file.h"
#include "tests/support/test.h"

static void prints_ok(void **name) {
  Outcome run = shell("heddle run --engine model \"$ROOT/tests/cc/programs/%s.cu\"", (char *)*name);
  assert_status(run, 0);
  assert_string_equal(run.out, "ok\n");
}

/* So that what a program claims is what NVIDIA's headers do. */
static void prints_ok_with_nvcc(void **name) {
  if (!file_exists("/usr/local/cuda/bin/nvcc")) skip();
  Outcome run =
      shell("heddle run --engine functional --compiler nvcc \"$ROOT/tests/cc/programs/%s.cu\"",
            (char *)*name);
  assert_status(run, 0);
  assert_string_equal(run.out, "ok\n");
}

/* The program multiplies halves, bfloat16 and tf32, each on tensor cores if the GPU's take it. */
static void the_libraries_stand_ins_work_and_are_named(void **state) {
  (void)state;
  const char *const cases[][2] = {{"gtx480", "0\n"}, {"v100", "5\n"}, {"a100", "10\n"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome run = shell(
        "heddle run --engine functional --gpu %s --stats s.json "
        "\"$ROOT/tests/cc/programs/standins.cu\"",
        cases[i][0]);
    assert_status(run, 0);
    assert_string_equal(run.out, "ok\n");
    assert_contains(run.err, "launches are Heddle's stand-ins");
    assert_string_equal(shell("grep -o tensor_gemm s.json | wc -l").out, cases[i][1]);
  }
}

static void structures_are_copied_as_widely_as_they_are_aligned(void **state) {
  (void)state;
  const char *const ways[] = {"", "-rdc=true"};
  for (size_t i = 0; i < COUNT_OF(ways); i++) {
    Outcome run = shell(
        "heddle cc %s \"$ROOT/tests/cc/programs/copies.cu\" -o copies && "
        "heddle run --engine functional ./copies",
        ways[i]);
    assert_string_equal(run.out, "ok\n");
    run = shell(
        "grep -aoE '(ld|st)\\.(global|shared)[.a-z0-9]*' copies | LC_ALL=C sort | uniq -c | xargs");
    assert_string_equal(run.out,
                        "33 ld.global.u32 3 ld.global.v4.u32 1 ld.shared.v4.u32 "
                        "33 st.global.u32 4 st.global.v4.u32 1 st.shared.v4.u32\n");
  }
}

static void small_functions_become_instructions(void **state) {
  (void)state;
  scratch_write("small.cu",
                "__global__ void k(float *p, int *q) {\n"
                "  *p = fmaf(sqrtf(*p), expf(p[1]), fminf(p[2], p[3]));\n"
                "  atomicAdd(q, __popc(min(q[1], q[2])));\n"
                "}\n");
  assert_status(shell("heddle cc -ptx small.cu"), 0);
  const char *ptx = scratch_read("small.ptx");
  assert_contains(ptx, "sqrt.rn.f32");
  assert_contains(ptx, "popc.b32");
  assert_null(strstr(ptx, "call"));
  assert_null(strstr(ptx, ".h\"")); /* so a fault in atomicAdd names the program's line */
}

/* The same lines are compiled against both sets of headers, and must print the same. */
static void layouts_are_those_of_cuda_13(void **state) {
  (void)state;
  if (!file_exists("/usr/local/cuda/include/cuda_runtime_api.h")) skip();
  const char *print =
      "c++ -w -I\"%s/include\" \"$ROOT/tests/cc/programs/layouts.cc\" -o layouts && ./layouts";
  Outcome theirs = shell(print, "/usr/local/cuda"), ours = shell(print, "$(heddle cc --cuda-dir)");
  assert_status(theirs, 0);
  assert_contains(theirs.out, "cudaDeviceProp 1008 8");
  assert_string_equal(ours.out, theirs.out);
}

#define PROGRAM(name) {name, prints_ok, .initial_state = name}

int main(void) {
  const struct CMUnitTest tests[] = {
      PROGRAM("groups"),
      PROGRAM("half"),
      PROGRAM("intrinsics"),
      PROGRAM("library"),
      PROGRAM("narrow"),
      PROGRAM("overloads"),
      PROGRAM("scoped_atomics"),
      PROGRAM("templates"),
      PROGRAM("textures"),
      cmocka_unit_test(the_libraries_stand_ins_work_and_are_named),
      {"groups with nvcc", prints_ok_with_nvcc, .initial_state = "groups"},
      cmocka_unit_test(structures_are_copied_as_widely_as_they_are_aligned),
      cmocka_unit_test(small_functions_become_instructions),
      cmocka_unit_test(layouts_are_those_of_cuda_13),
  };
  return cmocka_run_group_tests_name("device", tests, NULL, NULL);
}
