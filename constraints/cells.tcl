# What the scripts for standard cells share. The environment names the library's smallest inverter,
# INVERTER, which stands for whatever drives a module, and gives its input's load in fF, LOAD.
source constraints/common.tcl

# ABC wants absolute paths but cannot quote them, and this one never holds a quote or a semicolon.
set here /proc/self/cwd
set liberty [list -liberty $here/cells.lib]

proc map_for_area {} {
  yosys dfflibmap {*}$::liberty
  yosys abc {*}$::liberty -script "+strash;map,-a"
  yosys opt_clean -purge
}

# See repeater.v. ABC gives each buffer a cell, and drives them all through a tree of its own. No
# pass that cleans up may come between.
proc insert_repeaters {} {
  yosys insbuf A:heddle_repeater
  yosys setattr -mod -unset keep_hierarchy A:heddle_repeater
  flatten_design
}

# The recipe decides the result: ABC's default gives about three times this delay.
proc map_for_speed {} {
  write_file abc.constr "set_driving_cell $::env(INVERTER)\nset_load $::env(LOAD)"
  yosys dfflibmap {*}$::liberty
  insert_repeaters
  yosys abc {*}$::liberty -constr $::here/abc.constr \
      -script "+strash;dch;map,-G,250;topo;buffer,-p,-N,6;upsize;dnsize"
  yosys opt_clean -purge
}

proc read_cells {} {
  yosys read_liberty -lib -ignore_miss_func cells.lib
}

# Each takes the name of what it holds, so that a critical path reads in the RTL's terms.
proc name_flip_flops {{selection {t:$_*DFF*}}} {
  yosys rename -wire -suffix .ff $selection
}

# For sw/synth/layout/blif.c.
proc write_netlist {path} {
  yosys write_blif -cname -param -conn -noalias -impltf $path
}
