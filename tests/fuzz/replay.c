// SPDX-License-Identifier: Apache-2.0
/* Usage: fuzz_replay TARGET FILE...   Runs a target on saved inputs, with any compiler. */
#include "fuzz.h"

#include <stdio.h>

/* Not through base/fs.h, which sees only the files of an input here. */
static bool read_file(struct mp_buffer *out, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char piece[4096];
    for (size_t got; (got = fread(piece, 1, sizeof piece, file)) > 0;)
        mp_buffer_add(out, piece, got);
    bool whole = !ferror(file);
    return fclose(file) == 0 && whole;
}

int main(int argc, char **argv) {
    const struct fuzz_target *target = argc > 2 ? fuzz_target_find(argv[1]) : NULL;
    if (!target) {
        fputs("usage: fuzz_replay TARGET FILE...\n", stderr);
        return 2;
    }
    for (int i = 2; i < argc; i++) {
        struct mp_buffer input = {0};
        fprintf(stderr, "%s\n", argv[i]);
        bool readable = read_file(&input, argv[i]);
        if (readable)
            fuzz_target_run(target, input.data, input.len);
        else
            perror("cannot read it");
        mp_buffer_free(&input);
        if (!readable)
            return 2;
    }
    return 0;
}
