name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # An install from git clones this clone.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Let Electron make its sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: pip install --requirement tests/interop/requirements.txt
      - run: npm run check
      - run: npm test
        env:
          SWITCHBOARD_TEST_HOST: electron
          SWITCHBOARD_TEST_PYTHON: python
      - run: npm run test:installs -- --all
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results
          path: test-results

  package:
    strategy:
      fail-fast: false
      matrix:
        # The app carries the Node and the native libraries of the machine that builds it.
        os: [ubuntu-24.04, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      CSC_IDENTITY_AUTO_DISCOVERY: "false"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - name: Let Electron make its sandbox
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run test:package
      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: switchboard-${{ matrix.os }}
          path: dist/Switchboard-*
          if-no-files-found: error
          compression-level: 0
          retention-days: 14
