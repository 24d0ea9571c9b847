#!/bin/sh
# `npm start` opens the demo; `npm start -- ARGS` runs `lookover ARGS` in the folder that npm was called from.
set -e
package=$(cd "$(dirname "$0")/.." && pwd)
sh "$package/scripts/dependencies.sh"
sh "$package/scripts/bun.sh" scripts/build.ts program
cd "${INIT_CWD:-.}"
[ $# -gt 0 ] || set -- demo
exec "$package/bin/lookover" "$@"
