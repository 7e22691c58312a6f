/* port_rules warp|block: prints a port's rules (tb/checkers/rules.def) as a Verilog module. */
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef enum { ROW_END, ROW_FACT, ROW_STATE, ROW_TERM, ROW_RULE, ROW_SIMULATED, ROW_STEP } Kind;

typedef struct {
  Kind kind;
  const char *name; /* for a step, the state that it sets */
  const char *width, *count, *condition, *value, *message;
} Row;

typedef struct {
  const char *name, *width, *prefix, *suffix;
} Pin;

typedef struct {
  const char *name, *parameters;
  const Row *rows;
  const Pin *pins;
} Port;

static const Row warp_rows[] = {
#define RULES "tb/checkers/warp_rules.def"
#include "tools/port_rules.def"
    {ROW_END}};
static const Row block_rows[] = {
#define RULES "tb/checkers/block_rules.def"
#include "tools/port_rules.def"
    {ROW_END}};

#define INPUT_PIN(optional, array, type, id, role, bits, ...) {#id, #bits, "in->", "_i"},
#define OUTPUT_PIN(type, id, role, bits, ...) {#id, #bits, "out->", "_o"},
static const Pin warp_pins[] = {
#define PORT_TABLE "csim/sched/warp_signals.def"
#define ON_INPUT INPUT_PIN
#define ON_OUTPUT OUTPUT_PIN
#include "csim/sched/rows.def"
    {0}};
static const Pin block_pins[] = {
#define PORT_TABLE "csim/sched/block_signals.def"
#define ON_INPUT INPUT_PIN
#define ON_OUTPUT OUTPUT_PIN
#include "csim/sched/rows.def"
    {0}};

static const Port ports[] = {
    {"warp", "WARPS = 1, BLOCKS = 1, SLOTS = 1, BARRIERS = BLOCKS < 8 ? 16 : 2 * BLOCKS", warp_rows,
     warp_pins},
    {"block",
     "SMS = 1, SM_BLOCKS = 1, SM_WARPS = 1, SM_REGISTERS = 1, SM_SHARED = 1, XW = 31, YW = 16",
     block_rows, block_pins}};

#define FOR_EACH_ROW(row, port, wanted)                 \
  for (const Row *row = (port)->rows; row->kind; row++) \
    if (row->kind == (wanted))

/* ---- Expressions ---- */

static size_t word_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
  return length;
}

static bool skip(const char **text, const char *prefix) {
  if (strncmp(*text, prefix, strlen(prefix)) != 0) return false;
  *text += strlen(prefix);
  return true;
}

static void print_upper(const char *text, size_t length) {
  for (size_t i = 0; i < length; i++) putchar(toupper((unsigned char)text[i]));
}

/* Prints up to the end, or to a bracket that closes an index, and returns that place.
 * An array becomes one vector, and its element a slice. */
static const char *print_verilog(const char *text) {
  while (*text && *text != ']') {
    bool is_size = skip(&text, "size->");
    const char *suffix = skip(&text, "in->")     ? "_i"
                         : skip(&text, "out->")  ? "_o"
                         : skip(&text, "was->")  ? "_q"
                         : skip(&text, "next->") ? "_d"
                                                 : "";
    const char *word = text;
    int length = (int)word_length(word);
    text += length;
    if (!length)
      putchar(*text++);
    else if (is_size)
      print_upper(word, (size_t)length);
    else
      printf("%.*s%s", length, word, suffix);
    if (!length || !skip(&text, "[")) continue;
    fputs("[(", stdout);
    text = print_verilog(text) + 1;
    printf(")*%.*s_bits+:%.*s_bits]", length, word, length, word);
  }
  return text;
}

static void print_between(const char *before, const char *expression, const char *after) {
  fputs(before, stdout);
  print_verilog(expression);
  fputs(after, stdout);
}

/* ---- The module ---- */

static bool mentions(const char *text, const Pin *pin) {
  while (text && (text = strstr(text, pin->prefix)))
    if (skip(&text, pin->prefix) && skip(&text, pin->name) && !word_length(text)) return true;
  return false;
}

static bool is_read(const Port *port, const Pin *pin) {
  for (const Row *row = port->rows; row->kind; row++)
    if (mentions(row->name, pin) || mentions(row->condition, pin) || mentions(row->value, pin))
      return true;
  return false;
}

static void print_pins_macro(const Port *port) {
  fputs("// Connects an instance to the wires of the same names.\n`define ", stdout);
  print_upper(port->name, strlen(port->name));
  fputs("_PORT_RULES_PINS .clk_i(clk_i), .rst_ni(rst_ni), \\\n", stdout);
  for (const Pin *pin = port->pins; pin->name; pin++)
    if (is_read(port, pin))
      printf("    .%s%s(%s%s), \\\n", pin->name, pin->suffix, pin->name, pin->suffix);
  FOR_EACH_ROW(row, port, ROW_FACT) printf("    .%s(%s), \\\n", row->name, row->name);
  puts("    .failed_o(failed_o)\n");
}

static void print_head(const Port *port) {
  printf("module %s_port_rules #(\n    parameter %s\n) (\n", port->name, port->parameters);
  puts("    input wire clk_i,\n    input wire rst_ni,");
  for (const Pin *pin = port->pins; pin->name; pin++)
    if (is_read(port, pin))
      printf("    input wire [(%s)-1:0] %s%s,\n", pin->width, pin->name, pin->suffix);
  FOR_EACH_ROW(row, port, ROW_FACT) printf("    input wire [%s-1:0] %s,\n", row->width, row->name);
  puts("    output reg failed_o\n);\n  `include \"checker.vh\"\n");
}

static void print_state(const Port *port) {
  FOR_EACH_ROW(row, port, ROW_STATE) {
    printf("  localparam %s_bits = %s;\n", row->name, row->width);
    printf("  reg [%s*%s_bits-1:0] %s_q, %s_d;\n", row->count, row->name, row->name, row->name);
  }
  FOR_EACH_ROW(row, port, ROW_TERM) {
    printf("  wire [%s-1:0] %s", row->width, row->name);
    print_between(" = ", row->value, ";\n");
  }
  puts("\n  always @* begin");
  FOR_EACH_ROW(row, port, ROW_STATE) printf("    %s_d = %s_q;\n", row->name, row->name);
  FOR_EACH_ROW(row, port, ROW_STEP) {
    print_between("    if (", row->condition, ") ");
    print_verilog(row->name);
    print_between(" = ", row->value, ";\n");
  }
  puts("  end\n\n  always @(posedge clk_i) begin");
  FOR_EACH_ROW(row, port, ROW_STATE)
  printf("    %s_q <= rst_ni ? %s_d : 0;\n", row->name, row->name);
  puts("  end\n");
}

static void print_rules(const Port *port) {
  puts("`ifdef FORMAL\n  always @* if (rst_ni) begin");
  FOR_EACH_ROW(row, port, ROW_RULE) {
    printf("    %s", row->name);
    print_between(" : assert (!(", row->condition, "));\n");
  }
  puts("  end\n`else\n  always @(posedge clk_i) if (rst_ni) begin");
  for (const Row *row = port->rows; row->kind; row++) {
    if (!row->message) continue;
    print_between("    rule(!(", row->condition, "),\n");
    printf("         \"%s\");\n", row->message);
  }
  puts("  end\n`endif");
}

static void print_module(const Port *port) {
  static const char *const waived[] = {"WIDTH", "UNUSED", "UNDRIVEN", "DECLFILENAME"};
  printf("// The rules of the %s port. Made from %s_rules.def, which explains them.\n", port->name,
         port->name);
  printf("`ifndef %s_port_rules_vh\n`define %s_port_rules_vh\n\n", port->name, port->name);
  print_pins_macro(port);
  puts("// Waived: the expressions are C's, and a proof uses only some.\n// verilator lint_save");
  for (size_t i = 0; i < sizeof waived / sizeof *waived; i++)
    printf("// verilator lint_off %s\n", waived[i]);
  print_head(port);
  print_state(port);
  print_rules(port);
  puts("endmodule\n// verilator lint_restore\n`endif");
}

int main(int argc, char **argv) {
  for (size_t i = 0; argc == 2 && i < sizeof ports / sizeof *ports; i++) {
    if (strcmp(argv[1], ports[i].name) != 0) continue;
    print_module(&ports[i]);
    return fflush(stdout) != 0;
  }
  fputs("usage: port_rules warp|block\n", stderr);
  return 2;
}
