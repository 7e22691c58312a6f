// A latch and an AND gate. Heddle prices it as one flip-flop of the library.
module heddle_clock_gate (
    input  wire EN,
    input  wire CLK,
    output wire GCLK
);
endmodule
