#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: smoke-test.sh SOURCE [REPORT]
#
# Imports a model into the server that MESHPACK_SERVER names, which may still be starting, and writes a JUnit report
# (default: junit.xml) with one case for each definition. Without a server:  meshpack serve -- smoke-test.sh SOURCE
set -uo pipefail

if (($# < 1)); then
    echo "usage: $0 SOURCE [REPORT]" >&2
    exit 2
fi
source=$1
report=${2:-junit.xml}

meshpack import "$source" --wait "${WAIT:-2m}"
imported=$?

# Also after a failed import, when the report matters most.
meshpack verify "$source" --format junit >"$report"
verified=$?

exit $((imported != 0 ? imported : verified))
