#include "sw/sweep/job.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/cores.h"
#include "base/file.h"
#include "sw/run/locate.h"

enum { NAME_BYTES = 120 };

unsigned sweep_cores(void) {
  const char *given = getenv("SLURM_CPUS_PER_TASK");
  if (!given) given = getenv("SLURM_CPUS_ON_NODE");
  unsigned long count = given ? strtoul(given, NULL, 10) : 0;
  return count ? (unsigned)MIN(count, usable_cores()) : usable_cores();
}

char *sweep_own_file(const Sweep *sweep, const char *name) {
  return xasprintf("%s/logs/.heddle-%s", sweep->folder, name);
}

static const StudyChoice *choice_of(const Sweep *sweep, size_t job, size_t axis) {
  return study_choice(sweep->study, job % sweep->study->combinations, axis);
}

/* Adds each swept value to `text`, which it frees. */
static char *with_values(char *text, const char *separator, const Sweep *sweep, size_t job) {
  for (size_t axis = 0; axis < arrlenu(sweep->study->axes); axis++)
    if (arrlenu(sweep->study->axes[axis].choices) > 1 && *choice_of(sweep, job, axis)->name)
      words_append(&text, separator, choice_of(sweep, job, axis)->name);
  return text;
}

char *job_title(const Sweep *sweep, size_t job) {
  return with_values(xstrdup(job_program(sweep, job)->label), " ", sweep, job);
}

char *job_variant(const Sweep *sweep, size_t job) {
  return with_values(xstrdup(""), "/", sweep, job);
}

/* A name does not depend on the study's other runs, so it survives their coming and going. Its
 * digest keeps apart those that become alike when made safe for a file. */
char *job_path(const Sweep *sweep, size_t job, const char *subfolder, const char *suffix) {
  char *name = xstrdup(job_program(sweep, job)->label);
  Digest digest = {0};
  digest_text(&digest, name);
  for (size_t axis = 0; axis < arrlenu(sweep->study->axes); axis++) {
    if (sweep->study->axes[axis].origin == FROM_SWEEP && !*choice_of(sweep, job, axis)->name)
      continue;
    words_append(&name, "-", basename(choice_of(sweep, job, axis)->name));
    digest_text(&digest, sweep->study->axes[axis].name);
    digest_text(&digest, choice_of(sweep, job, axis)->name);
  }
  for (char *at = name; *at; at++)
    if (!isalnum((unsigned char)*at) && (*at != '-' || at == name)) *at = '_';
  char *path = xasprintf("%s/%s%.*s-%012" PRIx64 "%s", sweep->folder, subfolder, NAME_BYTES, name,
                         digest.low >> 16, suffix);
  free(name);
  return path;
}

char *job_locate(const Sweep *sweep, size_t job) {
  const StudyProgram *program = job_program(sweep, job);
  if (program->is_shipped) return workload_path(program->command[0]);
  Error ignored = {0};
  char *file = locate_program(program->command[0], sweep->study->folder, &ignored);
  error_clear(&ignored);
  return file;
}

bool job_has_ended(const Sweep *sweep, size_t job) {
  char *path = job_path(sweep, job, "logs/", ".done");
  bool exists = file_exists(path);
  free(path);
  return exists;
}

Receipt job_receipt(const Sweep *sweep, size_t job) {
  char *path = job_path(sweep, job, "logs/", ".done");
  Receipt receipt = {0};
  if (!receipt_read(&receipt, path)) {
    receipt_free(&receipt);
    receipt = (Receipt){STATUS_UNABLE, .failure = xstrdup("the run did not finish"),
                        .cause = xstrdup(""), .environment = xstrdup("")};
  }
  free(path);
  return receipt;
}
