/* heddle run's options, exit statuses and outputs. */
#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "csim/counters.h"
#include "tests/run/stats_file.h"
#include "tests/support/test.h"

#define RUN "heddle run --engine model --stats s.json "

static int build_programs(void **state) {
  (void)state;
  return shell(
             "for p in launches resets; do heddle cc \"$ROOT/tests/run/$p.cu\" -o $p || exit; done")
      .status;
}

static void the_stats_describe_the_run(void **state) {
  (void)state;
  Outcome outcome = shell("printf x | " RUN "--warp-sched LRR --set sm.blocks=3 launches 3 echo");
  assert_status(outcome, 0);
  assert_string_equal(outcome.out, "x");
  assert_contains(outcome.err, "3 launches on gtx480 with lrr and rr, engine model");
  json_t *stats = stats_load("s.json");
  assert_string_equal(json_string_value(stats_at(stats, "config.warp_sched")), "lrr");
  assert_string_equal(json_string_value(stats_at(stats, "kernels.2.name")), "bump<int>");
  assert_int_equal(stats_number(stats, "kernels.2.grid.1"), 2);
  assert_int_equal(stats_number(stats, "kernels.2.blocks_per_sm"), 3);
  assert_int_equal(json_array_size(stats_at(stats, "detail.blocks")), 6);
  assert_contains(scratch_read("s.json"), "\"line\": 9, \"text\": \"p[threadIdx.x]++;\"");
  for (size_t i = 0; i < COUNTER_COUNT; i++) {
    json_int_t sum = 0;
    for (size_t launch = 0; launch < 3; launch++)
      sum += stats_number(json_array_get(stats_at(stats, "kernels"), launch), counter_names[i]);
    assert_int_equal(sum, stats_number(stats_at(stats, "total"), counter_names[i]));
  }
}

static void finished_kernels_outlive_the_program(void **state) {
  (void)state;
  static const struct {
    const char *command;
    int status;
  } endings[] = {{RUN "launches 2 exit", 7},
                 {RUN "launches 2 crash", 134},
                 {"mkfifo out; " RUN "launches 2 wait >out & read x <out; kill $!; wait $!", 143},
                 {RUN "sh -c './launches 1 && ./launches 1 exit'", 7}};
  for (size_t i = 0; i < COUNT_OF(endings); i++) {
    assert_status(shell("rm -f s.json; ulimit -c 0; %s", endings[i].command), endings[i].status);
    json_t *stats = stats_load("s.json");
    assert_int_equal(stats_number(stats, "status"), endings[i].status);
    assert_int_equal(json_array_size(stats_at(stats, "kernels")), 2);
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
  json_int_t round = stats_number(stats, "total.cycles") / 2;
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
  assert_contains(outcome.err, "2 launches on gtx480 with gto and rr, engine lockstep");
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
  assert_status(shell(RUN "--timeline t.json reduce 200"), 0);
  json_t *events = stats_at(json_load_file(scratch_path("t.json"), 0, NULL), "traceEvents"), *event;
  json_int_t blocks = 0, barrier_cycles = 0, kernel_cycles = 0;
  json_t *ends = json_object(); /* by track: Perfetto counts slices that overlap as errors */
  size_t i;
  json_array_foreach(events, i, event) {
    if (!json_object_get(event, "cat")) continue;
    const char *kind = json_string_value(stats_at(event, "cat"));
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
                {"-cudart shared -DGRAPH", 125, "cudaGraphCreate, which is not supported"},
                {"", 125, "never reached"}};
  scratch_write("k.cu",
                "__global__ void k() {}\n"
                "int main() {\n"
                "#ifdef GRAPH\n"
                "  cudaGraph_t graph; cudaGraphCreate(&graph, 0);\n"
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
