/* fusesoc_core VERSION FILE...: prints a FuseSoC core file with a lint target for each policy.
 * The files are named from rtl/, where the core file goes. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

/* A fileset for each port's folder. All other files are common. */
static const struct {
  const char *name, *parameters;
} filesets[] = {{"common", NULL}, {"warp", "WARPS, BLOCKS, SLOTS"}, {"dispatch", "SMS"}};

static size_t fileset_of(const char *file) {
  size_t length = strcspn(file, "/"), set = COUNT_OF(filesets) - 1;
  while (set && (strncmp(file, filesets[set].name, length) != 0 || filesets[set].name[length]))
    set--;
  return set;
}

static void print_fileset(size_t set, char **files) {
  printf("  %s:\n    file_type: verilogSource-2005\n    files:\n", filesets[set].name);
  for (; *files; files++)
    if (fileset_of(*files) == set)
      printf("      - %s%s\n", *files,
             has_suffix(*files, ".vh") ? ": {is_include_file: true}" : "");
}

static void print_target(const char *file) {
  const char *top = basename(file);
  int length = (int)strcspn(top, ".");
  size_t set = fileset_of(file);
  printf("  %.*s:\n    toplevel: %.*s\n    filesets: [common, %s]\n    parameters: [%s]\n", length,
         top, length, top, filesets[set].name, filesets[set].parameters);
  puts("    flow: lint\n    flow_options: {tool: verilator, verilator_options: [-Wall]}");
}

int main(int argc, char **argv) {
  static const char *const sizes[] = {"WARPS", "BLOCKS", "SLOTS", "SMS"};
  if (argc < 3) {
    fputs("usage: fusesoc_core VERSION FILE...\n", stderr);
    return 2;
  }
  char **files = argv + 2;
  printf("CAPI=2:\nname: heddle:rtl:schedulers:%s\n", argv[1]);
  puts("description: Warp schedulers and block dispatchers for a GPU\n\nfilesets:");
  for (size_t set = 0; set < COUNT_OF(filesets); set++) print_fileset(set, files);
  puts("\nparameters:");
  for (size_t i = 0; i < COUNT_OF(sizes); i++)
    printf("  %s: {datatype: int, paramtype: vlogparam}\n", sizes[i]);
  puts("\ntargets:\n  default:\n    filesets: [common, warp, dispatch]");
  for (; *files; files++)
    if (fileset_of(*files) && strstr(*files, "/policies/")) print_target(*files);
  return fflush(stdout) != 0;
}
