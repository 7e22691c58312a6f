// The block port's rules, and a cover for each thing that one of them is about. One launch, one block of
// it and one SM, all freely chosen, stand for the rest.
`include "block_port_rules.vh"

module block_checks
  import port::*;
(
    input logic clk_i,
    input logic rst_ni,
    input in_t  in,
    input out_t out,
    input logic follow_i,
    input logic [2:0][31:0] followed_block_i
);
  `PORT_WIRES
  localparam SHARING = READS.launch_kernel != 0;
  localparam XW = `HEDDLE_XW, YW = `HEDDLE_YW, K = SHARING ? 2 ** `HEDDLE_KW : 1;

  wire [K-1:0] launched = `MODEL.launched, serves = `MODEL.serves, waiting = `MODEL.waiting_q;
  wire is_last = `MODEL.is_last;

  // The block is chosen in reset, and need not be one of the grid. It is followed until its kernel's id is launched again.
  logic [K-1:0] kernel_q;
  logic [2*YW+XW-1:0] block_q;
  logic is_due_q, was_delivered_q;

  wire [2*YW+XW-1:0] chosen = {YW'(followed_block_i[2]), YW'(followed_block_i[1]), XW'(followed_block_i[0])};
  wire is_block = |(serves & kernel_q) && {YW'(out.z), YW'(out.y), XW'(out.x)} == block_q;

  always_ff @(posedge clk_i)
    if (!rst_ni) {kernel_q, block_q, is_due_q, was_delivered_q} <= {K'(0), chosen, 2'b00};
    else if (in.launch && follow_i) begin
      {kernel_q, was_delivered_q} <= {launched, 1'b0};
      is_due_q <= block_q[0+:XW] < XW'(in.grid_x) && block_q[XW+:YW] < YW'(in.grid_y) && block_q[XW+YW+:YW] < YW'(in.grid_z);
    end else if (|(launched & kernel_q)) {kernel_q, is_due_q, was_delivered_q} <= '0;
    else if (is_block) was_delivered_q <= 1'b1;

  // The order of the launches, and who passes whom.
  logic [K-1:0][K-1:0] older_q;  // than each
  logic [K-1:0] cooperative_q, half_placed_q, oldest;
  logic [4:0] overtakes_q;

  always_comb for (int k = 0; k < K; k++) oldest[k] = ~|(older_q[k] & waiting & ~(K'(1) << k));

  always_ff @(posedge clk_i) begin
    for (int k = 0; k < K; k++) older_q[k] <= launched[k] ? '1 : older_q[k] & ~launched;
    cooperative_q <= cooperative_q & ~launched | (SHARING && in.launch_cooperative ? launched : '0);
    if (out.valid) half_placed_q <= is_last ? '0 : serves & cooperative_q;
    if (out.valid) overtakes_q <= |(serves & oldest) ? '0 : overtakes_q + 5'(is_last);
    if (!rst_ni) {half_placed_q, overtakes_q} <= '0;
  end

  // The facts of block_rules.def.
  wire unknown = 1'b0, drifted = 1'b0, its_kernel_left = 1'b1, failed_o;
`ifdef PORT_HAS_kernel
  wire named = out.kernel != 0;
`else
  wire named = 1'b0;
`endif
  wire is_unknown = ~|(serves & `MODEL.known_q);
  wire watched = is_block || is_unknown, outside = is_unknown || !is_due_q;
  wire repeated = is_block && was_delivered_q, left = is_due_q && !was_delivered_q;
  wire sm_ready = |(`MODEL.delivered & in.ready), all_ready = &in.ready, running = |`MODEL.occupied;
  wire gets_one = `MODEL.gets_one;
  wire [6:0] sm_blocks_used = gets_one ? 7'(`MODEL.followed_blocks_q) + 1'b1 : '0;
  wire [24:0] sm_shared_used = gets_one ? 25'(`MODEL.g_resource[0].with_taken) : '0;
  wire [24:0] sm_registers_used = gets_one ? 25'(`MODEL.g_resource[1].with_taken) : '0;
  wire [7:0] sm_warps_used = gets_one ? 8'(`MODEL.g_resource[2].with_taken) : '0;
  wire [6:0] sm_barriers_used = gets_one && SHARING ? 7'(`MODEL.g_resource[3].with_taken) : '0;
  wire [4:0] overtakes = SHARING ? overtakes_q : '0;
  wire interrupts = SHARING && |(half_placed_q & ~serves);

  block_port_rules #(
      .SMS(SMS), .SM_BLOCKS(SM_BLOCKS), .SM_WARPS(SM_WARPS), .SM_REGISTERS(SM_REGISTERS), .SM_SHARED(SM_SHARED)
  ) rules (`BLOCK_PORT_RULES_PINS);

  always_comb begin
    a_later_block_is_delivered : cover (is_block && block_q != 0);
    a_kernel_ends : cover (out.idle && was_delivered_q);
    an_sm_is_not_ready : cover (out.valid && !all_ready || SMS == 1);
    if (SM_BLOCKS > 1) an_sm_gets_a_second_block : cover (gets_one && `MODEL.followed_blocks_q != 0);
    if (SHARING) begin
      if (SM_BLOCKS > 1) kernels_share_an_sm : cover (gets_one && |(`MODEL.followed_holds & ~serves));
      a_kernel_is_overtaken : cover (overtakes_q != 0);
      if (READS.launch_cooperative) a_kernel_waits_for_a_cooperative_one : cover (|half_placed_q && |(waiting & ~half_placed_q));
    end
  end
endmodule
