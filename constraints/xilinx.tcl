# Yosys: maps the unit to a Xilinx 7-series FPGA and counts its cells. Nothing places it, so the
# delay is that of the cells alone.
source constraints/common.tcl

read_unit
yosys setattr -mod -set keep_hierarchy 1 unit
yosys read_verilog registered.v
yosys synth_xilinx -top registered -flatten -noiopad -noclkbuf
report_cells mapped

yosys setattr -mod -unset keep_hierarchy
flatten_design
yosys opt_clean
yosys read_verilog -lib -specify -overwrite +/xilinx/cells_sim.v
yosys tee -q -o arrival.txt sta registered
