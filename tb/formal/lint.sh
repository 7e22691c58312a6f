#!/bin/sh
# Lints the harness of each row of the given lists of proofs, from the root of the checkout.
set -eu
awk '/^[a-z]/ {
  printf "tb/formal/%s.v", $3
  for (i = 4; i <= NF; i++) if ($i !~ /^-k/) printf " %s", ($i ~ /^-D/ ? "" : "-G") $i
  print ""
}' "$@" | sed 's/"/\\"/g' | xargs -L 1 verilator --lint-only -Wall tb/formal/waivers.vlt \
  -y tb/formal $(printf ' -y %s' rtl/ports rtl/common rtl/warp/* rtl/dispatch/*)
