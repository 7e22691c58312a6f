#!/bin/sh
# Installs those of the named Debian packages that are missing, after printing the command.
set -eu
installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
missing=
for package; do
  echo "$installed" | grep -qxF "installed $package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

sudo=
[ "$(id -u)" -eq 0 ] || sudo=sudo
install="apt-get -o DPkg::Lock::Timeout=600 install -y --no-install-recommends$missing"
echo "${sudo:+sudo }apt-get update && ${sudo:+sudo }$install"
exec 9<"$0" && flock 9 # parallel targets take turns, since apt-get update does not wait
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive $install -qq >/dev/null
