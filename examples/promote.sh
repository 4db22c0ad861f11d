#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: [FROM_TOKEN=FILE] [TO_TOKEN=FILE] promote.sh FROM_URL TO_URL GLOB [SYNC FLAG...]
#
# Makes the models whose names match GLOB the same on the second server as on the first, such as dev and prod.
# Without flags it only adds. Give --check to see the plan, and --replace --prune to allow changes and removals.
# A token is an auth.json, and goes only to its own server. Running it again changes nothing.
set -euo pipefail

if (($# < 3)); then
    echo "usage: [FROM_TOKEN=FILE] [TO_TOKEN=FILE] $0 FROM_URL TO_URL GLOB [SYNC FLAG...]" >&2
    exit 2
fi
from=$1
to=$2
scope=$3
shift 3

# This one would be sent to both servers.
unset MESHPACK_TOKEN

# A new folder, since an archive of an earlier run would bring a removed model back.
models=$(mktemp -d)
trap 'rm -rf "$models"' EXIT

# With --strict, an icon that the first server has lost is not taken from the second too.
meshpack export --all --strict --scope "$scope" -l "$models" --server "$from" ${FROM_TOKEN:+--token "$FROM_TOKEN"} >&2
meshpack sync "$models" --no-project --scope "$scope" --server "$to" ${TO_TOKEN:+--token "$TO_TOKEN"} "$@"
