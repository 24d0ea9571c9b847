#!/bin/sh
# `npm run test:system [-- SUITE] [-t NAME]`: the suites that need more of the machine than git. Linux only.
set -e
cd "$(dirname "$0")/../.."
. test/support/conda.sh
for program in tmux zsh fish strace curl kitty Xvfb xclip; do need $program "install it with your package manager"; done
install zellij 0.43.1
install actionlint 1.7.12
export PATH="$PATH:$cache/zellij/bin:$cache/actionlint/bin"

suite='*'
case $1 in [a-z]*) suite=$1 && shift ;; esac
exec sh scripts/test.sh ./test/system/$suite.suite.ts "$@"
