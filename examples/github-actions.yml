# Checks what a pull request changes in the folder `models`, and shows the new findings in code scanning.
# Copy it to .github/workflows/, and set the variable MESHPACK_GIT_URL to the place that you clone meshpack from.
name: Models

on: pull_request

permissions:
  actions: read # upload-sarif needs it in a private repository
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-24.04
    env:
      BASE: origin/${{ github.base_ref }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # --changed needs the merge base

      - name: Install meshpack
        env:
          MESHPACK_GIT_URL: ${{ vars.MESHPACK_GIT_URL }}
        run: |
          git clone --depth 1 "${MESHPACK_GIT_URL:?}" "$RUNNER_TEMP/meshpack"
          make -C "$RUNNER_TEMP/meshpack" install PREFIX="$RUNNER_TEMP/tools"
          echo "$RUNNER_TEMP/tools/bin" >>"$GITHUB_PATH"

      - name: Validate
        run: >-
          meshpack validate models --changed "$BASE" --strict --format github
          --report sarif=meshpack.sarif --report "markdown=$GITHUB_STEP_SUMMARY"

      - name: Upload the findings
        if: ${{ !cancelled() && hashFiles('meshpack.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: meshpack.sarif
          category: meshpack

      - name: Prove the relationships
        if: ${{ !cancelled() }}
        run: meshpack relationship prove models --changed "$BASE" --format github

      # To accept a reviewed break, run `diff` with --baseline accepted-breaks.json --update-baseline.
      - name: Refuse breaking changes
        if: ${{ !cancelled() }}
        run: |
          accept=(--breaking)
          [[ ! -e accepted-breaks.json ]] || accept=(--baseline accepted-breaks.json)
          meshpack diff models --changed "$BASE" "${accept[@]}" --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
        shell: bash # with pipefail

      - name: Rehearse the import
        run: |
          meshpack build models --all --changed "$BASE" --output "$RUNNER_TEMP/dist"
          [[ ! -d $RUNNER_TEMP/dist ]] || meshpack serve -- meshpack sync "$RUNNER_TEMP/dist" --with models --quiet
