#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0
# Usage: check-layers.sh FOLDER
#
# Fails unless each package in FOLDER includes only itself and the packages before it in this list, and so
# nothing of cmd/, whose headers are in no package.
set -euo pipefail

layers='base doc jsonschema scheme model references findings validate diff eval http oci source meshery import repair prove graph crd chart author infer generate sheets design server report'

cd "$1"
find . -name '*.[ch]' -exec awk -v layers="$layers" -v root="$1" '
    function fail(message) {
        printf "%s/%s:%d: error: %s\n", root, substr(FILENAME, 3), FNR, message
        failed = 1
    }
    BEGIN {
        count = split(layers, names, " ")
        for (i = 1; i <= count; i++)
            rank[names[i]] = i
    }
    FNR == 1 {
        split(FILENAME, path, "/")
        own = path[2]
        if (!(own in rank))
            fail(own " has no place in the layers of scripts/check-layers.sh")
    }
    /^[ \t]*#[ \t]*include[ \t]*["<]/ && own in rank {
        split($0, quoted, /["<>]/)
        split(quoted[2], path, "/")
        if (quoted[2] ~ /\.\.\//)
            fail("name " quoted[2] " from the top of " root)
        else if (!(path[1] in rank) && ($0 ~ /include[ \t]*"/ || path[1] == "cmd"))
            fail(own " may not include " quoted[2] ", which is in no package")
        else if (path[1] in rank && rank[path[1]] > rank[own])
            fail(own " may not include " path[1] ", which builds on it")
    }
    END { exit failed }
' {} +
