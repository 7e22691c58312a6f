// range_cutter's ranges tile the grid: none is empty, each begins where the last ended, and the last ends with
// the grid. So just one covers the followed block.
`include "lemmas.svh"

module range_tiling #(
    parameter SMS = 1,
    parameter XW = 1,
    parameter YW = 1
) (
    output logic is_uncut_q,  // the followed block is of the grid being cut, and no range has had it
    output logic covers_o,  // the range in low_o and high_o has it
    output logic [SMS-1:0] unserved_o  // while it is busy, the SMs that have no range
);
  `include "places.svh"
  `define CUTTER dispatch_ranges.u_cutter
  `define DIVIDER dispatch_ranges.u_cutter.u_divider
  localparam N = $clog2(SMS + 2), X = 0, Y = 1, Z = 2;
  localparam [N-1:0] C = SMS;

  wire place_t grid = `CUTTER.grid_i, block = `CHECKS.block_q, low = `CUTTER.low_o, high = `CUTTER.high_o;
  wire add_x = `CUTTER.add_x_q, add_y = `CUTTER.add_y_q, add_z = `CUTTER.add_z_q, summed = `CUTTER.summed_q;
  wire is_adding = add_x || add_y || add_z, is_busy = `CUTTER.busy_o, loading = `DIVIDER.loading_q;

  `COROLLARY(1, the_grid_has_blocks, !(`CUTTER.start_i || is_busy) || is_inside('0, grid))
  always_comb if (summed) the_grid_stays : assert (sharing_core.u_queue.change_q == 0 && sharing_core.u_queue.head_q != 0 && !`CUTTER.start_i);

  // ---- The division. Its quotient is taken as it will be in the next cycle.

  wire [2:0] axis = `DIVIDER.axis_q, latest = loading ? axis << 1 : axis == 0 ? 3'b001 : axis;
  wire [2:0] adds = {add_z, add_y, add_x}, carries = {`CUTTER.carry_y, `CUTTER.carry_x, `CUTTER.longer_q};
  wire [XW-1:0] place = `DIVIDER.place_q, digits = `DIVIDER.quotient_q;
  wire [2*YW-1:0] finished = `DIVIDER.finished_q;
  wire [N-1:0] remainder = N'(`DIVIDER.remainder_q);
  wire place_t quotient = `DIVIDER.loaded_q ? {finished[YW-1:0], digits[YW-1:0], XW'(0)} :
      `DIVIDER.stepped_q ? {finished, (XW - 1)'(digits + XW'(`DIVIDER.twice_q)), `DIVIDER.once_q} : {finished, digits};
  wire [2:0][XW-1:0] sides = {XW'(grid.z), XW'(grid.y), grid.x}, shares = {XW'(quotient.z), XW'(quotient.y), quotient.x};
  wire [2:0][N-1:0] steps, wraps, rests;
  wire [2:0] has_share;

  for (genvar a = X; a <= Z; a++) begin : g_axis
    localparam W = a == X ? XW : YW;
    wire is_stepping = axis[a] && !loading, has_begun = is_busy && |latest[a:0];
    wire is_dividing, is_summing;
    wire [W-1:0] side, share, value;
    logic [XW-1:0] taken, its_share;

    axis_arithmetic #(SMS, W) model (
        .start_i(a == Z ? `CUTTER.start_i : axis[a] && loading), .carried_i(a == Z ? N'(1) : remainder),
        .shift_i(is_stepping), .bit_i(`DIVIDER.bit_q), .open_i(`CUTTER.divided), .add_i(adds[a]), .carry_i(carries[a]),
        .steps(steps[a]), .wraps(wraps[a]), .rest(rests[a]), .*
    );

    assign has_share[a] = share != 0;

    always_comb begin
      {taken, its_share} = '0;
      for (int i = 0; i < W; i++) taken |= place[i] ? sides[a] >> i + 1 : '0;
      for (int later = X; later <= a; later++) its_share |= latest[later] ? shares[a-later] : '0;

      if (is_stepping) a_bit_is_next : assert (`ONE_HOT(place) && place >> W == 0 && `DIVIDER.bit_q == |(sides[a] & place));
      if (has_begun) begin
        its_phase_is_known :
        assert (is_adding ? is_summing && (a == Z || share < side) :
                is_dividing && (a == Z ? wraps[a] == 1 : wraps[a] < C) && rests[a] == (latest[a] ? remainder : wraps[(a+2)%3]) &&
                (!is_stepping || N'(`DIVIDER.carried_q) == wraps[a]));
        its_share_is_kept : assert (its_share == XW'(share));
        its_side_is_taken : assert (XW'(side) == (is_stepping ? taken : sides[a]));
      end
    end
  end

  // ---- The sums. Each axis is a range behind the one before.

  wire [XW-1:0] x = `CUTTER.x, x_late = `CUTTER.x_late_q;
  wire [YW-1:0] y = `CUTTER.y;
  wire [N-1:0] added = C - steps[X];
  wire is_small = has_share == 0, is_over = !add_y && !add_x;

  `COROLLARY(4, the_sums_keep_step,
             !is_adding || steps[Y] == steps[X] + N'(add_y) && steps[Z] == steps[Y] + N'(add_z) && steps[Y] >= steps[X] && steps[Z] >= steps[Y] &&
             (!add_x || add_y == (steps[X] != C)) && (!add_y || add_z == (steps[Y] != C)) && summed == (steps[Z] != C))
  `COROLLARY(4, the_ranges_are_counted,
             !is_adding || `CUTTER.range_q == $bits(`CUTTER.range_q)'(added) && remainder < C &&
             rests[X] == (remainder > added ? remainder - added : '0) + 1'b1 &&
             (add_x ? steps[X] != 0 && `CUTTER.longer_q == (rests[X] != 1) && (!is_small || `CUTTER.longer_q)
                    : rests[X] == 1 && (steps[X] == 0 || is_small)))
  `COROLLARY(4, each_wrap_is_carried,
             !is_adding || rests[Y] == wraps[X] + N'(add_y && carries[Y]) && rests[Z] == wraps[Y] + N'(add_z && carries[Z]))
  `COROLLARY(4, the_wraps_are_ready, !is_adding || `CUTTER.u_x.wrap_q == g_axis[X].share - g_axis[X].side && `CUTTER.u_y.wrap_q == g_axis[Y].share - g_axis[Y].side)
  `COROLLARY(4, x_is_summed, !is_adding || x == g_axis[X].value)
  `COROLLARY(4, y_is_summed, !is_adding || y == g_axis[Y].value)
  `COROLLARY(4, z_is_summed, !is_adding || (summed ? high.z == g_axis[Z].value && wraps[Z] == 1 : &high.z && wraps[Z] == 2))
  `COROLLARY(4, the_owner_exists, !is_adding || `CUTTER.sm_o < SMS)

  `COROLLARY(5, x_adds_alike, !add_x || {`CUTTER.u_x.wrapped[XW], `CUTTER.u_x.wrapped[XW] ? `CUTTER.u_x.wrapped[XW-1:0] : `CUTTER.u_x.plain} ==
                                        {g_axis[X].model.is_over, g_axis[X].model.wrapped[XW-1:0]})
  `COROLLARY(5, y_adds_alike, !add_y || {`CUTTER.u_y.wrapped[YW], `CUTTER.u_y.wrapped[YW] ? `CUTTER.u_y.wrapped[YW-1:0] : `CUTTER.u_y.plain} ==
                                        {g_axis[Y].model.is_over, g_axis[Y].model.wrapped[YW-1:0]})
  `COROLLARY(5, x_waits_for_y, !add_z || x_late < grid.x && (!is_over || x_late == x))
  `COROLLARY(5, x_moves_on, !add_y || carries[Y] || |has_share[Z:Y] || add_z && x > x_late)
  `COROLLARY(5, y_moves_on, !add_z || carries[Z] || has_share[Z] || summed && {y, x_late} > {high.y, high.x})

  // ---- The ranges

  wire is_due = is_inside(block, grid);
  assign covers_o = is_uncut_q && block <= high;

  always_ff @(posedge proof.clk_i)
    if (!proof.rst_ni) is_uncut_q <= 1'b0;
    else if (`CUTTER.start_i) is_uncut_q <= is_due;
    else if (summed && covers_o) is_uncut_q <= 1'b0;

  `COROLLARY(6, a_range_ends_inside, !summed || is_inside(high, grid))
  `COROLLARY(6, the_last_ends_with_the_grid, !summed || add_z || high == {grid.z - 1'b1, grid.y - 1'b1, grid.x - 1'b1})
  `COROLLARY(7, another_range_ends_later, !(summed && add_z) ||
             {YW'(high.z + g_axis[Z].share + YW'(carries[Z])), y, x_late} > high && YW'(high.z + g_axis[Z].share + YW'(carries[Z])) < grid.z)
  `COROLLARY(8, a_range_has_blocks, summed ? is_inside(low, grid) && low <= high : !is_adding || low == 0)
  `COROLLARY(8, the_uncut_lie_ahead, is_uncut_q == (is_due && (summed ? block >= low : is_busy)))

  always_comb
    for (int s = 0; s < SMS; s++)
      unserved_o[s] = !is_adding || (N + 1)'(s >= `CUTTER.sm_o ? s : s + SMS) - (N + 1)'(`CUTTER.sm_o) < (N + 1)'(steps[Z]);
endmodule
