// A RAM with one write port and one read port, in banks, so that a read is two short cycles and not
// one long one: a word of every bank, and then the bank. data_o is there in the cycle after read_i,
// and misses a write in the cycle of the read.
module banked_ram #(
    parameter DEPTH = 160,
    parameter W     = 63,
    parameter AW    = $clog2(DEPTH)  // at least 1
) (
    input  wire          clk_i,
    input  wire          write_i,
    input  wire [AW-1:0] write_address_i,
    input  wire [ W-1:0] data_i,
    input  wire          read_i,
    input  wire [AW-1:0] read_address_i,
    output wire [ W-1:0] data_o
);
  localparam WORD_BITS = AW < 5 ? AW : 5, BANK = 2 ** WORD_BITS, BANKS = (DEPTH + BANK - 1) / BANK;
  localparam [BANKS-1:0] BANK_0 = 1;

  wire [BANKS-1:0] written = write_i ? BANK_0 << (write_address_i >> WORD_BITS) : {BANKS{1'b0}};
  reg  [BANKS-1:0] read_q;

  always @(posedge clk_i) if (read_i) read_q <= BANK_0 << (read_address_i >> WORD_BITS);

  genvar b;
  generate
    for (b = 0; b < BANKS; b = b + 1) begin : g_bank
      wire [W-1:0] word, so_far;
      reg  [W-1:0] word_q;

      word_ram #(.DEPTH(BANK), .W(W)) u_ram (
          .clk_i          (clk_i),
          .write_i        (written[b]),
          .write_address_i(write_address_i[WORD_BITS-1:0]),
          .data_i         (data_i),
          .read_address_i (read_address_i[WORD_BITS-1:0]),
          .data_o         (word)
      );

      always @(posedge clk_i) if (read_i) word_q <= word;

      if (b == 0) begin : g_first
        assign so_far = word_q & {W{read_q[b]}};
      end else begin : g_later
        assign so_far = word_q & {W{read_q[b]}} | g_bank[b-1].so_far;
      end
    end
  endgenerate

  assign data_o = g_bank[BANKS-1].so_far;
endmodule
