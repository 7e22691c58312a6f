// The cutter is busy exactly while one of its phases is under way.
module range_cutter_lemmas (
    input logic busy_o, add_x_q, add_y_q, add_z_q, divided
);
  wire [2:0] axis = range_cutter.u_divider.axis_q;
  wire ended = range_cutter.u_divider.ended_q;
  wire [5:0] phases = {axis, ended, divided, add_x_q || add_y_q || add_z_q};

  always_comb begin
    it_is_in_one_phase : assert (busy_o == |phases && ~|(phases & phases - 1'b1));
    the_sums_have_no_gap : assert (add_y_q || !(add_x_q && add_z_q));
    only_a_later_axis_loads : assert (!range_cutter.u_divider.loading_q || |axis[1:0]);
    the_quotient_follows : assert ((!range_cutter.u_divider.loaded_q || |axis) && (!range_cutter.u_divider.stepped_q || |axis || ended));
  end
endmodule

bind range_cutter range_cutter_lemmas lemmas (.*);
