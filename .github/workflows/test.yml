name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Unit tests, the soak, packaging, the real Claude Code, and one suite inside desktop VS Code.
  # Windows has no tmux, so the client tests that need a terminal skip themselves there.
  platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 22]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y tmux strace xvfb
      - if: runner.os == 'macOS'
        run: brew install tmux
      - run: npm ci
      - run: npm run test:unit
      - run: npm run test:heavy
      - run: npm run test:client
      - run: ${{ runner.os == 'Linux' && 'xvfb-run -a ' || '' }}npm run test:desktop

  # The packaged extension in VS Code's browser build, the oldest claimed and a recent one.
  # Linux only: that build does not exist for Windows, and the tests press Linux's keys.
  editor:
    strategy:
      fail-fast: false
      matrix:
        code-server: [4.99.4, 4.114.0]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      CODE_SERVER_VERSION: ${{ matrix.code-server }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update && sudo apt-get install -y tmux strace fonts-noto-cjk
      - run: npm ci
      - run: npm run lint && npm run typecheck
      - run: npm run test:editor
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failures-${{ matrix.code-server }}
          path: test/.output/failed
          include-hidden-files: true
