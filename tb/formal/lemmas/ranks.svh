// A block's rank is its number in its grid. Multiplying and dividing are within a solver's reach only for
// grids of a few bits, and so is every lemma that uses these. For a module with XW and YW.
localparam RANK_W = XW + 2 * YW + 1;
typedef logic [RANK_W-1:0] rank_t;
typedef struct packed {
  logic [YW-1:0] z, y;
  logic [XW-1:0] x;
} place_t;

function automatic logic is_inside(place_t block, place_t grid);
  return block.x < grid.x && block.y < grid.y && block.z < grid.z;
endfunction

function automatic rank_t rank_of(place_t block, place_t grid);
  return (rank_t'(block.z) * rank_t'(grid.y) + rank_t'(block.y)) * rank_t'(grid.x) + rank_t'(block.x);
endfunction

function automatic rank_t size_of(place_t grid);
  return rank_of({grid.z, {XW + YW{1'b0}}}, grid);
endfunction
