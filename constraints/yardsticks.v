// The two yardsticks of a cell library: a NAND for area, and a fan-out-of-4 inverter for delay.
// The modules are never flattened, so that each maps to one cell.

module yardstick_nand (
    input  wire a_i,
    input  wire b_i,
    output wire y_o
);
  assign y_o = !(a_i && b_i);
endmodule

module yardstick_inverter (
    input  wire a_i,
    output wire y_o
);
  assign y_o = !a_i;
endmodule

// A chain in which every inverter drives four. The first stages give the edge its natural slope.
module yardstick_chain (
    input  wire        a_i,
    output wire [31:0] y_o
);
  wire [8:0] stage;
  assign stage[0] = a_i;

  genvar n;
  generate
    for (n = 0; n < 32; n = n + 1) begin : g_inverter
      yardstick_inverter u_inverter (
          .a_i(stage[n/4]),
          .y_o(y_o[n])
      );
      if (n % 4 == 0) begin : g_next
        assign stage[n/4+1] = y_o[n];
      end
    end
  endgenerate
endmodule

// Both, under one top.
module yardsticks (
    input  wire        a_i,
    input  wire        b_i,
    output wire        nand_o,
    output wire [31:0] chain_o
);
  yardstick_nand u_nand (
      .a_i(a_i),
      .b_i(b_i),
      .y_o(nand_o)
  );
  yardstick_chain u_chain (
      .a_i(a_i),
      .y_o(chain_o)
  );
endmodule
