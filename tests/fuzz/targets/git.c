// SPDX-License-Identifier: Apache-2.0
/* The parts are what git prints for --changed, call by call, in a work tree whose top is the root folder. */
#include "source/git.h"
#include "fuzz.h"
#include "outside.h"
#include "parts.h"

#include <string.h>

static void check_overlay(const struct mp_overlay *overlay) {
    for (size_t i = 0; i < overlay->entries.count; i++) {
        const struct mp_entry *entry = &overlay->entries.items[i];
        const char *content = entry->link ? entry->link : entry->data;
        FUZZ_REQUIRE(*entry->path && *entry->path != '/' && !strstr(entry->path, "/../"));
        FUZZ_REQUIRE(!(entry->link && entry->data) && (!content || content[entry->size] == '\0'));
    }
}

void fuzz_git(const char *data, size_t size) {
    static const char top[] = "true\n/\n";
    struct mp_arena arena = {0};
    struct mp_entries parts = fuzz_parts(&arena, data, size);
    MP_PUSH(&arena, &fuzz_outside.outputs, (struct mp_entry){.path = "", .data = top, .size = sizeof top - 1});
    for (size_t i = 0; i < parts.count; i++)
        MP_PUSH(&arena, &fuzz_outside.outputs, parts.items[i]);
    struct mp_git *git = NULL;
    struct mp_overlay overlay;
    struct mp_error err = {0};
    if (fuzz_ok(mp_git_open(&git, "/models", "main", &err), &err) &&
        fuzz_ok(mp_git_overlay(&overlay, git, "/models", &err), &err))
        check_overlay(&overlay);
    mp_git_free(git);
    fuzz_outside = (struct fuzz_outside){0};
    mp_arena_free(&arena);
}
