#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: build.sh release|asan|tsan|coverage|lint [CMAKE OPTION...]
#
# Builds one variant: the release in build/, any other in build/VARIANT.
set -euo pipefail
cd "$(dirname "$0")/.."

variant=$1
shift
folder=build/$variant
# Only `make lint` fails on warnings, so that a newer compiler never stops an install.
options=(-DMESHPACK_WERROR=OFF)
case $variant in
release) folder=build ;;
asan) options+=("-DMESHPACK_SANITIZE=address,undefined") ;;
tsan) options+=(-DMESHPACK_SANITIZE=thread) ;;
coverage) options+=(-DMESHPACK_COVERAGE=ON) ;;
lint) options=(-DMESHPACK_WERROR=ON) ;;
*)
    echo "error: no build variant is called '$variant'" >&2
    exit 2
    ;;
esac

if [[ ! -f $folder/CMakeCache.txt ]]; then
    options+=(-G Ninja)
fi
if [[ ! -f $folder/cmake_install.cmake || $# -gt 0 ]]; then
    cmake -B "$folder" --log-level=WARNING "${options[@]}" "$@"
fi
cmake --build "$folder" --parallel ${JOBS:+"$JOBS"}
