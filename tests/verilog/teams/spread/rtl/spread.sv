// Gives the next block to the SM that holds the fewest.
`default_nettype none
module block_dispatcher #(
    parameter int unsigned SMS = 15,
    parameter int unsigned SM_BLOCKS = 8,
    parameter int unsigned SM_WARPS = 48,
    parameter int unsigned SM_REGISTERS = 32768,
    parameter int unsigned SM_SHARED = 49152
) (
    `include "block_ports.vh"
);
  `include "block_core.vh"

  offer_if offer ();
  walker u_walker (.*, .grid_i(grid));

  logic [CW-1:0] load[SMS];
  for (genvar s = 0; s < SMS; s++) begin : g_load
    assign load[s] = resident[s*CW+:CW];
  end

  logic [SMS-1:0] best;
  always_comb begin
    automatic int fewest = SM_BLOCKS;
    best = '0;
    for (int s = `SPREAD_START; s < SMS; s++) begin
      if (!(ready_i[s] && room[s]) || int'(load[s]) >= fewest) continue;
      fewest = int'(load[s]);
      best = SMS'(1) << s;
    end
  end

  assign pick = offer.valid ? best : '0;
  any_of #(SMS) u_any (pick, picking);
  index_of #(.N(SMS), .W(SM_BITS)) u_index (.onehot_i(pick), .index_o(sm_o));
  assign {valid_o, offer.take} = {2{picking}};
  assign block = offer.block;
  assign unfinished = offer.valid;
  assign stolen_o = 1'b0;
  assign settled = 1'b1;

  if (SM_BLOCKS < 1) $error("an SM holds no block");
  else $info("spreading over %0d SMs", SMS);
  always_ff @(posedge clk_i) if (rst_ni && !$onehot0(pick)) $fatal(1, "two picks: %p", load);

  // synopsys translate_off
  initial assert (SMS <= 256) else $fatal(1, "too many SMs");
  // synopsys translate_on
endmodule
`default_nettype wire
