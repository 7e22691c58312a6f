#include "sw/sweep/attempt.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cache.h"
#include "base/file.h"
#include "base/links.h"
#include "base/observe.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/process.h"
#include "sw/cc/cc.h"
#include "sw/sweep/facts.h"
#include "sw/sweep/interrupt.h"
#include "sw/sweep/repeat.h"
#include "tb/cosim/verilator/design.h"

enum { LOG_TAIL_BYTES = 1 << 16 };

/* Runs may be many, so their stats are kept small. A study can ask for more. */
static const char *const thrifty[] = {"--detail=512", "--launch-entries=256", NULL};

static char *const *command_of(const Attempt *attempt) {
  return job_program(attempt->sweep, attempt->job)->command;
}

/* In the study's folder, where heddle run would do it. It is done here because a build inside an
 * observed run cannot be observed, and so would not be kept. */
static char *compile_quietly(const Attempt *attempt, Error *error) {
  Compiler compiler;
  if (!cc_compiler_named(run_options_compiler(&attempt->options), &compiler, error)) return NULL;
  int saved = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  int here = open(".", O_PATH | O_CLOEXEC);
  dup2(nowhere, STDERR_FILENO);
  char *executable = chdir(attempt->sweep->study->folder) == 0
                         ? cc_cached_executable(attempt->source, compiler, error)
                         : NULL;
  (void)!fchdir(here);
  dup2(saved, STDERR_FILENO);
  close(here);
  close(saved);
  close(nowhere);
  return executable;
}

Attempt attempt_prepare(const Sweep *sweep, size_t job) {
  const Study *study = sweep->study;
  Attempt attempt = {sweep, job, .stem = job_path(sweep, job, "", "")};
  Error ignored = {0};
  study_options(study, job % study->combinations, &attempt.options, &ignored);
  error_clear(&ignored);
  attempt.source = job_locate(sweep, job);
  if (attempt.source && has_suffix(attempt.source, ".cu"))
    attempt.executable = compile_quietly(&attempt, &ignored);
  error_clear(&ignored);
  return attempt;
}

void attempt_free(Attempt *attempt) {
  run_options_free(&attempt->options);
  free(attempt->stem);
  free(attempt->source);
  free(attempt->executable);
}

/* A file that cannot be read adds nothing, which differs from any contents. */
static void add_file(Digest *digest, const char *path) {
  Error ignored = {0};
  if (path) digest_file(digest, path, &ignored);
  error_clear(&ignored);
}

/* Verilator looks for a module or an included file by listing folders, among them the study's. So
 * that not every new file there counts, it is asked which files it finds. */
static void add_verilog_found(Digest *digest, const RunOptions *options) {
  for (size_t i = 0; i < COSIM_MAX_RTL_FILES && options->cosim.rtl_files[i]; i++) {
    PortParams params[PORT_KINDS] = {port_params(&options->config, PORT_WARP),
                                     port_params(&options->config, PORT_BLOCK)};
    Design design;
    Error ignored = {0};
    design_from_file(&design, options->cosim.rtl_files[i], params, &ignored);
    for (size_t j = 0; j < arrlenu(design.sources); j++) digest_text(digest, design.sources[j]);
    for (size_t j = 0; j < arrlenu(design.defines); j++) digest_text(digest, design.defines[j]);
    design_free(&design);
    error_clear(&ignored);
  }
}

Digest attempt_setup(const Attempt *attempt) {
  Digest digest = {0};
  char *heddle = install_path("bin/heddle");
  digest_text(&digest, heddle);
  free(heddle);
  for (size_t i = 0; i < arrlenu(attempt->options.settings); i++) {
    digest_text(&digest, attempt->options.settings[i].name);
    digest_text(&digest, attempt->options.settings[i].value);
  }
  add_file(&digest, attempt->executable);
  add_verilog_found(&digest, &attempt->options);
  char *const *command = command_of(attempt);
  for (size_t i = 0; i < arrlenu(command); i++) digest_text(&digest, command[i]);
  return digest;
}

/* An output that the study asks for, such as a waveform, gets the run's name in front. */
static char *output_path(const Attempt *attempt, const Setting *setting) {
  return xasprintf("%s-%s", attempt->stem, basename(setting->value));
}

/* Frees the path. */
static void add_size(Digest *digest, char *path) {
  struct stat status;
  digest_bytes(digest, stat(path, &status) == 0 ? &status.st_size : &(off_t){-1}, sizeof(off_t));
  free(path);
}

Digest attempt_results(const Attempt *attempt) {
  Digest digest = {0};
  char *stats = job_path(attempt->sweep, attempt->job, "", ".json");
  add_file(&digest, stats);
  free(stats);
  add_size(&digest, job_path(attempt->sweep, attempt->job, "logs/", ".out"));
  for (size_t i = 0; i < arrlenu(attempt->options.settings); i++)
    if (run_option_is(attempt->options.settings[i].name, OPTION_OUTPUT))
      add_size(&digest, output_path(attempt, &attempt->options.settings[i]));
  return digest;
}

typedef struct {
  const Attempt *attempt;
  const RunOptions *options; /* only the settings */
  char *stats, *out, *log, *evidence;
  char *real_stem, *real_logs; /* without links */
} Paths;

static bool redirect(int descriptor, const char *path, int flags, Error *error) {
  int file = open(path, flags | O_CLOEXEC, 0666);
  return (file >= 0 && dup2(file, descriptor) >= 0) || fail_on(error, "write", path);
}

static int become_heddle_run(void *context, Error *error) {
  const Paths *paths = context;
  const Attempt *attempt = paths->attempt;
  Process run = {0};
  arrput(run.argv, install_path("bin/heddle"));
  process_add(&run, "run", "--stats", paths->stats, "--mismatch", paths->evidence);
  process_add_all(&run, thrifty);
  process_addf(&run, "--threads=%u", attempt->sweep->threads);
  for (size_t i = 0; i < arrlenu(paths->options->settings); i++) {
    const Setting *setting = &paths->options->settings[i];
    char *own = run_option_is(setting->name, OPTION_OUTPUT) ? output_path(attempt, setting) : NULL;
    if (strcmp(setting->name, "folder") != 0)
      process_addf(&run, "--%s%s%s", setting->name, *setting->value ? "=" : "",
                   own ? own : setting->value);
    free(own);
  }
  char *const *command = command_of(attempt);
  bool is_shipped = job_program(attempt->sweep, attempt->job)->is_shipped;
  process_add(&run, "--", is_shipped ? attempt->source : command[0]);
  for (size_t i = 1; i < arrlenu(command); i++) process_add(&run, command[i]);
  arrput(run.argv, NULL);
  if (attempt->executable) cc_hand_down(attempt->executable);
  const int writing = O_WRONLY | O_CREAT | O_TRUNC;
  if (redirect(STDIN_FILENO, "/dev/null", O_RDONLY, error) &&
      redirect(STDOUT_FILENO, paths->out, writing, error) &&
      redirect(STDERR_FILENO, paths->log, writing, error)) {
    if (chdir(attempt->sweep->study->folder) == 0) execv(run.argv[0], run.argv);
    fail(error, "cannot run %s: %s", run.argv[0], strerror(errno));
  }
  process_free(&run);
  return STATUS_UNABLE;
}

/* An entry of the cache stands for its sources, which heddle run looks at each time. */
static bool is_no_input(void *context, const char *path) {
  const Paths *paths = context;
  return cache_contains(path) || has_prefix(path, paths->real_stem) ||
         has_prefix(path, paths->real_logs);
}

/* The first line of heddle's last message. */
static char *last_words(const char *log) {
  char tail[LOG_TAIL_BYTES + 2] = "\n";
  FILE *stream = fopen(log, "re");
  if (!stream) return NULL;
  fseek(stream, -LOG_TAIL_BYTES, SEEK_END); /* which fails in a shorter file */
  size_t size = 1 + fread(tail + 1, 1, LOG_TAIL_BYTES, stream);
  fclose(stream);
  const char *mark = "\nheddle: ", *last = NULL;
  for (const char *at = tail; (at = memmem(at, size - (size_t)(at - tail), mark, strlen(mark)));)
    last = at += strlen(mark);
  return last ? xstrndup(last, strcspn(last, "\n")) : NULL;
}

static void take_reading(const json_t *stats, Receipt *receipt) {
  Reading *reading = arraddnptr(receipt->readings, 1);
  for (size_t i = 0; i < REPEATED_COUNTERS; i++)
    reading->counts[i] = (uint64_t)json_integer_value(
        json_object_get(json_object_get(stats, "total"), repeated_counters[i]));
  const char *launches = json_string_value(json_object_get(stats, "launch_digest"));
  reading->launch_digest = launches ? strtoull(launches, NULL, 16) : 0;
  const json_t *lockstep = json_object_get(stats, "lockstep");
  receipt->has_references = json_integer_value(json_object_get(lockstep, "decisions")) &&
                            json_is_false(json_object_get(lockstep, "rules_only"));
}

/* Most programs check no CUDA call, and exit with 0 whatever became of their launches. */
static void judge(const Paths *paths, Receipt *receipt) {
  Facts facts;
  Error unreadable = {0};
  facts_read(&facts, paths->stats, &unreadable);
  const char *failure = json_string_value(json_object_get(facts.stats, "failure"));
  if (!failure && !receipt->status) failure = unreadable.message;
  if (failure) receipt->failure = xstrndup(failure, strcspn(failure, "\n"));
  if (failure && !receipt->status) receipt->status = STATUS_UNABLE;
  if (!failure && receipt->status && receipt->status < 128)
    receipt->failure = last_words(paths->log);
  if (!receipt->failure && receipt->status)
    receipt->failure = xasprintf("heddle run ended with status %d", receipt->status);
  if (!receipt->status) take_reading(facts.stats, receipt);
  error_clear(&unreadable);
  facts_free(&facts);
}

static void copy_into(FILE *to, const char *path) {
  char chunk[1 << 15];
  FILE *from = fopen(path, "re");
  for (size_t size; from && (size = fread(chunk, 1, sizeof chunk, from));)
    fwrite(chunk, 1, size, to);
  if (from) fclose(from);
}

/* The run's log: what it wrote to stdout, and then to stderr. */
static bool write_log(const Paths *paths, Error *error) {
  Output output;
  char *path = xasprintf("%s.log", paths->evidence);
  bool is_open = output_open(&output, path, FILE_UNGUARDED, error);
  free(path);
  if (!is_open) return false;
  copy_into(output.stream, paths->out);
  copy_into(output.stream, paths->log);
  return output_commit(&output, error);
}

/* So that nothing of an earlier run passes for this one's. */
static void remove_old_results(const Paths *paths) {
  const Attempt *attempt = paths->attempt;
  char **old = NULL;
  arrput(old, xstrdup(paths->stats));
  arrput(old, xasprintf("%s.replay", paths->evidence));
  arrput(old, xasprintf("%s.fst", paths->evidence));
  for (size_t i = 0; i < arrlenu(attempt->options.settings); i++)
    if (run_option_is(attempt->options.settings[i].name, OPTION_OUTPUT))
      arrput(old, output_path(attempt, &attempt->options.settings[i]));
  for (size_t i = 0; i < arrlenu(old); i++) unlink(old[i]);
  strings_free(old);
}

static Paths paths_of(const Attempt *attempt, const RunOptions *options, bool is_repeat) {
  const Sweep *sweep = attempt->sweep;
  size_t job = attempt->job;
  Paths paths = {attempt,
                 options,
                 .stats = job_path(sweep, job, is_repeat ? "logs/" : "", ".json"),
                 .out = job_path(sweep, job, "logs/", is_repeat ? ".repeat.out" : ".out"),
                 .log = job_path(sweep, job, "logs/", is_repeat ? ".repeat.log" : ".log"),
                 .evidence = job_path(sweep, job, "logs/", ""),
                 .real_stem = path_without_links(attempt->stem)};
  paths.real_logs = path_without_links(paths.evidence);
  return paths;
}

static void paths_free(Paths *paths) {
  char *owned[] = {paths->stats,    paths->out,       paths->log,
                   paths->evidence, paths->real_stem, paths->real_logs};
  for (size_t i = 0; i < COUNT_OF(owned); i++) free(owned[i]);
}

static bool observe_run(Paths *paths, Receipt *receipt, Error *error) {
  char *turns = sweep_own_file(paths->attempt->sweep, "turns");
  Observation observation = {become_heddle_run, .rules = {is_no_input, paths, "verilator", turns}};
  if (observe_start(&observation, error)) {
    interrupt_pass_to(observation.pid);
    receipt->status = observe_finish(&observation, &receipt->inputs, error);
    interrupt_pass_to(0);
  }
  free(turns);
  if (!error->message) judge(paths, receipt);
  return !error->message;
}

bool attempt_run(const Attempt *attempt, Receipt *receipt, Error *error) {
  bool is_tuning = attempt->sweep->study->request.is_tuning;
  RunOptions quick = is_tuning ? quick_options(&attempt->options, false, 0) : (RunOptions){0};
  Paths paths = paths_of(attempt, is_tuning ? &quick : &attempt->options, false);
  remove_old_results(&paths);
  bool ok = observe_run(&paths, receipt, error) && write_log(&paths, error);
  paths_free(&paths);
  run_options_free(&quick);
  return ok;
}

/* A program may find what it left behind, and then stop or skip some work. That is neither noise
 * nor the seed's fault. Returns whether it may have been so, and then drops the repeats. */
static bool blames_leftovers(Receipt *receipt, const Receipt *repeat) {
  const Input *left = inputs_find(&receipt->inputs, INPUT_WRITTEN);
  if (!left || repeat->status == STATUS_MISMATCH ||
      (!repeat->status && repeat->readings[0].launch_digest == receipt->readings[0].launch_digest))
    return false;
  free(receipt->unrepeatable);
  receipt->unrepeatable = xasprintf("after it had written %s, a repeat %s%s", basename(left->path),
                                    repeat->status ? "failed: " : "ran other launches",
                                    repeat->status ? repeat->failure : "");
  arrsetlen(receipt->readings, 1);
  return true;
}

/* It is observed too, so as to take its turn at the files that it writes. */
bool attempt_repeat(const Attempt *attempt, Receipt *receipt, Error *error) {
  uint32_t number = (uint32_t)arrlenu(receipt->readings);
  RunOptions options = quick_options(&attempt->options, receipt->has_references, number);
  Paths paths = paths_of(attempt, &options, true);
  Receipt own = {0};
  unlink(paths.stats);
  bool ok = observe_run(&paths, &own, error);
  bool counts = ok && !interrupt_signal() && !blames_leftovers(receipt, &own);
  if (counts && own.readings) arrput(receipt->readings, own.readings[0]);
  if (counts && own.status) {
    receipt->status = own.status;
    free(receipt->failure);
    receipt->failure =
        xasprintf("with --set %s: %s", run_options_get(&options, "set"), own.failure);
    ok = write_log(&paths, error);
  }
  unlink(paths.stats);
  unlink(paths.out);
  unlink(paths.log);
  receipt_free(&own);
  paths_free(&paths);
  run_options_free(&options);
  return ok;
}
