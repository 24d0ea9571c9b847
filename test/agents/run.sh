#!/bin/sh
# `npm run test:agents [-- SUITE...] [-t NAME]`: the real agent CLIs against a scripted model. A suite is a name such as
# `codex` or a file. The CLIs come from npm, once, into a cache. Whatever is missing is a failure, never a skip.
set -e
cd "$(dirname "$0")/../.."
export LOOKOVER_AGENTS="${XDG_CACHE_HOME:-$HOME/.cache}/lookover-test/agents"

kind=agents
. test/support/suites.sh

sh scripts/dependencies.sh
sh test/agents/install.sh "$LOOKOVER_AGENTS"
sh scripts/bun.sh scripts/build.ts program

set -- sh scripts/bun.sh test --timeout 400000 $suites "$@"
# Updates and telemetry are turned off in any case. Where it is allowed, loopback is also the only network.
if unshare --net ip link set lo up 2>/dev/null; then
  exec unshare --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
fi
exec "$@"
