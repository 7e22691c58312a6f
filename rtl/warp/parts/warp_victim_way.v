// One victim tag for each warp, in a synchronous RAM: a tag given in one cycle is stored in the
// next, and the warp named in one is searched in the next.
//
// Synthesis keeps it whole, or else all the ways would share one set of registers, and overload it.
(* keep_hierarchy *)
module warp_victim_way #(
    parameter WARPS     = 48,
    parameter TAG_BITS  = 12,
    parameter WARP_BITS = WARPS > 1 ? $clog2(WARPS) : 1
) (
    input  wire                 clk_i,
    input  wire                 store_i,
    input  wire [WARP_BITS-1:0] store_warp_i,
    input  wire [ TAG_BITS-1:0] store_tag_i,
    input  wire [WARP_BITS-1:0] search_warp_i,
    input  wire [ TAG_BITS-1:0] sought_i,       // in the cycle of the search
    output wire                 found_o
);
  reg store_q;
  reg [WARP_BITS-1:0] store_warp_q, search_warp_q;
  reg  [TAG_BITS-1:0] store_tag_q;
  wire [TAG_BITS-1:0] tag;

  always @(posedge clk_i)
    {store_q, store_warp_q, store_tag_q, search_warp_q} <=
        {store_i, store_warp_i, store_tag_i, search_warp_i};

  word_ram #(.DEPTH(WARPS), .W(TAG_BITS)) tags (
      .clk_i          (clk_i),
      .write_i        (store_q),
      .write_address_i(store_warp_q),
      .data_i         (store_tag_q),
      .read_address_i (search_warp_q),
      .data_o         (tag)
  );

  assign found_o = tag == sought_i;
endmodule
