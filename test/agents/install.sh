#!/bin/sh
# Installs the pinned agent CLIs and Claude Code's types into the folder given, each once. No install script runs.
set -e
agents=$1
. test/support/conda.sh

from_npm() {
  folder=$agents/$1
  shift
  [ "$(cat "$folder/pinned" 2>/dev/null)" = "$*" ] && return
  echo "Installing $*..." >&2
  mkdir -p "$agents"
  unfinished=$(mktemp -d "$folder.XXXXXX")
  echo '{"private":true}' >"$unfinished/package.json"
  npm install --global=false --location=project --prefix "$unfinished" --ignore-scripts --no-audit --no-fund \
    --loglevel=error "$@" >&2 || { rm -rf "$unfinished"; exit 1; }
  echo "$*" >"$unfinished/pinned"
  rm -rf "$folder"
  mv "$unfinished" "$folder"
}

# Only types are read from this: Claude Code's binaries are optional dependencies, and are left out.
from_npm types --omit=optional --omit=peer @anthropic-ai/claude-agent-sdk@0.3.358
from_npm opencode1 opencode-ai@1.19.5
from_npm opencode2 @opencode/cli@2.2.5
from_npm codex @openai/codex@0.177.3
from_npm gemini @google/gemini-cli@0.72.0

# Pi needs Node 22.
install nodejs 22.22.3
PATH=$cache/nodejs/bin:$PATH
from_npm pi @earendil-works/pi-coding-agent@1.10.0
