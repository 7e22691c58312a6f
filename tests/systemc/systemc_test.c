/* --engine systemc, with the default memory, the example, and memories that misbehave. */
#include <jansson.h>

#include "tests/support/test.h"

#define EXAMPLE "\"$ROOT/tb/systemc/examples/stacked_memory.cpp\""

/* The caller owns the result. */
static json_t *totals(const char *options, const char *job) {
  Outcome outcome = shell("heddle run " ON_GTX480 "%s --stats stats.json %s", options, job);
  assert_status(outcome, 0);
  assert_string_equal(outcome.out, "ok\n");
  json_t *stats = json_load_file(scratch_path("stats.json"), 0, NULL);
  json_t *total = json_incref(json_object_get(stats, "total"));
  json_decref(stats);
  return total;
}

static json_int_t cycles(const char *options, const char *job) {
  json_t *total = totals(options, job);
  json_int_t value = json_integer_value(json_object_get(total, "cycles"));
  json_decref(total);
  return value;
}

static void the_default_memory_counts_as_lockstep_does(void **state) {
  (void)state;
  static const char *const jobs[] = {
      "--set l2.size_kb=12 triad 8192",
      "--set l2.size_kb=12 --coherence denovo pagerank 1024 2",
      "jacobi 64 3",
      "spinlock",
  };
  for (size_t i = 0; i < COUNT_OF(jobs); i++) {
    json_t *lockstep = totals("--engine lockstep", jobs[i]);
    json_t *systemc = totals("--engine systemc", jobs[i]);
    if (!json_equal(lockstep, systemc)) fail_msg("the counters differ for %s", jobs[i]);
    json_decref(lockstep);
    json_decref(systemc);
  }
}

static void the_example_replaces_the_dram_model(void **state) {
  (void)state;
  const char *job = "--set l2.host_fills=no triad 65536";
  json_int_t stacked = cycles("--engine systemc --memory " EXAMPLE, job);
  assert_true(stacked < cycles("--engine lockstep", job));
  assert_contains(
      shell("heddle run --set dram.cl=9 --engine systemc --memory " EXAMPLE " triad").err,
      "dram.cl=9 would do nothing");
  scratch_write("s.ini",
                "[programs]\np = triad 1024\n[options]\nengine = systemc\ngpu = gtx480\n"
                "dram.latency = 5000\nmemory = default own.cpp\n");
  assert_status(shell("cp " EXAMPLE " own.cpp && heddle sweep s.ini -o out"), 0);
}

/* One file, so that it is compiled once; $FAULT picks what it does. */
static const char faulty_memory[] =
    "#include <tlm_utils/simple_target_socket.h>\n"
    "struct Memory : sc_core::sc_module {\n"
    "  tlm_utils::simple_target_socket<Memory> socket;\n"
    "  Memory(sc_core::sc_module_name) { socket.register_b_transport(this, &Memory::run); }\n"
    "  void run(tlm::tlm_generic_payload &payload, sc_core::sc_time &) {\n"
    "    std::string fault = getenv(\"FAULT\");\n"
    "    if (fault == \"report\") SC_REPORT_ERROR(\"memory\", \"on fire\");\n"
    "    if (fault == \"hang\") wait(never);\n"
    "    if (fault == \"slow\") wait(10, sc_core::SC_US);\n"
    "    if (fault != \"silent\") payload.set_response_status(tlm::TLM_OK_RESPONSE);\n"
    "  }\n"
    "  sc_core::sc_event never;\n"
    "};\n"
    "extern \"C\" tlm::tlm_target_socket<> *heddle_memory() {\n"
    "  return &(new Memory(\"memory\"))->socket;\n"
    "}\n";

static void assert_refused(Outcome outcome, const char *reason) {
  assert_status(outcome, 125);
  assert_contains(outcome.err, reason);
  assert_string_equal(outcome.out, "");
}

static Outcome run_with(const char *file, const char *fault) {
  return shell("FAULT=%s heddle run --engine systemc --memory %s chase 4 4", fault, file);
}

static void a_memory_that_fails_stops_the_run(void **state) {
  (void)state;
  scratch_write("faulty.cpp", faulty_memory);
  assert_status(run_with("faulty.cpp", "slow"), 0);
  assert_refused(run_with("faulty.cpp", "silent"), "TLM_INCOMPLETE_RESPONSE");
  assert_refused(run_with("faulty.cpp", "report"), "on fire");
  assert_refused(run_with("faulty.cpp", "hang"), "never answered");
}

static void a_file_that_is_no_memory_is_refused(void **state) {
  (void)state;
  scratch_write("empty.cpp", "");
  scratch_write("broken.cpp", "\nint x = ;\n");
  assert_refused(run_with("absent.cpp", ""), "absent.cpp");
  assert_refused(run_with("empty.cpp", ""), "does not define extern \"C\" heddle_memory()");
  assert_refused(run_with("broken.cpp", ""), "broken.cpp:2");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_default_memory_counts_as_lockstep_does),
      cmocka_unit_test(the_example_replaces_the_dram_model),
      cmocka_unit_test(a_memory_that_fails_stops_the_run),
      cmocka_unit_test(a_file_that_is_no_memory_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
