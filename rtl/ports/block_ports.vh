// The port list of a block dispatcher; docs/block-port.md defines each signal.
// The module that includes it has the parameter SMS.
`ifndef HEDDLE_XW
`define HEDDLE_XW 31
`define HEDDLE_YW 16
`endif
input  wire           clk_i,
input  wire           rst_ni,
input  wire           launch_i,
input  wire [`HEDDLE_XW-1:0] grid_x_i,
input  wire [`HEDDLE_YW-1:0] grid_y_i,
input  wire [`HEDDLE_YW-1:0] grid_z_i,
input  wire [    6:0] need_warps_i,
input  wire [   23:0] need_registers_i,
input  wire [   23:0] need_shared_i,
input  wire [SMS-1:0] ready_i,
input  wire [SMS-1:0] done_i,
output wire           valid_o,
output wire [(SMS > 128 ? 8 : 7)-1:0] sm_o,
output wire [`HEDDLE_XW-1:0] x_o,
output wire [`HEDDLE_YW-1:0] y_o,
output wire [`HEDDLE_YW-1:0] z_o,
output wire           stolen_o,
output wire           idle_o,
output wire           quiet_o
