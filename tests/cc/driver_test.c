/* heddle cc as a stand-in for nvcc, and the cache of executables behind heddle run. */
#include <string.h>

#include "base/file.h"
#include "tests/support/test.h"

#define RUN "heddle run --engine functional "

static void write_answer_kernel(const char *name) {
  scratch_write(name,
                "#include <stdio.h>\n"
                "#include \"answer.h\"\n"
                "__global__ void say() { printf(\"%d\\n\", ANSWER); }\n"
                "int main() { say<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n");
}

static void assert_prints(Outcome outcome, const char *text) {
  assert_status(outcome, 0);
  assert_string_equal(outcome.out, text);
}

static void an_old_makefile_builds_through_the_toolkit_folder(void **state) {
  (void)state;
  scratch_write(
      "main.c",
      "#include <cuda_runtime.h>\n"
      "void launch(int);\n"
      "int main(void) { int class = 6; launch(class); return cudaThreadSynchronize(); }\n");
  scratch_write("kernel.cu",
                "#include <cuda.h>\n"
                "__global__ void say(int n) { printf(\"%d\\n\", n * FACTOR); }\n"
                "extern \"C\" void launch(int n) { say<<<1, 1>>>(n); }\n");
  scratch_write(
      "Makefile",
      "app: main.c kernel.cu\n"
      "\tnvcc -O3 -arch sm_13 -gencode=arch=compute_20,code=\\\"sm_20,compute_20\\\" -MMD \\\n"
      "\t  -Xptxas -v -Xcompiler -m64,-Wall -use_fast_math -I/usr/local/cuda/include \\\n"
      "\t  -c kernel.cu main.c\n"
      "\tgcc main.o kernel.o -L\"$(CUDA_DIR)/lib64\" -lcuda -lcudart -o app\n");
  assert_prints(
      shell("export CUDA_DIR=\"$(heddle cc --cuda-dir)\" && "
            "PATH=\"$CUDA_DIR/bin:$PATH\" NVCC_APPEND_FLAGS=-DFACTOR=7 MAKEFLAGS= make -s && " RUN
            "./app"),
      "42\n");
  assert_contains(scratch_read("kernel.d"), "kernel.o: kernel.cu");
}

static void device_code_links_across_objects_and_libraries(void **state) {
  (void)state;
  scratch_write("scale.cu",
                "__constant__ int factor;\n"
                "__device__ int scale(int n) { return n * factor; }\n"
                "static __global__ void say() { printf(\"library\\n\"); }\n"
                "void greet() { say<<<1, 1>>>(); }\n");
  scratch_write("user.cu",
                "extern __constant__ int factor;\n"
                "__device__ int scale(int);\n"
                "void greet();\n"
                "static __global__ void say() { printf(\"%d\\n\", scale(6)); }\n"
                "int main() {\n"
                "  int seven = 7;\n"
                "  cudaMemcpyToSymbol(factor, &seven, sizeof seven);\n"
                "  greet();\n"
                "  say<<<1, 1>>>();\n"
                "  return cudaDeviceSynchronize();\n"
                "}\n");
  assert_status(shell("heddle cc -dc scale.cu user.cu && heddle cc -lib scale.o -o libscale.a"), 0);
  assert_prints(shell("heddle cc user.o -L. -lscale && " RUN "./a.out"), "library\n42\n");
  assert_prints(shell("heddle cc -dlink user.o scale.o -o link.o && "
                      "heddle cc user.o scale.o link.o -o both && " RUN "./both"),
                "library\n42\n");

  Outcome alone = shell("heddle cc user.o -o alone");
  assert_status(alone, 125);
  assert_contains(alone.err, "which is not defined");
}

static void a_failed_build_names_the_cause_and_keeps_the_old_output(void **state) {
  (void)state;
  scratch_write("bessel.cu", "__global__ void k(float *p) { *p = j0f(*p); }\n");
  scratch_write("wrong.cu", "int main() { return missing; }\n");
  scratch_write("kept", "!<arch>");
  static const char *const cases[][2] = {
      {"bessel.cu", "bessel.cu: the device function j0f is not supported"},
      {"wrong.cu", "wrong.cu:1:21: error"},
      {"wrong.cu --use_fast_maths", "did you mean '--use_fast_math'"},
      {"wrong.cu -threads=2", "unknown option '-threads=2'"},
      {"wrong.cu -cubin", "-cubin is not supported"},
      {"wrong.cu -rdc=yes", "unknown -rdc 'yes'"},
      {"wrong.cu -I", "-I needs a value"},
      {"absent.cu", "cannot read absent.cu"},
      {"-c wrong.cu bessel.cu", "-o names one file"},
      {"-x cu kept", "would overwrite the input"},
      {"", "no input files"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome outcome = shell("heddle cc -o kept %s", cases[i][0]);
    assert_status(outcome, 125);
    assert_contains(outcome.err, cases[i][1]);
  }
  assert_string_equal(scratch_read("kept"), "!<arch>");
}

static void the_cache_follows_headers(void **state) {
  (void)state;
  const char *run = RUN "\"it's #1 \\$HOME.cu\"";
  write_answer_kernel("it's #1 $HOME.cu");
  scratch_write("answer.h", "#warning compiling\n#define ANSWER 1\n");
  Outcome first = shell("%s", run), second = shell("%s", run);
  assert_prints(first, "1\n");
  assert_contains(first.err, "compiling");
  assert_prints(second, "1\n");
  assert_null(strstr(second.err, "compiling"));

  /* A header that only the device reads, and that the first build never saw. */
  scratch_write("answer.h",
                "#ifdef __CUDA_ARCH__\n#include \"deep.h\"\n#else\n#define ANSWER 0\n#endif\n");
  scratch_write("deep.h", "#define ANSWER 2\n");
  assert_prints(shell("%s", run), "2\n");
  scratch_write("deep.h", "#define ANSWER 3\n");
  assert_prints(shell("%s", run), "3\n");
  assert_status(shell("rm deep.h; %s", run), 125);
}

static void chevrons_may_stand_apart(void **state) {
  (void)state;
  scratch_write("launch.h",
                "#pragma once\n"
                "#include \"./launch.h\"\n"
                "template <int n> __global__ void say() { printf(\"%d << <\\n\", n); }\n"
                "void first() { say<1> << <1,\n 1 >\n> > (); }\n");
  scratch_write(
      "apart.cu",
      "#include \"launch.h\"\n"
      "int main() { first(), say<__LINE__><<<1, 1>> >(); return cudaDeviceSynchronize(); }\n");
  assert_prints(shell(RUN "apart.cu"), "1 << <\n2 << <\n");
}

static void an_int_wraps_in_host_code(void **state) {
  (void)state;
  scratch_write("wrap.cu",
                "int main(int n, char **) {\n  int most = 2147483646 + n;\n"
                "  printf(\"%d\\n\", most + 1 < most);\n}\n");
  assert_prints(shell(RUN "wrap.cu"), "1\n");
}

static void a_launch_from_the_device_that_finds_no_kernel_is_refused(void **state) {
  (void)state;
  scratch_write("lost.cu",
                "__global__ void child(unsigned) {}\n__global__ void child(float) {}\n"
                "__global__ void parent() { child<<<1, 1>>>(true); }\n");
  Outcome outcome = shell("heddle cc -c -rdc=true lost.cu");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "only from exact types");
}

static void nvcc_is_found_behind_the_toolkit_folder(void **state) {
  (void)state;
  if (!file_exists("/usr/local/cuda/bin/nvcc")) skip();
  write_answer_kernel("real.cu");
  scratch_write("answer.h", "#ifdef __clang__\n#error not nvcc\n#endif\n#define ANSWER 4\n");
  assert_prints(shell("PATH=\"$(heddle cc --cuda-dir)/bin:$PATH\" " RUN "--compiler nvcc real.cu"),
                "4\n");
  scratch_write("answer.h", "#define ANSWER 5\n");
  assert_prints(shell(RUN "--compiler nvcc real.cu"), "5\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_old_makefile_builds_through_the_toolkit_folder),
      cmocka_unit_test(device_code_links_across_objects_and_libraries),
      cmocka_unit_test(a_failed_build_names_the_cause_and_keeps_the_old_output),
      cmocka_unit_test(the_cache_follows_headers),
      cmocka_unit_test(an_int_wraps_in_host_code),
      cmocka_unit_test(a_launch_from_the_device_that_finds_no_kernel_is_refused),
      cmocka_unit_test(chevrons_may_stand_apart),
      cmocka_unit_test(nvcc_is_found_behind_the_toolkit_folder),
  };
  return cmocka_run_group_tests_name("driver", tests, NULL, NULL);
}
