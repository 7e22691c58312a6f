// A policy that holds warps does not hold them all for long, once there is nothing to wait for. That takes
// PDR, and so is claimed only of a small SM.
module warp_starvation_guard_lemmas
  import port::*;
(
    input logic clk_i, rst_ni
);
`ifdef BUILT_IN
  if (WARPS <= 4) begin : claims
    localparam LONGEST_HOLD = 14;
    wire in_t in = proof.in;
    wire out_t out = proof.out;
    wire [WARPS-1:0] runnable = `MODEL.live_q & ~out.waiting;
    wire only_holds = |runnable && (runnable & ~in.ready) == 0 && in.long_wait == 0 &&
        {in.sp_free, in.sfu_free, in.lsu_free} == {3{3'(SLOTS)}} && (in.mshr_idle || !READS.mshr_idle) &&
        `MODEL.unreported_q == 0 && !in.launch && !in.exit && !in.arrive && !in.load_done && out.released == 0 && out.issue == 0;

    logic [3:0] held_for_q;
    always_ff @(posedge clk_i) held_for_q <= rst_ni && only_holds ? held_for_q + 1'b1 : '0;

    always_comb begin
      holds_end : assert (held_for_q <= LONGEST_HOLD);
      every_warp_is_held : cover (only_holds);
    end
  end
`endif
endmodule

bind warp_starvation_guard warp_starvation_guard_lemmas lemmas (.*);
