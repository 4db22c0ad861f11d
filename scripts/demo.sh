#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: demo.sh PROGRAM
#
# The main job against the embedded registry, in a temporary folder. It fails unless every step ends as it says.
set -euo pipefail

heading() {
    printf '\n# %s\n' "$1"
}

show() {
    printf '$ %s\n' "$*"
    "$@"
}

# What `mesheryctl model import` sends: the file as it is, whatever the registry holds already.
upload_raw() {
    local upload='{"uploadType": "file", "register": true, "importBody": {"file_name": "%s", "model_file": "%s"}}'
    # shellcheck disable=SC2059 # the format is the constant above
    printf "$upload" "$1" "$(base64 <"$1" | tr -d '\n')" |
        curl --silent --show-error --fail --noproxy '*' --cookie 'token=; meshery-provider=None' --data-binary @- \
            --output /dev/null --write-out 'HTTP %{http_code}\n' "$MESHPACK_SERVER/api/meshmodels/register"
}

tour() {
    heading 'Scaffold a model: two components and a relationship'
    show meshpack init demo
    heading 'Validate it and pack it'
    show meshpack build demo/v0.1.0
    heading 'Import it into the embedded registry, which behaves as Meshery does'
    show meshpack import demo-v0-1-0.tar
    heading 'Prove that it is there'
    show meshpack verify demo-v0-1-0.tar
    heading 'Import it again: nothing is uploaded, so nothing is harmed'
    show meshpack import demo-v0-1-0.tar
    heading 'Upload it again unchecked, as mesheryctl does: the server reports success'
    show upload_raw demo-v0-1-0.tar

    heading 'But the components are now doubled, and the relationship is an orphan'
    local status=0 report
    show meshpack verify demo-v0-1-0.tar || status=$?
    report=$(meshpack verify demo-v0-1-0.tar --format json) || true
    if ((status != 1)) || ! [[ $report =~ \"orphaned\":\ *1[^0-9] ]]; then
        echo "error: verify should have exited 1 for one orphan, and exited $status" >&2
        exit 1
    fi
    printf '\nverify exited 1: the orphan was caught. Next: build/meshpack help\n'
}

if [[ ${1:?usage: demo.sh PROGRAM} == --tour ]]; then
    tour
    exit
fi

script=$(realpath "$0")
PATH=$(dirname "$(realpath "$1")"):$PATH
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
meshpack serve --db registry.db -- "$script" --tour
