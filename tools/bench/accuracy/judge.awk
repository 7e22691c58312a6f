# Reads what measure.sh printed, and prints a summary in Markdown; the table of every job goes to
# the file `jobs_file`. Fails unless, with the first compiler, each set and policy is within 10% on
# average and 25% at worst, and every lead of more than 5% that the reference gives a policy is a lead
# in Heddle too.
function percent(ratio) { return sprintf("%+.1f%%", 100 * (ratio - 1)) }
function miss(what) { misses = misses "accuracy: " what "\n" }

BEGIN { FS = "," }

NR == 1 {
  last = NF
  for (c = 6; c <= last; c++) {
    heads = heads " " $c " | error |"
    sums = sums " " $c ", mean | worst |"
    rule = rule "--:|--:|"
  }
  next
}

{
  group = $1 " | " $3
  if (!jobs[group]++) groups[++group_count] = group
  row = "| `" $2 "` | " $3 " | " $5 " |"
  for (c = 6; c <= last; c++) {
    row = row " " $c " | " percent($c / $5) " |"
    error = 100 * ($c > $5 ? $c - $5 : $5 - $c) / $5
    total[group, c] += error
    if (error > worst[group, c]) worst[group, c] = error
  }
  rows = rows row "\n"

  if ($2 in theirs) {
    lead = theirs[$2] / $5
    if (lead > 1.05 || lead < 1 / 1.05) {
      leads++
      if (lead > 1 ? ours[$2] > $6 : ours[$2] < $6) agreed++
      else miss($2 ": the other policy is ahead")
    }
  }
  theirs[$2] = $5
  ours[$2] = $6
}

END {
  print "| set | policy | jobs |" sums "\n|---|---|--:|" rule
  for (g = 1; g <= group_count; g++) {
    group = groups[g]
    printf "| %s | %d |", group, jobs[group]
    for (c = 6; c <= last; c++)
      printf " %.1f%% | %.1f%% |", total[group, c] / jobs[group], worst[group, c]
    print ""
    if (total[group, 6] > 10 * jobs[group]) miss(group ": the mean error is above 10%")
    if (worst[group, 6] > 25) miss(group ": the worst error is above 25%")
  }
  printf "\nThe same policy is ahead in %d of the %d jobs", agreed, leads
  print " where the reference has one ahead by more than 5%."
  printf "| job | policy | GPGPU-Sim |%s\n|---|---|--:|%s\n%s", heads, rule, rows >jobs_file
  printf "%s", misses >"/dev/stderr"
  exit misses != ""
}
