/* A study's shipped workloads fill the GPU that it runs on. */
#include "sw/sweep/study.h"
#include "tests/support/test.h"

/* The runs are stopped at once: only what they were asked to do matters. */
static const char *arguments_on(const char *gpu) {
  assert_status(
      shell("printf '[study]\\nworkloads = registers\\n[programs]\\nown = chacha 64\\n[options]\\n"
            "engine = model\\nopt = none\\nmax-cycles = 1\\ngpu = %s\\n' >s.ini && "
            "rm -rf out && heddle sweep s.ini -o out",
            gpu),
      125);
  return shell("grep -ho '\"command\": [^]]*' out/chacha*.json out/own*.json | tr -dc '0-9\\n'")
      .out;
}

static void the_baseline_s_gpu_picks_the_size(void **state) {
  (void)state;
  assert_string_equal(arguments_on("gtx480"), "30720\n64\n");
  assert_string_equal(arguments_on("v100"), "163840\n64\n");
}

static void each_size_is_a_program(void **state) {
  (void)state;
  scratch_write("s.ini",
                "[study]\nworkloads = matmul\n[programs]\nheat = jacobi {n} {Steps}\n"
                "as-is = jacobi ${m}\n[sizes]\nn = 32, 64\nsteps = 1\nworkloads = 10% 12% 35%\n"
                "[options]\nengine = functional\ngpu = gtx480\n");
  assert_status(shell("rm -rf out && heddle sweep s.ini -o out"), 125);
  assert_string_equal(shell("cut -d, -f1,4 out/results.csv | xargs").out,
                      "program,status matmul/16,0 matmul/64,0 heat/32/1,0 heat/64/1,0 as-is,2\n");
  assert_contains(shell("cat out/heat_64*.json").out, "[\"jacobi\", \"64\", \"1\"]");
  assert_contains(shell("cat out/matmul_64*.json").out, "[\"matmul\", \"64\"]");
}

static void a_file_of_its_name_does_not_replace_a_workload(void **state) {
  (void)state;
  scratch_write("reduce", "#!/bin/sh\nexec heddle run chain 0 1 32 1\n");
  scratch_write("s.ini",
                "[study]\nworkloads = reduce\n[programs]\nown = reduce\n[sizes]\nworkloads = 1%\n"
                "[options]\nengine = functional\ngpu = gtx480\n");
  assert_status(shell("chmod +x reduce && rm -rf out && heddle sweep s.ini -o out && rm reduce"),
                0);
  assert_string_equal(shell("grep -l chain out/*.json | cut -d- -f1").out, "out/own\n");
  assert_contains(shell("cat out/reduce*.json").out, "[\"reduce\", \"5\"]");
}

/* The labels of a study's programs, and then its notes. */
static const char *programs_of(const char *workloads, const char *gpus) {
  Study study;
  Error error = {0};
  const char *path = scratch_write(
      "s.ini", xasprintf("[study]\nworkloads = %s\n[options]\ngpu = %s\n", workloads, gpus));
  assert_ok(study_read(&study, path, &(StudyRequest){0}, &error), &error);
  char *text = xstrdup("");
  for (size_t i = 0; i < arrlenu(study.programs); i++)
    words_append(&text, " ", study.programs[i].label);
  for (size_t i = 0; i < arrlenu(study.notes); i++) words_append(&text, "; ", study.notes[i]);
  study_free(&study);
  return text;
}

static void a_set_has_only_what_is_fit_for_the_study(void **state) {
  (void)state;
  assert_contains(
      programs_of("all", "v100"),
      "chacha collatz colour convolve dct diffusion duet edges fft flux gemm gesummv hgemm ");
  assert_string_equal(programs_of("learning", "v100 gtx480"),
                      "attention layernorm softmax transformer; hgemm is left out: it needs sm_70, "
                      "and gtx480 is sm_20");
  assert_string_equal(programs_of("learning hgemm", "gtx480"),
                      "attention hgemm layernorm softmax transformer");
  assert_string_equal(programs_of("check", "gtx480"), "corners early_exit spinlock");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_file_of_its_name_does_not_replace_a_workload),
      cmocka_unit_test(a_set_has_only_what_is_fit_for_the_study),
      cmocka_unit_test(each_size_is_a_program),
      cmocka_unit_test(the_baseline_s_gpu_picks_the_size)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
