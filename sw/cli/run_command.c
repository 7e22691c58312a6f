/* heddle run: builds what is needed, runs the program on the stand-in and reports. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/paths.h"
#include "base/shell_word.h"
#include "sw/cc/cc.h"
#include "sw/cc/libraries.h"
#include "sw/cc/request.h"
#include "sw/cli/command.h"
#include "sw/run/child.h"
#include "sw/run/locate.h"
#include "sw/session/membership.h"
#include "tb/cosim/run_export.h"
#include "tb/cosim/wave/writer.h"
#include "tb/systemc/systemc.h"

enum { LONGEST_COMMAND = 32 << 10 }; /* bytes; it travels in the program's environment */

enum { STATUS_NOT_LOADED = 127 }; /* the dynamic loader's */

static const Option run_options[] = {
#define RUN_OPTION(name, value, traits, help) {name, value, help, 0},
#include "sw/run/options.def"
    {0}};

static void print_word(FILE *stream, const char *text) {
  char *word = shell_word(text);
  fprintf(stream, " %s", word);
  free(word);
}

/* For a mismatch: when the run began, and the words that repeat it without its outputs. */
static void add_origin(const Arguments *arguments, RunOptions *options) {
  char *text = xasprintf("%" PRIu64, place_clock());
  run_options_add(options, "since", text);
  free(text);
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  for (const Option *option = run_options; option->name; option++) {
    const char *name = option->name;
    if (run_option_is(name, OPTION_INERT)) continue;
    char **values = option_values(arguments, name);
    for (size_t i = 0; i < arrlenu(values); i++) {
      fprintf(stream, " --%s", name);
      if (option->value) print_word(stream, values[i]);
    }
  }
  if (!strcmp(arguments->operands[-1], "--")) fputs(" --", stream);
  for (char **operand = arguments->operands; *operand; operand++) print_word(stream, *operand);
  fclose(stream);
  if (size < LONGEST_COMMAND && !strchr(text, '\x1f'))
    run_options_add(options, "command", text + 1);
  free(text);
}

static bool read_options(const Arguments *arguments, RunOptions *options, Error *error) {
  char *folder = absolute_path("");
  if (strlen(folder) > 1) folder[strlen(folder) - 1] = '\0';
  run_options_add(options, "folder", *folder ? folder : ".");
  free(folder);
  add_origin(arguments, options);
  for (const Option *option = run_options; option->name; option++) {
    char **values = option_values(arguments, option->name);
    for (size_t i = 0; i < arrlenu(values); i++) run_options_add(options, option->name, values[i]);
  }
  return run_options_resolve(options, error);
}

static bool explain_absence(const char *executable, const char *program, int status, Error *error) {
  char *file = status == STATUS_NOT_LOADED ? child_missing_library(executable) : NULL;
  const NvidiaLibrary *library =
      file && !strncmp(file, "lib", 3) ? nvidia_library_named(file + 3) : NULL;
  if (library)
    fail(error, "%s needs %s (%s), %s", program, library->title, file,
         library->has_standin ? "and gets its stand-in only if heddle cc links it"
                              : "which Heddle does not have");
  else if (file && !strstr(file, "libcudart"))
    fail(error, "%s needs the library %s, which is missing", program, file);
  else
    fail(error,
         "%s exited with status %d, but never reached Heddle's CUDA runtime: nothing was "
         "simulated.\n  If it is linked to NVIDIA's static runtime (nvcc's default) or an "
         "older one, build it with\n  heddle cc, or with CUDA 13's nvcc -cudart shared.",
         program, status);
  free(file);
  return false;
}

/* The first of the program's arguments that is also an option of heddle run, or NULL. */
static const char *late_option(const Arguments *arguments) {
  for (char **word = arguments->operands + 1; *word; word++)
    for (const Option *option = run_options; option->name; option++) {
      size_t length = strlen(option->name);
      if (!strncmp(*word, "--", 2) && !strncmp(*word + 2, option->name, length) &&
          strchr("=", (*word)[2 + length]))
        return *word;
    }
  return NULL;
}

static bool check_workload(const Arguments *arguments, const char *file, Error *error) {
  const char *option = late_option(arguments);
  return !option || !is_workload(file) ||
         fail(error,
              "%s comes after the program, and %s takes no such argument.\n"
              "  Heddle's options go first: heddle run [options] PROGRAM [args...]",
              option, arguments->operands[0]);
}

static void report(const Arguments *arguments, const RunOptions *options, Collector *collector,
                   Error *error) {
  const Summary *summary = &collector->summary;
  /* The files come first: printing is fatal once the reader of a pipe has gone. */
  collector_write(collector, arguments->operands, error);
  if (summary->signal)
    fprintf(stderr, "heddle: the program was ended by signal %d (%s)\n", summary->signal,
            strsignal(summary->signal));
  if (summary->launches || !summary->stop) summary_print(summary, options, stderr);
  /* A user's program may have options of the same names, and "--" says that it does. */
  const char *option = late_option(arguments);
  if (option && strcmp(arguments->operands[-1], "--") != 0)
    fprintf(
        stderr,
        "heddle: %s came after the program, so it went to the program and NOT to Heddle.\n"
        "  Put Heddle's options first. If it is the program's own, put -- before the program.\n",
        option);
}

static bool prepare_engine(const RunOptions *options, Error *error) {
  return options->engine == ENGINE_FUNCTIONAL ||
         (cosim_prepare(&options->cosim, &options->config, error) &&
          (options->engine != ENGINE_SYSTEMC || systemc_prepare(options->memory, error)));
}

/* A program built from its source here is linked to the stand-in if it uses CUDA at all. */
static int run_executable(const char *executable, const Arguments *arguments, bool is_ours,
                          RunOptions *options, Error *error) {
  const char *wave_path = options->cosim.wave.path;
  WaveWriter *wave = wave_path ? wave_writer_start(wave_path, error) : NULL;
  if (wave_path && !wave) return STATUS_UNABLE;
  if (wave) run_options_add(options, "wave-feed", wave_writer_feed(wave));
  Collector collector;
  bool has_run = collector_open(&collector, options, error) &&
                 child_run(executable, arguments->operands + 1, options, &collector, error);
  if (wave) wave_writer_finish(wave, error);
  const Summary *summary = &collector.summary;
  int status = summary->findings && !summary->stop ? STATUS_FINDING : summary->status;
  if (has_run && (is_ours || summary->has_arrived || summary->stop || summary->signal))
    report(arguments, options, &collector, error);
  else if (has_run)
    explain_absence(executable, arguments->operands[0], status, error);
  collector_free(&collector);
  return status;
}

/* A bench is wanted most when the run fails, so a problem with it is added to that failure. */
static int run_and_export(const char *executable, const Arguments *arguments, bool is_ours,
                          RunOptions *options, Error *error) {
  if (!options->export) return run_executable(executable, arguments, is_ours, options, error);
  RunExport *export = run_export_begin(options->export, options->export_cycles, &options->cosim,
                                       &options->config, error);
  if (!export) return STATUS_UNABLE;
  run_options_add(options, "export-feed", run_export_feed(export));
  int status = run_executable(executable, arguments, is_ours, options, error);
  Error problem = {0};
  if (!run_export_write(export, &problem)) {
    int unable = error_report(&problem);
    if (!status) status = unable;
  }
  run_export_free(export);
  return status;
}

/* In the script of another run, the program joins that run: it would be lost to one of its own. */
static bool is_nested(void) { return getenv(RUN_ENVIRONMENT); }

static bool check_nesting(const Arguments *arguments, Error *error) {
  for (const Option *option = run_options; is_nested() && option->name; option++) {
    if (!option_value(arguments, option->name) || !strcmp(option->name, "compiler")) continue;
    fail(error,
         "--%s is given to a heddle run inside another; give it to the outer one, or the study",
         option->name);
    membership_start();
    membership_stop(error);
    return false;
  }
  return true;
}

static bool join_outer_run(const char *executable, const Arguments *arguments, Error *error) {
  arguments->operands[0] = (char *)executable;
  execvp(executable, arguments->operands);
  return fail(error, "cannot run %s: %s", executable, strerror(errno));
}

static int run_file(const char *file, const Arguments *arguments, RunOptions *options,
                    Error *error) {
  bool is_source = has_suffix(file, ".cu");
  Compiler compiler;
  if (!cc_compiler_named(run_options_compiler(options), &compiler, error)) return STATUS_UNABLE;
  for (size_t i = 0; is_source && i < COUNT_OF(request_variables); i++) {
    const char *flags = getenv(request_variables[i]);
    if (flags && *flags) run_options_add(options, request_variables[i], flags);
  }
  char *executable = is_source ? cc_cached_executable(file, compiler, error) : xstrdup(file);
  if (executable && is_nested()) join_outer_run(executable, arguments, error);
  int status = !error->message && prepare_engine(options, error)
                   ? run_and_export(executable, arguments, is_source, options, error)
                   : STATUS_UNABLE;
  free(executable);
  return status;
}

static int run(const Arguments *arguments, Error *error) {
  if (!arguments->operand_count)
    return fail(error, "run needs a program: a .cu file, an executable or a workload's name");
  RunOptions options = {0};
  char *file = NULL;
  if (check_nesting(arguments, error) && read_options(arguments, &options, error))
    file = locate_program(arguments->operands[0], run_options_get(&options, "folder"), error);
  /* Stats and messages know a workload by its name, however it was given. */
  char *name = file && is_workload(file) && has_suffix(file, ".cu")
                   ? xstrndup(basename(file), strlen(basename(file)) - strlen(".cu"))
                   : NULL;
  if (name) arguments->operands[0] = name;
  int status = file && check_workload(arguments, file, error) && collector_check(&options, error)
                   ? run_file(file, arguments, &options, error)
                   : STATUS_UNABLE;
  free(name);
  free(file);
  run_options_free(&options);
  return status;
}

const Command run_command = {
    .name = "run",
    .usage = "[options] PROGRAM [args...]",
    .summary = "Run a CUDA program on the model, with the Verilog schedulers in lockstep.",
    .details =
        "PROGRAM is a .cu file, an executable or a workload's name. The exit status is the\n"
        "program's, except 122 (--check found a fault), 123 (the RTL disagreed), 124 (a deadlock\n"
        "or --max-cycles) and 125 (Heddle could not do it). heddle list prints the names that\n"
        "options accept.",
    .example = "heddle run --warp-sched lrr --stats lrr.json matmul 96",
    .options = run_options,
    .placement = OPTIONS_FIRST,
    .run = run,
};
