// SPDX-License-Identifier: Apache-2.0
/*
 * A library for LD_PRELOAD (glibc) that makes one thing go wrong while main() runs. FAULT_AT numbers the call, from 1:
 *
 *   FAULT=kill     SIGKILL at that call that changes a file; a write is cut in half first
 *   FAULT=term     the same with SIGTERM
 *   FAULT=full     that call and all later ones fail with ENOSPC, but for removals
 *   FAULT=io       that call alone fails with EIO
 *   FAULT=memory   that allocation fails
 *
 * With FAULT_AT=0 nothing does, and the number of such calls goes to stderr.
 */

#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum fault { NONE, KILL, TERM, FULL, IO, MEMORY };

static _Atomic(enum fault) fault;
static unsigned long fault_at;
static atomic_ulong calls;

static bool change_fails(bool needs_space) {
    if (fault == NONE || fault == MEMORY)
        return false;
    unsigned long call = ++calls;
    if (call == fault_at && (fault == KILL || fault == TERM))
        raise(fault == KILL ? SIGKILL : SIGTERM);
    bool fails = fault == FULL ? needs_space && fault_at && call >= fault_at : fault == IO && call == fault_at;
    if (fails)
        errno = fault == FULL ? ENOSPC : EIO;
    return fails;
}

static bool allocation_fails(void) {
    if (fault != MEMORY || ++calls != fault_at)
        return false;
    errno = ENOMEM;
    return true;
}

static bool is_output_file(int fd) {
    struct stat status;
    return fd > STDERR_FILENO && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
           (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name): glibc's names */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

void *malloc(size_t size) {
    return allocation_fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return allocation_fails() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size) {
    return allocation_fails() ? NULL : __libc_realloc(memory, size);
}

int open64(const char *path, int flags, ...) {
    va_list args;
    va_start(args, flags);
    mode_t mode = (flags & O_CREAT) ? va_arg(args, mode_t) : 0;
    va_end(args);
    return (flags & O_ACCMODE) != O_RDONLY && change_fails(true) ? -1 : openat64(AT_FDCWD, path, flags, mode);
}

ssize_t write(int fd, const void *data, size_t len) {
    if (!is_output_file(fd))
        return syscall(SYS_write, fd, data, len);
    ssize_t first = syscall(SYS_write, fd, data, len / 2);
    if (first < 0 || change_fails(true))
        return -1;
    ssize_t second = syscall(SYS_write, fd, (const char *)data + first, len - (size_t)first);
    return second < 0 ? first : first + second;
}

/* SQLite writes its pages with this. */
ssize_t pwrite64(int fd, const void *data, size_t len, off64_t offset) {
    ssize_t first = syscall(SYS_pwrite64, fd, data, len / 2, offset);
    if (first < 0 || change_fails(true))
        return -1;
    ssize_t second = syscall(SYS_pwrite64, fd, (const char *)data + first, len - (size_t)first, offset + first);
    return second < 0 ? first : first + second;
}

/* No power is lost here, so the flush itself would only make the tests slow. */
int fsync(int fd) {
    (void)fd;
    return change_fails(true) ? -1 : 0;
}

int fdatasync(int fd) {
    return fsync(fd);
}

/* Over NFS, it is close() that reports a full disk. */
int close(int fd) {
    bool is_output = is_output_file(fd);
    return syscall(SYS_close, fd) < 0 || (is_output && change_fails(true)) ? -1 : 0;
}

int mkdir(const char *path, mode_t mode) {
    return change_fails(true) ? -1 : mkdirat(AT_FDCWD, path, mode);
}

int rename(const char *from, const char *to) {
    return change_fails(true) ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int unlink(const char *path) {
    return change_fails(false) ? -1 : unlinkat(AT_FDCWD, path, 0);
}

typedef int main_function(int argc, char **argv, char **env);
typedef int start_function(main_function *program, int argc, char **argv, void *init, void *fini, void *loader_fini,
                           void *stack_end);
start_function __libc_start_main;

static main_function *real_main;

static int main_with_fault(int argc, char **argv, char **env) {
    static const char *const names[] = {
        [KILL] = "kill", [TERM] = "term", [FULL] = "full", [IO] = "io", [MEMORY] = "memory"};
    const char *name = getenv("FAULT"), *at = getenv("FAULT_AT");
    fault_at = at ? strtoul(at, NULL, 10) : 0;
    for (enum fault kind = KILL; name && kind <= MEMORY; kind++)
        if (strcmp(name, names[kind]) == 0)
            fault = kind;
    int status = real_main(argc, argv, env);
    fault = NONE;
    if (!fault_at)
        fprintf(stderr, "calls: %lu\n", (unsigned long)calls);
    return status;
}

int __libc_start_main(main_function *program, int argc, char **argv, void *init, void *fini, void *loader_fini,
                      void *stack_end) {
    start_function *start;
    void *symbol = dlsym(RTLD_NEXT, "__libc_start_main");
    memcpy(&start, &symbol, sizeof start);
    real_main = program;
    return start(main_with_fault, argc, argv, init, fini, loader_fini, stack_end);
}
/* NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
