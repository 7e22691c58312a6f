// What the model promises a dispatcher (docs/block-port.md), in the manner of warp_promises. It leaves
// out two promises that no rule depends on: that a cooperative kernel fits the GPU, and which block
// done_block_i names.
//
// A few tests are marked as always true. They follow from sums over all kernels, which a solver would
// not find, and so hold until a rule is broken.
`ifndef HEDDLE_XW
`define HEDDLE_XW 31
`endif
`ifndef HEDDLE_YW
`define HEDDLE_YW 16
`endif
`ifndef HEDDLE_KW
`define HEDDLE_KW 4
`endif

module block_promises
  import port::*;
(
    input  logic clk_i,
    input  logic rst_ni,
    input  in_t  any_i,
    input  out_t out,
    input  logic [31:0] followed_sm_i,  // read in reset; one SM's resources stand for those of all
    output in_t  in
);
  localparam SHARING = READS.launch_kernel != 0;
  localparam XW = `HEDDLE_XW, YW = `HEDDLE_YW, KW = `HEDDLE_KW, K = SHARING ? 2 ** KW : 1;
  localparam CW = $clog2(SM_BLOCKS + 2), MOST_BARRIERS = 16;
  localparam int CAPACITY[4] = '{SM_SHARED, SM_REGISTERS, SM_WARPS, SM_BLOCKS < 8 ? 16 : 2 * SM_BLOCKS};
  typedef logic [K-1:0] kernels_t;
  typedef logic [SMS-1:0] sms_t;
  typedef struct packed {
    logic [YW-1:0] z, y;
    logic [XW-1:0] x;
  } place_t;

  function automatic logic [23:0] at_most(logic [23:0] value, int most);
    return value > 24'(most) ? 24'(most) : value;
  endfunction

  // ---- Kernels. Each one's deliveries are counted in the radices of its grid, so nothing multiplies.

  kernels_t known_q, latest_q, waiting_q, served_q, launched, serves, finishes, resident;
  place_t grid_q[K], count_q[K], its_grid, its_count, next_count;
  logic may_be_busy_q;

`ifdef PORT_HAS_kernel
  assign serves = kernels_t'(out.valid) << out.kernel;
`else
  assign serves = out.valid;
`endif
  assign launched = kernels_t'(in.launch) << in.launch_kernel;
  assign finishes = kernels_t'(1) << (any_i.done_kernel & READS.done_kernel & 4'(K - 1));

  always_comb begin
    {its_grid, its_count} = '0;
    for (int k = 0; k < K; k++) {its_grid, its_count} |= serves[k] ? {grid_q[k], count_q[k]} : '0;
    next_count   = its_count;
    next_count.x = its_count.x + 1'b1;
    if (next_count.x == its_grid.x) {next_count.x, next_count.y} = {XW'(0), its_count.y + 1'b1};
    if (next_count.y == its_grid.y) {next_count.y, next_count.z} = {YW'(0), its_count.z + 1'b1};
  end

  // No solver shows that blocks which come in no order add up to the grid. So the lemmas of such a design say
  // which is the last, and prove it: see range_contents.sv.
  wire ends_the_grid;
`ifndef LEMMAS_dispatch_ranges
  assign ends_the_grid = next_count.z == its_grid.z;
`endif
  (* heddle_cut *) wire is_last = out.valid && ends_the_grid;

  always_ff @(posedge clk_i) begin
    for (int k = 0; k < K; k++)
      if (launched[k]) {grid_q[k], count_q[k]} <= {YW'(in.grid_z), YW'(in.grid_y), XW'(in.grid_x), place_t'(0)};
      else if (serves[k]) count_q[k] <= next_count;
    known_q <= known_q | launched;
    waiting_q <= waiting_q & ~(is_last ? serves : '0) | launched;
    served_q <= serves;
    if (in.launch) latest_q <= launched;
    may_be_busy_q <= in.launch || may_be_busy_q && !out.idle;
    if (!rst_ni) {known_q, latest_q, waiting_q, served_q, may_be_busy_q} <= '0;
  end

  // ---- SMs

  sms_t promised_q, followed, occupied, may_finish;
  kernels_t holds[SMS];
  logic [7:0] followed_q;
  assign followed = sms_t'(1) << followed_q;
  (* heddle_cut *) wire sms_t delivered = sms_t'(out.valid) << out.sm;

  always_ff @(posedge clk_i) begin
    promised_q <= rst_ni ? in.ready & ~delivered : '0;
    if (!rst_ni) followed_q <= 8'(followed_sm_i);
  end

  for (genvar s = 0; s < SMS; s++) begin : g_sm
    logic [CW-1:0] blocks_q;
    logic [K-1:0][CW-1:0] held_q;  // of each kernel

    always_comb begin
      for (int k = 0; k < K; k++) begin
        holds[s][k] = occupied[s] && (K == 1 || held_q[k] != 0);
      end
    end

    assign occupied[s]   = blocks_q != 0;
    assign may_finish[s] = |(holds[s] & finishes);

    always_ff @(posedge clk_i) begin
      if (delivered[s] != in.done[s]) blocks_q <= blocks_q + (delivered[s] ? CW'(1) : '1);
      for (int k = 0; k < K; k++) begin
        automatic logic comes = delivered[s] && serves[k], goes = in.done[s] && finishes[k];
        held_q[k] <= (occupied[s] ? held_q[k] : '0) + {{CW - 1{goes && !comes}}, goes != comes};
      end
      if (!rst_ni) blocks_q <= '0;
    end
  end

  // ---- The followed SM's resources

  wire [23:0] needs[4] = '{in.need_shared, in.need_registers, 24'(in.need_warps), 24'(in.need_barriers)};
  (* heddle_cut *) wire gets_one = |(delivered & followed), loses_one = |(in.done & followed);
  logic [CW-1:0] followed_blocks_q;
  logic [SMS-1:0][CW-1:0] blocks;
  kernels_t followed_holds;
  logic [3:0] adds_up;

  for (genvar s = 0; s < SMS; s++) assign blocks[s] = g_sm[s].blocks_q;

  always_comb begin
    {resident, followed_holds} = '0;
    for (int s = 0; s < SMS; s++) begin
      resident |= holds[s];
      followed_holds |= followed[s] ? holds[s] : '0;
    end
  end

  always_ff @(posedge clk_i)
    if (!rst_ni) followed_blocks_q <= '0;
    else if (gets_one != loses_one) followed_blocks_q <= followed_blocks_q + (gets_one ? CW'(1) : '1);

  for (genvar r = 0; r < 4; r++) begin : g_resource
    localparam W = CAPACITY[r] > 0 ? $clog2(CAPACITY[r] + 1) : 1;
    logic [K-1:0][W-1:0] need_q;
    logic [W:0] used_q;
    (* heddle_cut *) logic [W-1:0] taken, returned;

    always_comb begin
      {taken, returned} = '0;
      for (int k = 0; k < K; k++) begin
        taken |= serves[k] ? need_q[k] : '0;
        returned |= finishes[k] ? need_q[k] : '0;
      end
    end

    wire [W:0] with_taken = used_q + {1'b0, taken};
    assign adds_up[r] = followed_blocks_q == 1 ? used_q == {1'b0, returned} : used_q >= {1'b0, returned};

    always_ff @(posedge clk_i) begin
      for (int k = 0; k < K; k++) if (launched[k]) need_q[k] <= W'(needs[r]);
      used_q <= !rst_ni ? '0 : (gets_one ? with_taken : used_q) - (loses_one ? {1'b0, returned} : '0);
    end
  end

  // ---- The inputs

  in_t kept;
  wire [XW-1:0] side_x = XW'(any_i.grid_x);
  wire [YW-1:0] side_y = YW'(any_i.grid_y), side_z = YW'(any_i.grid_z);
  wire [62:0] product = 63'(side_x) * 63'(32'(side_y | YW'(side_y == 0)) * 32'(side_z | YW'(side_z == 0)));
  (* heddle_cut *) wire is_too_large = product >> 31 != 0;
  (* heddle_cut *) wire kernels_t on_an_sm = resident;
  (* heddle_cut *) wire sms_t can_finish = may_finish;
  (* heddle_cut *) wire all_add_up = &adds_up && followed_blocks_q != 0;
  wire kernels_t in_flight = waiting_q | on_an_sm | served_q;  // the last is always among the second

  always_comb begin
    kept = any_i & READS;
    kept.launch_kernel &= 4'(K - 1);
    kept.done_kernel &= 4'(K - 1);
    kept.launch &= SHARING ? ~|(in_flight & kernels_t'(1) << kept.launch_kernel) : !may_be_busy_q;
    if (kept.launch) begin
      kept.grid_x = 31'(side_x | XW'(side_x == 0));
      kept.grid_y = is_too_large || side_x == 0 || side_y == 0 ? 16'd1 : 16'(side_y);
      kept.grid_z = is_too_large || side_x == 0 || side_z == 0 ? 16'd1 : 16'(side_z);
      kept.need_warps = kept.need_warps == 0 ? 7'd1 : 7'(at_most(24'(kept.need_warps), SM_WARPS));
      kept.need_registers = at_most(kept.need_registers, SM_REGISTERS);
      kept.need_shared = at_most(kept.need_shared, SM_SHARED);
      kept.need_barriers = 5'(at_most(24'(kept.need_barriers), MOST_BARRIERS));
    end
    kept.ready |= promised_q;
    kept.done &= can_finish & occupied;
    if (~|(finishes & known_q)) kept.done = '0;  // always true of a kernel with a block on an SM
    if (!all_add_up) kept.done &= ~followed;  // likewise
  end

  assign in = rst_ni ? kept : any_i & READS;
  (* heddle_cut *) wire [SMS:0] events = {in.launch, in.done};
endmodule
