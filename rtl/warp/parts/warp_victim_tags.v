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
    input  wire [         5:0] evict_warp_i,
    input  wire [         5:0] miss_warp_i,
    input  wire [TAG_BITS-1:0] evict_tag_i,
    input  wire [TAG_BITS-1:0] miss_tag_i,
    output wire                lost_o,       // two cycles ago, a live warp missed on a victim
    output reg  [   WARPS-1:0] loser_o,      // that warp
    output wire                settled_o
);
  localparam WARP_BITS = WARPS > 1 ? $clog2(WARPS) : 1;
  localparam WAY_BITS = VICTIMS > 1 ? $clog2(VICTIMS) : 1;
  localparam [31:0] LAST_WAY = VICTIMS - 1;
  `include "warp_masks.vh"

  // The latest event of each kind, so that the ways' registers hold still between events.
  reg  [WARP_BITS-1:0] evict_warp_q, miss_warp_q;
  reg  [ TAG_BITS-1:0] evict_tag_q;
  wire [WARP_BITS-1:0] evict_warp = evict_i ? evict_warp_i[WARP_BITS-1:0] : evict_warp_q;
  wire [ TAG_BITS-1:0] evict_tag = evict_i ? evict_tag_i : evict_tag_q;
  wire [WARP_BITS-1:0] miss_warp = miss_i ? miss_warp_i[WARP_BITS-1:0] : miss_warp_q;

  always @(posedge clk_i)
    {evict_warp_q, evict_tag_q, miss_warp_q} <= {evict_warp, evict_tag, miss_warp};

  // Each warp fills its ways in turn, from the last down. That stands in for a valid bit on every
  // tag, so that a launch writes to no memory.
  wire [WAY_BITS*WARPS-1:0] next_ways;
  wire [WAY_BITS-1:0] evict_way, miss_way;
  wire [WARPS-1:0] descending;
  wire [WARPS-1:0] evicting = warp_if(evict_i, evict_warp_i);
  wire [WARPS-1:0] missing = WARP_0 << miss_warp_i;
  wire [WARPS-1:0] wrapping = evicting & ~descending;
  reg  [WARPS-1:0] full_q;  // every way is valid; otherwise those above the next are

  planes_above #(.N(WARPS), .BITS(WAY_BITS)) above_way_0 (
      .enable_i (1'b1),
      .planes_i (next_ways),
      .value_i  ({WAY_BITS{1'b0}}),
      .entries_o(descending)
  );

  plane_registers #(.N(WARPS), .BITS(WAY_BITS)) ways (
      .clk_i      (clk_i),
      .enable_i   (1'b1),
      .decrement_i(evicting),
      .write_i    (wrapping | launched_i),
      .value_i    (LAST_WAY[WAY_BITS-1:0]),
      .clear_i    (NO_WARPS),
      .planes_o   (next_ways)
  );

  always @(posedge clk_i) full_q <= (full_q | wrapping) & ~launched_i;

  planes_read #(.N(WARPS), .BITS(WAY_BITS)) way_of_evict (
      .planes_i(next_ways),
      .entry_i (evicting),
      .value_o (evict_way)
  );

  planes_read #(.N(WARPS), .BITS(WAY_BITS)) way_of_miss (
      .planes_i(next_ways),
      .entry_i (missing),
      .value_o (miss_way)
  );

  // A miss is looked up in one cycle and compared in the next. The ways' answers meet in the third.
  reg missed_q, evicted_q;
  reg [TAG_BITS-1:0] miss_tag_q;
  reg [VICTIMS-1:0] valid_q, found_q;
  wire [VICTIMS-1:0] valid, same_tag;

  genvar w;
  generate
    for (w = 0; w < VICTIMS; w = w + 1) begin : g_way
      localparam [31:0] WAY = w;

      warp_victim_way #(.WARPS(WARPS), .TAG_BITS(TAG_BITS)) way (
          .clk_i        (clk_i),
          .store_i      (rst_ni && evict_i && evict_way == WAY[WAY_BITS-1:0]),
          .store_warp_i (evict_warp),
          .store_tag_i  (evict_tag),
          .search_warp_i(miss_warp),
          .sought_i     (miss_tag_q),
          .found_o      (same_tag[w])
      );

      assign valid[w] =
          |(missing & live_i) && (|(missing & full_q) || w > 0 && miss_way < WAY[WAY_BITS-1:0]);
    end
  endgenerate

  always @(posedge clk_i) begin
    {missed_q, evicted_q} <= rst_ni ? {miss_i, evict_i} : 2'b00;
    if (miss_i) {miss_tag_q, valid_q} <= {miss_tag_i, valid};
    if (missed_q) loser_o <= WARP_0 << miss_warp_q;
    found_q <= rst_ni && missed_q ? same_tag & valid_q : {VICTIMS{1'b0}};
  end

  assign lost_o    = |found_q;
  assign settled_o = ~|{miss_i, evict_i, missed_q, evicted_q, lost_o};

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(events_name_warps,
                 (!evict_i || {26'd0, evict_warp_i} < WARPS) &&
                 (!miss_i || {26'd0, miss_warp_i} < WARPS))
endmodule
