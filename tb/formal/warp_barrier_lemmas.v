// For warp_barrier_rules: how the registers of warp_table stand to the barrier that it follows.
module warp_barrier_lemmas #(
    parameter WARPS      = 16,
    parameter BLOCKS     = 4,
    parameter BARRIERS   = 16,
    parameter BITS       = $clog2(BARRIERS),
    parameter BLOCK_BITS = $clog2(BLOCKS)
) (
    input wire                  running_i,
    input wire [BLOCK_BITS-1:0] block_i,
    input wire [      BITS-1:0] barrier_i,
    input wire                  whole_i,     // it waits for the whole block
    input wire [     WARPS-1:0] parked_i,    // the warps that should wait at it
    input wire [     WARPS-1:0] waiting_i,
    input wire [           5:0] size_i,
    input wire                  open_i,
    input wire                  any_open_i,  // it or another block is being launched
    input wire [           5:0] arrivals_i,
    input wire                  due_i
);
  localparam W = WARPS > 16 ? 5 : $clog2(WARPS);  // as in warp_block_sizes

  (* probe = "dut.*.warps.barrier_of" *) wire [BITS*WARPS-1:0] barrier_of;
  (* probe = "dut.*.warps.sizes.others_q[*]" *) wire [BLOCKS*W-1:0] others;
  (* probe = "dut.*.warps.sizes.open_q" *) wire open;
  (* probe = "dut.*.warps.sizes.open_block_q" *) wire [BLOCK_BITS-1:0] open_block;
  (* probe = "dut.*.warps.sizes.open_warps_q" *) wire [W-1:0] open_warps;
  (* probe = "dut.*.warps.barriers.whole_q[*]" *) wire [BLOCKS*BITS-1:0] whole;
  (* probe = "dut.*.warps.barriers.has_whole_q" *) wire [BLOCKS-1:0] has_whole;
  (* probe = "dut.*.warps.barriers.arrived_q[*]" *) wire [BARRIERS*5-1:0] arrived;
  (* probe = "dut.*.warps.barriers.counting_q" *) wire [BARRIERS-1:0] counting;
  (* probe = "dut.*.warps.barriers.arrival_q" *) wire arrival;
  (* probe = "dut.*.warps.barriers.barrier_o" *) wire [BITS-1:0] checked;
  (* probe = "dut.*.warps.barriers.complete_o" *) wire complete;

  wire [5:0] counted = (counting[barrier_i] ? {1'b0, arrived[barrier_i*5+:5]} : 6'd0) +
                       (arrival && checked == barrier_i);

  wire [WARPS-1:0] at_barrier;
  planes_equal #(WARPS, BITS) tagged_warps (1'b1, barrier_of, barrier_i, at_barrier);

  reg [BLOCKS-1:0] waits_here;
  integer b;
  always @*
    for (b = 0; b < BLOCKS; b = b + 1)
      waits_here[b] = has_whole[b] && whole[b*BITS+:BITS] == barrier_i;

  always @*
    if (running_i) begin
      tags : assert ((waiting_i & at_barrier) == parked_i);
      size : assert (open_i ? open_warps == size_i[W-1:0]
                            : size_i == 0 || others[block_i*W+:W] == size_i - 6'd1);
      launching : assert (open_i == (open && open_block == block_i));
      one_launch : assert (open == any_open_i && (open || open_warps == 0));
      whole_known : assert (has_whole[block_i] == (whole_i && |parked_i));
      whole_is_ours : assert (waits_here == {{BLOCKS{1'b0}}, has_whole[block_i]} << block_i);
      count : assert (size_i == 0 && !open_i || counted == arrivals_i);
      completes : assert (due_i == (complete && checked == barrier_i));
    end
endmodule
