# Validates the folder `models` on every pull request, and shows the findings in code scanning.
# Copy it to .github/workflows/, and set the variable MESHPACK_GIT_URL to the place that you clone meshpack from.
name: Models

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4

      - name: Install meshpack
        env:
          MESHPACK_GIT_URL: ${{ vars.MESHPACK_GIT_URL }}
        run: |
          git clone --depth 1 "${MESHPACK_GIT_URL:?}" "$RUNNER_TEMP/meshpack"
          make -C "$RUNNER_TEMP/meshpack" install PREFIX="$RUNNER_TEMP/tools"
          echo "$RUNNER_TEMP/tools/bin" >>"$GITHUB_PATH"

      - name: Validate
        run: meshpack validate models --strict --format github --report sarif=meshpack.sarif

      - name: Upload the findings
        if: ${{ !cancelled() && hashFiles('meshpack.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: meshpack.sarif
          category: meshpack

      - name: Rehearse the import
        run: meshpack serve -- meshpack import models
