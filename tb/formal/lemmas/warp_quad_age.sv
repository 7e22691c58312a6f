// A quad with a live warp has its place.
module warp_quad_age_lemmas #(
    parameter WARPS = 1,
    parameter QUADS = 1
);
  `include "warp_quads.vh"

  always_comb live_quads_are_placed : assert ((quads_of(`MODEL.live_q) & ~warp_quad_age.age.lemmas.placed_q) == 0);
endmodule

bind warp_quad_age warp_quad_age_lemmas #(WARPS, QUADS) lemmas ();
