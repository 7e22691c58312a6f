// The block before a given one: the inverse of grid_next.
// Synthesis keeps it apart, or it would save gates by letting its chains ripple.
(* keep_hierarchy *)
module grid_previous #(
    parameter XW = 31,
    parameter YW = 16
) (
    input  wire [  XW+YW-1:0] plane_i,    // the grid's {y, x} sides
    input  wire [XW+2*YW-1:0] block_i,
    output wire [XW+2*YW-1:0] previous_o
);
  wire [XW-1:0] x, side_x;
  wire [YW-1:0] y, z, side_y;
  assign {z, y, x} = block_i;
  assign {side_y, side_x} = plane_i;

  wire starts_row = ~|x;
  wire first_row = ~|y;

  wire [XW-1:0] previous_x = starts_row ? side_x - 1'b1 : x - 1'b1;
  wire [YW-1:0] previous_y = !starts_row ? y : first_row ? side_y - 1'b1 : y - 1'b1;
  wire [YW-1:0] previous_z = starts_row && first_row ? z - 1'b1 : z;

  assign previous_o = {previous_z, previous_y, previous_x};
endmodule
