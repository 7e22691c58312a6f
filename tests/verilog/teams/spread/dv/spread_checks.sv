module spread_checks (
    input logic clk_i, rst_ni, launch_i, valid_o, idle_o, unfinished,
    input logic [30:0] x_o
);
  default clocking @(posedge clk_i); endclocking
  default disable iff (!rst_ni);

  sequence twice(logic signal); signal ##1 signal; endsequence
  property leads_to(logic cause, logic effect); cause |-> ##[1:2] effect; endproperty

  a_starts: assert property (leads_to(launch_i, unfinished));
  a_busy: assert property (launch_i |=> !idle_o) else $error("idle after a launch");
  a_first: assert property (launch_i ##1 valid_o |-> x_o == 0);
  a_rests: assert property (idle_o && !launch_i |=> $stable(idle_o) && !$past(valid_o));
  c_burst: cover property (twice(valid_o));
  c_block: cover property (valid_o);
  c_never: cover property (valid_o && idle_o);
  always @(posedge clk_i) if (rst_ni && valid_o) a_awake: assert (!idle_o);
endmodule

`ifdef SPREAD_CHECKS
bind block_dispatcher spread_checks u_checks (.*);
`endif
