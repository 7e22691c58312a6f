/* The stand-in for CUDA's runtime, through programs that check themselves. */
#include <string.h>

#include "base/json.h"
#include "tests/support/test.h"

static void assert_says_ok(Outcome outcome) {
  if (outcome.status || strcmp(outcome.out, "ok\n") != 0)
    fail_msg("status %d\n%s%s", outcome.status, outcome.out, outcome.err);
}

static void run_ok(void **state, const char *options, const char *program, const char *arguments) {
  assert_says_ok(shell("heddle run --compiler %s %s \"$ROOT/tests/runtime/%s.cu\" %s",
                       compiler_of(state), options, program, arguments));
}

/* reuse15 has DeNovo, whose L1s keep what they write. */
static const char *const machines[] = {"--engine functional", "--engine model",
                                       "--engine model --gpu reuse15"};

static void the_host_and_kernels_share_one_copy(void **state) {
  for (size_t i = 0; i < COUNT_OF(machines); i++) {
    run_ok(state, machines[i], "one_copy", "");
    run_ok(state, machines[i], "side_by_side", "");
  }
}

static json_t *kernels_with_shift(void **state, const char *shift) {
  run_ok(state, "--engine model --stats s.json", "one_copy", shift);
  json_t *kernels = json_object_get(json_loads(scratch_read("s.json"), 0, NULL), "kernels");
  assert_true(json_array_size(kernels) > 0);
  return kernels;
}

static void cycles_ignore_where_the_host_put_its_memory(void **state) {
  assert_true(json_equal(kernels_with_shift(state, "0"), kernels_with_shift(state, "1200")));
}

static void managed_variables_link_across_files(void **state) {
  (void)state;
  scratch_write("first.cu",
                "__managed__ int first = 1;\n"
                "extern __managed__ int second;\n"
                "__global__ void multiply() { first *= 10, second *= 10; }\n");
  scratch_write("second.cu",
                "#include <stdio.h>\n"
                "__managed__ int second = 2;\n"
                "extern __managed__ int first;\n"
                "__global__ void multiply();\n"
                "int main() {\n"
                "  first++, second++;\n"
                "  multiply<<<1, 1>>>();\n"
                "  cudaDeviceSynchronize();\n"
                "  puts(first == 20 && second == 30 ? \"ok\" : \"WRONG\");\n"
                "}\n");
  assert_says_ok(shell("heddle cc -rdc=true first.cu second.cu -o both && heddle run ./both"));
}

static void what_cuda_forbids_is_refused(void **state) {
  run_ok(state, "--engine functional", "refusals", "");
}

static void a_limit_on_the_process_is_a_limit_on_allocations(void **state) {
  (void)state;
  assert_says_ok(shell("ulimit -v 4000000 && heddle run \"$ROOT/tests/runtime/exhaust.cu\""));
  assert_says_ok(
      shell("ulimit -d 4000000 && heddle run --engine model --gpu v100 "
            "\"$ROOT/tests/runtime/exhaust.cu\""));
}

#define OURS "\"$(dirname \"$(command -v heddle)\")/../lib/heddle/libcudart.so.13\""
#define NAMES_IN(library) "nm -D --defined-only -j " library " | sed 's/@.*//' | sort -u"

static void only_cuda_is_exported(void **state) {
  (void)state;
  Outcome outcome = shell(NAMES_IN(OURS) " | grep -vE '^(__)?cu(da)?[A-Z]'");
  assert_string_equal(outcome.out, "libcudart.so.13\n");
}

static void all_that_nvidia_exports_is_exported(void **state) {
  (void)state;
  if (shell(
          "cp -s \"$(dirname \"$(realpath \"$(command -v nvcc)\")\")\"/../lib64/libcudart.so.13 .")
          .status)
    skip();
  Outcome outcome =
      shell(NAMES_IN("libcudart.so.13") " >theirs && grep -q cudaMalloc theirs && " NAMES_IN(
          OURS) " | comm -13 - theirs");
  assert_status(outcome, 0);
  assert_string_equal(outcome.out, "");
}

static void build_c(const char *source, const char *options) {
  scratch_write("user.c", source);
  assert_status(shell("heddle cc user.c -o user %s", options), 0);
}

static void an_unsupported_call_is_named(void **state) {
  (void)state;
  build_c("void cudaMemcpy3DPeer_ptds(void);\nint main(void) { cudaMemcpy3DPeer_ptds(); }\n", "");
  Outcome outcome = shell("heddle run ./user");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "uses cudaMemcpy3DPeer, which is not supported");
}

static void a_library_of_nvidias_is_named(void **state) {
  (void)state;
  scratch_write("blas.c", "int cublasCreate_v2(void) { return 1; }\n");
  assert_status(shell("cc -shared -fPIC blas.c -o libcublas.so"), 0);
  build_c(
      "int cublasCreate_v2(void), cudaDeviceSynchronize(void);\n"
      "int main(void) { return cublasCreate_v2() && cudaDeviceSynchronize(); }\n",
      "./libcublas.so");
  Outcome outcome = shell("heddle run ./user");
  assert_status(outcome, 125);
  assert_contains(outcome.err, "libcublas.so");
}

static void an_unloaded_library_leaves_no_names_behind(void **state) {
  assert_status(shell("heddle cc --compiler %s -DLIBRARY -shared -Xcompiler -fPIC "
                      "\"$ROOT/tests/runtime/unloaded.cu\" -o library.so",
                      compiler_of(state)),
                0);
  run_ok(state, "--engine functional", "unloaded", "");
}

static void an_estimate_of_registers_refuses_only_what_is_far_too_large(void **state) {
  (void)state;
  const char *run = "heddle run --engine functional %s \"$ROOT/tests/runtime/crowded.cu\"";
  assert_string_equal(shell(run, "").out, "ok\n");
  assert_string_equal(shell(run, "--opt none").out, "ok\n");
}

static void the_driver_api_runs_ptx(void **state) {
  (void)state;
  const char *run = "heddle run --engine model \"$ROOT/tests/runtime/driver_api.cu\" %s";
  assert_string_equal(shell(run, "").out, "ok\n");
  scratch_write("bad.ptx", ".version 7.0\n.target sm_70\n.address_size 64\nnonsense\n");
  Outcome bad = shell(run, "bad.ptx");
  assert_status(bad, 125);
  assert_contains(bad.err, "bad.ptx:4");
  scratch_write("add.cu",
                "__device__ unsigned base = 5;\n"
                "extern \"C\" __global__ void add(unsigned amount, unsigned *values) {\n"
                "  values[threadIdx.x] += threadIdx.x * amount + base;\n}\n");
  assert_status(shell("printf 'P\\355U\\272' >add.fatbin && heddle cc -fatbin add.cu"), 0);
  assert_string_equal(shell(run, "add.fatbin").out, "ok\n");
}

static void the_driver_is_found_by_its_own_name(void **state) {
  (void)state;
  scratch_write(
      "user.c",
      "#include <dlfcn.h>\nint main(void) {\n"
      "  int (*init)(int) = (int (*)(int))dlsym(dlopen(\"libcuda.so.1\", RTLD_NOW), \"cuInit\");\n"
      "  return !init || init(0);\n}\n");
  assert_status(shell("cc user.c -o user && heddle run --engine functional ./user"), 0);
  scratch_write("user.c", "int cuInit(int);\nint main(void) { return cuInit(0); }\n");
  assert_status(shell("cc user.c -o user -L\"$(heddle cc --cuda-dir)/lib64\" -l:libcuda.so.1 && "
                      "heddle run --engine functional ./user"),
                0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_estimate_of_registers_refuses_only_what_is_far_too_large),
      cmocka_unit_test(the_driver_api_runs_ptx),
      cmocka_unit_test(the_driver_is_found_by_its_own_name),
      WITH_BOTH_COMPILERS(the_host_and_kernels_share_one_copy),
      WITH_BOTH_COMPILERS(cycles_ignore_where_the_host_put_its_memory),
      cmocka_unit_test(managed_variables_link_across_files),
      WITH_BOTH_COMPILERS(an_unloaded_library_leaves_no_names_behind),
      WITH_BOTH_COMPILERS(what_cuda_forbids_is_refused),
      cmocka_unit_test(a_limit_on_the_process_is_a_limit_on_allocations),
      cmocka_unit_test(only_cuda_is_exported),
      cmocka_unit_test(all_that_nvidia_exports_is_exported),
      cmocka_unit_test(an_unsupported_call_is_named),
      cmocka_unit_test(a_library_of_nvidias_is_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
