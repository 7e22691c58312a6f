// The block after a given one, x first. After the grid's last block comes {grid z, 0, 0}.
// Synthesis keeps it apart, or it would save gates by letting its chains ripple.
(* keep_hierarchy *)
module grid_next #(
    parameter XW = 31,
    parameter YW = 16
) (
    input  wire [XW+2*YW-1:0] grid_i,
    input  wire [XW+2*YW-1:0] block_i,
    output wire [XW+2*YW-1:0] next_o,
    output wire               last_o    // block_i is the grid's last
);
  wire [XW-1:0] x, side_x;
  wire [YW-1:0] y, z, side_y, side_z;
  assign {z, y, x} = block_i;
  assign {side_z, side_y, side_x} = grid_i;

  // a + 1 == b needs no carry chain: the two differ in bit 0, and above that in just those bits
  // whose lower neighbour went from 1 to 0.
  wire ends_row = (x ^ side_x) == {x[XW-2:0] & ~side_x[XW-2:0], 1'b1};
  wire last_row = (y ^ side_y) == {y[YW-2:0] & ~side_y[YW-2:0], 1'b1};
  wire last_plane = (z ^ side_z) == {z[YW-2:0] & ~side_z[YW-2:0], 1'b1};

  wire [XW-1:0] next_x = ends_row ? {XW{1'b0}} : x + 1'b1;
  wire [YW-1:0] next_y = !ends_row ? y : last_row ? {YW{1'b0}} : y + 1'b1;
  wire [YW-1:0] next_z = ends_row && last_row ? z + 1'b1 : z;

  assign next_o = {next_z, next_y, next_x};
  assign last_o = ends_row && last_row && last_plane;
endmodule
