#!/bin/sh
# Runs each workload after each pass, with a profile that was taken at another size where the
# workload has one. Every run must print ok.
# usage: workloads.sh HEDDLE WORKLOAD_FOLDER
set -eu
heddle=$1 folder=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
separator=$(printf '\037') # between the settings that heddle run hands to a program
runs=0

for name in $("$heddle" list workloads); do
  [ "$name" != faults ] || continue
  "$heddle" cc "$folder/$name.cu" -o "$scratch/program"
  size=$(sed -n "/^\[$name\]/,/^\$/s/^study = //p" "$folder/workloads.ini")
  # shellcheck disable=SC2086 # the size is several words
  "$heddle" run --engine functional --profile "$scratch/profile" "$scratch/program" $size >/dev/null 2>&1
  for passes in list trace aco trace,aco; do
    settings="engine=functional${separator}opt=$passes${separator}guide=$scratch/profile"
    if [ "$(HEDDLE_RUN=$settings "$scratch/program" 2>"$scratch/log")" != ok ]; then
      echo "$name fails after $passes" >&2
      cat "$scratch/log" >&2
      exit 1
    fi
    runs=$((runs + 1))
  done
done
echo "all $runs runs printed ok"
