/* heddle synth: the area and speed of one scheduler. */
#include "base/alloc.h"
#include "base/json.h"
#include "base/output.h"
#include "base/suggest.h"
#include "sw/cli/gpu_options.h"
#include "sw/synth/synth.h"
#include "tb/cosim/verilator/design.h"

static const Option options[] = {
    {"warp-sched", "POLICY", "a built-in warp scheduler; default gto", 0},
    {"block-sched", "POLICY", "a built-in block dispatcher", 0},
    {"rtl", "FILE.v", "your own scheduler, for either port", 0},
    {"gpu", "NAME|FILE.ini", "the GPU whose sizes it is built for; default v100", 0},
    {"set", "SECTION.KEY=VALUE", "change a key of the GPU, such as sm.warps or gpu.sms", 0},
    {"target", "asic|ice40|xilinx", "default asic", 0},
    {"liberty", "FILE", "the cell library for asic; default OSU 0.18 um", 0},
    {"json", "FILE", "also write the result there", 0},
    {0},
};

static bool read_request(const Arguments *arguments, SynthRequest *request, Error *error) {
  if (arguments->operand_count)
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
  request->liberty = option_value(arguments, "liberty");
  if (request->liberty && request->target != SYNTH_ASIC)
    return fail(error, "--liberty is for --target asic, not %s", name);
  return true;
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
  json_t *result = synth_run(&request, error);
  if (!result) return STATUS_UNABLE;
  synth_print(result, stdout);
  bool ok = !json || json_write_file(json, FILE_SYNTH, result,
                                     JSON_INDENT(2) | JSON_REAL_PRECISION(12), error);
  if (ok && json_is_false(json_object_get(result, "fits")))
    ok = fail(error, "the design does not fit the iCE40 HX8K; make it smaller with --set");
  json_decref(result);
  return ok ? STATUS_OK : STATUS_UNABLE;
}

const Command synth_command = {
    .name = "synth",
    .usage = "[--warp-sched P | --block-sched P | --rtl FILE.v] [options]",
    .summary = "Measure a scheduler's area and speed in standard cells or on an FPGA.",
    .example = "heddle synth --warp-sched baws --set sm.warps=64 --json baws.json",
    .options = options,
    .run = synth,
};
