/* Writes a scheduler port's table of signals (csim/sched/rows.def) as Verilog, or for the manual.
 *
 *   port_tables warp|block              the port list of a module
 *   port_tables warp|block tables       the tables of its page in the manual
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { ROW_END, ROW_GROUP, ROW_WIDTH, ROW_INPUT, ROW_OUTPUT } RowKind;

typedef struct {
  RowKind kind;
  const char *name, *width, *role, *meaning;
  int version;
  bool is_optional, is_array;
} Row;

#define GROUP_ROW(title) {ROW_GROUP, .name = title},
#define INPUT_ROW(optional, array, type, name, role, width, version, meaning) \
  {ROW_INPUT, #name "_i", #width, #role, meaning, version, optional, array},
#define OUTPUT_ROW(type, name, role, width, version, meaning) \
  {ROW_OUTPUT, #name "_o", #width, #role, meaning, version, false, false},

static const Row warp_rows[] = {
#define PORT_TABLE "csim/sched/warp_signals.def"
#define ON_GROUP GROUP_ROW
#define ON_INPUT INPUT_ROW
#define ON_OUTPUT OUTPUT_ROW
#include "csim/sched/rows.def"
    {0}};

static const Row block_rows[] = {
#define PORT_TABLE "csim/sched/block_signals.def"
#define ON_WIDTH(id, bits) {ROW_WIDTH, #id, .width = #bits},
#define ON_GROUP GROUP_ROW
#define ON_INPUT INPUT_ROW
#define ON_OUTPUT OUTPUT_ROW
#include "csim/sched/rows.def"
    {0}};

typedef struct {
  const char *name, *parameters;
  const char *count; /* of an array's elements */
  const Row *rows;
} Table;

static const Table tables[] = {{"warp", "WARPS, BLOCKS and SLOTS", "WARPS", warp_rows},
                               {"block", "SMS", "SMS", block_rows}};

#define FOR_EACH_ROW(row, table) for (const Row *row = (table)->rows; row->kind; row++)

static const Row *named_width(const Table *table, const Row *signal) {
  FOR_EACH_ROW(row, table) {
    if (row->kind == ROW_WIDTH && !strcmp(row->name, signal->width)) return row;
  }
  return NULL;
}

/* ---- Verilog ---- */

static void print_range(const Table *table, const Row *row) {
  char *rest;
  long bits = strtol(row->width, &rest, 10);
  if (row->is_array)
    printf("[%s*%s-1:0] ", table->count, row->width);
  else if (named_width(table, row))
    printf("[`HEDDLE_%s-1:0] ", row->width);
  else if (*rest)
    printf(strchr(rest, ' ') ? "[(%s)-1:0] " : "[%s-1:0] ", row->width);
  else if (bits > 1)
    printf("[%ld:0] ", bits - 1);
}

static void print_port_list(const Table *table) {
  printf(
      "// The %s port's signals, for the port list of a module that has %s.\n"
      "// Inputs that it does not read cost nothing. Made from %s_signals.def; see %s-port.md.\n",
      table->name, table->parameters, table->name, table->name);
  printf("`define HEDDLE_all_%s_ports\n", table->name);
  FOR_EACH_ROW(row, table) {
    if (row->kind == ROW_WIDTH)
      printf("`ifndef HEDDLE_%s\n`define HEDDLE_%s %s\n`endif\n", row->name, row->name, row->width);
  }
  puts("// verilator lint_off UNUSEDSIGNAL\ninput wire clk_i,\ninput wire rst_ni,");
  FOR_EACH_ROW(row, table) {
    if (row->kind == ROW_GROUP) printf("\n// %s\n", row->name);
    if (row->kind < ROW_INPUT) continue;
    printf("%s wire ", row->kind == ROW_INPUT ? "input" : "output");
    print_range(table, row);
    printf("%s%s  // %s\n", row->name, row[1].kind ? "," : "", row->meaning);
  }
  puts("// verilator lint_on UNUSEDSIGNAL");
}

/* ---- The manual ---- */

static const char *kind_of(const Row *row) {
  if (!strcmp(row->role, "EVENT")) return row->is_optional ? "event, optional" : "event";
  if (!strcmp(row->role, "DETAIL")) return row->is_optional ? "field, optional" : "field";
  if (row->kind == ROW_OUTPUT) return "output";
  return row->is_optional ? "level, optional" : "level";
}

static void print_tables(const Table *table) {
  FOR_EACH_ROW(row, table) {
    if (row->kind == ROW_GROUP)
      printf("\n| %s | Bits | Kind | Since | Meaning |\n|---|---|---|---|---|\n", row->name);
    if (row->kind < ROW_INPUT) continue;
    const Row *named = named_width(table, row);
    printf("| `%s` | `%s%s%s` | %s | %d | %s |\n", row->name, row->is_array ? table->count : "",
           row->is_array ? " * " : "", named ? named->width : row->width, kind_of(row),
           row->version, row->meaning);
  }
}

static int complain(const char *about, const char *what) {
  fprintf(stderr, "%s: %s\n", about, what);
  return EXIT_FAILURE;
}

int main(int argc, char **argv) {
  if (argc < 2 || argc > 3 || (argc == 3 && strcmp(argv[2], "tables") != 0))
    return complain("usage", "port_tables warp|block [tables]");
  const Table *table = &tables[!strcmp(argv[1], tables[1].name)];
  if (strcmp(argv[1], table->name) != 0) return complain(argv[1], "no such port");
  (argc == 2 ? print_port_list : print_tables)(table);
  return fflush(stdout) ? complain("stdout", "cannot be written") : EXIT_SUCCESS;
}
