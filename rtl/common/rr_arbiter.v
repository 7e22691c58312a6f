// Grants the first request after the previous grant, wrapping around; after reset, the lowest.
// The grant is combinational. The position moves only when take_i is high, which needs a request.
module rr_arbiter #(
    parameter N = 8
) (
    input  wire         clk_i,
    input  wire         rst_ni,
    input  wire [N-1:0] request_i,
    input  wire         take_i,
    output wire [N-1:0] grant_o     // one-hot, or zero with no request
);
  reg  [N-1:0] after_q;  // the positions above the previous grant
  wire [N-1:0] ahead = request_i & after_q;

  // Both searches run side by side, and the slow test for wrapping around comes last.
  wire [N-1:0] past_ahead, past_any;
  prefix_or #(.N(N)) search_ahead (.bits_i(ahead), .above_o(past_ahead));
  prefix_or #(.N(N)) search_any (.bits_i(request_i), .above_o(past_any));

  wire [N-1:0] wrapped = |ahead ? {N{1'b0}} : ~{N{1'b0}};

  assign grant_o = ahead & ~past_ahead | request_i & ~past_any & wrapped;

  always @(posedge clk_i)
    if (!rst_ni) after_q <= {N{1'b0}};
    else if (take_i) after_q <= past_ahead | past_any & wrapped;

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(take_needs_a_request, !take_i || |request_i)
endmodule
