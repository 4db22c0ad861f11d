#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: lint.sh [format|layers|headers|openings|shell|workflow|python|go|warnings|cross|tidy]...   (default: all)
#        lint.sh reformat
#
# Runs every check asked for, also past a failure, and names those that failed.
set -uo pipefail
cd "$(dirname "$0")/.." || exit

python=${PYTHON:-/usr/bin/python3}
columns=120
mapfile -t c_sources < <(find cmd pkg tests -name '*.c' | sort)
mapfile -t c_headers < <(find cmd pkg tests -name '*.h' | sort)
mapfile -t shell_scripts < <(find .ci scripts examples tests -type f \( -name '*.sh' -o -name run -o -name pre-commit \))

reformat() {
    clang-format -i "${c_sources[@]}" "${c_headers[@]}" &&
        "$python" -m black --quiet --line-length "$columns" scripts tests &&
        scripts/peers.sh go && gofmt -w tests/interop
}

check_python() {
    # E203 is the space that black puts before the colon of a slice.
    "$python" -m black --quiet --check --diff --line-length "$columns" scripts tests &&
        "$python" -m flake8 --max-line-length "$columns" --extend-ignore E203 scripts tests &&
        "$python" -m mypy --strict --no-error-summary --cache-dir build/mypy scripts
}

check_go() {
    scripts/peers.sh go &&
        diff /dev/null <(gofmt -d tests/interop 2>&1) &&
        CGO_ENABLED=1 CC=${CC:-cc} go -C tests/interop vet ./...
}

configure() {
    cmake -B build/lint -G Ninja --log-level=WARNING -DMESHPACK_TESTS=ON >/dev/null
}

# The line after the licence starts a comment that says the file's job.
check_openings() {
    find cmd pkg -name '*.c' -exec awk '
        FNR == 2 && !/^\/\*/ { print FILENAME ":2: error: open the file with a comment that says its job"; failed = 1 }
        END { exit failed }
    ' {} +
}

# One file a run: clang-tidy 14 reports a false uninitialised va_list in every file after the first.
check_tidy() {
    configure &&
        printf '%s\n' "${c_sources[@]}" | xargs -P "${JOBS:-2}" -n 1 clang-tidy --quiet -p build/lint 2>&1 |
        sed '/^[0-9]* warnings\{0,1\} generated\.$/d'
}

check() {
    case $1 in
    format) clang-format --dry-run --Werror "${c_sources[@]}" "${c_headers[@]}" ;;
    layers) scripts/check-layers.sh pkg ;;
    headers) configure && cmake --build build/lint --target headers ;;
    openings) check_openings ;;
    shell) shellcheck "${shell_scripts[@]}" ;;
    workflow) scripts/peers.sh actionlint && actionlint examples/github-actions.yml ;;
    python) check_python ;;
    go) check_go ;;
    warnings) scripts/build.sh lint -DMESHPACK_TESTS=ON ;;
    cross) scripts/cross-compile.sh ;;
    tidy) check_tidy ;;
    reformat) reformat ;;
    *) echo "error: no check is called '$1'" >&2 && false ;;
    esac
}

(($# > 0)) || set -- format layers headers openings shell workflow python go warnings cross tidy
failed=()
for name; do
    echo "== Lint: $name"
    check "$name" || failed+=("$name")
done
if ((${#failed[@]} > 0)); then
    echo "error: lint failed: ${failed[*]}" >&2
    exit 1
fi
