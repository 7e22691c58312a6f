// One SM's stolen blocks in each plan: a double-ended queue in a RAM, walked once by each kernel.
//
// take_i, rob_i and push_i each fix an address. fetch_i reads the entry there into block_o, and
// store_i overwrites it.
// Synthesis keeps it whole, and so maps it once for all its copies.
(* keep_hierarchy *)
module steal_queue #(
    parameter DEPTH = 32,
    parameter W     = 63
) (
    input  wire         clk_i,
    // verilator lint_off UNUSEDSIGNAL
    // Waived: only the assertions read it. A first cut defines the state.
    input  wire         rst_ni,
    // verilator lint_on UNUSEDSIGNAL
    input  wire         take_plan_i,  // this and the next five are range_plans'
    input  wire         swap_i,
    input  wire         resume_i,
    input  wire         cut_i,
    input  wire         plan_i,
    input  wire         backward_i,
    input  wire         take_i,       // the owner takes the next pending entry
    input  wire         rob_i,        // a thief removes the last pending entry
    input  wire         push_i,       // with none pending: adds an entry, unless full
    input  wire         fetch_i,
    input  wire         store_i,      // block_i is the value of the entry last pushed
    input  wire [W-1:0] block_i,
    output reg  [W-1:0] block_o,
    output wire         one_pending_o,
    output wire         one_entry_o,
    output wire         full_o
);
  localparam AW = DEPTH > 1 ? $clog2(DEPTH) : 1;
  localparam CW = $clog2(DEPTH + 1);

  reg [AW:0] address_q;  // {plan, entry}
  reg [AW-1:0] front_q, other_front_q;
  reg [CW-1:0] size_q, other_size_q;
  reg [CW-1:0] pending_q, other_pending_q;  // these lie at the back going forward, else at the front

  wire [AW-1:0] after_back = front_q + size_q[AW-1:0];
  wire [AW-1:0] pending = pending_q[AW-1:0];
  wire [CW-1:0] kept = cut_i ? {CW{1'b0}} : swap_i ? other_size_q : size_q;
  wire [W-1:0] entry;

  assign one_pending_o = pending_q == 1;
  assign one_entry_o   = size_q == 1;
  assign full_o        = size_q == DEPTH[CW-1:0];

  // A full queue is forgotten by the next kernel, so a store to it may overwrite anything. The
  // gates on the data keep the other queues' RAMs from loading it.
  word_ram #(.DEPTH(2 * 2 ** AW), .W(W)) u_ram (
      .clk_i          (clk_i),
      .write_i        (store_i),
      .write_address_i(address_q),
      .data_i         (store_i ? block_i : {W{1'b0}}),
      .read_address_i (address_q),
      .data_o         (entry)
  );

  always @(posedge clk_i) if (fetch_i) block_o <= entry;

  always @(posedge clk_i)
    if (take_plan_i) begin
      if (swap_i) {other_front_q, other_size_q, other_pending_q} <= {front_q, size_q, pending_q};
      front_q <= cut_i ? {AW{1'b0}} : swap_i ? other_front_q : front_q;
      {size_q, pending_q} <= {kept, resume_i ? other_pending_q : kept};
    end else if (take_i) begin
      address_q <= {plan_i, backward_i ? front_q + pending - 1'b1 : after_back - pending};
      pending_q <= pending_q - 1'b1;
    end else if (rob_i) begin
      address_q <= {plan_i, backward_i ? front_q : after_back - 1'b1};
      pending_q <= pending_q - 1'b1;
      size_q <= size_q - 1'b1;
      if (backward_i) front_q <= front_q + 1'b1;
    end else if (push_i) begin
      address_q <= {plan_i, backward_i ? front_q - 1'b1 : after_back};
      if (!full_o) size_q <= size_q + 1'b1;
      if (backward_i) front_q <= front_q - 1'b1;
    end

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(take_finds_an_entry, !(take_i || rob_i) || |pending_q)
  `HEDDLE_ASSERT(push_finds_none_pending, !(push_i && |pending_q))
endmodule
