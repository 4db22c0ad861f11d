// SPDX-License-Identifier: Apache-2.0
/* Handles file paths as text, and reads, lists and walks files and folders. */
#include "base/fs.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 64 << 10, OPEN_FOLDERS = 16 };

const char *mp_path_join(struct mp_arena *arena, const char *folder, const char *name) {
    if (!*folder || mp_text_equal(folder, ".") || *name == '/')
        return mp_arena_strdup(arena, *name ? name : folder);
    return mp_arena_printf(arena, "%s%s%s", folder, !*name || mp_text_ends_with(folder, "/") ? "" : "/", name);
}

const char *mp_path_base(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool mp_path_names_document(const char *path) {
    return mp_text_ends_with_nocase(path, ".json") || mp_text_ends_with_nocase(path, ".yaml") ||
           mp_text_ends_with_nocase(path, ".yml");
}

const char *mp_path_folder(struct mp_arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? mp_arena_strndup(arena, path, slash == path ? 1 : (size_t)(slash - path)) : "";
}

bool mp_path_within(const char *path, const char *folder) {
    size_t len = strlen(folder);
    return len == 0 || (strncmp(path, folder, len) == 0 && (folder[len - 1] == '/' || !path[len] || path[len] == '/'));
}

const char *mp_path_clean(struct mp_arena *arena, const char *path) {
    struct mp_strings segments = mp_text_split(arena, path, '/'), kept = {0};
    for (size_t i = 0; i < segments.count; i++) {
        const char *segment = segments.items[i];
        if (mp_text_equal(segment, "..") && kept.count && !mp_text_equal(kept.items[kept.count - 1], ".."))
            kept.count--;
        else if (*segment && !mp_text_equal(segment, "."))
            MP_PUSH(arena, &kept, segment);
    }
    return mp_arena_printf(arena, "%s%s", *path == '/' ? "/" : "", mp_text_join(arena, &kept, "/"));
}

const char *mp_path_relative(struct mp_arena *arena, const char *folder, const char *path) {
    const char *up = "";
    for (; !mp_path_within(path, folder); folder = mp_path_folder(arena, folder))
        up = mp_arena_printf(arena, "../%s", up);
    path += strlen(folder);
    return mp_arena_printf(arena, "%s%s", up, path + (*path == '/'));
}

bool mp_fs_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool mp_fs_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool mp_fs_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool mp_fs_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static int past_limit(const char *name, size_t limit, struct mp_error *err) {
    struct mp_arena arena = {0};
    mp_error_format(err, MP_ERR_INVALID, "%s is larger than the limit of %s", name, mp_text_size(&arena, limit));
    mp_arena_free(&arena);
    return -1;
}

static int read_all(struct mp_buffer *out, int fd, const char *name, size_t limit, struct mp_error *err) {
    struct stat status;
    if (fstat(fd, &status) < 0)
        return mp_error_errno(err, "cannot read %s", name);
    if (S_ISDIR(status.st_mode))
        return mp_error_set(err, MP_ERR_USAGE, "%s is a folder, not a file", name);
    if (S_ISREG(status.st_mode) && (uintmax_t)status.st_size > limit)
        return past_limit(name, limit, err);
    size_t start = out->len;
    mp_buffer_reserve(out, S_ISREG(status.st_mode) ? (size_t)status.st_size + 1 : READ_STEP);
    for (;;) {
        char *end = mp_buffer_reserve(out, 1);
        ssize_t got = read(fd, end, out->capacity - out->len - 1);
        if (got == 0)
            return 0;
        if (got < 0 && errno != EINTR)
            return mp_error_errno(err, "cannot read %s", name);
        mp_buffer_set_len(out, out->len + (got > 0 ? (size_t)got : 0));
        if (out->len - start > limit)
            return past_limit(name, limit, err);
    }
}

int mp_fs_read(struct mp_buffer *out, const char *path, size_t limit, struct mp_error *err) {
    if (mp_text_equal(path, "-"))
        return read_all(out, STDIN_FILENO, "standard input", limit, err);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 && (errno == ENOENT || errno == ENOTDIR))
        return mp_error_set(err, MP_ERR_USAGE, "%s does not exist", path);
    if (fd < 0)
        return mp_error_errno(err, "cannot read %s", path);
    int rc = read_all(out, fd, path, limit, err);
    close(fd);
    return rc;
}

int mp_fs_list(struct mp_strings *out, struct mp_arena *arena, const char *folder, struct mp_error *err) {
    *out = (struct mp_strings){0};
    DIR *dir = opendir(*folder ? folder : ".");
    if (!dir)
        return mp_error_errno(err, "cannot list %s", folder);
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(dir);
        if (!entry)
            break;
        if (!mp_text_equal(entry->d_name, ".") && !mp_text_equal(entry->d_name, ".."))
            MP_PUSH(arena, out, mp_arena_strdup(arena, entry->d_name));
    }
    int rc = errno ? mp_error_errno(err, "cannot list %s", folder) : 0;
    closedir(dir);
    mp_strings_sort(out);
    return rc;
}

/* The longest path that the system accepts bounds the recursion. */
static int walk_below(const struct mp_fs_entry *folder, mp_fs_visitor *visit, void *context, struct mp_error *err) {
    struct mp_arena arena = {0};
    struct mp_strings names;
    int rc = mp_fs_list(&names, &arena, folder->disk_path, err);
    for (size_t i = 0; rc >= 0 && i < names.count; i++) {
        struct mp_fs_entry entry = {.name = names.items[i],
                                    .path = mp_path_join(&arena, folder->path, names.items[i]),
                                    .disk_path = mp_path_join(&arena, folder->disk_path, names.items[i])};
        if (lstat(entry.disk_path, &entry.status) < 0)
            rc = mp_error_errno(err, "cannot read %s", entry.disk_path);
        else
            rc = visit(context, &entry, err);
        if (rc == 0 && S_ISDIR(entry.status.st_mode))
            rc = walk_below(&entry, visit, context, err);
    }
    mp_arena_free(&arena);
    return rc < 0 ? -1 : 0;
}

int mp_fs_walk(const char *folder, mp_fs_visitor *visit, void *context, struct mp_error *err) {
    return walk_below(&(struct mp_fs_entry){.path = "", .disk_path = folder}, visit, context, err);
}

int mp_fs_make_temporary(const char **out, struct mp_arena *arena, struct mp_error *err) {
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/')
        parent = "/tmp";
    *out = mkdtemp(mp_arena_printf(arena, "%s/meshpack-XXXXXX", parent));
    return *out ? 0 : mp_error_errno(err, "cannot make a temporary folder in %s", parent);
}

int mp_fs_make_folders(const char *path, struct mp_error *err) {
    if (!*path || mp_fs_is_folder(path))
        return 0;
    struct mp_arena arena = {0};
    int rc = mp_fs_make_folders(mp_path_folder(&arena, path), err);
    if (rc == 0 && mkdir(path, 0777) < 0 && !(errno == EEXIST && mp_fs_is_folder(path)))
        rc = mp_error_errno(err, "cannot make the folder %s", path);
    mp_arena_free(&arena);
    return rc;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void mp_fs_remove_tree(const char *path) {
    nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
