/* heddle calibrate: a GPU file for the card in this machine. */
#include <strings.h>

#include "base/alloc.h"
#include "base/json.h"
#include "sw/calibrate/fit.h"
#include "sw/cli/command.h"

static const Option options[] = {
    {"output", "FILE.ini", "the GPU file to write; the raw figures go to FILE.json", 'o'},
    {"on", "NAME|FILE.ini", "probe this simulated GPU, not the machine's real one", 0},
    {0},
};

static Accelerator *open_gpu(const char *simulated, Error *error) {
  GpuConfig config;
  if (simulated)
    return config_load(&config, simulated, error) ? accelerator_open_card_model(&config, error)
                                                  : NULL;
  Accelerator *gpu = accelerator_open_driver(error);
  if (!gpu)
    fail(error, "found no GPU to probe: %s\nTo probe a simulated one, add --on v100",
         error->message);
  return gpu;
}

static bool write_fit(const Survey *survey, const char *path, Error *error) {
  Fit fit;
  Output output;
  bool ok = fit_gpu(&fit, survey, error) && output_open(&output, path, FILE_CALIBRATED, error);
  if (ok) fit_write(&fit, survey, output.stream);
  ok = ok && output_commit(&output, error);
  if (ok) {
    printf("Wrote %s, a model of %s.\n", path, survey->name);
    fit_print_misses(&fit, survey, stdout);
  }
  arrfree(fit.sources);
  return ok;
}

/* The figures are written first, so that they outlast a fit that fails. */
static bool write_both(const char *simulated, const char *path, const char *raw_path,
                       Error *error) {
  OutputRequest outputs[] = {{"-o", path, FILE_CALIBRATED},
                             {"the raw figures", raw_path, FILE_PROBES}};
  if (simulated && config_is_path(simulated) && same_file(simulated, path))
    return fail(error, "-o would replace %s, which --on reads", path);
  Survey survey;
  if (!outputs_check(outputs, COUNT_OF(outputs), error) ||
      !survey_take(&survey, open_gpu(simulated, error), error))
    return false;
  bool ok = json_write_file(raw_path, FILE_PROBES, survey.raw,
                            JSON_INDENT(1) | JSON_REAL_PRECISION(6), error);
  if (ok) printf("Wrote %s, the raw figures.\n", raw_path);
  fflush(stdout);
  ok = ok && write_fit(&survey, path, error);
  json_decref(survey.raw);
  return ok;
}

static int calibrate(const Arguments *arguments, Error *error) {
  const char *path = option_value(arguments, "output");
  const char *suffix = path ? strrchr(path, '.') : NULL;
  if (arguments->operand_count)
    return fail(error, "calibrate takes only options, not '%s'", arguments->operands[0]),
           STATUS_UNABLE;
  if (!suffix || strcasecmp(suffix, ".ini") != 0)
    return fail(error, "calibrate needs -o FILE.ini, a name that ends in .ini"), STATUS_UNABLE;
  char *raw_path = xasprintf("%.*s.json", (int)(suffix - path), path);
  bool ok = write_both(option_value(arguments, "on"), path, raw_path, error);
  free(raw_path);
  return ok ? STATUS_OK : STATUS_UNABLE;
}

const Command calibrate_command = {
    .name = "calibrate",
    .usage = "[--on GPU] -o FILE.ini",
    .summary = "Probe this machine's GPU, and write a GPU file that models it.",
    .details =
        "It needs only NVIDIA's driver, and probes the first GPU that CUDA_VISIBLE_DEVICES leaves.",
    .example = "heddle calibrate -o mine.ini",
    .options = options,
    .run = calibrate,
};
