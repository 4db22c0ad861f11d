#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: setup.sh PURPOSE...
#
# Finds what is missing for those purposes, and installs it with apt-get, apk or brew, through sudo if need be.
# Elsewhere, or with AUTO_INSTALL=no, it names the packages and fails. It runs on bash 3.2, which macOS has.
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
package  patchelf             program  patchelf
test     patchelf             program  patchelf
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
bench    git                  program  git
bench    jq                   program  jq
bench    time                 program  /usr/bin/time
'

# The Debian package, and its name on Alpine and in Homebrew. Any other, and one marked -, is left to the user.
other_names='
gcc                  gcc               -
libc6-dev            musl-dev          -
make                 make              -
cmake                cmake             cmake
ninja-build          samurai           ninja
pkg-config           pkgconf           pkgconf
libarchive-dev       libarchive-dev    libarchive
libcurl4-openssl-dev curl-dev          curl
libcjson-dev         cjson-dev         cjson
libssl-dev           openssl-dev       openssl@3
libyaml-dev          yaml-dev          libyaml
libdeflate-dev       libdeflate-dev    libdeflate
libisal-dev          isa-l-dev         isa-l
libsqlite3-dev       sqlite-dev        sqlite
libmicrohttpd-dev    libmicrohttpd-dev libmicrohttpd
libpcre2-dev         pcre2-dev         pcre2
libcsv-dev           -                 libcsv
libexpat1-dev        expat-dev         expat
curl                 curl              curl
'

manager=none
for candidate in brew apk apt-get; do
    if command -v "$candidate" >/dev/null; then
        manager=$candidate
    fi
done

# The same folders as in third_party/dependencies.cmake.
if [[ $manager == brew ]]; then
    brew=$(brew --prefix)
    export CPATH=${CPATH:+$CPATH:}$brew/include
    for formula in curl expat libarchive openssl@3 sqlite; do
        export PKG_CONFIG_PATH=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$brew/opt/$formula/lib/pkgconfig
    done
fi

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

# The names that this system has for those Debian packages.
local_names() {
    local debian alpine homebrew
    if [[ $manager == apt-get ]]; then
        echo "$*"
        return
    fi
    while read -r debian alpine homebrew; do
        [[ -n $debian && " $* " == *" $debian "* ]] || continue
        if [[ $manager == apk && $alpine != - ]]; then
            echo "$alpine"
        elif [[ $manager == brew && $homebrew != - ]]; then
            echo "$homebrew"
        fi
    done <<<"$other_names" | xargs
}

install_packages() {
    local run=(env DEBIAN_FRONTEND=noninteractive "$manager") advice="run as root: $manager install $*"
    case $manager in
    apk) advice="run as root: apk add $*" ;;
    brew) advice="run: brew install $*" ;;
    esac
    [[ ${AUTO_INSTALL:-yes} != no ]] || give_up "packages are missing" "$advice"
    if [[ $manager != brew ]] && ((EUID != 0)); then
        command -v sudo >/dev/null || give_up "packages are missing" "$advice"
        run=(sudo "${run[@]}")
    fi
    echo "Installing $*" >&2
    case $manager in
    apt-get)
        run+=(-q -o DPkg::Lock::Timeout=300)
        # One unreachable source fails the update, though the others may have all that we need.
        "${run[@]}" update || true
        "${run[@]}" install -y --no-install-recommends --no-remove "$@"
        ;;
    apk) "${run[@]}" add --update-cache "$@" ;;
    brew) "${run[@]}" install "$@" ;;
    esac >&2 || give_up "cannot install the missing packages" "$advice"
}

missing=$(missing_for "$@")
[[ -n $missing ]] || exit 0

read -ra names <<<"$(local_names "$missing")"
if ((${#names[@]} > 0)); then
    install_packages "${names[@]}"
    missing=$(missing_for "$@")
fi
[[ -n $missing ]] || exit 0

if [[ -n $(local_names "$missing") ]]; then
    give_up "installed, but still not found: $(local_names "$missing")" "check PATH, PKG_CONFIG_PATH and PYTHON"
fi
give_up "packages are missing; on Debian they are: $missing" "install them, then run the command again"
