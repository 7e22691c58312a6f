/* nvcc's options do under heddle cc what they do under nvcc, and its outputs destroy nothing. */
#include <string.h>

#include "tests/support/test.h"

#define RUN "heddle run --engine functional "
#define OPENMP "\"$ROOT/tests/cc/programs/openmp.cu\""

static void assert_prints(Outcome outcome, const char *text) {
  assert_status(outcome, 0);
  assert_string_equal(outcome.out, text);
}

static void assert_refused(Outcome outcome, const char *cause) {
  assert_status(outcome, 125);
  assert_contains(outcome.err, cause);
}

static void openmp_runs_on_many_threads(void **state) {
  (void)state;
  assert_prints(shell(RUN OPENMP), "ok\n");
  scratch_write("other.cpp",
                "#include <omp.h>\n"
                "int thread_in_cxx() { return omp_get_thread_num(); }\n"
                "int threads_of_cxx() {\n"
                "  int count = 0;\n"
                "#pragma omp parallel reduction(+ : count)\n"
                "  count++;\n"
                "  return count;\n"
                "}\n");
  assert_prints(shell("heddle cc -Xcompiler -fopenmp -DWITH_CXX -c other.cpp " OPENMP " && "
                      "g++ other.o openmp.o -L\"$(heddle cc --cuda-dir)/lib64\" -lgomp -lcudart "
                      "-o mixed && " RUN "./mixed"),
                "ok\n");
}

static void run_takes_options_from_the_environment(void **state) {
  (void)state;
  assert_status(shell("mkdir 'my headers' && echo '#define C 3' >'my headers/c.h'"), 0);
  scratch_write("sum.cu", "#include <c.h>\nint main() { printf(\"%d\\n\", A + B + C); }\n");
  const char *run = "NVCC_PREPEND_FLAGS='-I\"my headers\"' NVCC_APPEND_FLAGS=%s " RUN "sum.cu";
  assert_prints(shell(run, "-DA=10,B=20"), "33\n");
  assert_prints(shell(run, "'-DA=max(1\\,40) -DB=0'"), "43\n");
  assert_refused(shell(run, "-wrong"), "NVCC_APPEND_FLAGS");
}

static void the_last_word_on_arithmetic_holds(void **state) {
  (void)state;
  scratch_write("maths.cu",
                "__global__ void k(float *p) { *p = sqrtf(p[1] / p[2]) * p[3] + p[4]; }\n");
  static const char *const cases[][4] = {
      {"-use_fast_math", "div.approx.ftz.f32", "sqrt.approx.ftz.f32", "fma.rn.ftz.f32"},
      {"-ftz=false -prec-div=true -use_fast_math -fmad=false", "div.rn.f32", "sqrt.approx.f32",
       "mul.rn.f32"},
      {"-ftz=true -prec-div=false -ftz=false", "div.full.f32", "sqrt.rn.f32", "fma.rn.f32"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_status(shell("heddle cc -ptx maths.cu %s", cases[i][0]), 0);
    for (int k = 1; k < 4; k++) assert_contains(scratch_read("maths.ptx"), cases[i][k]);
  }
  assert_refused(shell("heddle cc -ptx maths.cu -ftz=1"), "unknown -ftz '1'");

  /* The device link has none of the options. */
  Outcome linked = shell(
      "heddle cc -dc -use_fast_math -Xptxas -v,-dlcm=cg maths.cu && heddle cc -dlink maths.o && "
      "grep -ao -e div.approx.ftz.f32 -e dlcm=cg a_dlink.o | sort -u");
  assert_prints(linked, "div.approx.ftz.f32\ndlcm=cg\n");
}

static void the_language_and_default_stream_can_be_named(void **state) {
  (void)state;
  scratch_write("stream.c", "#if CUDA_API_PER_THREAD_DEFAULT_STREAM != 1\n#error legacy\n#endif\n");
  assert_status(shell("heddle cc --default-stream per-thread -c stream.c"), 0);
  assert_refused(shell("heddle cc --default-stream legacy -c stream.c"), "#error legacy");
  scratch_write("plain.cu", "#ifdef __cplusplus\n#error not C\n#endif\nint class;\n");
  assert_status(shell("heddle cc -x c -c plain.cu"), 0);
}

static void the_oldest_architecture_named_is_the_target(void **state) {
  (void)state;
  scratch_write("arch.cu", "__device__ int arch = __CUDA_ARCH__;\n");
  static const char *const cases[][3] = {
      {"", "= 750;", ".target sm_75"},
      {"-arch=sm_90a", "= 800;", ".target sm_80"},
      {"-gencode arch=compute_80,code=sm_80 -gencode arch=compute_35,code=sm_35", "= 700;",
       ".target sm_75"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    assert_status(shell("heddle cc -ptx %s arch.cu", cases[i][0]), 0);
    assert_contains(scratch_read("arch.ptx"), cases[i][1]);
    assert_contains(scratch_read("arch.ptx"), cases[i][2]);
  }
  /* CUB refuses to run unless this is the architecture that it was compiled for. */
  scratch_write(
      "version.cu",
      "__global__ void k() {}\nint main() {\n  cudaFuncAttributes all;\n"
      "  return cudaFuncGetAttributes(&all, k) || all.ptxVersion * 10 != __CUDA_ARCH_LIST__;\n}\n");
  assert_status(
      shell(
          "heddle cc -arch=sm_60 version.cu && heddle run --gpu a100 --engine functional ./a.out"),
      0);
  assert_refused(shell("heddle cc -ptx -arch=volta arch.cu"), "'volta' names no architecture");
}

static void a_missing_library_is_named(void **state) {
  (void)state;
  scratch_write("header.cu", "#include <cusparse.h>\n");
  assert_refused(shell(RUN "header.cu"), "it needs cuSPARSE, which Heddle does not have");
  scratch_write("part.c",
                "int cublasZgemm_v2(void);\nint main(void) { return cublasZgemm_v2(); }\n");
  Outcome part = shell("heddle cc part.c -lcublas");
  assert_refused(part, "it needs cuBLAS, which Heddle has only in part");
  assert_contains(part.err, "cublasZgemm_v2");
  scratch_write("call.c", "int cufftPlan1d(void);\nint main(void) { return cufftPlan1d(); }\n");
  assert_refused(shell("heddle cc call.c -L/usr/local/cuda/lib64 -lcufft"), "it needs cuFFT");
  scratch_write("idle.c", "int main(void) { return 0; }\n");
  assert_status(shell("heddle cc idle.c -lcublas -lcurand_static"), 0);
}

static void an_output_replaces_only_its_own_kind(void **state) {
  (void)state;
  const char *header = "#define N 0 /* see: a.c */\n", *makefile = "a: a.c\n\tcc a.c\n";
  scratch_write("a.c", "#include \"a.h\"\nint main(void) { return N; }\n");
  scratch_write("a.h", header);
  scratch_write("Makefile", makefile);
  static const char *const slips[] = {"-o a.h",         "-c -o a.h",      "-E -o a.h",
                                      "-M -o a.h",      "-c -MD -MF a.h", "-lib -o a.h",
                                      "-M -MF Makefile"};
  for (size_t i = 0; i < COUNT_OF(slips); i++)
    assert_refused(shell("heddle cc a.c %s", slips[i]), "will not replace");
  assert_refused(shell("heddle cc -c a.c -MD -MF a.c"), "would overwrite the input");
  assert_refused(shell("heddle cc -c a.c -MD -MF x -o x"), "both name x");
  assert_string_equal(scratch_read("a.h"), header);
  assert_string_equal(scratch_read("Makefile"), makefile);

  static const char *const again[] = {"-o app",      "-c -MMD -MP -MF a.dep", "-lib -o liba.a",
                                      "-E -o a.txt", "-M -o depends",         "-c -o /dev/null"};
  for (size_t i = 0; i < COUNT_OF(again); i++)
    assert_status(shell("heddle cc a.c %s && heddle cc a.c %s", again[i], again[i]), 0);
  assert_contains(scratch_read("a.dep"), "a.o: a.c a.h");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(openmp_runs_on_many_threads),
      cmocka_unit_test(run_takes_options_from_the_environment),
      cmocka_unit_test(the_last_word_on_arithmetic_holds),
      cmocka_unit_test(the_language_and_default_stream_can_be_named),
      cmocka_unit_test(the_oldest_architecture_named_is_the_target),
      cmocka_unit_test(a_missing_library_is_named),
      cmocka_unit_test(an_output_replaces_only_its_own_kind),
  };
  return cmocka_run_group_tests_name("nvcc_options", tests, NULL, NULL);
}
