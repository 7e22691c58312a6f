/* heddle synth: the area, speed and power of one scheduler. */
#include "base/alloc.h"
#include "base/file.h"
#include "base/json.h"
#include "base/output.h"
#include "base/suggest.h"
#include "base/words.h"
#include "sw/cli/gpu_options.h"
#include "sw/synth/row.h"
#include "sw/synth/row_text.h"
#include "tb/cosim/verilator/design.h"

static const Option options[] = {
    {"warp-sched", "POLICY", "a built-in warp scheduler; default gto", 0},
    {"block-sched", "POLICY", "a built-in block dispatcher", 0},
    {"rtl", "FILE.v", "your own scheduler, for either port", 0},
    {"gpu", "NAME|FILE.ini", "the GPU whose sizes it is built for; default v100", 0},
    {"set", "SECTION.KEY=VALUE", "change a key of the GPU, such as sm.warps or gpu.sms", 0},
    {"target", "asic|ice40|xilinx", "default asic", 0},
    {"liberty", "FILE", "the cells, maybe gzipped; may be repeated; default OSU 0.18 um", 0},
    {"dont-use", "PATTERN", "leave out these cells, such as 'AOI*'; may be repeated", 0},
    {"activity", "PROGRAM", "give the power under this program; its arguments follow", 0},
    {"row", NULL, "add the iCE40, the power and the speed-up, as a row of the manual's table", 0},
    {"cells-only", NULL, "leave out the layout: no wires, RAMs or clock tree, in half the time", 0},
    {"no-clock-gates", NULL, "lay it out without clock gates", 0},
    {"no-rams", NULL, "lay it out with every array in flip-flops", 0},
    {"json", "FILE", "also write the result there", 0},
    {0},
};

static bool check_options(const Arguments *arguments, SynthTarget target, Error *error) {
  static const char *const for_asic[] = {"liberty", "dont-use",       "cells-only", "activity",
                                         "row",     "no-clock-gates", "no-rams"};
  enum { FIRST_FOR_LAYOUT = 3 };
  for (size_t i = 0; i < COUNT_OF(for_asic); i++) {
    if (!option_value(arguments, for_asic[i])) continue;
    if (target != SYNTH_ASIC)
      return fail(error, "--%s is for --target asic, not %s", for_asic[i],
                  synth_target_names[target]);
    if (i >= FIRST_FOR_LAYOUT && option_value(arguments, "cells-only"))
      return fail(error, "--%s needs the layout, which --cells-only leaves out", for_asic[i]);
  }
  return arrlenu(option_values(arguments, "activity")) < 2 ||
         fail(error, "synth takes one --activity; a script can run several programs");
}

static bool read_request(const Arguments *arguments, SynthRequest *request, Error *error) {
  if (arguments->operand_count && !option_value(arguments, "activity"))
    return fail(error, "synth takes only options, not '%s'; name a file with --rtl",
                arguments->operands[0]);
  size_t units = arrlenu(option_values(arguments, "warp-sched")) +
                 arrlenu(option_values(arguments, "block-sched")) +
                 arrlenu(option_values(arguments, "rtl"));
  if (units > 1)
    return fail(error, "synth takes one scheduler: give --warp-sched, --block-sched or --rtl once");

  const char *name = option_value(arguments, "target");
  int target = find_name("target", name ? name : "asic", synth_target_names, SYNTH_TARGETS, error);
  if (target < 0) return false;
  request->target = (SynthTarget)target;
  request->port = option_value(arguments, "block-sched") ? PORT_BLOCK : PORT_WARP;
  request->rtl_file = option_value(arguments, "rtl");
  request->cells =
      (CellFiles){option_values(arguments, "liberty"), option_values(arguments, "dont-use")};
  request->scope = option_value(arguments, "cells-only") ? SYNTH_CELLS_ONLY : SYNTH_BOTH;
  request->has_no_gates = option_value(arguments, "no-clock-gates");
  request->has_no_rams = option_value(arguments, "no-rams");
  return check_options(arguments, request->target, error);
}

/* The arguments may be in the option's value too, as in --activity 'matmul 96'. */
static bool read_activity(const Arguments *arguments, char ***command, Error *error) {
  const char *program = option_value(arguments, "activity");
  if (!program) return true;
  if (file_exists(program))
    arrput(*command, xstrdup(program));
  else if (!words_split(program, WORDS_OF_COMMAND, command, error))
    return false;
  if (!*command) return fail(error, "--activity needs a program");
  for (char **operand = arguments->operands; *operand; operand++)
    arrput(*command, xstrdup(*operand));
  arrput(*command, NULL);
  return true;
}

/* The options that choose the GPU, and if asked the scheduler, as words for another command. It
 * ends with NULL. */
static char **pass_on(const Arguments *arguments, bool with_scheduler) {
  static const char *const names[] = {"gpu", "set", "warp-sched", "block-sched", "rtl"};
  enum { OF_THE_GPU = 2 };
  char **words = NULL;
  for (size_t i = 0; i < (with_scheduler ? COUNT_OF(names) : OF_THE_GPU); i++) {
    char **values = option_values(arguments, names[i]);
    for (size_t n = 0; n < arrlenu(values); n++) {
      if (!with_scheduler && !strcmp(names[i], "set") && rtl_setting_name(values[n])) continue;
      arrput(words, xasprintf("--%s", names[i]));
      arrput(words, xstrdup(values[n]));
    }
  }
  arrput(words, NULL);
  return words;
}

static json_t *measure(const Arguments *arguments, SynthRequest request, Error *error) {
  char **activity = NULL, **gpu_options = pass_on(arguments, false);
  char **run_options = pass_on(arguments, true);
  json_t *result = NULL;
  if (read_activity(arguments, &activity, error)) {
    request.activity =
        (ActivityRun){(const char *const *)activity, .options = (const char *const *)run_options};
    result = option_value(arguments, "row")
                 ? row_measure(&request, (const char *const *)gpu_options, error)
                 : synth_run(&request, error);
  }
  strings_free(activity);
  strings_free(gpu_options);
  strings_free(run_options);
  return result;
}

static int synth(const Arguments *arguments, Error *error) {
  GpuConfig config;
  SynthRequest request = {.config = &config};
  const char *json = option_value(arguments, "json");
  if (!read_request(arguments, &request, error) ||
      !gpu_options_read_with_policies(arguments, &config, error) ||
      (json && !output_check(json, FILE_SYNTH, error)))
    return STATUS_UNABLE;

  PortParams params[PORT_KINDS] = {port_params(&config, PORT_WARP),
                                   port_params(&config, PORT_BLOCK)};
  if (!design_check_settings(&request.rtl_file, 1, params, error)) return STATUS_UNABLE;
  json_t *result = measure(arguments, request, error);
  if (!result) return STATUS_UNABLE;
  synth_print(result, stdout);
  if (option_value(arguments, "row")) row_print_summary(result, stdout);
  bool ok = !json || json_write_file(json, FILE_SYNTH, result,
                                     JSON_INDENT(2) | JSON_REAL_PRECISION(12), error);
  if (ok && json_is_false(json_object_get(result, "fits")))
    ok = fail(error, "the design does not fit the iCE40 HX8K; make it smaller with --set");
  json_decref(result);
  return ok ? STATUS_OK : STATUS_UNABLE;
}

const Command synth_command = {
    .name = "synth",
    .usage =
        "[--warp-sched P | --block-sched P | --rtl FILE.v] [options] [--activity PROGRAM "
        "[args...]]",
    .summary = "Measure a scheduler's area, speed and power in standard cells, or on an FPGA.",
    .details = "Put -- before a program's arguments if any of them starts with a dash.",
    .example = "heddle synth --warp-sched baws --set sm.warps=64 --json baws.json",
    .options = options,
    .run = synth,
};
