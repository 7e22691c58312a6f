#include "tb/cosim/verilator/harness.h"

#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"

/* Closing up an array's narrow elements costs more than seeing that none has changed. */
static void print_if_changed(FILE *verilog, const Signal *input, unsigned first) {
  const char *name = input->name;
  unsigned bits = 8 * input->size * input->count;
  fprintf(verilog, "  reg [%u:0] %s_seen;\n", bits - 1, name);
  fprintf(verilog, "  always @(posedge tick_i) if (!rst_ni || %s_seen != in_i[%u+:%u]) begin\n",
          name, first, bits);
  fprintf(verilog, "    %s_seen <= in_i[%u+:%u];\n    %s_i <= {", name, first, bits, name);
  for (unsigned k = input->count; k--;)
    fprintf(verilog, "in_i[%u+:%u]%s", first + 8 * k * input->size, input->bits, k ? ", " : "");
  fputs("};\n  end\n", verilog);
}

static void print_input(FILE *verilog, const Signal *input, const InputLayout *layout) {
  unsigned first = inputs_packed_bit(layout, input->offset);
  fprintf(verilog, "  reg [%u:0] %s_i;\n", input->bits * input->count - 1, input->name);
  if (input->count > 1 && input->bits != 8 * input->size)
    print_if_changed(verilog, input, first);
  else
    fprintf(verilog, "  always @(posedge tick_i) %s_i <= in_i[%u+:%u];\n", input->name, first,
            input->bits * input->count);
}

/* The outputs are listed in the order of their offsets. */
static void print_outputs(FILE *verilog, const Signals *outputs) {
  size_t count = 0;
  FOR_EACH_SIGNAL(output, outputs) {
    fprintf(verilog, "  wire [%u:0] %s_o;\n", output->bits - 1, output->name);
    count++;
  }
  fprintf(verilog, "  wire [%u:0] outputs = {", 8 * outputs->size - 1);
  for (unsigned above = 8 * outputs->size; count--; above = 8 * outputs->list[count].offset) {
    const Signal *output = &outputs->list[count];
    unsigned padding = above - 8 * output->offset - output->bits;
    if (padding) fprintf(verilog, "%u'b0, ", padding);
    fprintf(verilog, "%s_o%s", output->name, count ? ", " : "};\n");
  }
}

/* Bit i of `left_out` stands for input i. */
static void print_connections(FILE *verilog, const Port *port, uint64_t left_out, bool with_stats) {
  fputs(" (\n      .clk_i(tick_i),\n      .rst_ni(rst_ni)", verilog);
  FOR_EACH_SIGNAL(input, &port->inputs) {
    if (!bits_has(left_out, (unsigned)(input - port->inputs.list)))
      fprintf(verilog, ",\n      .%s_i(%s_i)", input->name, input->name);
  }
  FOR_EACH_SIGNAL(output, &port->outputs) {
    if (with_stats || !output->is_optional)
      fprintf(verilog, ",\n      .%s_o(%s_o)", output->name, output->name);
  }
}

static void print_tied_inputs(FILE *verilog, const Design *design) {
  Port whole = port_describe(&design->port.params);
  FOR_EACH_SIGNAL(input, &whole.inputs) {
    if (design->declared & ~design->port.reads & input->self)
      fprintf(verilog, ",\n      .%s_i(%u'b0)", input->name, input->bits * input->count);
  }
}

static void print_unit(FILE *verilog, const Design *design) {
  fprintf(verilog, "  %s ", design->top);
  for (size_t i = 0; i < arrlenu(design->parameters); i++) {
    const char *name = design->parameters[i], *equals = strchr(name, '=');
    fprintf(verilog, "%s.%.*s(%s)", i ? ", " : "#(", (int)(equals - name), name, equals + 1);
  }
  fputs(design->parameters ? ") unit" : "unit", verilog);
  print_connections(verilog, &design->port, design->unused, true);
  print_tied_inputs(verilog, design);
  fputs("\n  );\n", verilog);
}

static bool is_sharing(const Port *port) {
  return port->params.kind == PORT_BLOCK && port->reads & BLOCK_READS(launch_kernel);
}

/* A checker takes most optional inputs only as a whole, to see whether any has changed. */
static uint64_t inputs_unchecked(const Port *port) {
  InputSet of_kernels = BLOCK_READS(launch_kernel) | BLOCK_READS(launch_cooperative) |
                        BLOCK_READS(need_barriers) | BLOCK_READS(done_kernel);
  InputSet checked = is_sharing(port) ? of_kernels : 0;
  uint64_t left_out = 0;
  FOR_EACH_SIGNAL(input, &port->inputs) {
    if (input->is_optional && !(input->self & checked))
      left_out |= bit((unsigned)(input - port->inputs.list));
  }
  return left_out;
}

static void print_checker(FILE *verilog, const Port *port) {
  fprintf(verilog,
          "  reg [%u:0] inputs;\n  always @(posedge tick_i) inputs <= in_i;\n"
          "  %s_port_checker #(.INPUT_BITS(%u)",
          64 * port->layout.count - 1, port->info->name, 64 * port->layout.count);
  for (const Parameter *size = port_parameters(port->params.kind); size->is_size; size++) {
    char *name = parameter_verilog_name(size);
    fprintf(verilog, ", .%s(%u)", name, parameter_get(size, &port->params));
    free(name);
  }
  fputs(is_sharing(port) ? ", .SHARING(1)) rules" : ") rules", verilog);
  print_connections(verilog, port, inputs_unchecked(port), false);
  if (port->params.kind == PORT_WARP)
    fprintf(verilog, ",\n      .slot_fetch_i(%s)",
            port->reads & WARP_READS(slot_fetch) ? "slot_fetch_i" : "1'b0");
  fputs(",\n      .inputs_i(inputs),\n      .failed_o(failed_o)\n  );\n", verilog);
}

/* in_i is no port, or Verilator would compare all of it with a copy at each edge. Words of 64 bits
 * are not split in two on their way out. */
static void print_shim_ports(FILE *verilog, const Port *port) {
  fprintf(verilog,
          "    output wire [63:0] out_o[%u],\n"
          "    input wire [15:0] mutant_i,\n"
          "    input wire skip_contracts_i\n"
          ");\n"
          "  reg [%u:0] in_i /* verilator public_flat_rd */;\n"
          "  `define HEDDLE_SKIP_ASSERT harness.skip_contracts_i\n",
          port->outputs.size / 8, 64 * port->layout.count - 1);
  print_outputs(verilog, &port->outputs);
  for (unsigned word = 0; word < port->outputs.size / 8; word++)
    fprintf(verilog, "  assign out_o[%u] = outputs[%u+:64];\n", word, 64 * word);
}

static void print_checked_ports(FILE *verilog, const Port *port) {
  fprintf(verilog,
          "    input wire [%u:0] in_i,\n"
          "    output wire [%u:0] out_o,\n"
          "    output wire failed_o\n"
          ");\n",
          64 * port->layout.count - 1, 8 * port->outputs.size - 1);
  print_outputs(verilog, &port->outputs);
  fputs("  assign out_o = outputs;\n", verilog);
}

char *harness_text(const Design *design, HarnessKind kind) {
  const Port *port = &design->port;
  char *text;
  size_t size;
  FILE *verilog = open_memstream(&text, &size);
  if (design->has_mutants) fputs("bit [15:0] heddle_mutant = 0;\n", verilog);
  fputs(
      "// Written by Heddle: registers each cycle's inputs, and gathers the outputs.\n"
      "module harness (\n"
      "    input wire tick_i,\n"
      "    input wire reset_i,\n",
      verilog);
  (kind == HARNESS_CHECKED ? print_checked_ports : print_shim_ports)(verilog, port);
  fputs("  reg rst_ni = 1'b0;\n  always @(posedge tick_i) rst_ni <= !reset_i;\n", verilog);
  if (design->has_mutants) /* as a register, or all that reads it would be evaluated thrice */
    fputs("  wire chosen = |mutant_i;\n  always @(posedge chosen) heddle_mutant <= mutant_i;\n",
          verilog);
  FOR_EACH_SIGNAL(input, &port->inputs) print_input(verilog, input, &port->layout);
  print_unit(verilog, design);
  if (kind == HARNESS_CHECKED) print_checker(verilog, port);
  fputs("endmodule\n", verilog);
  fclose(verilog);
  return text;
}
