#include "tb/cosim/yosys/plain.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/output.h"
#include "tb/cosim/verilator/bundled.h"
#include "tb/cosim/yosys/yosys.h"

enum { NETLIST_LIMIT = 1 << 30 };

/* A simulator spreads an unknown further through a multiplexer than through the `if` that it came
 * from, so none is left. Icarus is five times as fast once each net has one driver. */
static const char script[] =
    "read_rtlil unit.il; opt; memory -nordff; opt -full; wreduce; opt_clean -purge; "
    "splitnets -driver; opt_clean -purge; setundef -undriven -init -random 1; "
    "write_verilog -noattr unit.v";

static char *netlist_in(const char *folder, const char *rtlil, Error *error) {
  char *input = xasprintf("%s/unit.il", folder), *output = xasprintf("%s/unit.v", folder);
  Process yosys = {.folder = folder};
  bool ok =
      file_write(input, rtlil, strlen(rtlil), error) && bundled_program(&yosys, "yosys", error);
  if (ok) process_add(&yosys, "-q", "-p", script);
  char *text =
      ok && process_check(&yosys, error) ? file_read(output, NETLIST_LIMIT, NULL, error) : NULL;
  free(input);
  free(output);
  return text;
}

static char *named_as_the_top(const Design *design, const char *netlist) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  fprintf(stream,
          "// Written by Heddle: %s at one size, in plain Verilog and without its assertions.\n"
          "// verilator lint_save\n// verilator lint_off WIDTH\n// verilator lint_off UNOPTFLAT\n"
          "// verilator lint_off CASEOVERLAP\n// verilator lint_off UNSIGNED\nmodule %s ",
          design->top, design->top);
  for (size_t i = 0; i < arrlenu(design->parameters); i++)
    fprintf(stream, "%sparameter %s", i ? ", " : "#(", design->parameters[i]);
  fprintf(stream, "%s%s// verilator lint_restore\n", design->parameters ? ") " : "",
          strchr(strstr(netlist, "module unit"), '('));
  fclose(stream);
  return text;
}

char *plain_verilog(const Design *design, Error *error) {
  char *rtlil = yosys_read(design, &(YosysReading){.flat = true}, error);
  char *folder = rtlil ? make_scratch_folder(error) : NULL;
  char *netlist = folder ? netlist_in(folder, rtlil, error) : NULL;
  char *text = netlist ? named_as_the_top(design, netlist) : NULL;
  remove_scratch_folder(folder);
  free(netlist);
  free(rtlil);
  return text;
}
