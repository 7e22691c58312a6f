#include "tb/formal/harness.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/paths.h"

enum { MAX_FILE_BYTES = 1 << 20 };

static size_t signal_count(const Signals *signals) {
  size_t count = 0;
  while (signals->list[count].name) count++;
  return count;
}

static void print_struct(FILE *verilog, const Signals *signals, const char *name) {
  fputs("  typedef struct packed {\n", verilog);
  for (size_t i = signal_count(signals); i--;) {
    const Signal *signal = &signals->list[i];
    fprintf(verilog, "    logic [%u:0] %s;\n", signal->bits * signal->count - 1, signal->name);
  }
  fprintf(verilog, "  } %s;\n", name);
}

static void print_package(FILE *verilog, const Port *port) {
  Port whole = port_describe(&port->params);
  fputs("package port;\n", verilog);
  for (const Parameter *size = port_parameters(port->params.kind); size->name && size->is_size;
       size++) {
    char *name = parameter_verilog_name(size);
    fprintf(verilog, "  localparam int %s = %u;\n", name, parameter_get(size, &port->params));
    free(name);
  }
  print_struct(verilog, &whole.inputs, "in_t");
  print_struct(verilog, &port->outputs, "out_t");
  fputs("  localparam in_t READS = '{", verilog);
  FOR_EACH_SIGNAL(input, &port->inputs) fprintf(verilog, "%s: '1, ", input->name);
  fputs("default: '0};\nendpackage\n", verilog);
  FOR_EACH_SIGNAL(output, &port->outputs) fprintf(verilog, "`define PORT_HAS_%s\n", output->name);
}

static void print_macros(FILE *verilog, const Design *design) {
  const Port *port = &design->port;
  Port whole = port_describe(&port->params);
  fprintf(verilog, "`define PORT_IS_%s\n", port->info->name);
  fputs("`define MODEL proof.promises\n`define CHECKS proof.checks\n", verilog);
  if (design->built_in) fputs("`define BUILT_IN\n", verilog);
  fprintf(verilog,
          "`define PORT_PROMISES %s_promises\n`define PORT_CHECKS %s_checks\n`define PORT_WIRES",
          port->info->name, port->info->name);
  FOR_EACH_SIGNAL(input, &whole.inputs)
    fprintf(verilog, " wire [%u:0] %s_i = in.%s;", input->bits * input->count - 1, input->name,
            input->name);
  FOR_EACH_SIGNAL(output, &port->outputs)
    fprintf(verilog, " wire [%u:0] %s_o = out.%s;", output->bits * output->count - 1, output->name,
            output->name);

  fprintf(verilog, "\n`define DESIGN %s #(", design->top);
  for (size_t i = 0; i < arrlenu(design->parameters); i++) {
    const char *setting = design->parameters[i], *equals = strchr(setting, '=');
    fprintf(verilog, "%s.%.*s(%s)", i ? ", " : "", (int)(equals - setting), setting, equals + 1);
  }
  fputs(") dut (.clk_i, .rst_ni", verilog);
  FOR_EACH_SIGNAL(input, &whole.inputs)
    if (design->declared & input->self)
      fprintf(verilog, ", .%s_i(in.%s)", input->name, input->name);
  FOR_EACH_SIGNAL(output, &port->outputs)
    fprintf(verilog, ", .%s_o(out.%s)", output->name, output->name);
  fputs(");\n", verilog);
}

static bool print_file(FILE *verilog, const char *port, const char *name, Error *error) {
  char *path = install_path("share/heddle/tb/formal/harness/%s%s", port, name);
  char *text = file_read(path, MAX_FILE_BYTES, NULL, error);
  bool ok = text;
  if (ok) fprintf(verilog, "`line 1 \"%s%s\" 0\n%s", port, name, text);
  free(path);
  free(text);
  return ok;
}

static char *finished(FILE *verilog, char **text, bool ok) {
  fclose(verilog);
  if (!ok) free(*text);
  return ok ? *text : NULL;
}

char *harness_verilog(const Design *design, Error *error) {
  char *text;
  size_t size;
  FILE *verilog = open_memstream(&text, &size);
  const char *port = design->port.info->name;
  print_package(verilog, &design->port);
  print_macros(verilog, design);
  return finished(verilog, &text,
                  print_file(verilog, port, "_promises.sv", error) &&
                      print_file(verilog, port, "_checks.sv", error) &&
                      print_file(verilog, "", "proof.sv", error));
}

char *promises_verilog(const Port *port, Error *error) {
  char *text;
  size_t size;
  FILE *verilog = open_memstream(&text, &size);
  print_package(verilog, port);
  fputs("module port_promises import port::*; (\n  input wire clk_i, rst_ni,\n", verilog);
  FOR_EACH_SIGNAL(input, &port->inputs)
    fprintf(verilog, "  input wire [%u:0] %s_i,\n", input->bits * input->count - 1, input->name);
  FOR_EACH_SIGNAL(output, &port->outputs)
    fprintf(verilog, "  input wire [%u:0] %s_o,\n", output->bits * output->count - 1, output->name);
  fputs("  output wire kept_o\n);\n  wire in_t in, any_i = '{", verilog);
  FOR_EACH_SIGNAL(input, &port->inputs) fprintf(verilog, "%s: %s_i, ", input->name, input->name);
  fputs("default: '0};\n  wire out_t out = '{", verilog);
  FOR_EACH_SIGNAL(output, &port->outputs)
    fprintf(verilog, "%s: %s_o, ", output->name, output->name);
  fprintf(verilog,
          "default: '0};\n  wire [31:0] followed_sm_i = '1;\n  %s_promises promises (.*);\n  "
          "assign kept_o = in == any_i;\nendmodule\n",
          port->info->name);
  return finished(verilog, &text, print_file(verilog, port->info->name, "_promises.sv", error));
}
