// A table of an amount's multiples, made by adding, since a solver is bad at multiplying. Each reader gets
// an entry and the one above it. An entry is right for as long as those below it have W bits.
`include "lemmas.svh"

module multiples #(
    parameter W = 1,     // bits of the amount
    parameter MOST = 2,  // times it; at least 2
    parameter READERS = 1
) (
    input logic clk_i,
    input logic load_i,
    input logic [W-1:0] amount_i,
    input logic [READERS-1:0][5:0] times_i,
    output logic is_loaded_o = 1'b0,
    output logic [W-1:0] amount_o,
    output logic [MOST:0][W:0] table_o,
    output logic [READERS-1:0][W:0] at_o, above_o
);
  wire load = load_i && proof.rst_ni;
  wire [W:0] amount = {1'b0, amount_o};
  (* heddle_cut *) wire [MOST:0][W:0] sums;
  wire [READERS-1:0] adds_up;

  assign sums[0] = '0;
  for (genvar n = 0; n < MOST; n++) assign sums[n+1] = sums[n] + {1'b0, amount_i};

  always_ff @(posedge clk_i) if (load) {is_loaded_o, amount_o, table_o} <= {1'b1, amount_i, sums};

  always_comb if (is_loaded_o) it_starts_at_zero : assert (table_o[0] == 0 && table_o[1] == amount && table_o[2] == amount << 1);

  for (genvar n = 0; n < MOST; n++) begin : g_times
    logic all_add_up;

    always_comb begin
      all_add_up = 1'b1;
      for (int i = 0; i < READERS; i++) all_add_up &= times_i[i] != n || adds_up[i];
      if (is_loaded_o) it_rises_by_the_amount : assert (table_o[n+1] == table_o[n] + amount);
    end

    `COROLLARY(2, it_adds_up_here, !is_loaded_o || all_add_up)
  end

  for (genvar i = 0; i < READERS; i++) begin : g_reader
    (* heddle_cut *) logic [W:0] at, above;

    always_comb begin
      {at, above} = '0;
      for (int n = 0; n <= MOST; n++) begin
        at |= times_i[i] == 6'(n) ? table_o[n] : '0;
        above |= n > 0 && times_i[i] == 6'(n - 1) ? table_o[n] : '0;
      end
    end

    assign {at_o[i], above_o[i], adds_up[i]} = {at, above, above == at + amount};
    `COROLLARY(3, it_adds_up, !is_loaded_o || times_i[i] >= MOST || adds_up[i])

    // With these, a step that moves the reader need not look into the table.
    logic stays_q = 1'b0;
    logic [5:0] times_q;
    logic [W:0] at_q, above_q;

    always_ff @(posedge clk_i) {stays_q, times_q, at_q, above_q} <= {!load && proof.rst_ni, times_i[i], at, above};

    always_comb begin
      if (is_loaded_o) it_begins : assert (times_i[i] > 2 || at == (times_i[i] == 0 ? '0 : times_i[i] == 1 ? amount : amount << 1));
      if (stays_q && times_i[i] <= MOST)
        it_moves : assert (times_i[i] == times_q ? at == at_q : times_i[i] == times_q + 1 ? at == above_q : times_i[i] + 1 != times_q || above == at_q);
    end
  end
endmodule
