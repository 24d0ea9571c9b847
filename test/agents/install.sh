#!/bin/sh
# Installs the pinned agent CLIs and Claude Code's types into the folder given, each once. No install script runs.
set -e
cache=$1

install() {
  folder=$cache/$1
  shift
  [ "$(cat "$folder/pinned" 2>/dev/null)" = "$*" ] && return
  echo "Installing $*..." >&2
  mkdir -p "$cache"
  unfinished=$(mktemp -d "$folder.XXXXXX")
  echo '{"private":true}' >"$unfinished/package.json"
  npm install --global=false --location=project --prefix "$unfinished" --ignore-scripts --no-audit --no-fund \
    --loglevel=error "$@" >&2 || { rm -rf "$unfinished"; exit 1; }
  echo "$*" >"$unfinished/pinned"
  rm -rf "$folder"
  mv "$unfinished" "$folder"
}

# Only types are read from this: Claude Code's binaries are optional dependencies, and are left out.
install types --omit=optional --omit=peer @anthropic-ai/claude-agent-sdk@0.3.358
install opencode1 opencode-ai@1.19.5
install opencode2 @opencode/cli@2.2.5
install codex @openai/codex@0.177.3
install gemini @google/gemini-cli@0.72.0
