# Draws the table of docs/accuracy.md: a row for each program, with both simulators' errors.
set terminal svg size 820,620 font "sans-serif,11" background "white"
set datafile separator "|"
rows = "<grep '[0-9] | [+-]' docs/accuracy.md | tr -d '\140%'"
set termoption noenhanced
set xlabel "cycles against a Quadro GV100, error in %"
set xrange [-55:55]
set yrange [*:*] reverse
set offsets 0, 0, 0.7, 0.7
set autoscale yfix
set ytics scale 0
set grid xtics ytics lt 1 lc "#e5e8eb"
set yzeroaxis lt 1 lc "#52606d"
set key above right
plot rows using 6:0:ytic(2) with points pt 6 lc "#e07b27" title "Accel-Sim", \
     rows using 5:0 with points pt 7 lc "#2a6fbb" title "Heddle"
