# Packages come first.
spread_pkg.sv
offer_if.sv
walker.sv
spread.sv
