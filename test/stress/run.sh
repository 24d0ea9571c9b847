#!/bin/sh
# `npm run stress [-- --short] [-t NAME]`. LOOKOVER_SEED picks another run. Linux only.
set -e
cd "$(dirname "$0")/../.."
if [ "$1" = --short ]; then
  export LOOKOVER_STRESS=short
  shift
fi
sh scripts/dependencies.sh
exec sh scripts/bun.sh test --timeout 1800000 ./test/stress/*.suite.ts "$@"
