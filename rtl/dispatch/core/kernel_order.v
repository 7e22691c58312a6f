// Two orders of K kernels, both fixed at each launch: by age, and by priority and then age.
module kernel_order #(
    parameter K = 16
) (
    input  wire         clk_i,
    input  wire [K-1:0] launched_i,    // one-hot, or zero
    input  wire [  2:0] priority_i,    // of that one
    input  wire [K-1:0] waiting_i,     // each has been launched
    output wire [K-1:0] oldest_o,      // of those, one-hot; zero if there is none
    output wire [K-1:0] most_urgent_o
);
  wire [K*K-1:0] by_age;
  reg  [K*K-1:0] by_urgency_q;  // in the form of age_matrix
  reg  [3*K-1:0] priorities_q;

  age_matrix #(.N(K)) u_age (
      .clk_i  (clk_i),
      .move_i (launched_i),
      .order_o(by_age)
  );

  // The new kernel goes ahead of the less urgent, and behind the rest.
  function [K*K-1:0] with_launched(input [K*K-1:0] order, input [3*K-1:0] priorities);
    integer i;
    reg [K-1:0] less_urgent, ahead;
    begin
      for (i = 0; i < K; i = i + 1) less_urgent[i] = priorities[3*i+:3] < priority_i;
      for (i = 0; i < K; i = i + 1) begin
        ahead = order[i*K+:K] & ~(launched_i << i + 1) | less_urgent & launched_i << i + 1;
        ahead = ahead & ~launched_i | ~(less_urgent << i + 1) & launched_i;
        with_launched[i*K+:K] = ahead & {K{1'b1}} << i + 1;
      end
    end
  endfunction

  integer k;
  always @(posedge clk_i)
    if (|launched_i) begin
      by_urgency_q <= with_launched(by_urgency_q, priorities_q);
      for (k = 0; k < K; k = k + 1) if (launched_i[k]) priorities_q[3*k+:3] <= priority_i;
    end

  matrix_arbiter #(.N(K)) u_oldest (
      .order_i  (by_age),
      .request_i(waiting_i),
      .grant_o  (oldest_o)
  );

  matrix_arbiter #(.N(K)) u_most_urgent (
      .order_i  (by_urgency_q),
      .request_i(waiting_i),
      .grant_o  (most_urgent_o)
  );
endmodule
