#!/bin/sh
# Installs the dependencies, unless they are there and as new as the lock file.
cd "$(dirname "$0")/.." || exit 1
installed=node_modules/.package-lock.json
if [ ! -f "$installed" ] || [ -n "$(find package-lock.json -newer "$installed")" -a ! -L node_modules ]; then
  echo "Installing dependencies..." >&2
  npm ci --global=false --location=project --prefix . --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error >&2
fi
