#!/bin/sh
# `npm run test:editors [-- SUITE...] [-t NAME]`: the suites that drive real editors. A suite is a name such as `helix`
# or a file. The editors come from conda-forge, once, into a cache. Whatever is missing is a failure, never a skip.
set -e
cd "$(dirname "$0")/../.."
cache=${XDG_CACHE_HOME:-$HOME/.cache}/lookover-test

need() {
  command -v "$1" >/dev/null || { echo "test:editors: $1 is not on PATH; $2" >&2; exit 1; }
}

# install PACKAGE VERSION
install() {
  ls "$cache/$1/conda-meta/$1-$2-"*.json >/dev/null 2>&1 && return
  need micromamba "it installs $1 from conda-forge"
  echo "Installing $1 $2..." >&2
  rm -rf "${cache:?}/$1"
  micromamba create --yes --quiet --prefix "$cache/$1" --override-channels --channel conda-forge "$1=$2" >&2
}

suites=
while [ $# -gt 0 ] && [ "${1#-}" = "$1" ]; do
  suite=./test/editors/$(basename "$1" .suite.ts).suite.ts
  [ -f "$suite" ] || { echo "test:editors: there is no $suite" >&2; exit 2; }
  suites="$suites $suite"
  shift
done
[ -n "$suites" ] || suites=$(echo ./test/editors/*.suite.ts)

sh scripts/dependencies.sh
case $suites in *vscode*)
  need chromium "install it with your package manager"
  install code-server 4.114.0
  sh scripts/bun.sh scripts/build.ts
  ;;
esac
case $suites in *neovim*) install nvim 0.12.2 ;; esac
case $suites in *helix*) install helix 25.07.1 ;; esac
sh scripts/bun.sh scripts/build.ts program

export LOOKOVER_CODE_SERVER="$cache/code-server" LOOKOVER_NEOVIM="$cache/nvim" LOOKOVER_HELIX="$cache/helix"
exec sh scripts/bun.sh test --timeout 300000 $suites "$@"
