// SPDX-License-Identifier: Apache-2.0
/* Tells from a file's name and folder what it probably holds. */
#include "model/names.h"

#include "base/fs.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>

static const char *const asset_endings[] = {".rego", ".template", ".svg", ".png", ".md", NULL};
static const char *const archive_endings[] = {".tar", ".tgz", ".gz", ".zip", NULL};
static const char *const backup_endings[] = {"~",     "#",    ".bak", ".orig", ".rej", ".old",
                                             ".save", ".swp", ".swo", ".tmp",  NULL};
static const char *const system_names[] = {".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini", NULL};

static bool ends_with_any(const char *name, const char *const *endings, bool (*ends_with)(const char *, const char *)) {
    for (; *endings; endings++)
        if (ends_with(name, *endings))
            return true;
    return false;
}

static const char *reason_to_skip(const char *name, bool is_folder) {
    if (mp_text_in(name, system_names) || mp_text_starts_with(name, "._") ||
        mp_text_ends_with(name, ":Zone.Identifier"))
        return "it is left by a file manager";
    if (is_folder)
        return *name == '.' ? "it is a hidden folder" : NULL;
    if (ends_with_any(name, backup_endings, mp_text_ends_with_nocase) || mp_text_starts_with(name, ".#"))
        return "it is an editor's backup";
    return ends_with_any(name, archive_endings, mp_text_ends_with_nocase) ? "it is an archive, such as an earlier build"
                                                                          : NULL;
}

enum mp_guess mp_guess_by_name(const char **reason, const char *name, bool is_folder) {
    *reason = reason_to_skip(name, is_folder);
    if (*reason)
        return MP_GUESS_SKIPPED;
    if (*name != '.' && mp_path_names_document(name))
        return MP_GUESS_DOCUMENT;
    /* The server passes over these endings only in lower case. */
    return *name != '.' && ends_with_any(name, asset_endings, mp_text_ends_with) ? MP_GUESS_ASSET : MP_GUESS_OTHER;
}

bool mp_name_is_archive(const char *name) {
    static const char *const endings[] = {".tar", ".tgz", ".zip", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", NULL};
    return *name != '.' && ends_with_any(name, endings, mp_text_ends_with_nocase);
}

static bool folder_is(const char *path, const char *name) {
    size_t end = (size_t)(mp_path_base(path) - path), len = strlen(name);
    if (end <= len)
        return false;
    size_t start = end - len - 1;
    return (start == 0 || path[start - 1] == '/') && strncasecmp(path + start, name, len) == 0;
}

enum mp_kind mp_kind_by_path(const char *path) {
    for (enum mp_kind kind = MP_KIND_COMPONENT; kind <= MP_KIND_CONNECTION; kind++)
        if (folder_is(path, mp_kind_plural(kind)))
            return kind;
    const char *name = mp_path_base(path), *ending = strrchr(name, '.');
    bool is_model = ending == name + strlen("model") && strncasecmp(name, "model", strlen("model")) == 0;
    return is_model && mp_path_names_document(name) ? MP_KIND_MODEL : MP_KIND_UNKNOWN;
}
