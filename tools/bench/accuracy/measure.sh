#!/bin/sh
# measure.sh HEDDLE COMPILER...
# Runs each job for which GPGPU-Sim's cycles are known, and prints a CSV of those and of Heddle's
# under each compiler.
set -eu
heddle=$1 here=$(dirname "$0")
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM

# jobs_of SET FILE
jobs_of() {
  awk -F, -v OFS=, -v set="$1" '
    NR == 1 { for (c = 1; c <= NF; c++) at[$c] = c; next }
    { print set, $at["job"], $at["warp_sched"], $at["registers"], $at["cycles"] }' "$2"
}

printf set,job,warp_sched,registers,cycles
printf ,%s "$@"
echo
{
  jobs_of calibration "$here/../gpgpu-sim.csv"
  jobs_of held-out "$here/held-out.csv"
} | while IFS=, read -r set job policy registers cycles; do
  printf %s "$set,$job,$policy,$registers,$cycles"
  for compiler; do
    # The reference's register counts are for nvcc's code; 0 leaves each kernel its own.
    [ "$compiler" = nvcc ] && pinned=$registers || pinned=0
    # A job is a workload and its arguments, so it is not quoted.
    "$heddle" run --engine model --compiler "$compiler" --warp-sched "$policy" \
      --set kernel.registers="$pinned" --stats "$scratch/stats.json" $job \
      </dev/null >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2; exit 1; }
    printf ,%s "$(jq .total.cycles "$scratch/stats.json")"
  done
  echo
done
