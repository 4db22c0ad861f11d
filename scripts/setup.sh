#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: setup.sh PURPOSE...
#
# Finds what is missing for those purposes. On Debian and Ubuntu it installs that, through sudo if need be.
# Elsewhere, or with AUTO_INSTALL=no, it names the packages and fails.
set -euo pipefail

# Purpose, Debian package, and how to tell that it is there. What was installed in any other way counts too.
packages='
build    gcc                  program  cc
build    libc6-dev            header   stdio.h
build    make                 program  make
build    cmake                program  cmake
build    ninja-build          program  ninja
build    pkg-config           program  pkg-config
build    libarchive-dev       library  libarchive
build    libcurl4-openssl-dev library  libcurl
build    libcjson-dev         library  libcjson
build    libssl-dev           library  libcrypto
build    libyaml-dev          library  yaml-0.1
build    libdeflate-dev       library  libdeflate
build    libisal-dev          library  libisal
build    libsqlite3-dev       library  sqlite3
build    libmicrohttpd-dev    library  libmicrohttpd
build    libpcre2-dev         library  libpcre2-8
build    libcsv-dev           header   csv.h
build    libexpat1-dev        library  expat
demo     curl                 program  curl
package  dpkg-dev             program  dpkg-shlibdeps
package  file                 program  file
test     libcmocka-dev        library  cmocka
test     python3-pytest       python   pytest
test     python3-pytest-xdist python   xdist
test     python3-yaml         python   yaml
test     python3-jsonschema   python   jsonschema
test     graphviz             program  dot
test     ca-certificates      trusted  /etc/ssl/certs
test     openssl              program  openssl
test     git                  program  git
test     jq                   program  jq
test     sqlite3              program  sqlite3
test     zstd                 program  zstd
test     zip                  program  zip
test     patch                program  patch
test     zsh                  program  zsh
test     fish                 program  fish
test     groff-base           program  groff
test     file                 program  file
test     dpkg-dev             program  dpkg-shlibdeps
coverage gcovr                python   gcovr
lint     clang-format         program  clang-format
lint     clang-tidy           program  clang-tidy
lint     shellcheck           program  shellcheck
lint     black                python   black
lint     flake8               python   flake8
lint     mypy                 python   mypy
lint     golang-go            program  go
fuzz     libcmocka-dev        library  cmocka
fuzz     clang                program  clang
fuzz     libclang-rt-dev      runtime  fuzzer
fuzz     llvm                 program  llvm-symbolizer
fuzz     g++                  program  g++
interop  golang-go            program  go
interop  skopeo               program  skopeo
interop  time                 program  /usr/bin/time
interop  docker-registry      program  docker-registry
interop  apache2-utils        program  htpasswd
bench    python3              python   statistics
bench    golang-go            program  go
bench    ca-certificates      trusted  /etc/ssl/certs
bench    jq                   program  jq
bench    time                 program  /usr/bin/time
'

is_present() {
    case $1 in
    program) command -v "$2" ;;
    header) echo "#include <$2>" | "${CC:-cc}" -E - ;;
    library) pkg-config --exists "$2" ;;
    runtime) echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' | clang "-fsanitize=$2" -x c - -o /dev/null ;;
    trusted) compgen -G "$2/*" ;;
    python) "${PYTHON:-/usr/bin/python3}" -c "import importlib.util as u, sys; sys.exit(not u.find_spec('$2'))" ;;
    esac >/dev/null 2>&1
}

missing_for() {
    local purpose package kind name
    while read -r purpose package kind name; do
        if [[ -n $purpose && " $* " == *" $purpose "* ]] && ! is_present "$kind" "$name"; then
            echo "$package"
        fi
    done <<<"$packages" | sort -u | xargs
}

give_up() {
    printf 'error: %s\n  help: %s\n' "$1" "$2" >&2
    exit 1
}

install_packages() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    if ((EUID != 0)); then
        command -v sudo >/dev/null || give_up "packages are missing" "run as root: apt-get install $*"
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing $*" >&2
    # One unreachable source fails the update, though the others may have all that we need.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install -y --no-install-recommends --no-remove "$@" >&2 ||
        give_up "cannot install the missing packages" "run as root: apt-get install $*"
}

read -ra missing <<<"$(missing_for "$@")"
((${#missing[@]} > 0)) || exit 0

if [[ ${AUTO_INSTALL:-yes} == no ]] || ! command -v apt-get >/dev/null; then
    give_up "packages are missing; on Debian they are: ${missing[*]}" "install them, then run the command again"
fi
install_packages "${missing[@]}"

still_missing=$(missing_for "$@")
[[ -z $still_missing ]] || give_up "installed, but still not found: $still_missing" "check PATH, PKG_CONFIG_PATH and PYTHON"
