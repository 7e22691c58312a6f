#include "tb/cosim/verilator/run.h"

#include <string.h>

#include "base/alloc.h"

/* The bundled one ends with a report of its time and memory, in lines that begin "- ". */
static void cut_report(char *output) {
  char *report = strstr(output, "- V e r i l a t i o n");
  if (report) *report = '\0';
}

/* Without the closing line, and the pointers to Verilator's manual. */
static void fail_as_verilator(char *output, Error *error) {
  fail(error, "Verilator refuses the Verilog:");
  for (char *rest, *line = strtok_r(output, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
    if (!strstr(line, "Exiting due to") && !strstr(line, "https://verilator.org"))
      error_append(error, "\n%s", line);
}

char *verilator_run_with(Verilator which, const Design *design, const char *folder,
                         Process *arguments, Error *error) {
  Process verilator = {.folder = folder};
  bool ok = verilator_program(which, &verilator, error) && links_make(design, folder, error);
  process_add(&verilator, "-Wno-fatal", "--no-timing", "--timescale", "1ns/1ps", "--Mdir", ".",
              "--relative-includes");
  for (size_t i = 0; i < arrlenu(arguments->argv); i++) process_add(&verilator, arguments->argv[i]);
  links_add_arguments(design, &verilator);
  char *output = NULL;
  int status = ok ? process_run(&verilator, &output, error) : -1;
  if (status >= 0) cut_report(output);
  char *said = status < 0 ? NULL : verilator_real_paths(design, output);
  if (status > 0) {
    fail_as_verilator(said, error);
    free(said);
  }
  free(output);
  process_free(&verilator);
  process_free(arguments);
  return status ? NULL : said;
}
