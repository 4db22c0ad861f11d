// SPDX-License-Identifier: Apache-2.0
#include "base/outfile.h"

#include "base/fs.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Every temporary path so far, newest first. Entries are never taken out, so a signal handler can walk them. */
struct temporary {
    struct temporary *older;
    char path[];
};
static _Atomic(struct temporary *) temporaries;

struct mp_outdir {
    struct mp_arena arena;
    const char *target;
    const char *hidden;
    bool existed; /* the hidden folder then lies within it */
    size_t files;
};

/* Past so many files, one flush of the whole file system is quicker than one for each. */
enum { MOST_SINGLE_FLUSHES = 100 };

static void remember(const char *path) {
    size_t size = strlen(path) + 1;
    struct temporary *entry = mp_alloc(1, sizeof *entry + size);
    memcpy(entry->path, path, size);
    entry->older = atomic_load(&temporaries);
    while (!atomic_compare_exchange_weak(&temporaries, &entry->older, entry)) {
    }
}

/* What was committed has another name by now, so it is out of reach. */
void mp_outfile_abandon_all(void) {
    for (const struct temporary *entry = atomic_load(&temporaries); entry; entry = entry->older)
        if (unlink(entry->path) < 0)
            rmdir(entry->path);
}

static const char *hidden_name_in(struct mp_arena *arena, const char *folder) {
    static atomic_uint serial;
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    const char *name = mp_arena_printf(arena, ".meshpack-%lx-%lx-%x.tmp", (unsigned long)getpid(),
                                       (unsigned long)now.tv_nsec, atomic_fetch_add(&serial, 1));
    const char *path = mp_path_join(arena, folder, name);
    remember(path);
    return path;
}

/* These few return -1 with errno set. */
static int write_all(int fd, const char *data, size_t len) {
    while (len) {
        ssize_t written = write(fd, data, len);
        if (written < 0 && errno != EINTR)
            return -1;
        if (written > 0)
            data += written, len -= (size_t)written;
    }
    return 0;
}

static int close_after(int fd, int rc) {
    int code = errno;
    if (close(fd) < 0 && rc == 0)
        return -1;
    errno = code;
    return rc;
}

static int fill(int fd, const struct stat *old, const void *data, size_t len) {
    if (old && fchmod(fd, old->st_mode & 0777) < 0 && errno != EPERM)
        return -1;
    return write_all(fd, data, len) < 0 ? -1 : fdatasync(fd);
}

static int create_named(const char *path, const struct stat *old, const void *data, size_t len) {
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return fd < 0 ? -1 : close_after(fd, fill(fd, old, data, len));
}

/* Where the system allows it the file has no name until it is whole, so even SIGKILL leaves no part behind. */
static int create_whole(const char *folder, const char *path, const struct stat *old, const void *data, size_t len) {
#ifdef O_TMPFILE
    int fd = open(*folder ? folder : ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (fd >= 0) {
        char self[48];
        snprintf(self, sizeof self, "/proc/self/fd/%d", fd);
        if (fill(fd, old, data, len) < 0)
            return close_after(fd, -1);
        if (linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0)
            return close_after(fd, 0);
        close(fd);
    }
#endif
    return create_named(path, old, data, len);
}

static int replace(struct mp_arena *arena, const char *path, const struct stat *old, const void *data, size_t len) {
    const char *folder = mp_path_folder(arena, path);
    const char *hidden = hidden_name_in(arena, folder);
    if (create_whole(folder, hidden, old, data, len) == 0 && rename(hidden, path) == 0)
        return 0;
    int code = errno;
    unlink(hidden);
    errno = code;
    return -1;
}

/* A device or a pipe, such as /dev/stdout, must be written to and not replaced. */
static int write_through(const char *path, const void *data, size_t len) {
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd < 0 ? -1 : close_after(fd, write_all(fd, data, len));
}

static int write_file(struct mp_arena *arena, const char *path, const void *data, size_t len) {
    struct stat old;
    char real[PATH_MAX];
    if (stat(path, &old) < 0)
        return replace(arena, path, NULL, data, len);
    if (!S_ISREG(old.st_mode))
        return write_through(path, data, len);
    return realpath(path, real) ? replace(arena, real, &old, data, len) : -1;
}

int mp_outfile_write(const char *path, const void *data, size_t len, struct mp_error *err) {
    if (mp_text_equal(path, "-")) {
        mp_error_format(err, MP_ERR_USAGE, "this output cannot go to standard output, which `-` stands for");
        return mp_error_help(err, "name a file; write ./- for one that is called -");
    }
    struct mp_arena arena = {0};
    int rc = mp_fs_make_folders(mp_path_folder(&arena, path), err);
    if (rc == 0 && write_file(&arena, path, data, len) < 0)
        rc = mp_error_errno(err, "cannot write %s", path);
    mp_arena_free(&arena);
    return rc;
}

static int already_exists(const char *path, struct mp_error *err) {
    mp_error_format(err, MP_ERR_INVALID, "%s already exists", path);
    return mp_error_help(err, "nothing was written; choose another place, or remove it first");
}

static int start_folder(struct mp_outdir *dir, const char *path, struct mp_error *err) {
    char *target = mp_arena_strdup(&dir->arena, path);
    for (size_t len = strlen(target); len > 1 && target[len - 1] == '/'; len--)
        target[len - 1] = '\0';
    dir->target = target;
    dir->existed = mp_fs_is_folder(target);
    if (!dir->existed && mp_fs_exists(target))
        return already_exists(path, err);
    const char *parent = dir->existed ? target : mp_path_folder(&dir->arena, target);
    if (mp_fs_make_folders(parent, err) < 0)
        return -1;
    dir->hidden = hidden_name_in(&dir->arena, parent);
    return mkdir(dir->hidden, 0777) < 0 ? mp_error_errno(err, "cannot make the folder %s", path) : 0;
}

int mp_outdir_open(struct mp_outdir **out, const char *path, struct mp_error *err) {
    *out = mp_alloc(1, sizeof **out);
    if (start_folder(*out, path, err) == 0)
        return 0;
    mp_outdir_free(*out);
    *out = NULL;
    return -1;
}

static int create_in_folder(struct mp_outdir *dir, const char *path, const void *data, size_t len) {
    if (++dir->files <= MOST_SINGLE_FLUSHES)
        return create_named(path, NULL, data, len);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return fd < 0 ? -1 : close_after(fd, write_all(fd, data, len));
}

static int flush_the_rest(const struct mp_outdir *dir) {
    if (dir->files <= MOST_SINGLE_FLUSHES)
        return 0;
    int fd = open(dir->hidden, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return fd < 0 ? -1 : close_after(fd, syncfs(fd));
}

int mp_outdir_write(struct mp_outdir *dir, const char *name, const void *data, size_t len, struct mp_error *err) {
    static const char *const unsafe[] = {"", ".", "..", NULL};
    struct mp_strings segments = mp_text_split(&dir->arena, name, '/');
    const char *path = dir->hidden;
    for (size_t i = 0; i < segments.count; i++) {
        if (mp_text_in(segments.items[i], unsafe))
            return mp_error_set(err, MP_ERR_INVALID, "%s is no path within %s", name, dir->target);
        path = mp_path_join(&dir->arena, path, segments.items[i]);
        bool is_file = i + 1 == segments.count;
        if (!is_file && mp_fs_is_folder(path))
            continue;
        remember(path);
        if ((is_file ? create_in_folder(dir, path, data, len) : mkdir(path, 0777)) == 0)
            continue;
        if (errno == EEXIST)
            return mp_error_set(err, MP_ERR_INVALID, "%s would overwrite another file in %s", name, dir->target);
        return mp_error_errno(err, "cannot write %s/%s", dir->target, name);
    }
    return 0;
}

/* As rename(), but EEXIST where that would replace something. */
static int move(const char *from, const char *to) {
    if (mp_fs_exists(to)) {
        errno = EEXIST;
        return -1;
    }
#ifdef RENAME_NOREPLACE
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return 0;
    if (errno != EINVAL && errno != ENOSYS) /* some file systems lack the flag */
        return -1;
#endif
    return rename(from, to);
}

/* Moves all or none, and gives the target that failed, or NULL. It allocates nothing, and signals wait for its end. */
static const char *move_all(const struct mp_strings *from, const struct mp_strings *to) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    size_t moved = 0;
    while (moved < from->count && move(from->items[moved], to->items[moved]) == 0)
        moved++;
    int code = errno;
    for (size_t i = 0; moved < from->count && i < moved; i++)
        move(to->items[i], from->items[i]);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = code;
    return moved < from->count ? to->items[moved] : NULL;
}

/* The folder itself stays, even an empty one: it may be the current folder or a mount point, and has its own mode. */
static int fill_existing(struct mp_outdir *dir, struct mp_error *err) {
    struct mp_strings names, from = {0}, to = {0};
    if (mp_fs_list(&names, &dir->arena, dir->hidden, err) < 0)
        return -1;
    for (size_t i = 0; i < names.count; i++) {
        MP_PUSH(&dir->arena, &from, mp_path_join(&dir->arena, dir->hidden, names.items[i]));
        MP_PUSH(&dir->arena, &to, mp_path_join(&dir->arena, dir->target, names.items[i]));
    }
    const char *failed = move_all(&from, &to);
    if (failed)
        return errno == EEXIST ? already_exists(failed, err) : mp_error_errno(err, "cannot write %s", failed);
    rmdir(dir->hidden);
    return 0;
}

int mp_outdir_commit(struct mp_outdir *dir, struct mp_error *err) {
    if (flush_the_rest(dir) < 0)
        return mp_error_errno(err, "cannot write %s", dir->target);
    if (dir->existed)
        return fill_existing(dir, err);
    if (rename(dir->hidden, dir->target) == 0)
        return 0;
    if (errno == ENOTEMPTY || errno == EEXIST)
        return already_exists(dir->target, err);
    return mp_error_errno(err, "cannot make the folder %s", dir->target);
}

void mp_outdir_free(struct mp_outdir *dir) {
    if (!dir)
        return;
    if (dir->hidden)
        mp_fs_remove_tree(dir->hidden);
    mp_arena_free(&dir->arena);
    free(dir);
}
