// A table of an amount's multiples, made by adding, since a solver is bad at multiplying. Each of two
// readers gets an entry and its neighbours.
`include "lemmas.svh"

module multiples #(
    parameter W = 1,    // bits of the amount
    parameter MOST = 1  // times it
) (
    input logic clk_i,
    input logic load_i,
    input logic [W-1:0] amount_i,
    input logic [1:0][5:0] times_i,
    output logic is_loaded_o = 1'b0,
    output logic [W-1:0] amount_o,
    output logic [MOST:0][W+5:0] table_o,
    output logic [1:0][W+5:0] below_o, at_o, above_o
);
  always_ff @(posedge clk_i)
    if (load_i) begin
      automatic logic [W+5:0] sum = '0;
      {is_loaded_o, amount_o} <= {1'b1, amount_i};
      for (int n = 0; n <= MOST; n++) begin
        table_o[n] <= sum;
        sum += (W + 6)'(amount_i);
      end
    end

  wire [W+5:0] amount = (W + 6)'(amount_o);

  always_comb if (is_loaded_o) it_starts_at_zero : assert (table_o[0] == 0 && table_o[1] == amount);
  for (genvar n = 0; n < MOST; n++) begin : g_entry
    always_comb if (is_loaded_o) it_rises_by_the_amount : assert (table_o[n+1] == table_o[n] + amount);
    `COROLLARY(1, it_does_not_overflow, !is_loaded_o || table_o[n+1] >> W <= n && table_o[n+1] >= amount)
  end

  for (genvar i = 0; i < 2; i++) begin : g_reader
    (* heddle_cut *) logic [W+5:0] below, at, above;
    wire is_inside = is_loaded_o && times_i[i] <= MOST;

    always_comb begin
      {below, at, above} = '0;
      for (int n = 0; n <= MOST; n++) begin
        below |= times_i[i] == 6'(n + 1) ? table_o[n] : '0;
        at |= times_i[i] == 6'(n) ? table_o[n] : '0;
        above |= n > 0 && times_i[i] == 6'(n - 1) ? table_o[n] : '0;
      end
    end

    assign {below_o[i], at_o[i], above_o[i]} = {below, at, above};
    wire adds_up = (times_i[i] == MOST || above == at + amount) && (times_i[i] == 0 ? at == 0 : at == below + amount && at >= amount);

    for (genvar n = 0; n <= MOST; n++) begin : g_times
      `COROLLARY(2, it_adds_up_here, !is_loaded_o || times_i[i] != n || adds_up)
    end
    `COROLLARY(3, it_adds_up, !is_inside || adds_up)

    // With these, a step that moves the reader need not look into the table.
    logic stays_q = 1'b0;
    logic [5:0] times_q;
    logic [W+5:0] below_q, at_q, above_q;

    always_ff @(posedge clk_i) {stays_q, times_q, below_q, at_q, above_q} <= {!load_i, times_i[i], below, at, above};

    always_comb begin
      if (is_loaded_o) it_begins : assert (times_i[i] > 1 || at == (times_i[i] == 1 ? amount : '0));
      if (stays_q && times_i[i] <= MOST)
        it_moves : assert (times_i[i] == times_q ? at == at_q : times_i[i] == times_q + 1 ? at == above_q : times_i[i] + 1 != times_q || at == below_q);
    end
  end
endmodule
