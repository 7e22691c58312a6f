# For timing a result's netlist in another tool. The unit is between registers, so every one of its
# paths starts and ends at a flip-flop, and the ports of the wrapper need no delay of their own.
create_clock -name clk -period 10 [get_ports clk_i]
set_false_path -from [get_ports in_i*]
set_false_path -to [all_outputs]
