/* heddle report: a sweep, a run or the difference of two runs as one HTML file. */
#include "base/file.h"
#include "base/output.h"
#include "sw/cli/command.h"
#include "sw/report/report.h"

static const Option report_options[] = {{"output", "FILE.html", "the file to write", 'o'}, {0}};

static const char *const run_scripts[] = {"streams.js", "run.js", NULL};
static const char *const pair_scripts[] = {"compare.js", "pair.js", NULL};
static const char *const sweep_scripts[] = {"compare.js", "speedups.js", "prices.js", "sweep.js",
                                            NULL};

static int report(const Arguments *arguments, Error *error) {
  const char *output = option_value(arguments, "output"), *input = arguments->operands[0];
  if (arguments->operand_count < 1 || arguments->operand_count > 2 || !output || !*output)
    return fail(error, "usage: heddle report DIR|STATS.json [OTHER.json] -o FILE.html");
  if (has_suffix(input, ".csv")) return fail(error, "give the folder that holds %s", input);
  if (!output_check(output, FILE_REPORT, error)) return false;
  bool is_sweep = is_folder(input), is_pair = arguments->operand_count == 2;
  if (is_pair && (is_sweep || is_folder(arguments->operands[1])))
    return fail(error, "give two stats files; a sweep's own report compares its variants");
  json_t *data = is_pair    ? report_pair_data(arguments->operands, error)
                 : is_sweep ? report_sweep_data(input, error)
                            : report_run_data(input, error);
  bool ok = data && report_write(output,
                                 is_pair    ? pair_scripts
                                 : is_sweep ? sweep_scripts
                                            : run_scripts,
                                 data, error);
  json_decref(data);
  return ok ? STATUS_OK : STATUS_UNABLE;
}

const Command report_command = {
    .name = "report",
    .usage = "DIR|STATS.json [OTHER.json] -o FILE.html",
    .summary = "Draw a sweep, a run's stats or how two runs differ, in a page that works offline.",
    .example = "heddle run --stats run.json reduce && heddle report run.json -o run.html",
    .options = report_options,
    .run = report,
};
