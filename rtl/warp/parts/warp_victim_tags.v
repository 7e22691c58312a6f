// The tags of the last few lines that each warp lost from the L1. A miss on one of them shows that
// the warp has locality which others are destroying.
module warp_victim_tags #(
    parameter WARPS    = 48,
    parameter VICTIMS  = 16,
    parameter TAG_BITS = 12
) (
    input  wire                clk_i,
    input  wire                rst_ni,
    input  wire [   WARPS-1:0] launched_i,   // these forget their victims
    input  wire [   WARPS-1:0] live_i,
    input  wire                evict_i,
    input  wire                miss_i,
    // verilator lint_off UNUSEDSIGNAL
    // Waived: these are wide enough for the largest SM.
    input  wire [         5:0] evict_warp_i,
    input  wire [         5:0] miss_warp_i,
    // verilator lint_on UNUSEDSIGNAL
    input  wire [TAG_BITS-1:0] evict_tag_i,
    input  wire [TAG_BITS-1:0] miss_tag_i,
    output reg  [   WARPS-1:0] missed_o,     // the warp of the latest miss
    output wire                lost_o        // a cycle ago, it was live and missed on a victim
);
  localparam WARP_BITS = WARPS > 1 ? $clog2(WARPS) : 1;
  localparam WAY_BITS = VICTIMS > 1 ? $clog2(VICTIMS) : 1;
  localparam [31:0] LAST_WAY = VICTIMS - 1;
  `include "warp_masks.vh"

  wire [WARP_BITS-1:0] evict_warp = evict_warp_i[WARP_BITS-1:0];
  wire [WARP_BITS-1:0] miss_warp = miss_warp_i[WARP_BITS-1:0];

  // Each warp fills its ways in turn. The two masks stand in for a valid bit on every tag, so that
  // a launch writes to no memory.
  reg [WAY_BITS-1:0] newest_q[0:WARPS-1];  // the way written last
  reg [WARPS-1:0] any_q, full_q;           // some way is valid; all of them are

  wire wraps = any_q[evict_warp] && newest_q[evict_warp] == LAST_WAY[WAY_BITS-1:0];
  wire [WAY_BITS-1:0] evict_way =
      any_q[evict_warp] && !wraps ? newest_q[evict_warp] + 1'b1 : {WAY_BITS{1'b0}};

  always @(posedge clk_i) begin
    if (evict_i) newest_q[evict_warp] <= evict_way;
    any_q  <= (any_q | warp_if(evict_i, evict_warp_i)) & ~launched_i;
    full_q <= (full_q | warp_if(evict_i && wraps, evict_warp_i)) & ~launched_i;
  end

  // Finding the way takes most of a cycle, so the latest victim stays here, standing in for its
  // word of the RAM, until the next one comes.
  reg [WARP_BITS-1:0] latest_warp_q;
  reg [ WAY_BITS-1:0] latest_way_q;
  reg [ TAG_BITS-1:0] latest_tag_q;

  always @(posedge clk_i)
    if (evict_i)
      {latest_warp_q, latest_way_q, latest_tag_q} <= {evict_warp, evict_way, evict_tag_i};

  wire [VICTIMS-1:0] same_tag, valid;
  wire [WAY_BITS:0] top_way = {full_q[miss_warp], newest_q[miss_warp]};

  genvar w;
  generate
    for (w = 0; w < VICTIMS; w = w + 1) begin : g_way
      localparam [31:0] WAY = w;
      wire has_latest = latest_way_q == WAY[WAY_BITS-1:0];
      wire [TAG_BITS-1:0] tag;

      word_ram #(.DEPTH(WARPS), .W(TAG_BITS)) tags (
          .clk_i          (clk_i),
          .write_i        (evict_i && has_latest),
          .write_address_i(latest_warp_q),
          .data_i         (latest_tag_q),
          .read_address_i (miss_warp),
          .data_o         (tag)
      );

      assign same_tag[w] =
          has_latest && latest_warp_q == miss_warp ? latest_tag_q == miss_tag_i : tag == miss_tag_i;
      assign valid[w] = w == 0 || top_way >= WAY[WAY_BITS:0];
    end
  endgenerate

  // Reading and comparing the tags fills the cycle, so the ways' results meet in the next.
  reg [VICTIMS-1:0] found_q;
  wire searches = rst_ni && miss_i && live_i[miss_warp] && any_q[miss_warp];

  always @(posedge clk_i) begin
    if (miss_i) missed_o <= WARP_0 << miss_warp_i;
    found_q <= searches ? same_tag & valid : {VICTIMS{1'b0}};
  end

  assign lost_o = |found_q;

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(events_name_warps,
                 (!evict_i || {26'd0, evict_warp_i} < WARPS) &&
                 (!miss_i || {26'd0, miss_warp_i} < WARPS))
endmodule
