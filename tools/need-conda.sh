#!/bin/sh
# usage: need-conda.sh [--no-deps] PACKAGE=VERSION...
# Prints a folder that holds these packages of conda-forge. The first call on a machine installs
# them, after printing the command; checkouts then share them.
set -eu
cache=${XDG_CACHE_HOME:-$HOME/.cache}/heddle-build
folder=$cache/$(echo "$*" | sed 's/^--no-deps //' | tr ' =' '_-')
mkdir -p "$cache"
exec 9>"$cache/lock" && flock 9
if [ ! -e "$folder/complete" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "This needs $* from conda-forge, and micromamba is not on PATH to install them." >&2
    echo "See docs/install.md. 'make run' works without them." >&2
    exit 1
  fi
  echo "micromamba create -c conda-forge $*" >&2
  rm -rf "$folder"
  micromamba create --yes --quiet --prefix "$folder" --override-channels -c conda-forge "$@" >&2
  touch "$folder/complete"
fi
echo "$folder"
