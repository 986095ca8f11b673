# The README's commands and both tiers of tests, on real Windows and macOS. `.ci/run` covers Linux.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest] # the Mac is Apple Silicon
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      SCRIPTS: ${{ matrix.os == 'windows-latest' && '.venv/Scripts' || '.venv/bin' }}
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Run the README's main job
        run: |
          python -m venv .venv
          "$SCRIPTS/pip" install .
          "$SCRIPTS/fleetrel" run scenarios/city-bus-depot.yaml --report report.html
      - name: Run the quick tests
        run: |
          "$SCRIPTS/pip" install ".[test]"
          "$SCRIPTS/pytest" -n 2 -m "not slow"
      - name: Run the slow tests
        if: ${{ !cancelled() }}
        run: |
          "$SCRIPTS/pytest" -n 2 -m slow
