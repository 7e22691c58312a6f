// What `steal` adds to dispatch_ranges: the search for a victim, and the queues of stolen blocks.
// The stages named here are those of dispatch_ranges.
module work_stealing #(
    parameter SMS     = 15,
    parameter DEPTH   = 32,
    parameter W       = 63,
    parameter SM_BITS = SMS > 128 ? 8 : 7
) (
    input  wire               clk_i,
    input  wire               rst_ni,
    input  wire               backward_i,
    input  wire               launch_i,
    input  wire               forget_i,
    input  wire [    SMS-1:0] room_i,
    input  wire [    SMS-1:0] range_pending_i,
    output wire [    SMS-1:0] queue_pending_o,
    output wire               full_o,        // some queue is full
    // Pick
    output wire               has_victim_o,
    input  wire               steal_i,
    input  wire [    SMS-1:0] pick_i,
    // Search
    output wire [SM_BITS-1:0] victim_o,
    // Read
    input  wire               read_i,
    input  wire               read_stolen_i,
    input  wire [SM_BITS-1:0] read_sm_i,     // the SM that the block comes from
    output wire               from_queue_o,  // it comes from that SM's queue, not its range
    // Deliver
    input  wire               deliver_stolen_i,
    input  wire [      W-1:0] range_block_i,
    output wire [      W-1:0] block_o        // range_block_i, or the block from the queue
);
  localparam [SMS-1:0] NONE = 0, SM_0 = 1;

  // Pick: note the thief, and the SMs that it may rob.
  wire [SMS-1:0] queue_victims = queue_pending_o & ~room_i;
  wire [SMS-1:0] range_victims = range_pending_i & ~room_i;
  reg [SMS-1:0] thief_q, victims_q;
  reg rob_queue_q;

  assign has_victim_o = |(queue_victims | range_victims);

  always @(posedge clk_i)
    if (steal_i) begin
      thief_q     <= pick_i;
      rob_queue_q <= |queue_victims;
      victims_q   <= |queue_victims ? queue_victims : range_victims;
    end

  // Search: the left neighbour, the right one, then the lowest-numbered.
  wire [SMS-1:0] left = victims_q & thief_q >> 1;
  wire [SMS-1:0] right = victims_q & thief_q << 1;

  sm_encoder #(
      .SMS(SMS)
  ) u_victim (
      .one_hot_i(|left ? left : |right ? right : victims_q & -victims_q),
      .sm_o     (victim_o)
  );

  // Read: an owner turns to its queue first on a backward launch, and last on a forward one.
  wire [SMS-1:0] source = read_i ? SM_0 << read_sm_i : NONE;
  wire [SMS-1:0] queue_is_next = backward_i ? queue_pending_o : ~range_pending_i;
  wire [SMS-1:0] take = read_stolen_i ? NONE : source & queue_is_next;
  wire [SMS-1:0] rob = read_stolen_i && rob_queue_q ? source : NONE;
  wire [SMS-1:0] push = read_i && read_stolen_i ? thief_q : NONE;

  assign from_queue_o = |(take | rob);

  wire [SMS*W-1:0] entries;
  wire [  SMS-1:0] full;
  assign full_o = |full;

  genvar q;
  generate
    for (q = 0; q < SMS; q = q + 1) begin : g_queue
      steal_queue #(
          .DEPTH(DEPTH),
          .W    (W)
      ) u_queue (
          .clk_i     (clk_i),
          .rst_ni    (rst_ni),
          .backward_i(backward_i),
          .launch_i  (launch_i),
          .forget_i  (forget_i),
          .take_i    (take[q]),
          .rob_i     (rob[q]),
          .push_i    (push[q]),
          .store_i   (deliver_stolen_i && thief_q[q]),
          .block_i   (block_o),
          .block_o   (entries[q*W+:W]),
          .pending_o (queue_pending_o[q]),
          .full_o    (full[q])
      );
    end
  endgenerate

  // Step: fetch the entry while the range table steps.
  reg [SMS-1:0] fetch_q;  // one-hot: the queue being read
  reg [W-1:0] fetched, entry_q;
  reg use_entry_q;

  integer sm;
  always @* begin
    fetched = {W{1'b0}};
    for (sm = 0; sm < SMS; sm = sm + 1) fetched = fetched | entries[sm*W+:W] & {W{fetch_q[sm]}};
  end

  always @(posedge clk_i) begin
    fetch_q     <= rst_ni ? take | rob : NONE;
    use_entry_q <= rst_ni && |fetch_q;
    if (|fetch_q) entry_q <= fetched;
  end

  assign block_o = use_entry_q ? entry_q : range_block_i;
endmodule
