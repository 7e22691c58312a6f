#!/bin/sh
# Runs bench.sv in Verilator, building in obj_dir. It needs `heddle` on PATH.
#
#   run.sh                                      the built-in gto
#   run.sh mine.c mine.v                        a reference, and then the design as Verilator takes it
#   run.sh cawa.c -F cawa.f
#   run.sh rr mine.v +define+DISPATCHER
set -eu
prefix=$(dirname "$(dirname "$(realpath "$(command -v heddle)")")")
bench=$(dirname "$(realpath "$0")")/bench.sv
reference=${1:-gto}
case "$*" in
  '') top=warp_gto ;;
  *+DISPATCHER*) top=block_dispatcher && shift ;;
  *) top=warp_scheduler && shift ;;
esac

# Verilator and make take no path with a space, so they see links.
mkdir -p obj_dir
ln -sfn "$prefix" obj_dir/heddle
ln -sf "$bench" obj_dir/bench.sv
share=obj_dir/heddle/share/heddle
for folder in $(find $share/rtl -type d); do set -- "$@" -y "$folder"; done

verilator --binary --assert -Wno-fatal --unroll-count 256 --top-module bench +define+TOP=$top \
  -F $share/dpi/heddle.f "$@" obj_dir/bench.sv \
  -MAKEFLAGS "-s OPT_FAST=-O0 OPT_GLOBAL=-O0" -LDFLAGS "-Lheddle/lib -lheddle_check"
LD_LIBRARY_PATH=obj_dir/heddle/lib obj_dir/Vbench "+heddle_reference=$reference"
