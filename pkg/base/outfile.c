// SPDX-License-Identifier: Apache-2.0
/* Writes files and folders whole or not at all: a temporary name, fsync, rename, and a flush of the folder. */
#include "base/outfile.h"

#include "base/fs.h"
#include "base/platform.h"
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

enum {
    MAX_LINK_HOPS = 40, /* ends a cycle */
    MANY_FILES = 64,    /* each flush waits for the disk, so from here on one of the whole file system is far quicker */
};

/* Every temporary path so far, newest first. Entries are never taken out, so a signal handler can walk them. */
struct temporary {
    struct temporary *older;
    char path[];
};
static _Atomic(struct temporary *) temporaries;

/* One thread may abandon the output while another makes a file. These keep that file from being left behind. */
static atomic_bool is_abandoned;
static atomic_int creating;
static _Thread_local volatile sig_atomic_t is_creating_here;

static mp_outfile_guard *guard;
static void *guard_context;

struct mp_outbatch_file {
    const char *path;      /* as it was given */
    const char *target;    /* behind any links */
    const char *folder;    /* of the target */
    const char *temporary; /* NULL for a stream, which was written at once */
};

struct mp_outdir {
    struct mp_arena arena;
    const char *target;
    const char *temporary;
    bool existed;           /* the temporary folder then lies within it */
    struct mp_strings made; /* every path; flushing them together at the end is much quicker than one by one */
};

static void remember(const char *path) {
    size_t size = strlen(path) + 1;
    struct temporary *entry = mp_alloc(1, sizeof *entry + size);
    memcpy(entry->path, path, size);
    entry->older = atomic_load(&temporaries);
    while (!atomic_compare_exchange_weak(&temporaries, &entry->older, entry)) {
    }
}

/* Committed output has another name by now, so it stays. */
void mp_outfile_abandon_all(void) {
    is_abandoned = true;
    while (creating > is_creating_here) {
    }
    for (const struct temporary *entry = atomic_load(&temporaries); entry; entry = entry->older)
        if (unlink(entry->path) < 0)
            rmdir(entry->path);
}

static const char *temporary_name_in(struct mp_arena *arena, const char *folder) {
    static atomic_uint serial;
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    const char *name = mp_arena_printf(arena, ".meshpack-%lx-%lx-%x.tmp", (unsigned long)getpid(),
                                       (unsigned long)now.tv_nsec, atomic_fetch_add(&serial, 1));
    const char *path = mp_path_join(arena, folder, name);
    remember(path);
    return path;
}

/* Functions that take no `err` return -1 with errno set. */
static int write_all(int fd, const char *data, size_t len) {
    for (size_t done = 0; done < len;) {
        ssize_t written = write(fd, data + done, len - done);
        if (written < 0 && errno != EINTR)
            return -1;
        if (written > 0)
            done += (size_t)written;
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

/* Only root may give a file away, and some file systems have no owners or modes. Neither stops the write. */
static bool is_failure(int rc) {
    return rc < 0 && errno != EPERM && errno != EINVAL && errno != ENOTSUP;
}

static int open_new(const char *path, mode_t mode) {
    is_creating_here = 1;
    creating++;
    bool is_too_late = is_abandoned;
    int fd = is_too_late ? -1 : open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    creating--;
    is_creating_here = 0;
    if (is_too_late)
        for (;;)
            pause(); /* the other thread ends the program */
    return fd;
}

static int create(const char *path, const char *like, mode_t kept_mode, const void *data, size_t len) {
    struct stat old;
    bool has_old = like && stat(like, &old) == 0;
    int fd = open_new(path, has_old ? 0600 : 0666);
    if (fd < 0)
        return -1;
    if (has_old && (is_failure(fchown(fd, (uid_t)-1, old.st_gid)) || is_failure(fchmod(fd, old.st_mode & kept_mode)) ||
                    is_failure(fchown(fd, old.st_uid, (gid_t)-1))))
        return close_after(fd, -1);
    return close_after(fd, write_all(fd, data, len));
}

/* Makes a file's bytes or a folder's names survive a power cut. What we may not read cannot be flushed. */
static int flush(const char *path) {
    int fd = open(*path ? path : ".", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno == EACCES ? 0 : -1;
    return close_after(fd, is_failure(fsync(fd)) ? -1 : 0);
}

static int make_folders(struct mp_arena *arena, const char *folder, struct mp_error *err) {
    if (!*folder || mp_fs_is_folder(folder))
        return 0;
    const char *parent = mp_path_folder(arena, folder);
    if (make_folders(arena, parent, err) < 0 || mp_fs_make_folders(folder, err) < 0)
        return -1;
    return flush(parent) < 0 ? mp_error_errno(err, "cannot make the folder %s", folder) : 0;
}

/* Whether the path is /dev/fd/N or /proc/PID/fd/N, however its folder is spelt. */
static bool names_descriptor(struct mp_arena *arena, const char *path) {
    char folder[PATH_MAX];
    if (!realpath(mp_path_folder(arena, path), folder))
        return false;
    return mp_text_equal(folder, "/dev/fd") || (mp_path_within(folder, "/proc") && mp_text_ends_with(folder, "/fd"));
}

/* Unlike realpath(), this stops at a descriptor such as /dev/stdout leads to, and not at the file behind it. */
static const char *follow_links(struct mp_arena *arena, const char *path) {
    for (int hops = 0; hops < MAX_LINK_HOPS; hops++) {
        char link[PATH_MAX];
        ssize_t len = readlink(path, link, sizeof link);
        if (len < 0 || names_descriptor(arena, path))
            break;
        path = mp_path_join(arena, mp_path_folder(arena, path), mp_arena_strndup(arena, link, (size_t)len));
    }
    return path;
}

/* Our own descriptor is shared and not opened again, so that its position and the shell's >> hold. */
static int write_stream(struct mp_arena *arena, const char *path, const void *data, size_t len) {
    size_t number = 0;
    int fd = -1;
    if (names_descriptor(arena, path) && mp_text_to_size(&number, mp_path_base(path)) &&
        mp_fs_same_file(path, mp_arena_printf(arena, "/dev/fd/%zu", number)))
        fd = dup((int)number);
    else
        fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return fd < 0 ? -1 : close_after(fd, write_all(fd, data, len));
}

static int write_file(struct mp_outbatch_file *file, struct mp_arena *arena, const char *like, const void *data,
                      size_t len) {
    struct stat old;
    file->target = follow_links(arena, file->path);
    if (names_descriptor(arena, file->target) || (stat(file->target, &old) == 0 && !S_ISREG(old.st_mode)))
        return write_stream(arena, file->target, data, len);
    file->folder = mp_path_folder(arena, file->target);
    file->temporary = temporary_name_in(arena, file->folder);
    if (create(file->temporary, like, 0777, data, len) == 0)
        return 0;
    int code = errno;
    unlink(file->temporary);
    errno = code;
    return -1;
}

int mp_outbatch_add_like(struct mp_outbatch *batch, const char *path, const char *like, const void *data, size_t len,
                         struct mp_error *err) {
    if (mp_text_equal(path, "-")) {
        mp_error_format(err, MP_ERR_USAGE, "this output cannot go to standard output, which `-` stands for");
        return mp_error_help(err, "name a file; write ./- for one that is called -");
    }
    struct mp_arena *arena = &batch->arena;
    struct mp_outbatch_file file = {.path = mp_arena_strdup(arena, path)};
    if (make_folders(arena, mp_path_folder(arena, path), err) < 0)
        return -1;
    if (write_file(&file, arena, like, data, len) < 0)
        return mp_error_errno(err, "cannot write %s", path);
    MP_PUSH(arena, &batch->files, file);
    return 0;
}

int mp_outbatch_add(struct mp_outbatch *batch, const char *path, const void *data, size_t len, struct mp_error *err) {
    if (guard && guard(path, guard_context, err) < 0)
        return -1;
    return mp_outbatch_add_like(batch, path, path, data, len, err);
}

/* Whether a file lies in another folder than the one before it. */
static bool starts_folder(const struct mp_outbatch *batch, size_t index) {
    const struct mp_outbatch_file *file = &batch->files.items[index];
    return file->temporary && (index == 0 || !mp_text_equal(file->folder, file[-1].folder));
}

int mp_outbatch_commit(struct mp_outbatch *batch, struct mp_error *err) {
    const struct mp_outbatch_file *files = batch->files.items;
    size_t count = batch->files.count;
    bool is_flushed = false;
    for (size_t i = 0; i < count; i++) {
        if (count >= MANY_FILES && starts_folder(batch, i))
            is_flushed = mp_platform_flush_file_system(*files[i].folder ? files[i].folder : ".");
        if (files[i].temporary && !is_flushed && flush(files[i].temporary) < 0)
            return mp_error_errno(err, "cannot write %s", files[i].path);
    }
    for (size_t i = 0; i < count; i++) {
        if (files[i].temporary && rename(files[i].temporary, files[i].target) < 0)
            return mp_error_errno(err, "cannot write %s", files[i].path);
        batch->committed++;
    }
    for (size_t i = 0; i < count; i++)
        if (starts_folder(batch, i) && flush(files[i].folder) < 0)
            return mp_error_errno(err, "cannot write %s", files[i].path);
    return 0;
}

void mp_outbatch_free(struct mp_outbatch *batch) {
    for (size_t i = batch->committed; i < batch->files.count; i++)
        if (batch->files.items[i].temporary)
            unlink(batch->files.items[i].temporary);
    mp_arena_free(&batch->arena);
    *batch = (struct mp_outbatch){0};
}

int mp_outfile_write_like(const char *path, const char *like, const void *data, size_t len, struct mp_error *err) {
    struct mp_outbatch batch = {0};
    int rc = mp_outbatch_add_like(&batch, path, like, data, len, err);
    if (rc == 0)
        rc = mp_outbatch_commit(&batch, err);
    mp_outbatch_free(&batch);
    return rc;
}

int mp_outfile_fill_private(const char *path, const char *like, mp_outfile_filler *fill, void *context,
                            struct mp_error *err) {
    struct mp_arena arena = {0};
    const char *folder = mp_path_folder(&arena, path);
    const char *temporary = temporary_name_in(&arena, folder);
    int rc = create(temporary, like, 0600, "", 0) < 0 ? mp_error_errno(err, "cannot write %s", path) : 0;
    if (rc == 0)
        rc = fill(temporary, context, err);
    if (rc == 0 && (flush(temporary) < 0 || rename(temporary, path) < 0 || flush(folder) < 0))
        rc = mp_error_errno(err, "cannot write %s", path);
    if (rc < 0)
        unlink(temporary);
    mp_arena_free(&arena);
    return rc;
}

void mp_outfile_set_guard(mp_outfile_guard *check, void *context) {
    guard = check;
    guard_context = context;
}

int mp_outfile_write(const char *path, const void *data, size_t len, struct mp_error *err) {
    if (guard && guard(path, guard_context, err) < 0)
        return -1;
    return mp_outfile_write_like(path, path, data, len, err);
}

int mp_outfile_refuse_existing(const char *path, struct mp_error *err) {
    mp_error_format(err, MP_ERR_INVALID, "%s already exists", path);
    return mp_error_help(err, "nothing was written; choose another place, or remove it first");
}

int mp_outdir_open(struct mp_outdir **out, const char *path, struct mp_error *err) {
    struct mp_outdir *dir = mp_alloc(1, sizeof *dir);
    *out = dir;
    char *target = mp_arena_strdup(&dir->arena, path);
    for (size_t len = strlen(target); len > 1 && target[len - 1] == '/'; len--)
        target[len - 1] = '\0';
    dir->target = target;
    dir->existed = mp_fs_is_folder(target);
    if (!dir->existed && mp_fs_exists(target))
        return mp_outfile_refuse_existing(path, err);
    const char *parent = dir->existed ? target : mp_path_folder(&dir->arena, target);
    if (make_folders(&dir->arena, parent, err) < 0)
        return -1;
    dir->temporary = temporary_name_in(&dir->arena, parent);
    MP_PUSH(&dir->arena, &dir->made, dir->temporary);
    return mkdir(dir->temporary, 0777) < 0 ? mp_error_errno(err, "cannot make the folder %s", path) : 0;
}

int mp_outdir_write(struct mp_outdir *dir, const char *name, const char *like, const void *data, size_t len,
                    struct mp_error *err) {
    static const char *const unsafe[] = {"", ".", "..", NULL};
    struct mp_strings segments = mp_text_split(&dir->arena, name, '/');
    const char *path = dir->temporary;
    int rc = 0;
    for (size_t i = 0; rc == 0 && i < segments.count; i++) {
        if (mp_text_in(segments.items[i], unsafe))
            return mp_error_set(err, MP_ERR_INVALID, "%s is no path within %s", name, dir->target);
        path = mp_path_join(&dir->arena, path, segments.items[i]);
        bool is_file = i + 1 == segments.count;
        if (!is_file && mp_fs_is_folder(path))
            continue;
        remember(path);
        MP_PUSH(&dir->arena, &dir->made, path);
        if (is_file)
            rc = create(path, like, 0777, data, len);
        else
            rc = mkdir(path, 0777);
    }
    if (rc < 0 && errno == EEXIST)
        return mp_error_set(err, MP_ERR_INVALID, "%s would overwrite another file in %s", name, dir->target);
    return rc < 0 ? mp_error_errno(err, "cannot write %s/%s", dir->target, name) : 0;
}

/* The folder itself stays, even an empty one: it may be the current folder or a mount point, and has its own mode. */
static int fill_existing(struct mp_outdir *dir, struct mp_error *err) {
    struct mp_strings names, from = {0}, to = {0};
    if (mp_fs_list(&names, &dir->arena, dir->temporary, err) < 0)
        return -1;
    for (size_t i = 0; i < names.count; i++) {
        MP_PUSH(&dir->arena, &from, mp_path_join(&dir->arena, dir->temporary, names.items[i]));
        MP_PUSH(&dir->arena, &to, mp_path_join(&dir->arena, dir->target, names.items[i]));
        if (mp_fs_exists(to.items[i]))
            return mp_outfile_refuse_existing(to.items[i], err);
    }

    /* All move or none does, so signals wait. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    size_t moved = 0;
    while (moved < from.count && rename(from.items[moved], to.items[moved]) == 0)
        moved++;
    int rc = moved < from.count ? mp_error_errno(err, "cannot write %s", to.items[moved]) : 0;
    for (size_t i = 0; rc < 0 && i < moved; i++)
        (void)rename(to.items[i], from.items[i]);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return rc;
}

int mp_outdir_commit(struct mp_outdir *dir, struct mp_error *err) {
    bool is_flushed = dir->made.count >= MANY_FILES && mp_platform_flush_file_system(dir->temporary);
    for (size_t i = 0; !is_flushed && i < dir->made.count; i++)
        if (flush(dir->made.items[i]) < 0)
            return mp_error_errno(err, "cannot write %s", dir->target);
    const char *parent = mp_path_folder(&dir->arena, dir->temporary);
    if (dir->existed && fill_existing(dir, err) < 0)
        return -1;
    if (!dir->existed && rename(dir->temporary, dir->target) < 0) {
        if (errno == ENOTEMPTY || errno == EEXIST)
            return mp_outfile_refuse_existing(dir->target, err);
        return mp_error_errno(err, "cannot make the folder %s", dir->target);
    }
    return flush(parent) < 0 ? mp_error_errno(err, "cannot write %s", dir->target) : 0;
}

void mp_outdir_free(struct mp_outdir *dir) {
    if (!dir)
        return;
    /* By the list and not by a walk, which needs memory. What was committed has another name by now. */
    for (size_t i = dir->made.count; i > 0; i--)
        (void)remove(dir->made.items[i - 1]);
    mp_arena_free(&dir->arena);
    free(dir);
}
