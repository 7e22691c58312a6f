// For block_proof: sm_occupancy counts the blocks that the SMs hold or await, and its limit
// accounts for every unit of each resource.
module resources_lemmas #(
    parameter SMS       = 5,
    parameter SM_BLOCKS = 3,
    parameter NW        = 3,
    parameter CAPACITY  = 6,
    parameter BARRIERS  = 16,
    parameter BARRIER_W = $clog2(BARRIERS + 1),
    parameter CW        = $clog2(SM_BLOCKS + 1)
) (
    input wire              started_i,
    input wire              launched_i,
    input wire [  3*NW-1:0] needs_i,
    input wire [       4:0] barriers_i,
    input wire [SMS*CW-1:0] held_i,
    input wire [   SMS-1:0] awaiting_i
);
  (* probe = "dut.*.u_occupancy.g_sm[*].blocks_q" *) wire [SMS*CW-1:0] blocks;
  (* probe = "dut.*.u_occupancy.limit_q" *) wire [CW-1:0] limit;
  (* probe = "dut.*.u_occupancy.g_resource[*].need_q" *) wire [BARRIER_W+3*NW-1:0] needs;
  (* probe = "dut.*.u_occupancy.g_resource[*].spare_q" *) wire [BARRIER_W+3*NW-1:0] spares;

  reg accounted;
  integer r;
  always @* begin
    accounted = needs == {barriers_i, needs_i} &&
        spares[3*NW+:BARRIER_W] + limit * barriers_i == BARRIERS[CW+BARRIER_W:0];
    for (r = 0; r < 3; r = r + 1)
      accounted = accounted && spares[r*NW+:NW] + limit * needs[r*NW+:NW] == CAPACITY[CW+NW:0];
  end

  reg counted;
  integer s;
  always @* begin
    counted = 1'b1;
    for (s = 0; s < SMS; s = s + 1)
      counted = counted && {1'b0, blocks[s*CW+:CW]} == held_i[s*CW+:CW] + awaiting_i[s] &&
          blocks[s*CW+:CW] <= (launched_i ? limit : 0);
  end

  always @*
    if (started_i) begin
      blocks_are_counted : assert (counted);
      if (launched_i) begin
        limit_is_in_range : assert (limit != 0 && limit - 1'b1 < SM_BLOCKS);
        resources_add_up : assert (accounted);
      end
    end
endmodule
