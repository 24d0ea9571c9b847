#!/bin/sh
# Runs the Bun that npm installed. Its place depends on whether install scripts ran, and on hoisting.
package=$(cd "$(dirname "$0")/.." && pwd)
for modules in "$package/node_modules" "$package/.."; do
  for bun in "$modules"/@oven/bun-*/bin/bun "$modules/bun/bin/bun.exe"; do
    if [ -x "$bun" ] && "$bun" --version >/dev/null 2>&1; then
      cd "$package" && exec "$bun" "$@"
    fi
  done
done
echo "lookover: no Bun for $(uname -sm) was installed; Lookover runs on Linux and macOS (x64, arm64), and needs npm's optional dependencies" >&2
exit 1
