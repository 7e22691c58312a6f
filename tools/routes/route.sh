#!/bin/sh
# route.sh FOLDER: places and routes FOLDER/top.blif on the OSU 0.18 um cells, with qflow's defaults.
# It leaves top.def and the extracted wires, top.rc, and fails if a net could not be routed.
set -eu
cd "$1"
tech=/usr/share/qflow/tech/osu018
scripts=/usr/lib/qflow/scripts
{
  for name in projectpath sourcedir synthdir layoutdir logdir; do echo "set $name=."; done
  echo "set techdir=$tech; set techname=osu018; set scriptdir=$scripts; set bindir=/usr/lib/qflow/bin"
} >qflow_vars.sh
echo 'set vddnet=vdd; set gndnet=gnd' >top_powerground
echo 'Synthesized by Heddle' >synth.log
cp $tech/osu018.par top.par
unset DISPLAY
tcsh -f $scripts/placement.sh -d . top >placement.out 2>&1 </dev/null
tcsh -f $scripts/router.sh . top >router.out 2>&1 </dev/null
grep 'No failed routes' router.out
