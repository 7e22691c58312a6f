// Takes the place of `assign demand_o` in the template of a warp scheduler. The right demand is
// always 0, and sfu_free_i chooses which fault may say otherwise. With FAULTY = 0 none does.

typedef struct {
  logic       seen;
  logic [3:0] exits;
} tally_t;
tally_t tally_q[2];
logic [3:0] grid_q[2][1:3];
logic [1:0][4:0] packed_q;
logic [39:0] cycles_q;
logic [2:0] staged;

for (genvar g = 0; g < 2; g++) begin : lane
  logic armed_q;
  always_ff @(posedge clk_i) if (exit_i) armed_q <= 1'b0;
end

stage u_stage (.clk_i, .rst_ni, .d_i(launch_i ? launch_warp_i[2:0] : staged), .q_o(staged));

always_ff @(posedge clk_i)
  if (!rst_ni) begin
    tally_q  <= '{default: '{1'b0, 4'd0}};
    grid_q   <= '{default: '{default: '0}};
    packed_q <= '0;
    cycles_q <= '0;
  end else begin
    if (exit_i) tally_q[event_warp_i[0]].exits <= tally_q[event_warp_i[0]].exits + 1'b1;
    if (exit_i) tally_q[0].seen <= 1'b1;
    if (arrive_i) grid_q[1][2] <= 4'd9;
    if (launch_i && launch_warp_i == 3) packed_q[1] <= 5'd17;
    cycles_q <= cycles_q + 1'b1;
  end

logic [7:0] demand;
assign demand_o = demand;
always_comb
  case (FAULTY != 0 ? sfu_free_i : 0)
    1: demand = launch_i ? 'x : '0;
    2: demand = {7'b0, lane[1].armed_q};
    3: demand = {4'b0, tally_q[1].exits | grid_q[1][2]} | {3'b0, packed_q[1]};
    4: demand = {5'b0, staged};
    default: demand = '0;
  endcase
