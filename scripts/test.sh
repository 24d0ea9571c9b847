#!/bin/sh
# `npm test [-- FILE...]`. The real-editor and real-agent suites are named *.suite.ts, so this leaves them out.
set -e
cd "$(dirname "$0")/.."
sh scripts/dependencies.sh
# Built first, or each worker would build it.
sh scripts/bun.sh scripts/build.ts program
exec sh scripts/bun.sh test --timeout 120000 --parallel="$(($(getconf _NPROCESSORS_ONLN) + 1))" "$@"
