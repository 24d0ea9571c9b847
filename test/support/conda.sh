# Sourced by the suites' run.sh, in the package's folder. Whatever is missing is a failure, never a skip.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/lookover-test

# need PROGRAM HINT
need() {
  command -v "$1" >/dev/null || { echo "$1 is not on PATH; $2" >&2; exit 1; }
}

# install PACKAGE VERSION: from conda-forge, once, into $cache/PACKAGE.
install() {
  ls "$cache/$1/conda-meta/$1-$2-"*.json >/dev/null 2>&1 && return
  need micromamba "it installs $1 from conda-forge"
  echo "Installing $1 $2..." >&2
  rm -rf "${cache:?}/$1"
  micromamba create --yes --quiet --prefix "$cache/$1" --override-channels --channel conda-forge "$1=$2" >&2
}

install_gh() {
  install gh 2.102.0
  export LOOKOVER_GH="$cache/gh/bin"
}
