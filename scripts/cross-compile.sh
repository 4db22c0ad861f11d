#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: cross-compile.sh [FILE.c...]   (default: all of cmd and pkg)
#
# Compiles for macOS and for arm64 Linux with musl, using zig's compiler and its headers of those systems.
# Nothing is linked or run.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/peers.sh zig
PATH=$PWD/build/peers:$PATH
sources=("$@")
(($# > 0)) || mapfile -t sources < <(find cmd pkg -name '*.c' | sort)

if grep -nE '__(APPLE|MACH|linux|GLIBC)__' -r cmd pkg --exclude='platform.[ch]'; then
    echo "error: only pkg/base/platform.h and platform.c may ask which system this is" >&2
    exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export ZIG_LOCAL_CACHE_DIR=$work/cache ZIG_GLOBAL_CACHE_DIR=$work/cache

# Only our libraries' headers are lent from this machine, so that one which only glibc has is not found.
lent=(archive.h archive_entry.h cjson/cJSON.h csv.h curl expat.h expat_external.h isa-l libdeflate.h microhttpd.h openssl
    pcre2.h sqlite3.h yaml.h)
mkdir "$work/include"
for folder in /usr/include "/usr/include/$("${CC:-cc}" -print-multiarch)" /usr/local/include; do
    for header in "${lent[@]}"; do
        [[ ! -e $folder/$header ]] || cp -RL "$folder/$header" "$work/include"
    done
done

status=0
for target in aarch64-macos.11.0 aarch64-linux-musl; do
    # shellcheck disable=SC2016 # the inner shell expands these
    printf '%s\n' "${sources[@]}" | xargs -P "${JOBS:-2}" -I{} sh -c 'exec "$@" -o "$0/$$.o"' "$work" \
        zig cc -target "$target" -std=c11 -O0 -g0 -fno-sanitize=undefined -c {} -Ipkg -Icmd -isystem "$work/include" \
        -Wall -Wextra -Wno-missing-field-initializers -Werror -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
        -DMESHPACK_VERSION='""' -DMESHPACK_ARCHIVE_SONAME='""' \
        -DMESHPACK_CURL_SONAME='""' -DMESHPACK_MICROHTTPD_SONAME='""' ||
        { echo "error: the source does not compile for $target" >&2 && status=1; }
done
exit "$status"
