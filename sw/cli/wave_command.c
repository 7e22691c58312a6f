/* heddle wave: GTKWave with the right layout, at the right place. */
#include <inttypes.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/output.h"
#include "base/suggest.h"
#include "sw/cli/command.h"
#include "sw/viewer/layout.h"
#include "sw/viewer/members.h"
#include "sw/viewer/viewer.h"
#include "tb/cosim/wave/changes.h"

static const Option options[] = {
    {"png", "FILE", .help = "save a picture; needs no display"},
    {"unit", "smN|dispatcher", .help = "what to show (the one that failed, or the first SM)"},
    {"at", "CYCLE", .help = "where to put the marker (the mismatch, or the first pick)"},
    {"save", "FILE.gtkw", .help = "write the layout for GTKWave; alone, it opens nothing"},
    {"members", .help = "turn masks on stdin into lists, as the layout's filter does"},
    {0},
};

static bool present(const Arguments *arguments, const Survey *survey, Error *error) {
  const char *unit = option_value(arguments, "unit"), *at = option_value(arguments, "at");
  if (unit) {
    const char *const *units = (const char *const *)survey->units;
    int index = find_name("unit", unit, units, arrlenu(survey->units), error);
    if (index < 0) return false;
    unit = units[index];
  } else {
    unit = survey_suspect(survey);
  }
  uint64_t cycle = survey_first_event(survey, unit) / WAVE_TICKS_PER_CYCLE;
  if (at && !parse_whole("--at", at, survey->first_cycle, survey->last_cycle, &cycle, error))
    return false;

  const char *save = option_value(arguments, "save"), *png = option_value(arguments, "png");
  if (save && !layout_write(survey, unit, cycle, false, save, &(Framing){0}, error)) return false;
  fprintf(stderr, "heddle: %s %s at cycle %" PRIu64 "%s\n", save && !png ? "laid out" : "showing",
          unit, cycle, survey->has_mismatch && !at ? ", the mismatch" : "");
  if (save && !png) return true;
  return viewer_show(arguments->operands[0], survey, unit, cycle, png, error);
}

static int wave(const Arguments *arguments, Error *error) {
  if (option_value(arguments, "members")) return members_translate(stdin, stdout), STATUS_OK;
  if (arguments->operand_count != 1) return fail(error, "usage: heddle wave FILE.fst [options]");
  OutputRequest outputs[] = {{"--save", option_value(arguments, "save"), FILE_LAYOUT},
                             {"--png", option_value(arguments, "png"), FILE_PICTURE}};
  if (!outputs_check(outputs, COUNT_OF(outputs), error)) return STATUS_UNABLE;
  Survey survey;
  if (survey_open(&survey, arguments->operands[0], error)) present(arguments, &survey, error);
  survey_close(&survey);
  return STATUS_OK;
}

const Command wave_command = {
    .name = "wave",
    .usage = "FILE.fst [options]",
    .summary = "Open a waveform in GTKWave, laid out, with a marker at the mismatch.",
    .example = "heddle wave mismatch.fst --png mismatch.png",
    .options = options,
    .run = wave,
};
