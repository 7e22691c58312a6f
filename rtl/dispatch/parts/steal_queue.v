// One SM's stolen blocks: a double-ended queue in a RAM, walked once in each launch.
//
// take_i, rob_i and push_i each fix an address. The entry there is on block_o from the next cycle,
// and store_i overwrites it.
module steal_queue #(
    parameter DEPTH = 32,
    parameter W     = 63
) (
    input  wire         clk_i,
    input  wire         rst_ni,
    input  wire         backward_i,
    input  wire         launch_i,    // every entry becomes pending again
    input  wire         forget_i,    // with launch_i: the queue is emptied instead
    input  wire         take_i,      // the owner takes the next pending entry
    input  wire         rob_i,       // a thief removes the last pending entry
    input  wire         push_i,      // with none pending: adds an entry, unless full
    input  wire         store_i,     // block_i is the value of the entry last pushed
    input  wire [W-1:0] block_i,
    output wire [W-1:0] block_o,
    output reg          pending_o,   // registered, since the pick waits for it
    output wire         full_o
);
  localparam AW = DEPTH > 1 ? $clog2(DEPTH) : 1;
  localparam CW = $clog2(DEPTH + 1);

  reg [AW-1:0] front_q, address_q;
  reg [CW-1:0] size_q;
  reg [CW-1:0] pending_q;  // these lie at the back on a forward launch, else at the front

  wire [AW-1:0] after_back = front_q + size_q[AW-1:0];
  wire [AW-1:0] pending = pending_q[AW-1:0];
  wire grow = push_i && !full_o;

  assign full_o = size_q == DEPTH[CW-1:0];

  // A full queue is forgotten at the next launch, so a store to it may overwrite anything.
  word_ram #(
      .DEPTH(2 ** AW),
      .W    (W)
  ) u_ram (
      .clk_i          (clk_i),
      .write_i        (store_i),
      .write_address_i(address_q),
      .data_i         (block_i),
      .read_address_i (address_q),
      .data_o         (block_o)
  );

  always @(posedge clk_i)
    if (take_i) address_q <= backward_i ? front_q + pending - 1'b1 : after_back - pending;
    else if (rob_i) address_q <= backward_i ? front_q : after_back - 1'b1;
    else if (push_i) address_q <= backward_i ? front_q - 1'b1 : after_back;

  always @(posedge clk_i)
    if (!rst_ni || launch_i && forget_i) begin
      front_q   <= 0;
      size_q    <= 0;
      pending_q <= 0;
      pending_o <= 1'b0;
    end else begin
      if (launch_i) {pending_q, pending_o} <= {size_q, |size_q};
      else if (take_i || rob_i) {pending_q, pending_o} <= {pending_q - 1'b1, pending_q != 1};

      if (rob_i) size_q <= size_q - 1'b1;
      else if (grow) size_q <= size_q + 1'b1;

      if (backward_i && rob_i) front_q <= front_q + 1'b1;
      else if (backward_i && grow) front_q <= front_q - 1'b1;
    end

  `include "heddle_assert.vh"
  `HEDDLE_ASSERT(take_finds_an_entry, !(take_i || rob_i) || pending_o)
  `HEDDLE_ASSERT(push_finds_none_pending, !(push_i && pending_o))
endmodule
