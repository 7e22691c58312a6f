// The MSHRs that admitted loads have reserved, and whether another load fits beside them. With
// nothing outstanding any load fits, so that the SM cannot deadlock.
//
// The L1 takes loads in order, so the report of the latest one returns every reservation.
module warp_mshr_budget (
    input  wire       clk_i,
    input  wire       rst_ni,
    input  wire [7:0] mshr_free_i,
    input  wire       mshr_idle_i,
    input  wire       load_done_i,
    input  wire [5:0] load_warp_i,
    input  wire [5:0] warp_i,       // a warp that wants to load,
    input  wire [6:0] price_i,      // and the MSHRs that it is expected to need
    output wire       passes_o,
    input  wire       spend_i,      // it issues; those two must hold for a cycle more
    output wire       settled_o
);
  reg spent_q;  // an issue is known late, so it is booked in the next cycle
  reg [7:0] reserved_q;
  reg [5:0] debtor_q;  // the warp that spent last

  wire [5:0] debtor = spent_q ? warp_i : debtor_q;
  wire [9:0] spare = {2'b00, mshr_free_i} - {2'b00, reserved_q} - {3'b000, price_i};

  always @(posedge clk_i)
    if (!rst_ni) {spent_q, reserved_q, debtor_q} <= 0;
    else begin
      {spent_q, debtor_q} <= {spend_i, debtor};
      if (load_done_i && load_warp_i == debtor) reserved_q <= 8'd0;
      else if (spent_q) reserved_q <= reserved_q + {1'b0, price_i};
    end

  assign passes_o  = $signed(spare) >= 0 || ~|reserved_q && mshr_idle_i;
  assign settled_o = !spent_q && !load_done_i;
endmodule
