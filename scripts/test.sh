#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: test.sh release|asan|tsan|coverage|interop [PYTEST OPTION...]
#
# Builds one variant and runs the tests that belong to it.
set -euo pipefail
cd "$(dirname "$0")/.."

suite=$1
shift
pytest_options=("$@")
python=${PYTHON:-/usr/bin/python3}
least_coverage=90
launcher=()

unit_tests() {
    (cd "$1" && "${launcher[@]}" ctest --output-on-failure --no-tests=error --parallel "${JOBS:-2}")
}

# Many tests wait for a server or a timeout, so one more worker keeps the cores busy.
end_to_end_tests() {
    MESHPACK_BIN=$PWD/$1/meshpack "${launcher[@]}" "$python" -m pytest -n "$((${JOBS:-2} + 1))" --dist loadgroup \
        -m "$2" -c tests/e2e/pytest.ini --rootdir tests/e2e "${pytest_options[@]}" tests/e2e
}

# GCC's sanitizers before version 14 crash at start under the wider address randomisation of recent kernels.
fix_addresses() {
    if setarch -R true 2>/dev/null; then
        launcher=(setarch -R)
    fi
}

echo "== Tests: $suite"
case $suite in
release)
    scripts/build.sh release -DMESHPACK_TESTS=ON
    unit_tests build
    end_to_end_tests build "not interop"
    ;;
asan)
    scripts/build.sh asan -DMESHPACK_TESTS=ON
    fix_addresses
    unit_tests build/asan
    end_to_end_tests build/asan "not interop"
    ;;
tsan)
    scripts/build.sh tsan
    fix_addresses
    end_to_end_tests build/tsan "threads and not interop"
    ;;
coverage)
    scripts/build.sh coverage -DMESHPACK_TESTS=ON
    find build/coverage -name '*.gcda' -delete
    unit_tests build/coverage
    end_to_end_tests build/coverage "not interop"
    mkdir -p build/coverage/html
    "$python" -m gcovr --root . --filter pkg/ --txt --html-details build/coverage/html/index.html \
        --fail-under-line "$least_coverage" build/coverage
    ;;
interop)
    scripts/build.sh release -DMESHPACK_TESTS=ON
    MESHPACK_TEST_REGISTRY=$PWD/build/peers/meshery-registry end_to_end_tests build "interop or registry"
    ;;
*)
    echo "error: no test suite is called '$suite'" >&2
    exit 2
    ;;
esac
