// SPDX-License-Identifier: Apache-2.0
/* Fetches a git:// source of a models row with the user's git. */
#include "sheets/git.h"

#include "base/fs.h"
#include "base/pattern.h"
#include "base/process.h"
#include "base/text.h"
#include "base/version.h"

#include <limits.h>
#include <string.h>

enum { HOST, OWNER, REPOSITORY, BRANCH, FIRST_OF_PATH };
enum { DEFAULT_TIMEOUT_MS = 5 * 60 * 1000 }; /* mesheryctl's, for one model */

static const char way_round[] = "clone the repository yourself, and put the path of its CRDs or chart in the cell";

static int run_git(const char **output, struct mp_arena *arena, const char *const *argv, long timeout_ms,
                   struct mp_error *err) {
    struct mp_process git;
    struct mp_process_options options = {.argv = argv, .timeout_ms = DEFAULT_TIMEOUT_MS};
    if (timeout_ms > 0 && timeout_ms < INT_MAX)
        options.timeout_ms = (int)timeout_ms;
    int rc = mp_process_run(&git, &options, err);
    *output = mp_arena_strdup(arena, mp_buffer_text(&git.out));
    mp_process_free(&git);
    return rc < 0 ? mp_error_help(err, "%s", way_round) : 0;
}

/* Meshery takes the newest release, whatever the branch. */
static const char *newest_tag(struct mp_arena *arena, const char *references, const char *fallback) {
    static const char prefix[] = "\trefs/tags/";
    struct mp_strings lines = mp_text_split(arena, references, '\n');
    const char *newest = NULL;
    for (size_t i = 0; i < lines.count; i++) {
        const char *found = strstr(lines.items[i], prefix);
        const char *tag = found ? found + strlen(prefix) : "";
        if (mp_pattern_search("^v?[0-9]+\\.[0-9][^/]*$", tag) && (!newest || mp_semver_compare(tag, newest) > 0))
            newest = tag;
    }
    return newest ? newest : fallback;
}

int mp_checkout_open(struct mp_checkout *out, struct mp_arena *arena, const char *url, long timeout_ms,
                     struct mp_error *err) {
    *out = (struct mp_checkout){0};
    struct mp_strings parts = mp_text_split(arena, url + strlen("git://"), '/');
    if (parts.count <= BRANCH || !*parts.items[BRANCH] || mp_strings_contain(&parts, "..") ||
        strchr(parts.items[HOST], '@')) {
        mp_error_format(err, MP_ERR_INVALID, "this names no path in a repository");
        return mp_error_help(err, "write it like git://github.com/OWNER/REPOSITORY/BRANCH/PATH");
    }
    const char *remote =
        mp_arena_printf(arena, "https://%s/%s/%s", parts.items[HOST], parts.items[OWNER], parts.items[REPOSITORY]);
    const char *output;
    const char *const list[] = {"git", "ls-remote", "--tags", "--refs", "--", remote, NULL};
    if (run_git(&output, arena, list, timeout_ms, err) < 0 || mp_fs_make_temporary(&out->folder, arena, err) < 0)
        return -1;
    out->version = newest_tag(arena, output, parts.items[BRANCH]);
    /* A link in someone else's repository must not lead to the files of this machine. */
    const char *branch = mp_arena_printf(arena, "--branch=%s", out->version);
    const char *const clone[] = {"git",  "clone", "--quiet", "--depth=1", "--config=core.symlinks=false",
                                 branch, "--",    remote,    out->folder, NULL};
    if (run_git(&output, arena, clone, timeout_ms, err) < 0)
        return -1;
    /* A folder is always read whole, which is what a last segment of two stars asks for. */
    if (parts.count > FIRST_OF_PATH && mp_text_equal(parts.items[parts.count - 1], "**"))
        parts.count--;
    const char *path =
        mp_text_join(arena, &(struct mp_strings){parts.items + FIRST_OF_PATH, parts.count - FIRST_OF_PATH}, "/");
    out->path = mp_arena_printf(arena, "%s/%s", out->folder, path);
    if (mp_fs_exists(out->path))
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "%s has no %s at %s", remote, path, out->version);
    return mp_error_help(err, "mend the path; or %s", way_round);
}

void mp_checkout_remove(struct mp_checkout *checkout) {
    if (checkout->folder)
        mp_fs_remove_tree(checkout->folder);
}
