// The dispatcher, its checks and its testbench, as a simulator is given them.
-sverilog -timescale=1ns/1ps
+incdir+../include
+define+SPREAD_CHECKS+SPREAD_START=0
-F ../rtl/rtl.f
-y ../cells +libext+.vlib
-v ../cells/counters.v
../dv/spread_checks.sv  /* bound to the top */
../dv/spread_tb.sv
