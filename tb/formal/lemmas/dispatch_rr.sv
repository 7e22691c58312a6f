// rr never rests with blocks left while every SM is empty and ready. It is claimed only of a small GPU, where
// that is quick to prove.
module dispatch_rr_lemmas
  import port::*;
(
    input logic quiet_o, idle_o,
    input logic [SMS-1:0] ready_i
);
`ifdef BUILT_IN
  if (SMS <= 16) begin : claims
    always_comb
      if (quiet_o && !idle_o && `MODEL.followed != 0) begin
        it_rests_only_for_the_sms : assert (`MODEL.occupied != 0 || !(&ready_i));
        it_rests_in_a_kernel : cover (1'b1);
      end
  end
`endif
endmodule

bind dispatch_rr dispatch_rr_lemmas lemmas (.*);
