#!/bin/sh
# Prints a FuseSoC core file for the Verilog beside this script, with a target for each scheduler.
#
#   fusesoc.sh VERSION WARP_POLICY_ID...
set -eu
cd "$(dirname "$0")"
printf 'CAPI=2:\nname: heddle:rtl:schedulers:%s\n' "$1"
printf 'description: Warp schedulers and block dispatchers for a GPU\n\nfilesets:\n'
shift

for folder in common warp dispatch; do
  printf '  %s:\n    file_type: verilogSource-2005\n    files:\n' $folder
  for file in $(find $folder $([ $folder != common ] || echo ports) -name '*.v*' | sort); do
    case $file in
      *.vh) echo "      - $file: {is_include_file: true}" ;;
      *) echo "      - $file" ;;
    esac
  done
done

printf '\nparameters:\n  POLICY: {datatype: str, paramtype: vlogparam}\n'
printf '  %s: {datatype: int, paramtype: vlogparam}\n' WARPS BLOCKS SLOTS SMS

# lint_target TOP FILESET PARAMETERS
lint_target() {
  printf '  %s:\n    toplevel: %s\n    filesets: [common, %s]\n    parameters: [%s]\n' "$1" "$@"
  printf '    flow: lint\n    flow_options: {tool: verilator, verilator_options: [-Wall]}\n'
}

printf '\ntargets:\n  default:\n    filesets: [common, warp, dispatch]\n'
lint_target block_dispatcher dispatch 'POLICY, SMS'
for policy; do lint_target "warp_$policy" warp 'WARPS, BLOCKS, SLOTS'; done
