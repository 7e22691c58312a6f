# What Yosys's scripts share. They leave reports in their working folder, for Heddle to read.

# abc9 starts ABC through a shell, in which only a variable keeps any path as it is.
yosys scratchpad -set abc9.exe {$HEDDLE_TOOLS/yosys-abc}

# What a command prints.
proc output_of {args} {
  yosys tee -q -o output.txt {*}$args
  set file [open output.txt]
  set text [read $file]
  close $file
  return $text
}

proc write_file {path text} {
  set file [open $path w]
  puts $file $text
  close $file
}

# Writes NAME.json, which has the cells and memory bits of each module.
proc report_cells {name} {
  yosys tee -q -o $name.json stat -json
}

# Flattening leaves a cell in place of each instance, which other tools do not know.
proc flatten_design {} {
  yosys flatten
  yosys delete {t:$scopeinfo}
}

proc read_unit {} {
  yosys read_rtlil unit.il
  report_cells elaborated
}
