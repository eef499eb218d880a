name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          # The oldest Node that the package supports. Some long tests also run providers on 22 and 24.
          node-version: 20
          cache: npm
      # Only puts micromamba on PATH. .ci/run installs the test programs with it.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      # Some tests make a network namespace, which Ubuntu allows only root by default.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # The weekly run, and one that is started by hand, add the tests that take too long for every commit.
      - run: .ci/run ${{ (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch') && 'all' || '' }}
