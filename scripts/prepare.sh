#!/bin/sh
# npm runs this after `npm ci`, before `npm pack`, and, with no dependencies installed, for a git URL.
set -e
cd "$(dirname "$0")/.."
[ -d node_modules/bun ] && exec sh scripts/bun.sh scripts/build.ts >&2
# What is installed from a git URL holds the extension, and compiles the program when it is first run.
sh scripts/dependencies.sh
sh scripts/bun.sh scripts/build.ts extension >&2
