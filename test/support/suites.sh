# Sourced by a run.sh, in the package's folder, with $kind naming its folder in test/. It moves the arguments before the
# first flag into $suites, each a name such as `codex` or a file. With none, it is every suite there.
suites=
while [ $# -gt 0 ] && [ "${1#-}" = "$1" ]; do
  suite=./test/$kind/$(basename "$1")
  [ -f "$suite" ] || suite=$suite.suite.ts
  [ -f "$suite" ] || { echo "test:$kind: there is no $suite" >&2; exit 2; }
  suites="$suites $suite"
  shift
done
[ -n "$suites" ] || suites=$(echo ./test/"$kind"/*.suite.ts)
