/* What the suites of heddle synth share. */
#pragma once

#include <jansson.h>

#include "tests/support/test.h"

/* A dispatcher in name only, whose cost is known: a counter of 8 bits and a RAM of 4 x 16. */
#define TINY(extra)                                                                      \
  "module block_dispatcher #(parameter SMS = 1) (\n"                                     \
  "    input clk_i, rst_ni, launch_i, input [30:0] grid_x_i, input [15:0] grid_y_i,\n"   \
  "    input [15:0] grid_z_i, input [6:0] need_warps_i,\n"                               \
  "    input [23:0] need_registers_i, need_shared_i, input [SMS-1:0] ready_i, done_i,\n" \
  "    output valid_o, output [6:0] sm_o, output [30:0] x_o, output [15:0] y_o, z_o,\n"  \
  "    output stolen_o, idle_o, quiet_o);\n"                                             \
  "  reg [7:0] count_q;\n"                                                               \
  "  reg [15:0] ram_q[0:3];\n"                                                           \
  "  always @(posedge clk_i) count_q <= rst_ni ? count_q + grid_x_i[7:0] : 0;\n"         \
  "  always @(posedge clk_i) if (launch_i) ram_q[need_warps_i[1:0]] <= grid_y_i;\n"      \
  "  assign {valid_o, sm_o, z_o, stolen_o, idle_o} = 0;\n"                               \
  "  assign x_o = count_q;\n"                                                            \
  "  assign y_o = ram_q[count_q[1:0]];\n" extra "endmodule\n"

#define BOM "\xef\xbb\xbf" /* as some editors begin a file */

/* The result of heddle synth, in cost.json. The scratch folder also gets "it's tiny.v". */
json_t *synthesize(const char *options);

/* It must be there. The key may be a path, such as "layout.fo4". */
double number(const json_t *object, const char *key);

#define assert_within(value, expected, fraction) \
  check_within(value, expected, fraction, #value, __FILE__, __LINE__)
void check_within(double value, double expected, double fraction, const char *name,
                  const char *file, int line);
