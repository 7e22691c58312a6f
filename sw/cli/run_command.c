/* heddle run: builds what is needed, runs the program on the stand-in and reports. */
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/shell_word.h"
#include "sw/cc/cc.h"
#include "sw/cli/command.h"
#include "sw/run/child.h"
#include "sw/run/locate.h"
#include "sw/run/rehearsal.h"
#include "sw/run/stats.h"
#include "tb/cosim/wave/writer.h"
#include "tb/systemc/systemc.h"

enum { LONGEST_COMMAND = 32 << 10 }; /* bytes; it travels in the program's environment */

static const Option run_options[] = {
#define RUN_OPTION(name, value, help) {name, value, help, 0},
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
    if (run_option_is_output(name) || !strncmp(name, "wave-", 5) || !strcmp(name, "record") ||
        !strcmp(name, "detail"))
      continue;
    char **values = option_values(arguments, name);
    for (size_t i = 0; i < arrlenu(values); i++) {
      fprintf(stream, " --%s", name);
      print_word(stream, values[i]);
    }
  }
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

static bool is_same_file(const char *a, const char *b) {
  struct stat x, y;
  if (stat(a, &x) != 0 || stat(b, &y) != 0) return !strcmp(a, b);
  return S_ISREG(x.st_mode) && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

static bool check_output(const RunOptions *options, const Setting *output, const char *program,
                         Error *error) {
  const char *path = output->value;
  if (is_same_file(path, program) || has_suffix(path, ".cu"))
    return fail(error, "--%s would overwrite the program %s", output->name, path);
  for (size_t i = 0; i < arrlenu(options->settings); i++) {
    const Setting *other = &options->settings[i];
    if (strcmp(other->name, output->name) != 0 && is_same_file(path, other->value))
      return fail(error, "--%s would overwrite the file of --%s", output->name, other->name);
  }
  return output_check(path, FILE_UNGUARDED, error);
}

/* A long run must not end by finding that it cannot keep its results. */
static bool check_outputs(const RunOptions *options, const char *program, Error *error) {
  for (size_t i = 0; i < arrlenu(options->settings); i++)
    if (run_option_is_output(options->settings[i].name) &&
        !check_output(options, &options->settings[i], program, error))
      return false;
  return true;
}

/* A program built from its source here is linked to the stand-in if it uses CUDA at all. */
static bool report(char *const *command, bool is_ours, const RunOptions *options, Summary *summary,
                   FILE *journal, Error *error) {
  if (!is_ours && !summary->has_arrived && !summary->stop && !summary->signal)
    return fail(error,
                "%s exited with status %d, but never reached Heddle's CUDA runtime: nothing was "
                "simulated.\n  If it is linked to NVIDIA's static runtime (nvcc's default) or an "
                "older one, build it with\n  heddle cc, or with CUDA 13's nvcc -cudart shared.",
                command[0], summary->status);
  /* The files come first: printing is fatal once the reader of a pipe has gone. */
  bool ok = (!options->stats || stats_write(options, command, summary, journal, error)) &&
            (!options->timeline || timeline_write(options, journal, error));
  if (summary->signal)
    fprintf(stderr, "heddle: the program was ended by signal %d (%s)\n", summary->signal,
            strsignal(summary->signal));
  if (summary->launches || !summary->stop) summary_print(summary, options, stderr);
  return ok;
}

static bool prepare_engine(const RunOptions *options, Error *error) {
  return options->engine == ENGINE_FUNCTIONAL ||
         (cosim_prepare(&options->cosim, &options->config, error) &&
          (options->engine != ENGINE_SYSTEMC || systemc_prepare(options->memory, error)));
}

static int run_executable(const char *executable, char *const *command, bool is_ours,
                          RunOptions *options, Error *error) {
  char *scratch = options->passes.count ? make_scratch_folder(error) : NULL;
  int signal = scratch ? rehearse(executable, command + 1, options, scratch, error) : 0;
  Summary summary = {0};
  const char *wave_path = signal || error->message ? NULL : options->cosim.wave.path;
  WaveWriter *wave = wave_path ? wave_writer_start(wave_path, error) : NULL;
  if (wave) run_options_add(options, "wave-feed", wave_writer_feed(wave));
  FILE *journal = signal || error->message
                      ? NULL
                      : child_run(executable, command + 1, options, false, &summary, error);
  remove_scratch_folder(scratch);
  if (wave) wave_writer_finish(wave, error);
  if (!journal) return 128 + signal;
  report(command, is_ours, options, &summary, journal, error);
  fclose(journal);
  summary_free(&summary);
  return summary.status;
}

static int run_file(const char *file, char *const *command, RunOptions *options, Error *error) {
  bool is_source = has_suffix(file, ".cu");
  Compiler compiler;
  if (!cc_compiler_named(run_options_compiler(options), &compiler, error)) return STATUS_UNABLE;
  char *executable = is_source ? cc_cached_executable(file, compiler, error) : xstrdup(file);
  int status = executable && prepare_engine(options, error)
                   ? run_executable(executable, command, is_source, options, error)
                   : STATUS_UNABLE;
  free(executable);
  return status;
}

static int run(const Arguments *arguments, Error *error) {
  if (!arguments->operand_count)
    return fail(error, "run needs a program: a .cu file, an executable or a workload's name");
  RunOptions options = {0};
  char *file = NULL;
  if (read_options(arguments, &options, error))
    file = locate_program(arguments->operands[0], run_options_get(&options, "folder"), error);
  int status = file && check_outputs(&options, file, error)
                   ? run_file(file, arguments->operands, &options, error)
                   : STATUS_UNABLE;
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
        "program's, except 123 (the RTL disagreed), 124 (a deadlock or --max-cycles) and\n"
        "125 (Heddle could not do it). heddle list prints the names that options accept.",
    .example = "heddle run --warp-sched lrr --stats lrr.json matmul 96",
    .options = run_options,
    .placement = OPTIONS_FIRST,
    .run = run,
};
