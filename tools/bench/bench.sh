#!/bin/sh
# Prints one of the tables of docs/speed.md. Runs go one at a time.
#
#   bench.sh HEDDLE engines [OPTION...]   every engine on the reference jobs, with those options
#   bench.sh HEDDLE growth                time and memory on ten times the input
#   bench.sh HEDDLE policies              lockstep's speed under each warp policy
#
# With $PEER, `engines` also times `$PEER FILE.cu ARGS`, after an untimed call with BUILD_ONLY=1.
# Its time is the lesser of wall and CPU time.
set -eu
heddle=$1 table=$2 here=$(dirname "$0")
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM

# Runs a command quietly, and shows its output only if it fails.
quietly() {
  "$@" </dev/null >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2; exit 1; }
}

time_peer() {
  quietly env BUILD_ONLY=1 $PEER "$@"
  quietly /usr/bin/time -o "$scratch/time" -f '%e %U %S' $PEER "$@"
  awk '{ print $1 < $2 + $3 ? $1 : $2 + $3 }' "$scratch/time"
}

# time_heddle RUNS ARGUMENT...: prints warp instructions, the least seconds and the peak bytes.
time_heddle() {
  runs=$1
  shift
  rm -f "$scratch"/*.json
  for run in $(seq "$runs"); do quietly "$heddle" run --stats "$scratch/$run.json" "$@"; done
  jq -rs '[.[0].total.warp_instructions, (map(.host.seconds) | min),
           (map(.host.peak_rss_bytes) | max)] | @csv' "$scratch"/*.json
}

engines() {
  awk -F, '$2 == "gto" { print $1 }' "$here/gpgpu-sim.csv" | while read -r name arguments; do
    source="$here/../../sw/workloads/$name.cu"
    row="$name $arguments,$([ -z "${PEER:-}" ] || time_peer "$source" $arguments)"
    for engine in functional model rtl lockstep; do
      row="$row,$(time_heddle 3 --engine $engine "$@" "$source" $arguments)"
    done
    echo "$row"
  done >"$scratch/rows"
  awk -F, -f "$here/bench.awk" "$scratch/rows"
}

growth() {
  for job in 'jacobi 192 6' 'jacobi 192 60' 'triad 262144' 'triad 2621440'; do
    printf '%s,' "$job"
    time_heddle 3 --engine model $job
  done >"$scratch/rows"
  echo '| Job | Time | Peak memory | Ten times the input | Time | Peak memory |'
  echo '|---|--:|--:|---|--:|--:|'
  awk -F, '{ printf "| `%s` | %.2g s | %.0f MB %s", $1, $3, $4 / 1e6, NR % 2 ? "" : "|\n" }' \
    "$scratch/rows"
}

# The policies take turns, so that a slow spell of the host does not fall on one of them.
policies() {
  names="gto $("$heddle" list warp-scheds | grep -vx gto)"
  for _ in $(seq 20); do
    for policy in $names; do
      time_heddle 1 --warp-sched "$policy" matmul 144 >>"$scratch/$policy.times"
    done
  done
  for policy in $names; do
    echo "$policy,$(LC_ALL=C sort -t, -k2,2g "$scratch/$policy.times" | head -n 1)"
  done >"$scratch/rows"
  awk -F, 'NR == 1 { gto = $3; next }
    { head = head " `" $1 "` |"; rule = rule "--:|"; row = row sprintf(" %.2f |", gto / $3) }
    END { print "|" head "\n|" rule "\n|" row }' "$scratch/rows"
}

"$table" "$@"
