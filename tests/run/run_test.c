/* heddle run's options, exit statuses and outputs. */
#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "csim/counters/counters.h"
#include "tests/run/stats_file.h"
#include "tests/support/test.h"

#define RUN "heddle run --engine model --stats s.json "
#define RUN_ALL RUN "--profile p.json --timeline t.json "

static int build_programs(void **state) {
  (void)state;
  return shell(
             "for p in launches processes resets; do heddle cc \"$ROOT/tests/run/$p.cu\" -o $p || "
             "exit; done")
      .status;
}

static void assert_entries_add_up(json_t *stats) {
  json_t *kernels = stats_at(stats, "kernels");
  for (size_t i = 0; i < COUNTER_COUNT; i++) {
    json_int_t sum = 0;
    for (size_t n = 0; n < json_array_size(kernels); n++)
      sum += stats_number(json_array_get(kernels, n), counter_names[i]);
    assert_int_equal(sum, stats_number(stats_at(stats, "total"), counter_names[i]));
  }
}

static void the_stats_describe_the_run(void **state) {
  (void)state;
  Outcome outcome = shell("printf x | " RUN "--warp-sched LRR --set sm.blocks=3 launches 3 echo");
  assert_status(outcome, 0);
  assert_string_equal(outcome.out, "x");
  assert_contains(outcome.err, "3 launches on v100 with lrr and rr, engine model");
  json_t *stats = stats_load("s.json");
  assert_string_equal(json_string_value(stats_at(stats, "config.warp_sched")), "lrr");
  assert_string_equal(json_string_value(stats_at(stats, "kernels.2.name")), "bump<int>");
  assert_int_equal(stats_number(stats, "kernels.2.grid.1"), 2);
  assert_int_equal(stats_number(stats, "kernels.2.blocks_per_sm"), 3);
  assert_int_equal(json_array_size(stats_at(stats, "detail.blocks")), 6);
  assert_contains(scratch_read("s.json"), "\"line\": 9, \"text\": \"p[threadIdx.x]++;\"");
  assert_string_equal(
      json_string_value(json_object_get(stats_at(stats, "config.gpu_keys"), "sm.blocks")), "3");
  assert_entries_add_up(stats);
}

static void finished_kernels_outlive_the_program(void **state) {
  (void)state;
  static const struct {
    const char *command;
    int status;
  } endings[] = {
      {RUN_ALL "launches 2 exit", 7},
      {RUN_ALL "launches 2 crash", 134},
      {"mkfifo out; " RUN_ALL "launches 2 wait >out & read x <out; kill $!; wait $!", 143},
      {RUN_ALL "sh -c './launches 1 && ./launches 1 exit'", 7}};
  for (size_t i = 0; i < COUNT_OF(endings); i++) {
    assert_status(shell("rm -f s.json [pt].json; ulimit -c 0; %s", endings[i].command),
                  endings[i].status);
    json_t *stats = stats_load("s.json");
    assert_int_equal(stats_number(stats, "status"), endings[i].status);
    assert_int_equal(json_array_size(stats_at(stats, "kernels")), 2);
    assert_contains(json_string_value(stats_at(stats, "failure")),
                    endings[i].status == 7 ? "status 7" : "signal");
    assert_string_equal(json_string_value(stats_at(stats, "detail.lines.0.kernel")), "bump<int>");
    assert_contains(scratch_read("p.json"), "bump");
    assert_contains(scratch_read("t.json"), "\"launch\":2");
    assert_string_equal(shell("ls | grep tmp").out, "");
  }
}

static void only_the_chosen_launches_are_timed(void **state) {
  (void)state;
  assert_status(shell(RUN "--kernels 2-3 launches 4"), 0);
  json_t *kernels = stats_at(stats_load("s.json"), "kernels");
  for (size_t i = 0; i < 4; i++) {
    assert_int_equal(stats_number(json_array_get(kernels, i), "cycles") > 0, i == 1 || i == 2);
    assert_int_equal(stats_number(json_array_get(kernels, i), "warp_instructions"),
                     stats_number(kernels, "0.warp_instructions"));
  }
  assert_status(shell(RUN "--kernels 2-3 --coherence denovo jacobi 64 5"), 0);
}

static void the_cycle_limit_covers_all_launches(void **state) {
  (void)state;
  assert_status(shell(RUN "--max-cycles 5000 sh -c './launches 100; true'"), 124);
  assert_int_equal(stats_number(stats_load("s.json"), "total.cycles"), 5000);
  assert_status(shell("heddle run --engine functional --max-cycles 100 launches 1000000000"), 124);
  assert_status(shell("heddle run --engine functional --max-cycles 100 launches 100"), 0);
}

static void code_is_cold_after_a_reset(void **state) {
  (void)state;
  assert_status(shell(RUN "resets 16"), 0);
  json_t *kernels = stats_at(stats_load("s.json"), "kernels");
  for (size_t i = 0; i < 32; i++)
    assert_int_equal(stats_number(json_array_get(kernels, i), "instruction_misses"),
                     stats_number(json_array_get(kernels, i % 2), "instruction_misses"));
}

static void time_goes_on_after_a_fault_and_a_reset(void **state) {
  (void)state;
  assert_status(shell(RUN "resets 2 fault"), 0);
  json_t *stats = stats_load("s.json");
  json_int_t round = 0;
  for (size_t i = 0; i < 3; i++)
    round += stats_number(json_array_get(stats_at(stats, "kernels"), i), "cycles");
  /* Four blocks finish in each round. */
  assert_int_equal(stats_number(stats, "detail.blocks.4.4"),
                   round + stats_number(stats, "detail.blocks.0.4"));
  assert_status(shell(RUN "--max-cycles %lld resets 2 fault", round + 100), 124);
  assert_int_equal(stats_number(stats_load("s.json"), "total.cycles"), round + 100);
}

static void passes_take_a_profile_and_leave_the_streams_alone(void **state) {
  (void)state;
  static const char *const inputs[] = {"printf x |", "printf x >in; <in"};
  assert_status(shell(RUN "--profile plain.json launches 1"), 0);
  assert_contains(scratch_read("plain.json"), "bump");
  for (size_t i = 0; i < COUNT_OF(inputs); i++) {
    Outcome outcome =
        shell("%s " RUN "--opt trace,list --profile %zu.json launches 1 echo", inputs[i], i);
    assert_status(outcome, 0);
    assert_string_equal(outcome.out, "x");
    assert_string_equal(scratch_read(i ? "1.json" : "0.json"), scratch_read("plain.json"));
  }
}

static void calls_that_failed_are_counted(void **state) {
  (void)state;
  Outcome outcome = shell(RUN "faults 4");
  assert_contains(outcome.err, "a launch of broken is refused");
  assert_contains(outcome.err, "2 of the program's CUDA calls failed, the first with cudaErrorInv");
}

static void the_stats_say_why_a_run_failed(void **state) {
  (void)state;
  static const struct {
    const char *arguments, *kind, *cause;
    int status, failed_launches;
  } runs[] = {{"processes refused", "launch", "2048x1x1 threads is empty or too large", 0, 1},
              {"processes stream", "launch", "cudaErrorInvalidResourceHandle", 0, 1},
              {"--set sm.registers=32 processes", "launch", "does not fit an SM", 0, 2},
              {"processes fault", "launch", "illegal 4-byte store", 0, 2},
              {"--max-cycles 9 processes", "stuck", "the limit of 9 cycles", 124, 0},
              {"--kernels 3 processes", "untimed", "nothing was timed", 0, 0}};
  for (size_t i = 0; i < COUNT_OF(runs); i++) {
    Outcome outcome = shell(RUN "%s", runs[i].arguments);
    assert_status(outcome, runs[i].status);
    json_t *stats = stats_load("s.json");
    assert_int_equal(stats_number(stats, "total.failed_launches"), runs[i].failed_launches);
    assert_string_equal(json_string_value(stats_at(stats, "failure_kind")), runs[i].kind);
    assert_contains(json_string_value(stats_at(stats, "failure")), runs[i].cause);
    if (runs[i].failed_launches)
      assert_contains(outcome.err, json_string_value(stats_at(stats, "failure")));
  }
  assert_status(shell(RUN "processes"), 0);
  assert_null(json_object_get(stats_load("s.json"), "failure"));
}

static json_t *digest_of(const char *arguments) {
  assert_status(shell(RUN "%s", arguments), 0);
  return stats_at(stats_load("s.json"), "launch_digest");
}

static void the_digest_follows_the_launches_alone(void **state) {
  (void)state;
  json_t *digest = digest_of("processes");
  assert_true(json_equal(digest, digest_of("--warp-sched lrr --opt list processes")));
  assert_false(json_equal(digest, digest_of("processes backwards")));
  assert_false(json_equal(digest, digest_of("launches 2")));
}

/* Enough launches to go round the journal's ring several times. */
static void later_launches_are_summed_by_kernel(void **state) {
  (void)state;
  assert_status(shell(RUN "--kernels 1-5 --launch-entries 2 sh -c './launches 10000; ./processes'"),
                0);
  json_t *stats = stats_load("s.json"), *kernels = stats_at(stats, "kernels");
  assert_int_equal(json_array_size(kernels), 5);
  assert_null(json_object_get(json_array_get(kernels, 1), "launches"));
  assert_int_equal(stats_number(kernels, "2.launches"), 3);
  assert_int_equal(stats_number(kernels, "3.launches"), 9995);
  assert_int_equal(stats_number(kernels, "4.launches"), 2);
  assert_int_equal(stats_number(kernels, "4.grid.0"), 3);
  assert_int_equal(json_array_size(stats_at(stats, "detail.blocks")), 4);
  assert_entries_add_up(stats);
}

static void stats_can_go_to_a_pipe(void **state) {
  (void)state;
  Outcome outcome = shell(
      "mkdir space; TMPDIR=space heddle run --engine functional --stats /dev/stdout "
      "sh -c './launches 1000; ls space >during' | cat >piped.json; ls space");
  assert_string_equal(outcome.out, "");
  assert_contains(scratch_read("during"), "heddle");
  assert_int_equal(json_array_size(stats_at(stats_load("piped.json"), "kernels")), 1000);
}

static void steals_are_kept_past_the_limit_of_detail(void **state) {
  (void)state;
  assert_status(
      shell(RUN
            "--block-sched steal --set gpu.sms=2 --set sm.blocks=1 --detail 4 processes uneven"),
      0);
  json_t *blocks = stats_at(stats_load("s.json"), "detail.blocks");
  assert_int_equal(json_array_size(blocks), 8);
  assert_int_equal(stats_number(blocks, "7.3"), 1);
}

static void an_option_after_the_program_is_not_lost_in_silence(void **state) {
  (void)state;
  Outcome outcome = shell(RUN "jacobi 64 3 --warp-sched lrr");
  assert_status(outcome, STATUS_UNABLE);
  assert_contains(outcome.err, "--warp-sched comes after the program");
  outcome = shell(RUN "sh -c './launches 1; echo $0' --gpu=0");
  assert_status(outcome, 0);
  assert_string_equal(outcome.out, "--gpu=0\n");
  assert_contains(outcome.err, "--gpu=0 came after the program");
  assert_null(strstr(shell(RUN "-- launches 1 --gpu=0").err, "came after"));
  assert_null(strstr(shell(RUN "launches 1 --gpus").err, "came after"));
}

static void no_output_replaces_an_input(void **state) {
  (void)state;
  static const char *const outputs[] = {"stats", "profile", "timeline", "wave"};
  scratch_write("input.json", "[1, 2]\n");
  for (size_t i = 0; i < COUNT_OF(outputs); i++) {
    Outcome outcome = shell("heddle run --%s input.json sh -c 'echo ran'", outputs[i]);
    assert_status(outcome, STATUS_UNABLE);
    assert_string_equal(outcome.out, "");
    assert_string_equal(scratch_read("input.json"), "[1, 2]\n");
  }
}

static void a_missing_library_is_named(void **state) {
  (void)state;
  scratch_write("main.c", "int main(void) {}\n");
  Outcome outcome = shell(
      "cc -shared main.c -Wl,-soname,libcublas.so.99 -o gone.so && "
      "cc main.c -Wl,--no-as-needed gone.so -o needy && " RUN "./needy");
  assert_status(outcome, STATUS_UNABLE);
  assert_contains(outcome.err, "needs cuBLAS (libcublas.so.99)");
}

static void a_grid_too_large_for_the_dispatcher_is_refused(void **state) {
  (void)state;
  scratch_write("grid.cu",
                "__global__ void k() {}\n"
                "int main() {\n"
                "  k<<<dim3(1 << 17, 1 << 15), 1>>>();\n"
                "  return cudaGetLastError() != cudaErrorLaunchOutOfResources;\n"
                "}\n");
  Outcome outcome = shell(RUN "grid.cu");
  assert_status(outcome, 0);
  assert_contains(outcome.err, "kernel k has 4294967296 blocks");
}

static void a_gpu_file_is_found_after_the_program_changes_folder(void **state) {
  (void)state;
  scratch_write("MINE.INI", "[gpu]\nsms = 3\n");
  assert_status(shell(RUN "--gpu MINE.INI launches 1"), 0);
  assert_int_equal(stats_number(stats_load("s.json"), "config.sms"), 3);
}

static void a_size_that_matmul_cannot_take_is_not_blamed_on_the_gpu(void **state) {
  (void)state;
  Outcome outcome = shell(RUN "matmul 100");
  assert_status(outcome, 2);
  assert_contains(outcome.err, "a positive multiple of 16");
}

static void bad_requests_are_named(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"--enjine model launches", "'--engine'"},
      {"--engine modle launches", "'model'"},
      {"--warp-sched gtoo launches", "'gto'"},
      {"--set l1.mshr=4 launches", "'l1.mshrs'"},
      {"--compiler nvc launches", "'nvcc'"},
      {"--kernels 3-2 launches", "'3-2'"},
      {"--max-cycles -1 launches", "--max-cycles"},
      {"--threads 0 launches", "from 1 to 256"},
      {"--engine model --wave w.fst launches", "--wave"},
      {"--stats none/s.json launches", "none/s.json"},
      {"--stats a --timeline a launches", "--stats and --timeline both name"},
      {"--stats launches ./launches", "will not replace"},
      {"matmull", "'matmul'"},
      {"none.cu", "none.cu: No such file"},
      {"--engine model /bin/true", "never reached"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Outcome outcome = shell("heddle run %s 1", cases[i][0]);
    assert_status(outcome, 125);
    assert_contains(outcome.err, cases[i][1]);
  }
}

static void a_program_also_runs_by_itself(void **state) {
  (void)state;
  Outcome outcome = shell("./launches 2");
  assert_status(outcome, 0);
  assert_contains(outcome.err, "2 launches on v100 with gto and rr, engine lockstep");
}

static void progress_shows_only_on_a_terminal(void **state) {
  (void)state;
  /* It goes on until the line has been seen, and then loses its terminal. */
  Outcome outcome = shell(
      "timeout 60 script -qfc 'heddle run --engine model launches 1000000000' "
      "/dev/null </dev/null | head -c 60");
  assert_contains(outcome.out, " s, launch ");
  assert_null(strchr(shell(RUN "launches 2").err, '\r'));
}

static void the_timeline_has_kernels_blocks_and_warps(void **state) {
  (void)state;
  assert_status(shell(RUN ON_GTX480 "--timeline t.json reduce 200"), 0);
  json_t *events = stats_at(json_load_file(scratch_path("t.json"), 0, NULL), "traceEvents"), *event;
  json_int_t blocks = 0, barrier_cycles = 0, kernel_cycles = 0;
  json_t *ends = json_object(); /* by track: Perfetto counts slices that overlap as errors */
  size_t i;
  json_array_foreach(events, i, event) {
    if (!json_object_get(event, "cat")) continue;
    const char *kind = json_string_value(stats_at(event, "cat"));
    if (!strcmp(kind, "wait")) continue; /* it lies within its kernel */
    char track[24];
    snprintf(track, sizeof track, "%" JSON_INTEGER_FORMAT, stats_number(event, "tid"));
    json_int_t start = stats_number(event, "ts");
    assert_true(start >= json_integer_value(json_object_get(ends, track)));
    json_object_set_new(ends, track, json_integer(start + stats_number(event, "dur")));
    blocks += !strcmp(kind, "block");
    if (!strcmp(kind, "kernel")) kernel_cycles += stats_number(event, "dur");
    if (!strcmp(json_string_value(stats_at(event, "name")), "barrier"))
      barrier_cycles += stats_number(event, "dur");
  }
  json_t *total = stats_at(stats_load("s.json"), "total");
  assert_int_equal(blocks, 200);
  assert_int_equal(kernel_cycles, stats_number(total, "cycles"));
  /* A span also has the cycle in which the scheduler hears of the arrival. */
  json_int_t waited = stats_number(total, "barrier_wait_cycles");
  assert_in_range(barrier_cycles, waited, waited + waited / 20);
}

static void nvcc_executables_run_or_are_explained(void **state) {
  (void)state;
  if (!process_on_path("nvcc")) skip();
  static const struct {
    const char *flags;
    int status;
    const char *says;
  } builds[] = {{"-cudart shared --compress-mode=speed --default-stream per-thread", 0, "1 launch"},
                {"-cudart shared -gencode arch=compute_75,code=sm_75", 125, "holds no PTX"},
                {"-cudart shared -DSHARING", 125, "cudaFreeMipmappedArray, which is not supported"},
                {"", 125, "never reached"}};
  scratch_write("k.cu",
                "__global__ void k() {}\n"
                "int main() {\n"
                "#ifdef SHARING\n"
                "  cudaFreeMipmappedArray(0);\n"
                "#endif\n"
                "  k<<<1, 1>>>(); return cudaStreamSynchronize(0);\n"
                "}\n");
  for (size_t i = 0; i < COUNT_OF(builds); i++) {
    Outcome outcome = shell("nvcc %s k.cu -o k && " RUN "./k", builds[i].flags);
    assert_status(outcome, builds[i].status);
    assert_contains(outcome.err, builds[i].says);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_stats_describe_the_run),
      cmocka_unit_test(finished_kernels_outlive_the_program),
      cmocka_unit_test(only_the_chosen_launches_are_timed),
      cmocka_unit_test(the_cycle_limit_covers_all_launches),
      cmocka_unit_test(code_is_cold_after_a_reset),
      cmocka_unit_test(time_goes_on_after_a_fault_and_a_reset),
      cmocka_unit_test(passes_take_a_profile_and_leave_the_streams_alone),
      cmocka_unit_test(calls_that_failed_are_counted),
      cmocka_unit_test(the_stats_say_why_a_run_failed),
      cmocka_unit_test(the_digest_follows_the_launches_alone),
      cmocka_unit_test(later_launches_are_summed_by_kernel),
      cmocka_unit_test(stats_can_go_to_a_pipe),
      cmocka_unit_test(steals_are_kept_past_the_limit_of_detail),
      cmocka_unit_test(an_option_after_the_program_is_not_lost_in_silence),
      cmocka_unit_test(no_output_replaces_an_input),
      cmocka_unit_test(a_missing_library_is_named),
      cmocka_unit_test(a_grid_too_large_for_the_dispatcher_is_refused),
      cmocka_unit_test(a_gpu_file_is_found_after_the_program_changes_folder),
      cmocka_unit_test(a_size_that_matmul_cannot_take_is_not_blamed_on_the_gpu),
      cmocka_unit_test(bad_requests_are_named),
      cmocka_unit_test(a_program_also_runs_by_itself),
      cmocka_unit_test(progress_shows_only_on_a_terminal),
      cmocka_unit_test(the_timeline_has_kernels_blocks_and_warps),
      cmocka_unit_test(nvcc_executables_run_or_are_explained),
  };
  return cmocka_run_group_tests(tests, build_programs, NULL);
}
