#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: [PREVIOUS=SOURCE] release.sh MODEL oci://HOST/REPOSITORY[:TAG] [REGISTRY FLAG...]
#
# Publishes a model only if it is clean, breaks no user of the PREVIOUS release, and imports whole.
# Stdout is the pinned reference alone, ready for a signing tool. Running it again changes nothing.
# PREVIOUS is any source, such as oci://HOST/REPOSITORY:v1.0.0.
# Credentials come from Docker's config.json. A REGISTRY FLAG is one such as --ca-cert FILE or --plain-http.
set -euo pipefail

if (($# < 2)); then
    echo "usage: [PREVIOUS=SOURCE] $0 MODEL oci://HOST/REPOSITORY[:TAG] [REGISTRY FLAG...]" >&2
    exit 2
fi
model=$1
destination=$2
shift 2

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
archive=$scratch/model.tar

meshpack build "$model" --strict --compression best --output "$archive" >&2

if [[ -n ${PREVIOUS:-} ]]; then
    meshpack diff "$PREVIOUS" "$archive" --breaking "$@" >&2
fi

# A rehearsal on the embedded registry, which drops and miscounts what Meshery does.
meshpack serve -- meshpack import "$archive" >&2

meshpack push "$archive" "$destination" "$@"
