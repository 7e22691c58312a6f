// range_cutter's arithmetic, in a grid of a few bits: range k has the blocks from rank bound(k) up to the next.
`include "lemmas.svh"

module range_tiling #(
    parameter SMS = 1,
    parameter XW = 1,
    parameter YW = 1
) (
    output logic [XW+2*YW:0] uncut_o,  // while it is busy, the rank of the first block that has no SM yet,
    output logic [XW+2*YW:0] length_o,  // the blocks of the next range,
    output logic [SMS-1:0] unserved_o  // and the SMs that have no range
);
  `include "ranks.svh"
  `define CUTTER dispatch_ranges.u_cutter
  `define DIVIDER dispatch_ranges.u_cutter.u_divider
  localparam rank_t C = SMS;

  wire place_t grid = `CUTTER.grid_i;
  wire rank_t x = rank_t'(grid.x), y = rank_t'(grid.y), z = rank_t'(grid.z), blocks = size_of(grid);
  wire rank_t left_z = z % C, left_y = left_z * y % C, left_x = left_y * x % C;
  wire place_t share = {YW'(z / C), YW'(left_z * y / C), XW'(left_y * x / C)};
  wire add_x = `CUTTER.add_x_q, add_y = `CUTTER.add_y_q, add_z = `CUTTER.add_z_q, summed = `CUTTER.summed_q;
  wire is_adding = add_x || add_y || add_z;

  // ---- The division. Its quotient is taken as it will be in the next cycle.

  wire [2:0] axis = `DIVIDER.axis_q;
  wire [XW-1:0] place = `DIVIDER.place_q, side = `DIVIDER.side, digits = `DIVIDER.quotient_q;
  wire [2*YW-1:0] finished = `DIVIDER.finished_q;
  wire rank_t remainder = rank_t'(`DIVIDER.remainder_q), carried = axis[2] ? 1 : axis[1] ? left_z : left_y;
  wire place_t quotient = `DIVIDER.loaded_q ? {finished[YW-1:0], digits[YW-1:0], XW'(0)} :
      `DIVIDER.stepped_q ? {finished, (XW - 1)'(digits + XW'(`DIVIDER.twice_q)), `DIVIDER.once_q} : {finished, digits};
  wire rank_t so_far = carried * (rank_t'(side >> 1) / rank_t'(place));

  always_comb begin
    if (`DIVIDER.loading_q)
      an_axis_is_divided : assert (remainder == carried && (axis[1] ? YW'(quotient.x) == share.z : {quotient.y, YW'(quotient.x)} == {share.z, share.y}));
    if (`DIVIDER.stepping)
      the_bits_so_far_are_divided :
      assert (`ONE_HOT(place) && `DIVIDER.bit_q == |(side & place) && rank_t'(`DIVIDER.carried_q) == carried &&
              remainder == so_far % C && quotient.x == XW'(so_far / C) &&
              (axis[2] || (axis[1] ? quotient.y == share.z : {quotient.z, quotient.y} == {share.z, share.y})));
    if (`DIVIDER.ended_q || `CUTTER.divided || is_adding) the_grid_is_divided : assert (quotient == share && remainder == left_x);
  end

  // ---- The sums

  function automatic rank_t bound(rank_t k);
    return k * (blocks / C) + (k < left_x ? k : left_x);
  endfunction

  // Of the first k ranges; with none, the block before the grid.
  function automatic place_t last(rank_t k);
    automatic rank_t rank = bound(k) + x * y - 1'b1;
    return {YW'(rank / x / y - 1'b1), YW'(rank / x % y), XW'(rank % x)};
  endfunction

  localparam NW = $clog2(SMS + 1);
  wire rank_t added_x = rank_t'(NW'(`CUTTER.range_q)), added_y = rank_t'(NW'(added_x - add_y)), added_z = rank_t'(NW'(added_y - add_z));
  wire rank_t ranges = blocks < C ? blocks : C;
  wire place_t last_x = last(added_x), last_y = last(added_y), last_z = last(added_z);

  always_comb begin
    if (is_adding || summed)
      the_ranges_are_counted :
      assert (`CUTTER.range_q <= SMS && added_x >= rank_t'(add_y) + rank_t'(add_z) + rank_t'(summed) && (add_x ? added_x < ranges : added_x == ranges) &&
              (add_y || added_x == 0 || !add_x) && (add_z || added_y == 0 || !add_y) && (summed || added_z == 0) && (is_adding || !`CUTTER.busy_o));
    if (is_adding) begin
      x_is_summed :
      assert (`CUTTER.x == last_x.x && `CUTTER.u_x.wrap_q == share.x - grid.x && (!add_x || `CUTTER.longer_q == added_x < left_x) &&
              (!add_y || `CUTTER.carry_x == rank_t'(last_y.x) + rank_t'(share.x) + rank_t'(added_y < left_x) >= x));
      y_is_summed :
      assert (`CUTTER.y == last_y.y && `CUTTER.u_y.wrap_q == share.y - grid.y &&
              (!add_z || `CUTTER.x_late_q == last_y.x && last_y.z == last_z.z + share.z + YW'(`CUTTER.carry_y)));
      the_owner_exists : assert (`CUTTER.sm_o < SMS);
    end
    if (is_adding || summed)
      z_is_summed :
      assert (`CUTTER.z_q == last_z.z && (!summed || `CUTTER.high_o == last_z) && is_inside(`CUTTER.low_o, grid) &&
              rank_of(`CUTTER.low_o, grid) == bound(added_z - rank_t'(summed)));
  end

  assign uncut_o = is_adding ? bound(added_z) : '0;
  assign length_o = bound(added_z + 1'b1) - bound(added_z);

  always_comb
    for (int s = 0; s < SMS; s++)
      unserved_o[s] = !is_adding || (s >= `CUTTER.sm_o ? s : s + SMS) - int'(`CUTTER.sm_o) < SMS - int'(added_z);
endmodule
