// Assertions whose labels say what must come of them: t for true, f for false and u for not taken; and
// covers, r for reached and n for never. In every eight cycles, `count` goes from 0 to 7.
package shared_properties;
  property leads_to(cause, effect, int cycles = 1);
    cause |-> ##cycles effect;
  endproperty
endpackage

module timed
  import shared_properties::*;
#(
    parameter LATENCY = 3
) (
    input logic clk_i,
    input logic rst_ni,
    input logic [2:0] sp_free_i
);
  logic [2:0] count, late;
  wire free = sp_free_i[0];

  always_ff @(posedge clk_i) {count, late} <= rst_ni ? {count + 3'd1, late[1:0], free} : '0;

  default clocking @(posedge clk_i);
  endclocking
  default disable iff (!rst_ni);

  sequence twice(signal);
    signal ##1 signal;
  endsequence

  t_next : assert property (free |=> late[0]);
  f_next : assert property (free |=> late[1]);
  t_now : assert property (count == 1 |-> count[0]) else $error("odd");
  f_now : assert property (count == 1 |-> count[1]);
  t_delay : assert property (free |-> ##LATENCY late[2]);
  f_delay : assert property (free |-> ##(LATENCY - 1) late[2]);
  t_window : assert property (count == 0 |-> ##[2:4] count == 4);
  f_window_ends : assert property (count == 0 |-> ##[2:4] count == 5);
  f_window_starts : assert property (count == 0 |-> ##[2:4] count == 1);
  t_overlapping : assert property (free |-> ##[1:3] late[2]);
  f_overlapping : assert property (free |-> ##[1:2] late[2] || count != 0 && late[0]);
  t_antecedent : assert property (twice(free) |=> late[1:0] == 3);
  f_antecedent : assert property (free ##[1:2] free |=> late[1:0] == 3);
  t_repeat : assert property (free [*3] |=> late == 7);
  f_repeat : assert property (free [*2:3] |=> late == 7);
  t_run : assert property (count == 4 |-> count[2] [*4] ##1 count == 0);
  f_run : assert property (count == 4 |-> count[2] [*5]);
  t_unbounded : assert property (count == 0 ##1 (count != 0) [+] ##1 count == 0 |-> $past(count) == 7);
  f_unbounded : assert property (count == 0 ##[1:$] count == 0 |-> $past(count, 2) == 7);
  t_goto : assert property (count == 0 ##0 count[0] [->3] |-> count == 5);
  f_goto : assert property (count == 0 ##0 count[0] [->3] |-> count == 3);
  t_throughout : assert property (count == 1 |-> count != 0 throughout (count == 7) [->1]);
  f_throughout : assert property (count == 1 |-> count != 6 throughout (count == 7) [->1]);
  t_not : assert property (not (count == 2 ##1 count == 4));
  f_not : assert property (not (count == 2 ##2 count == 4));
  t_or : assert property (count == 0 |-> (free ##1 late[0]) or (!free ##1 !late[0]));
  f_and : assert property ((free |=> late[0]) and (free |=> late[1]));
  t_nested : assert property (free |=> free |=> late[1:0] == 3);
  t_named : assert property (leads_to(free, late[1], 2));
  f_named : assert property (leads_to(free, late[1]));
  t_rose : assert property (count == 4 |-> $rose(count[2]) && $fell(count[0]) && $changed(count));
  f_stable : assert property (count == 4 |-> $stable(count));
  t_disabled : assert property (@(posedge clk_i) disable iff (!rst_ni || count == 3) count == 2 |-> ##2 0);
  f_assumed : assume property (free);
  t_vacuous : assert property (count == 1 && count == 2 |=> 0);

  r_sequence : cover property (count == 6 ##[1:2] count == 0);
  n_sequence : cover property (count == 6 ##1 count == 0);

  u_eventually : assert property (free |-> s_eventually late[0]);
  u_endless : assert property (free |-> ##[1:$] late[0]);
  u_unknown : assert property (!$isunknown(count));
  u_falling : assert property (@(negedge clk_i) free);
  u_empty : assert property (free [*LATENCY - 3:1] |-> free);

  always_ff @(posedge clk_i)
    if (rst_ni)
      case (count)
        LATENCY: t_in_a_case : assert (count == 3);
        default: for (int i = 0; i < 3; i++) f_in_a_loop : assert (!late[i]);
      endcase
endmodule

bind warp_lrr timed checked (.*);
