// An order matrix (see age_matrix) has one bit for each pair. So it is a total order on some members
// exactly if no three of them form a cycle.
module total_order #(
    parameter N = 1,
    parameter GROUPS = 1
) (
    input logic [N*N-1:0] order_i,
    input logic [  N-1:0] members_i
);
  `include "order_rows.svh"

  wire [N*N-1:0] rows = rows_of(order_i);

  for (genvar a = 0; a < N; a++) begin : g_entry
    logic [N-1:0] cycles;  // the third members of those in which `a` has the highest number

    always_comb begin
      cycles = '0;
      for (int b = a % GROUPS; b < a; b += GROUPS)
        cycles |= {N{members_i[b]}} & group_up_to(b - GROUPS) & (rows[a*N+b] ? rows[b*N+:N] & ~rows[a*N+:N] : ~rows[b*N+:N] & rows[a*N+:N]);
      it_is_in_no_cycle : assert (!members_i[a] || (cycles & members_i) == 0);
    end
  end
endmodule
