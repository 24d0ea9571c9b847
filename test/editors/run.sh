#!/bin/sh
# `npm run test:editors [-- SUITE...] [-t NAME]`: the suites that drive real editors. A suite is a name such as `helix`
# or a file. The editors come from conda-forge, once, into a cache. Whatever is missing is a failure, never a skip.
set -e
cd "$(dirname "$0")/../.."
. test/support/conda.sh

kind=editors
. test/support/suites.sh

sh scripts/dependencies.sh
case $suites in *vscode*)
  need chromium "install it with your package manager"
  install code-server 4.114.0
  install_gh
  sh scripts/bun.sh scripts/build.ts
  ;;
esac
case $suites in *neovim*) install nvim 0.12.2 ;; esac
case $suites in *helix*) install helix 25.07.1 ;; esac
sh scripts/bun.sh scripts/build.ts program

export LOOKOVER_CODE_SERVER="$cache/code-server" LOOKOVER_NEOVIM="$cache/nvim" LOOKOVER_HELIX="$cache/helix"
exec sh scripts/bun.sh test --timeout 600000 $suites "$@"
