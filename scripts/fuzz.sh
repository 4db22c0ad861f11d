#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: fuzz.sh [--seconds N] [TARGET...]   (default: every target, 600 seconds each)
#
# Fuzzes under AddressSanitizer and UBSan, JOBS targets at a time. Each starts from testdata/fuzz/TARGET and from what
# earlier runs kept in build/fuzz/corpus/TARGET, and stops at its first finding.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=build/fuzz
seconds=600
if [[ ${1:-} == --seconds ]]; then
    seconds=${2:?--seconds needs a number}
    shift 2
fi
targets=("$@")
((${#targets[@]} > 0)) || mapfile -t targets < <(ls testdata/fuzz)
for target in "${targets[@]}"; do
    if [[ ! -f tests/fuzz/targets/$target.c ]]; then
        echo "error: no fuzz target is called '$target'; see testdata/fuzz" >&2
        exit 2
    fi
done

build() {
    cmake -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER="${CLANG:-clang}" -DMESHPACK_TESTS=ON \
        -DMESHPACK_WERROR=OFF -DMESHPACK_SANITIZE=address,undefined,fuzzer-no-link
    cmake --build "$folder" --target fuzzer --parallel ${JOBS:+"$JOBS"}
    # The words that the code looks for are the ones worth trying.
    grep -rhoE '"[A-Za-z$][A-Za-z0-9_./+-]{1,60}"' pkg --include='*.[ch]' | grep -v '\.h"' | sort -u >"$folder/words"
}

fuzz() {
    local target=$1 log=$folder/$1.log launcher=()
    # Older sanitizers crash at start under the wider address randomisation of recent kernels.
    if setarch -R true 2>/dev/null; then
        launcher=(setarch -R)
    fi
    mkdir -p "$folder/corpus/$target" "$folder/findings"
    if "${launcher[@]}" "$folder/tests/fuzz/fuzzer" --target="$target" -max_total_time="$seconds" -max_len=16384 \
        -timeout=60 -rss_limit_mb=3072 -dict="$folder/words" -artifact_prefix="$folder/findings/$target-" \
        "$folder/corpus/$target" "testdata/fuzz/$target" >"$log" 2>&1; then
        awk -v target="$target" '$2 == "DONE" { print target ": " substr($1, 2) " inputs, " $4 " edges, no finding" }' "$log"
    else
        echo "$target: FAILED, see $log"
        grep -E '^SUMMARY|broken promise|Test unit written' "$log"
        return 1
    fi
}

build
export -f fuzz
export folder seconds
# shellcheck disable=SC2016 # the inner shell expands it
printf '%s\n' "${targets[@]}" | xargs -P "${JOBS:-1}" -n 1 bash -c 'fuzz "$1"' fuzz || exit 1
