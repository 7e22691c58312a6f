#!/bin/sh
# usage: need-conda.sh [--no-deps] PACKAGE=VERSION...
# Prints a folder that holds these packages of conda-forge, and their licences in licences/. The first
# call on a machine installs them, after printing the command; checkouts then share them.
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
# A package's licences are not installed with it, so they are taken from where it was unpacked.
if [ ! -d "$folder/licences" ]; then
  mkdir -p "$folder/licences.part"
  sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$folder"/conda-meta/*.json | while read -r package; do
    [ ! -d "$package/info/licenses" ] || cp -RT "$package/info/licenses" "$folder/licences.part/${package##*/}"
  done
  mv "$folder/licences.part" "$folder/licences"
fi
echo "$folder"
