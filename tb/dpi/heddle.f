// The DPI-C package and its scoreboards. Give this list to a simulator with -F.
+incdir+.
heddle_pkg.sv
heddle_scoreboards.sv
