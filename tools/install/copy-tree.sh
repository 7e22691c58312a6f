#!/bin/sh
# usage: copy-tree.sh BUILD "FILES IN BUILD" "HEADERS" "DOCUMENTS" DESTINATION
# Copies Heddle into a prefix, readable by all. Old files are replaced and not rewritten, so a
# running copy is undisturbed. The lists hold names from the checkout, which have no spaces.
set -eu
umask 022
mkdir -p -- "$5/include/heddle" "$5/share/doc/heddle"
prefix=$(CDPATH='' cd -- "$5" && pwd)

# usage: copy FROM TO FILES
copy() (
  cd "$1"
  cp -RP --parents --remove-destination --no-preserve=mode $3 "$2"
  for file in $(find $3 -type f -perm -u+x); do chmod +x "$2/$file"; done
)

copy "$1" "$prefix" "$2"
copy . "$prefix/include/heddle" "$3"
copy . "$prefix/share/doc/heddle" "$4"
