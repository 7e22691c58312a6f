# gnuplot -c scatter.gp CYCLES.csv > accuracy.svg
set terminal svg size 880,440 font "sans-serif,13" background "white"
set datafile separator ","
set datafile columnheaders
set multiplot layout 1,2
set size square
set logscale xy
set xrange [1e3:1e6]
set yrange [1e3:1e6]
set format "%.0s%c"
set grid linecolor "#d0d0d0"
set key top left Left reverse samplen 1.5
set xlabel "GPGPU-Sim cycles, on nvcc's PTX"
set ylabel "Heddle cycles"

cycles(group, compiler) = strcol("set") eq group ? column(compiler) : NaN
do for [compiler in "nvcc clang"] {
  set title "--compiler ".compiler
  plot "+" using 1:(0.75 * $1):(1.25 * $1) with filledcurves linecolor "#e4e4e4" title "within 25%", \
       x linecolor "#808080" notitle, \
       ARG1 using "cycles":(cycles("calibration", compiler)) \
         pointtype 6 pointsize 0.8 linecolor "#1f5fa8" title "calibration jobs", \
       ARG1 using "cycles":(cycles("held-out", compiler)) \
         pointtype 8 pointsize 0.9 linecolor "#c8501e" title "held-out jobs"
}
unset multiplot
