/* heddle report: a sweep or a run as one HTML file. */
#include "base/file.h"
#include "base/output.h"
#include "sw/cli/command.h"
#include "sw/report/report.h"

static const Option report_options[] = {{"output", "FILE.html", "the file to write", 'o'}, {0}};

static int report(const Arguments *arguments, Error *error) {
  const char *output = option_value(arguments, "output"), *input = arguments->operands[0];
  if (arguments->operand_count != 1 || !output || !*output)
    return fail(error, "usage: heddle report DIR|STATS.json -o FILE.html");
  if (has_suffix(input, ".csv")) return fail(error, "give the folder that holds %s", input);
  if (!output_check(output, FILE_REPORT, error)) return false;
  bool is_sweep = is_folder(input);
  json_t *data = is_sweep ? report_sweep_data(input, error) : report_run_data(input, error);
  bool ok = data && report_write(output, is_sweep ? "sweep.js" : "run.js", data, error);
  json_decref(data);
  return ok ? STATUS_OK : STATUS_UNABLE;
}

const Command report_command = {
    .name = "report",
    .usage = "DIR|STATS.json -o FILE.html",
    .summary = "Draw a sweep's results, or one run's stats, in a page that works offline.",
    .example = "heddle run --stats run.json reduce && heddle report run.json -o run.html",
    .options = report_options,
    .run = report,
};
