/* heddle signoff: every kind of verification on one scheduler, with a page for its review. */
#include <inttypes.h>
#include <sys/random.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/number.h"
#include "base/shell_word.h"
#include "base/suggest.h"
#include "sw/cli/gpu_options.h"
#include "sw/signoff/pool.h"
#include "sw/signoff/signoff.h"

enum {
  USUAL_MINUTES = 10,
  MOST_MINUTES = 100000,
  MUTANTS_A_MINUTE = 12,
  MOST_MUTANTS = 10000,
  MOST_JOBS = 1024,
  FRESH_SEEDS = 1000000,
  STATUS_SHORT = 1,
};

/* Those up to --set describe the design, to `heddle run` as well. */
static const Option options[] = {
    {"rtl", "FILE", .help = "a scheduler of your own: a .v or .sv file, or a .f list"},
    {"warp-sched", "POLICY", .help = "a built-in warp scheduler, or the reference of --rtl"},
    {"block-sched", "POLICY", .help = "a built-in block dispatcher, or the reference of --rtl"},
    {"gpu", "NAME|FILE.ini", .help = "the GPU at whose size to sign off (v100)"},
    {"set", "SECTION.KEY=VALUE", .help = "change a size, a constant or a parameter"},
    {"output", "DIR", "where signoff.html, signoff.json and any replays go", 'o'},
    {"minutes", "N", .help = "the time limit, to which the work is scaled (10)"},
    {"effort", "N", .help = "do the work of N minutes, whatever the limit"},
    {"seed", "N", .help = "of the benches and the choice of mutants (a fresh one)"},
    {"mutants", "N", .help = "how many to try (12 for each minute)"},
    {"program", "PROGRAM", .help = "run this in lockstep, and not the usual ones; may be repeated"},
    {"waivers", "FILE", .help = "findings that you accept (FILE.waivers beside --rtl's)"},
    {"steps", "STEP[,STEP]", .help = "only these: lint, random, coverage, proofs, mutants, gates"},
    {"jobs", "N", "processes at once (one for each core)", 'j'},
    {"strict", NULL, .help = "exit with 1 if a step falls short of its goal, or has no time"},
    {0},
};

static bool read_whole(const Arguments *arguments, const char *name, uint64_t least, uint64_t most,
                       uint64_t *value, Error *error) {
  const char *text = option_value(arguments, name);
  char *option = xasprintf("--%s", name);
  bool ok = !text || parse_whole(option, text, least, most, value, error);
  free(option);
  return ok;
}

static bool read_minutes(const Arguments *arguments, const char *name, double usual,
                         double *minutes, Error *error) {
  const char *text = option_value(arguments, name);
  char *end = "";
  *minutes = text ? strtod(text, &end) : usual;
  return (!*end && *minutes >= 0.1 && *minutes <= MOST_MINUTES) ||
         fail(error, "--%s takes a number from 0.1 to %d, not '%s'", name, MOST_MINUTES, text);
}

static bool read_amounts(const Arguments *arguments, SignoffRequest *request, Error *error) {
  if (!read_minutes(arguments, "minutes", USUAL_MINUTES, &request->minutes, error) ||
      !read_minutes(arguments, "effort", request->minutes, &request->effort, error))
    return false;
  if (getrandom(&request->seed, sizeof request->seed, 0) < 0) request->seed = (uint64_t)time(NULL);
  request->seed %= FRESH_SEEDS;
  uint64_t mutants = MIN((uint64_t)(request->effort * MUTANTS_A_MINUTE), MOST_MUTANTS);
  uint64_t jobs = pool_cores();
  bool ok = read_whole(arguments, "seed", 0, INT64_MAX, &request->seed, error) &&
            read_whole(arguments, "mutants", 1, MOST_MUTANTS, &mutants, error) &&
            read_whole(arguments, "jobs", 1, MOST_JOBS, &jobs, error);
  request->mutants = (unsigned)mutants;
  request->jobs = (unsigned)jobs;
  return ok;
}

static bool read_steps(const char *list, SignoffRequest *request, Error *error) {
  if (!list) return true;
  for (StepId id = 0; id < STEPS; id++) request->skips[id] = true;
  char *copy = xstrdup(list);
  int id = 0;
  for (char *rest = copy; id >= 0 && rest;)
    if ((id = find_name("step", strsep(&rest, ","), step_keys, STEPS, error)) >= 0)
      request->skips[id] = false;
  free(copy);
  return id >= 0;
}

static bool read_design(const Arguments *arguments, SignoffRequest *request, Error *error) {
  size_t files = arrlenu(option_values(arguments, "rtl"));
  size_t policies = arrlenu(option_values(arguments, "warp-sched")) +
                    arrlenu(option_values(arguments, "block-sched"));
  if (files > 1 || policies > 1)
    return fail(error,
                "signoff takes one scheduler: give --rtl, --warp-sched or --block-sched once");
  request->rtl_file = option_value(arguments, "rtl");
  request->named[PORT_WARP] = option_value(arguments, "warp-sched");
  request->named[PORT_BLOCK] = option_value(arguments, "block-sched");
  request->port = request->named[PORT_BLOCK] ? PORT_BLOCK : PORT_WARP;
  for (const Option *option = options; !option->letter; option++) {
    char **values = option_values(arguments, option->name);
    for (size_t i = 0; i < arrlenu(values); i++)
      arrput(request->design_words, xasprintf("--%s=%s", option->name, values[i]));
  }
  return gpu_options_read_with_policies(arguments, &request->config, error);
}

static char *repeating_command(const Arguments *arguments, uint64_t seed) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  fputs("heddle signoff", stream);
  for (const Option *option = options; option->name; option++) {
    char **values = strcmp(option->name, "seed") ? option_values(arguments, option->name) : NULL;
    for (size_t i = 0; i < arrlenu(values); i++) {
      char *word = shell_word(values[i]);
      fprintf(stream, " --%s", option->name);
      if (option->value) fprintf(stream, " %s", word);
      free(word);
    }
  }
  fprintf(stream, " --seed %" PRIu64, seed);
  fclose(stream);
  return text;
}

static bool read_request(const Arguments *arguments, SignoffRequest *request, Error *error) {
  if (arguments->operand_count)
    return fail(error, "signoff takes only options, not '%s'; name a file with --rtl",
                arguments->operands[0]);
  request->folder = option_value(arguments, "output");
  request->waivers = option_value(arguments, "waivers");
  request->programs = option_values(arguments, "program");
  return ((request->folder && *request->folder) ||
          fail(error, "signoff needs -o DIR, a folder for its report")) &&
         read_design(arguments, request, error) && read_amounts(arguments, request, error) &&
         read_steps(option_value(arguments, "steps"), request, error);
}

static bool asked_steps_passed(const SignoffRequest *request, const json_t *report) {
  for (StepId id = 0; id < STEPS; id++)
    if (!request->skips[id] &&
        !json_is_true(json_object_get(json_object_get(report, step_keys[id]), "passed")))
      return false;
  return !json_array_size(json_object_get(json_object_get(report, "waivers"), "stale"));
}

static int signoff(const Arguments *arguments, Error *error) {
  SignoffRequest request = {.started = wall_seconds()};
  char *command = NULL;
  json_t *report = NULL;
  if (read_request(arguments, &request, error)) {
    request.command = command = repeating_command(arguments, request.seed);
    report = signoff_run(&request, error);
  }
  if (report) {
    signoff_print(report, stdout);
    printf("  page:   %s/signoff.html\n  repeat: %s\n", request.folder, command);
    fflush(stdout);
  }
  bool is_short = option_value(arguments, "strict") && !asked_steps_passed(&request, report);
  json_decref(report);
  free(command);
  strings_free(request.design_words);
  return error->message ? (int)error->status : is_short ? STATUS_SHORT : STATUS_OK;
}

const Command signoff_command = {
    .name = "signoff",
    .usage = "[--rtl FILE | --warp-sched P | --block-sched P] [options] -o DIR",
    .summary = "Give a scheduler every kind of verification, and write a page for its review.",
    .details =
        "The steps are lint, benches and programs in lockstep, coverage, proofs, mutants, and the\n"
        "netlist against the RTL. The first fault in the design ends them, and exits with 123.",
    .example = "heddle signoff --rtl mine.f -o review",
    .options = options,
    .run = signoff,
};
