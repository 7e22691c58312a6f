// What the OAWS policies and weave share: a greedy choice, with wide loads subject to admission.
// The policy defines PATIENCE and LINES, above which a load is divergent. It may read by_age and
// candidate, and drives the other four and fetch_o.
wire [WARPS*WARPS-1:0] by_age;
wire [WARPS*WARPS-1:0] order;      // in which warps are chosen and admitted
wire                   reordered;  // it may have changed at the last edge, for live warps
wire [      WARPS-1:0] cached;     // warps whose loads are expected to hit, and are not charged
wire [      WARPS-1:0] candidate;  // the warp whose load is being priced
wire [            5:0] surcharge;  // added to that price

wire [WARPS-1:0] fresh, divergent, first_wanting, admitted;
wire lookups_settled, admission_settled;

wire [WARPS-1:0] charged = divergent & ~cached;
wire [WARPS-1:0] wanting = charged & ready_i & ~waiting_o;

age_matrix #(.N(WARPS), .GROUPS(SLOTS)) age (
    .clk_i  (clk_i),
    .move_i (launched),
    .order_o(by_age)
);

warp_greedy #(.WARPS(WARPS), .SLOTS(SLOTS)) greedy (
    .order_i  (order),
    .last_i   (last),
    .request_i(eligible),
    .grant_o  (issue_o)
);

warp_divergence #(.WARPS(WARPS)) divergence (
    .clk_i            (clk_i),
    .rst_ni           (rst_ni),
    .learn_i          (load_done_i && |load_lines_i),
    .learn_pc_i       (load_pc_i[5:0]),
    .learn_divergent_i(load_lines_i > LINES[5:0]),
    .load_i           (load_i),
    .pc_i             (pc_i),
    .issue_i          (issue_o),
    .fresh_o          (fresh),
    .divergent_o      (divergent),
    .settled_o        (lookups_settled)
);

matrix_arbiter #(.N(WARPS), .GROUPS(SLOTS)) favourites (
    .order_i  (order),
    .request_i(wanting),
    .grant_o  (first_wanting)
);

warp_admission #(.WARPS(WARPS), .SLOTS(SLOTS)) admission (
    .clk_i       (clk_i),
    .rst_ni      (rst_ni),
    .charged_i   (charged),
    .wanting_i   (wanting),
    .favourites_i(first_wanting),
    .reordered_i (reordered),
    .threads_i   (threads_i),
    .candidate_o (candidate),
    .surcharge_i (surcharge),
    .mshr_free_i (mshr_free_i),
    .mshr_idle_i (mshr_idle_i),
    .load_done_i (load_done_i),
    .load_warp_i (load_warp_i),
    .admitted_o  (admitted),
    .issue_i     (issue_o),
    .demand_o    (demand_o),
    .settled_o   (admission_settled)
);

warp_relief #(.WARPS(WARPS), .PATIENCE(PATIENCE)) relief (
    .clk_i    (clk_i),
    .rst_ni   (rst_ni),
    .exit_i   (exit_i),
    .issuing_i(|eligible),
    .hold_i   (fresh | charged & ~admitted),
    .held_o   (held_o)
);

assign settled = lookups_settled && admission_settled;
