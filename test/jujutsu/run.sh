#!/bin/sh
# `npm run test:jujutsu [-- SUITE] [-t NAME]`: the suites that need a real jj.
set -e
cd "$(dirname "$0")/../.."
. test/support/conda.sh
kind=jujutsu
. test/support/suites.sh
install jujutsu 0.40.0
export PATH="$cache/jujutsu/bin:$PATH"
# shellcheck disable=SC2086
exec sh scripts/test.sh $suites "$@"
