// In a total order some request comes first. A solver finds that hard, so it is shown an entry at a time.
`include "lemmas.svh"

module matrix_arbiter_lemmas #(
    parameter N = 1,
    parameter GROUPS = 1
) (
    input logic [N*N-1:0] order_i,
    input logic [  N-1:0] request_i,
    input logic [  N-1:0] grant_o
);
  (* heddle_cut *) wire [2*N-1:0] cuts = {request_i, grant_o};

  `include "order_rows.svh"

  wire [N*N-1:0] rows = rows_of(order_i);

  for (genvar i = 0; i < N; i++) begin : g_entry
    wire [N-1:0] asking = request_i & group_up_to(i), ahead = rows[i*N+:N];
    wire [N-1:0] first;  // among those asking

    if (i < GROUPS) assign first = asking;
    else assign first = !request_i[i] ? g_entry[i-GROUPS].first :
        g_entry[i-GROUPS].first & ahead | N'(~|(asking & ahead)) << i;

    `COROLLARY(1, one_is_first, ~|asking || |first)
    if (i + GROUPS >= N) begin : g_last
      `COROLLARY(2, one_is_granted, ~|asking || |(grant_o & group_up_to(i)))
    end
  end
endmodule

bind matrix_arbiter matrix_arbiter_lemmas #(N, GROUPS) lemmas (.*);
