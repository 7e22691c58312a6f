// Round robin: the next block of the grid goes to the next SM that can take it, in the same cycle.
module dispatch_rr #(
    parameter SMS = 15,
    parameter XW  = 31,
    parameter YW  = 16
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               launch_i,
    input  wire [XW+2*YW-1:0] grid_i,
    input  wire [    SMS-1:0] open_i,       // ready, and with room
    input  wire [    SMS-1:0] done_i,
    output wire [    SMS-1:0] pick_o,
    output wire               valid_o,
    output wire [        6:0] sm_o,
    output wire [XW+2*YW-1:0] block_o,
    output wire               unfinished_o  // blocks are left
);
  localparam BW = XW + 2 * YW;

  reg [BW-1:0] grid_q, block_q;
  reg unfinished_q;

  wire [SMS-1:0] candidates = open_i & {SMS{unfinished_q}};
  wire [BW-1:0] next_block;
  wire last_block;
  wire [6:0] unused_first;

  dispatch_turn #(
      .ROTATE(1),
      .SMS   (SMS)
  ) u_turn (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .launch_i    (launch_i),
      .done_i      (done_i),
      .request_i   (candidates),
      .second_i    ({SMS{1'b0}}),
      .use_second_i(1'b0),
      .pick_o      (pick_o),
      .sm_o        (sm_o),
      .first_o     (unused_first)
  );

  grid_next #(
      .XW(XW),
      .YW(YW)
  ) u_next (
      .grid_i (grid_q),
      .block_i(block_q),
      .next_o (next_block),
      .last_o (last_block)
  );

  assign valid_o      = |candidates;
  assign block_o      = block_q;
  assign unfinished_o = unfinished_q;

  always @(posedge clk_i)
    if (launch_i) begin
      grid_q  <= grid_i;
      block_q <= {BW{1'b0}};
    end else if (valid_o) block_q <= next_block;

  always @(posedge clk_i)
    if (!rst_ni) unfinished_q <= 1'b0;
    else if (launch_i) unfinished_q <= 1'b1;
    else if (valid_o && last_block) unfinished_q <= 1'b0;
endmodule
