#!/bin/sh
# `sh install.sh ARCHIVE [PREFIX]` installs or upgrades Lookover. ARCHIVE is a path or an address, with its checksum
# beside it as ARCHIVE.sha256. The files go to PREFIX/lib/lookover, and a link to PREFIX/bin; PREFIX is ~/.local.
set -eu

fail() {
  echo "install.sh: $1" >&2
  exit 1
}

# fetch SOURCE FILE
fetch() {
  case $1 in
    http://* | https://*) curl --fail --silent --show-error --location --output "$2" -- "$1" ;;
    *) [ -f "$1" ] && cp -- "$1" "$2" ;;
  esac || fail "cannot read $1"
}

[ $# = 1 ] || [ $# = 2 ] || { echo "usage: sh install.sh ARCHIVE [PREFIX]" >&2; exit 2; }
prefix=${2:-$HOME/.local}
case $prefix in /*) ;; *) prefix=$PWD/$prefix ;; esac
installed=$prefix/lib/lookover
mkdir -p "$prefix/lib" "$prefix/bin" || fail "cannot write to $prefix; name another folder after the archive"
work=$(mktemp -d "$prefix/lib/.lookover.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

fetch "$1.sha256" "$work/sum"
fetch "$1" "$work/archive"
if command -v sha256sum >/dev/null; then sum=$(sha256sum <"$work/archive"); else sum=$(shasum -a 256 <"$work/archive"); fi
[ "${sum%% *}" = "$(head -c 64 "$work/sum")" ] || fail "$1 does not match its checksum; nothing was installed"

mkdir "$work/new"
tar -xzof "$work/archive" -C "$work/new"
version=$("$work/new/bin/lookover" --version 2>/dev/null) ||
  fail "the program in $1 does not run on $(uname -sm); nothing was installed"

# Each file replaces the old one in one step, so that an agent's hook never finds the program missing.
(cd "$work/new" && find . -type d -exec sh -c 'for each; do mkdir -p "$0/$each"; done' "$installed" {} +)
(cd "$work/new" && find . -type f -exec sh -c 'for each; do mv -f "$each" "$0/$each"; done' "$installed" {} +)
ln -s "$installed/bin/lookover" "$work/link"
mv -f "$work/link" "$prefix/bin/lookover"

echo "Installed Lookover $version as $prefix/bin/lookover."
case :$PATH: in
  *:"$prefix/bin":*) echo "Try \`lookover demo\`." ;;
  *) echo "Add $prefix/bin to your PATH, then try \`lookover demo\`." ;;
esac
