# Lays out bench.sh's rows (job, the peer's seconds, then instructions, seconds and bytes for each
# engine) as a Markdown table.
function cell(text) { printf " %11s |", text }

BEGIN { engines = split("functional model rtl lockstep", engine, " ") }

NR == 1 {
  has_peer = $2 != ""
  print "Millions of warp instructions a second, and peak memory.\n"
  printf "| %-20s |", "job"
  for (e = 1; e <= engines; e++) cell(engine[e])
  if (has_peer) { cell("peer"); cell("model/peer"); cell("lockstep/peer") }
  printf "\n|---|"
  for (e = 1; e <= engines + 3 * has_peer; e++) printf "--:|"
  print ""
}

{
  printf "| %-20s |", $1
  for (e = 1; e <= engines; e++) {
    rate[e] = $(3 * e) / $(3 * e + 1) / 1e6
    logs[e] += log(rate[e])
    cell(sprintf("%.2f, %d MB", rate[e], $(3 * e + 2) / 1e6 + 0.5))
  }
  if (has_peer) { peer_logs += log($6 / $2 / 1e6); against_peer($6 / $2 / 1e6) }
  print ""
}

function against_peer(peer) {
  cell(sprintf("%.4f", peer))
  cell(sprintf("%.0fx", rate[2] / peer))
  cell(sprintf("%.0fx", rate[4] / peer))
}

END {
  printf "| %-20s |", "geometric mean"
  for (e = 1; e <= engines; e++) cell(sprintf("%.2f", rate[e] = exp(logs[e] / NR)))
  if (has_peer) against_peer(exp(peer_logs / NR))
  print ""
}
