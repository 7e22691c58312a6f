`include "spread_macros.svh"
module walker
  import spread_pkg::*;
(
    input logic clk_i, rst_ni, launch_i,
    input point_t grid_i,
    offer_if.source offer
);
  phase_e phase_q, phase_d;
  walk_t walk_q, walk_d;

  always_comb begin
    phase_d = phase_q;
    walk_d  = walk_q;
    unique case (phase_q)
      Walking:
      if (offer.take) begin
        walk_d.at.x++;
        if (walk_d.at.x == walk_q.grid.x) begin
          walk_d.at.x = '0;
          walk_d.at.y += 1'b1;
        end
        if (walk_d.at.y == walk_q.grid.y) walk_d.at = '{z: walk_q.at.z + 1'b1, default: '0};
        if (walk_d.at.z == walk_q.grid.z) phase_d = Idle;
      end
      default:
      if (launch_i) begin
        phase_d = Walking;
        walk_d  = '{at: '0, grid: grid_i};
      end
    endcase
  end

  `FLOP(phase_q, phase_d, Idle)
  always_ff @(posedge clk_i) walk_q <= walk_d;

  assign offer.valid = phase_q inside {Walking};
  assign offer.block = walk_q.at;
endmodule
