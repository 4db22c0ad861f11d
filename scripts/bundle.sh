#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: bundle.sh BUILD_FOLDER OUTPUT_FOLDER
#
# Writes the self-contained archive: an installation, every library that it needs except the C library, and their
# licences. The licences come from dpkg, so this needs Debian or Ubuntu.
set -euo pipefail
umask 022
export LC_ALL=C

build=$1
output=$2

# setting FILE NAME: a value that CMake wrote.
setting() {
    sed -nE "s/^(set\($2 \"(.*)\"\)|$2:[A-Z]+=(.*))$/\2\3/p" "$build/$1"
}

give_up() {
    printf 'error: %s\n  help: %s\n' "$1" "$2" >&2
    exit 1
}

name=$(setting CPackConfig.cmake CPACK_PACKAGE_FILE_NAME)-self-contained
mkdir -p "$output"
stage=$(mktemp -d "$output/stage.XXXXXX")
trap 'rm -rf "$stage"' EXIT
root=$(realpath "$stage")/$name
program=$root/bin/meshpack
libraries=$root/lib/meshpack
licences=$root/share/doc/meshpack/licences

DESTDIR='' cmake --install "$build" --strip --prefix "$root" >/dev/null
mkdir -p "$libraries" "$licences"

# ldd does not see the libraries that are loaded on first use, so a copy of the program is made to need them.
cp "$program" "$stage/probe"
patchelf --add-needed "$(setting CMakeCache.txt MESHPACK_ARCHIVE_SONAME)" \
    --add-needed "$(setting CMakeCache.txt MESHPACK_CURL_SONAME)" \
    --add-needed "$(setting CMakeCache.txt MESHPACK_MICROHTTPD_SONAME)" "$stage/probe"
ldd "$stage/probe" >"$stage/needed"

sonames=()
files=()
while read -r soname arrow file _; do
    [[ $arrow == '=>' && ! $soname =~ ^(lib(c|m|dl|rt|pthread|resolv)\.so|/|ld-) ]] || continue
    [[ -e $file ]] || give_up "$soname is not installed" "run make, which installs it"
    cp "$file" "$libraries/$soname"
    sonames+=("$soname")
    files+=("$(realpath "$file")")
done <"$stage/needed"

# dpkg knows a file under /usr/lib or under /lib, whichever its package names.
dpkg-query --search "${files[@]}" "${files[@]#/usr}" >"$stage/owners" 2>/dev/null || true
{
    echo "The libraries in lib/meshpack are unchanged copies from $(sed -n 's/^PRETTY_NAME=//p' /etc/os-release)."
    echo "Each may be replaced. There, \`apt-get source SOURCE=VERSION\` fetches its source."
    echo "Its licence is in PACKAGE.txt. The texts that those place in /usr/share/common-licenses are in common/."
    printf '\n%-32s %-24s %s\n' FILE PACKAGE SOURCE=VERSION
    for i in "${!files[@]}"; do
        file=${files[i]}
        package=$(awk -F ': ' -v file="$file" '$2 == file || "/usr" $2 == file { print $1; exit }' "$stage/owners")
        copyright=/usr/share/doc/${package%:*}/copyright
        [[ -f $copyright ]] || give_up "the licence of $file is not known" "build with the distribution's own libraries"
        cp "$copyright" "$licences/${package%:*}.txt"
        printf '%-32s %-24s %s\n' "${sonames[i]}" "${package%:*}" \
            "$(dpkg-query --show --showformat '${source:Package}=${source:Version}' "$package")"
    done
} >"$licences/README"
cp -RL /usr/share/common-licenses "$licences/common"

# Unlike a RUNPATH, an RPATH also serves the libraries' own needs, so they stay unchanged.
# shellcheck disable=SC2016 # the loader expands it
patchelf --force-rpath --set-rpath '$ORIGIN/../lib/meshpack' "$program"

glibc=$(objdump -p "$program" "$libraries"/* | grep -oE 'GLIBC_[0-9.]+' | sort -uV | tail -n 1)
tar -C "$stage" --owner=0 --group=0 --numeric-owner --sort=name -czf "$stage/archive" "$name"
mv "$stage/archive" "$output/$name.tar.gz"
echo "Wrote $output/$name.tar.gz, which needs glibc ${glibc#GLIBC_} or later"
