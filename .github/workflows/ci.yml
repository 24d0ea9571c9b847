name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test

  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, os: ubuntu-latest }
          - { platform: linux-arm64, os: ubuntu-24.04-arm }
          - { platform: darwin-arm64, os: macos-latest }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm run release -- "$PLATFORM"
      - name: Install the archive, and review this checkout with it
        run: |
          sh dist/release/install.sh "dist/release/lookover-$PLATFORM.tar.gz" "$RUNNER_TEMP/installed"
          echo change >>README.md
          "$RUNNER_TEMP/installed/bin/lookover" status | grep README.md
      - uses: actions/upload-artifact@v4
        with:
          name: lookover-${{ matrix.platform }}
          path: dist/release/
