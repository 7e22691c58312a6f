# The cards' curves and the model's, from the points that compare-probes wrote.
set terminal svg size 860,620 font "sans-serif,13" background "white"
set output "calibration.svg"
set multiplot layout 2,2 columnsfirst
set border 3
set tics nomirror
set grid ytics linecolor "#cccccc"
set key top left reverse Left samplen 2
set yrange [0:*]
only(label, y) = strcol(4) eq label ? y : NaN
streams = "init read triad"
colours = "#009e73 #0072b2 #d55e00"

do for [gpu in "v100 a100"] {
  set title gpu.": latency"
  set logscale x 2
  set xrange [1.5:3e6]
  set xtics ("4K" 4, "64K" 64, "1M" 1024, "16M" 16384, "256M" 262144)
  set xlabel "Buffer, bytes"
  set ylabel "Cycles a load"
  set key top left
  plot gpu."-latency.dat" using 1:2 with points pointtype 6 pointsize 0.7 linecolor "#333333" title "card", \
       "" using 1:3 with lines linewidth 2 linecolor "#0072b2" title "Heddle"

  set title gpu.": streams (rings are the card's)"
  unset logscale x
  set xrange [0:2048]
  set xtics 512
  set xlabel "Threads on each SM"
  set ylabel "GB/s"
  set key bottom right
  plot for [i = 1:3] gpu."-stream.dat" using 1:(only(word(streams, i), $2)) \
         with points pointtype 6 pointsize 0.7 linecolor rgb word(colours, i) notitle, \
       for [i = 1:3] "" using 1:(only(word(streams, i), $3)) \
         with lines linewidth 2 linecolor rgb word(colours, i) title word(streams, i)
}
unset multiplot
