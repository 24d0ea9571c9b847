#!/bin/sh
# `npm run test:pulls [-- SUITE] [-t NAME]`: the suites that run the real gh against a stand-in for GitHub.
set -e
cd "$(dirname "$0")/../.."
. test/support/conda.sh
kind=pulls
. test/support/suites.sh
install_gh
# shellcheck disable=SC2086
exec sh scripts/test.sh $suites "$@"
