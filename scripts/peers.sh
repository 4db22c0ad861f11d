#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: peers.sh go|actionlint|meshery|oci|kubernetes|zig...
#
# Puts the programs that Debian lacks into build/peers, for `make interop`, `make bench` and `make lint`.
# Downloads are kept in the user's cache, so only the first run is slow.
set -euo pipefail
cd "$(dirname "$0")/.."

peers=$PWD/build/peers
cache=${XDG_CACHE_HOME:-$HOME/.cache}/meshpack/conda
mkdir -p "$peers"

# provide PACKAGE PROGRAM...: links the programs of a conda-forge package into build/peers.
provide() {
    local package=$1 client program
    local prefix=$cache/${package/=/-}
    shift
    if [[ ! -x $prefix/bin/$1 ]]; then
        client=$(command -v micromamba mamba conda | head -n 1) || true
        if [[ -z $client ]]; then
            return 1
        fi
        echo "Installing $package from conda-forge into $prefix" >&2
        "$client" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$package" >&2 ||
            return 1
    fi
    for program; do
        ln -sf "$prefix/bin/$program" "$peers/$program"
    done
}

give_up() {
    printf 'error: %s is needed\n  help: put it on PATH, or install micromamba so that it can be fetched\n' "$1" >&2
    exit 1
}

# require PACKAGE PROGRAM: the version that the tests are known to pass with, else the user's own.
require() {
    provide "$@" || command -v "$2" >/dev/null || give_up "$2"
}

# From version 1.21, Go fetches the toolchain that a module asks for.
require_go() {
    local minor
    minor=$(go version 2>/dev/null | sed -nE 's/^go version go1\.([0-9]+).*/\1/p') || true
    ((${minor:-0} >= 21)) || provide go-nocgo go gofmt || give_up "Go 1.21 or later"
}

build_meshery() {
    echo "Building Meshery's library (the first time takes some minutes)" >&2
    PATH=$peers:$PATH CGO_ENABLED=1 CC=${CC:-cc} go -C tests/interop build -buildvcs=false -o "$peers/" ./...
}

for group; do
    case $group in
    go) require_go ;;
    actionlint) require actionlint=1.7 actionlint ;;
    meshery)
        require_go
        build_meshery
        ;;
    oci)
        require crane=0.21 crane
        require oras=1.2 oras
        require kubernetes-helm=4 helm
        ;;
    kubernetes)
        require etcd=3 etcd
        require kubernetes-server=1.34 kube-apiserver
        require kubernetes-client=1.34 kubectl
        ;;
    zig) require zig=0.15 zig ;;
    *)
        echo "error: no group of peers is called '$group'" >&2
        exit 2
        ;;
    esac
done
