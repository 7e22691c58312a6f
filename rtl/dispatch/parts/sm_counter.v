// How many SMs were in a set two cycles ago: by groups in one cycle, and over the groups in the next.
// Synthesis keeps it apart, or it would let every other path grow as deep as these.
(* keep_hierarchy *)
module sm_counter #(
    parameter SMS = 15
) (
    input  wire           clk_i,
    input  wire           rst_ni,
    input  wire [SMS-1:0] set_i,
    output reg  [    8:0] count_o
);
  localparam GROUP = 15, GROUPS = (SMS + GROUP - 1) / GROUP;

  reg [SMS-1:0] set_q;
  reg [4*GROUPS-1:0] counts_q;

  function [4*GROUPS-1:0] by_group(input [SMS-1:0] set);
    integer sm;
    begin
      by_group = 0;
      for (sm = 0; sm < SMS; sm = sm + 1)
        by_group[sm/GROUP*4+:4] = by_group[sm/GROUP*4+:4] + {3'd0, set[sm]};
    end
  endfunction

  always @(posedge clk_i)
    if (!rst_ni) {set_q, counts_q} <= 0;
    else {set_q, counts_q} <= {set_i, by_group(set_q)};

  integer group;
  always @* begin
    count_o = 9'd0;
    for (group = 0; group < GROUPS; group = group + 1)
      count_o = count_o + {5'd0, counts_q[4*group+:4]};
  end
endmodule
