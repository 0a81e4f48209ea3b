name: test

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 22, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      # The tests drive real hook managers, and one mounts a small disk in a namespace.
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq pre-commit
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'macOS'
        run: brew install pre-commit
      - run: npm ci --ignore-scripts
      - run: npm run lint
      - run: npm run typecheck
      - if: runner.os != 'Windows'
        run: npm test
      # The tests through the command line need script(1) and process groups, which Windows lacks.
      - if: runner.os == 'Windows'
        run: npm test -- packages/ && npm run demo

  # The real agent clients need a network namespace, and act runs its jobs on the host: both are Linux only.
  clients-and-workflows:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq zsh fish
      - name: Let a user make namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci --ignore-scripts
      - run: npm run test:hosts
      - run: npm run test:action
