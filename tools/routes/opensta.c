#include "tools/routes/opensta.h"

#include <string.h>

#include "base/output.h"
#include "base/process.h"

static bool is_left_out(const Instance *instance, ClockForm form) {
  return form == CLOCK_IDEAL && instance->role == ROLE_CLOCK_BUFFER;
}

static void write_instance(const Netlist *netlist, const Instance *instance, ClockForm form,
                           FILE *stream) {
  fprintf(stream, "  %s c%td (", instance->cell->name, instance - netlist->instances);
  for (unsigned pin = 0; pin < instance->inputs + instance->outputs; pin++) {
    NetId net = inputs_of(netlist, instance)[pin];
    if (form == CLOCK_IDEAL && is_clocked(instance) && pin == clock_input(instance))
      net = netlist->clock;
    if (instance->role != ROLE_CLOCK_GATE || pin < instance->inputs)
      fprintf(stream, "%s.%s(n%u)", pin ? ", " : "", instance->cell->pins[pin].name, net);
  }
  fputs(");\n", stream);
  if (instance->role != ROLE_CLOCK_GATE || form != CLOCK_TREE) return;
  const Cell *buffer = library_buffer_for(netlist->library, 0);
  fprintf(stream, "  %s g%td (.%s(n%u), .%s(n%u));\n", buffer->name, instance - netlist->instances,
          buffer->pins[0].name, inputs_of(netlist, instance)[clock_input(instance)],
          buffer->pins[1].name, *outputs_of(netlist, instance));
}

static void write_verilog(const Netlist *netlist, ClockForm form, FILE *stream) {
  fprintf(stream, "module top (n%u);\n  input n%u;\n", netlist->clock, netlist->clock);
  FOR_EACH_INSTANCE(instance, netlist) {
    if (!is_left_out(instance, form)) write_instance(netlist, instance, form, stream);
  }
  fputs("endmodule\n", stream);
}

static void write_constraints(const Netlist *netlist, ClockForm form, double period_ns,
                              FILE *stream) {
  fprintf(stream, "create_clock -name clk -period %g n%u\nset_clock_transition %g clk\n", period_ns,
          netlist->clock, netlist->clock_slew);
  FOR_EACH_INSTANCE(instance, netlist) {
    bool is_wired = form == CLOCK_TREE ||
                    (instance->role != ROLE_CLOCK_BUFFER && instance->role != ROLE_CLOCK_GATE);
    for (unsigned i = 0; is_wired && i < instance->outputs; i++) {
      NetId net = outputs_of(netlist, instance)[i];
      fprintf(stream, "set_load %g [get_nets n%u]\n", netlist->nets[net].wire, net);
    }
    if (form == CLOCK_IDEAL && instance->role == ROLE_CLOCK_GATE)
      fprintf(stream, "set_clock_latency %g [get_pins c%td/%s]\n", -instance->lead,
              instance - netlist->instances, instance->cell->pins[clock_input(instance)].name);
  }
}

static bool open_in(Output *output, const char *folder, const char *name, Error *error) {
  char *path = xasprintf("%s/%s", folder, name);
  bool ok = output_open(output, path, FILE_UNGUARDED, error);
  free(path);
  return ok;
}

/* OpenSTA exits with 0 after an error. */
char *opensta_run(const Netlist *netlist, const char *liberty, ClockForm form, double period_ns,
                  const char *commands, const char *folder, Error *error) {
  Output file;
  if (!open_in(&file, folder, "top.v", error)) return NULL;
  write_verilog(netlist, form, file.stream);
  if (!output_commit(&file, error) || !open_in(&file, folder, "top.tcl", error)) return NULL;
  fputs("read_liberty $env(LIBERTY)\nread_verilog top.v\nlink_design top\n", file.stream);
  write_constraints(netlist, form, period_ns, file.stream);
  fputs(commands, file.stream);
  if (!output_commit(&file, error)) return NULL;

  Process sta = {.folder = folder};
  char *output = NULL;
  process_add(&sta, "sta", "-no_init", "-no_splash", "-exit", "top.tcl");
  process_setenv(&sta, "LIBERTY", liberty);
  int status = process_run(&sta, &output, error);
  process_free(&sta);
  if (!status && !strstr(output, "Error")) return output;
  if (status >= 0) fail(error, "sta failed:\n%s", output);
  free(output);
  return NULL;
}
