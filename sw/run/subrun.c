#include "sw/run/subrun.h"

#include "base/alloc.h"
#include "base/file.h"
#include "base/paths.h"
#include "sw/run/locate.h"
#include "sw/run/stats.h"

enum { SHOWN_BYTES = 4000 }; /* of what a failed run printed, from its end */

Process subrun_begin(void) {
  Process run = {0};
  arrput(run.argv, install_path("bin/heddle"));
  process_add(&run, "run", "--detail", "0", "--launch-entries", "0");
  return run;
}

/* A built-in policy's C reference is held to its Verilog in every cycle, and is quicker. */
Process subrun_begin_quick(const char *const *options) {
  Process run = subrun_begin();
  bool has_verilog = false;
  for (const char *const *word = options; *word; word++) has_verilog |= !strcmp(*word, "--rtl");
  process_add_all(&run, options);
  process_add(&run, "--engine", has_verilog ? "rtl" : "model");
  return run;
}

static bool run_quietly(Process *run, const char *program, Error *error) {
  char *output = NULL;
  int status = process_run(run, &output, error);
  if (status > 0) {
    size_t length = strlen(output);
    while (length && output[length - 1] == '\n') output[--length] = '\0';
    bool is_fault = status == STATUS_MISMATCH || status == STATUS_STUCK;
    fail_with(error, is_fault ? (Status)status : STATUS_UNABLE,
              "the program %s ended with status %d:\n%s", program, status,
              output + length - MIN(length, SHOWN_BYTES));
  }
  free(output);
  return !status;
}

json_t *subrun_finish(Process *run, const char *const *command, bool is_shipped, Error *error) {
  char *folder = make_scratch_folder(error);
  if (!folder) return process_free(run), NULL;
  char *path = xasprintf("%s/stats.json", folder);
  process_add(run, "--stats", path, "--");
  arrput(run->argv, is_shipped ? workload_path(command[0]) : xstrdup(command[0]));
  process_add_all(run, command + 1);
  json_t *stats =
      run_quietly(run, command[0], error) ? stats_stream(path, NULL, NULL, error) : NULL;
  process_free(run);
  free(path);
  remove_scratch_folder(folder);
  return stats;
}
