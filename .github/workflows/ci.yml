name: CI
on:
  push:
    branches: [main]
  pull_request:
  # New advisories appear while the code stands still.
  schedule:
    - cron: "0 5 * * 1"
permissions:
  contents: read
jobs:
  run:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
        env:
          WHYCERT_ADVISORIES: 1
