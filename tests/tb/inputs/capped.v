// A dispatcher with a parameter and counters of its own: rr, with at most CAP blocks on an SM.
module block_dispatcher #(
    parameter SMS          = 15,
    parameter SM_BLOCKS    = 8,
    parameter SM_WARPS     = 48,
    parameter SM_REGISTERS = 32768,
    parameter SM_SHARED    = 49152,
    parameter [5:0] CAP    = 32
) (
    output wire       stat_one_o,
    output wire [5:0] stat_cap_o,
    output wire       stat_dealt_o,
    `include "block_ports.vh"
);
  `include "block_core.vh"

  reg [SMS-1:0] candidates;
  integer s;
  always @*
    for (s = 0; s < SMS; s = s + 1)
      candidates[s] = unfinished && ready_i[s] && room[s] && {{6 - CW{1'b0}}, resident[s*CW+:CW]} < CAP;

  assign {picking, valid_o, stat_dealt_o} = {3{|candidates}};
  assign {stolen_o, settled, stat_one_o, stat_cap_o} = {3'b011, CAP};

  wire [SM_BITS-1:0] unused_first;

  dispatch_turn #(.ROTATE(1), .SMS(SMS)) u_turn (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .launch_i    (launch_i),
      .done_i      (done_i),
      .request_i   (candidates),
      .second_i    ({SMS{1'b0}}),
      .use_second_i(1'b0),
      .pick_o      (pick),
      .sm_o        (sm_o),
      .first_o     (unused_first)
  );

  grid_walk #(.XW(XW), .YW(YW)) u_walk (
      .clk_i       (clk_i),
      .rst_ni      (rst_ni),
      .launch_i    (launch_i),
      .grid_i      (grid),
      .take_i      (picking),
      .block_o     (block),
      .unfinished_o(unfinished)
  );
endmodule
