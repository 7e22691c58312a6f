// A block's position, or a grid's sides, for a module with XW and YW. As numbers, positions are in the
// order of their blocks, so nothing multiplies.
typedef struct packed {
  logic [YW-1:0] z, y;
  logic [XW-1:0] x;
} place_t;

function automatic logic is_inside(place_t block, place_t grid);
  return block.x < grid.x && block.y < grid.y && block.z < grid.z;
endfunction
