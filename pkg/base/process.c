// SPDX-License-Identifier: Apache-2.0
/* Runs a child process, feeds its input and captures its output. */
#include "base/process.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, READ_STEP = 64 << 10 };

/* The two ends of each standard stream's pipe, or -1. */
struct pipes {
    int parent[STREAMS];
    int child[STREAMS];
};

static void close_end(int *fd) {
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* Returns 0 or an errno value. */
static int spawn(pid_t *pid, struct pipes *pipes, const struct mp_process_options *options) {
    int streams = options->inherit_stderr ? STDERR_FILENO : STREAMS;
    for (int i = 0; i < streams; i++) {
        int ends[2];
        if (pipe(ends) < 0)
            return errno;
        pipes->parent[i] = ends[i == STDIN_FILENO];
        pipes->child[i] = ends[i != STDIN_FILENO];
        fcntl(pipes->child[i], F_SETFD, FD_CLOEXEC);
        fcntl(pipes->parent[i], F_SETFD, FD_CLOEXEC);
        fcntl(pipes->parent[i], F_SETFL, O_NONBLOCK);
    }
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    if (code)
        return code;
    for (int i = 0; code == 0 && i < streams; i++)
        code = posix_spawn_file_actions_adddup2(&actions, pipes->child[i], i);
    if (code == 0 && options->folder)
        code = posix_spawn_file_actions_addchdir_np(&actions, options->folder);
    if (code == 0)
        code = posix_spawnp(pid, options->argv[0], &actions, NULL, (char *const *)options->argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static void read_some(struct mp_buffer *buffer, int *fd) {
    ssize_t got = read(*fd, mp_buffer_reserve(buffer, READ_STEP), READ_STEP);
    mp_buffer_set_len(buffer, buffer->len + (got > 0 ? (size_t)got : 0));
    if (got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN))
        close_end(fd);
}

/* Serves all streams at once, so that no full pipe can block the child. Ends when it has closed its outputs. */
static int exchange(struct mp_process *process, int fds[STREAMS], const struct mp_process_options *options,
                    struct mp_error *err) {
    const char *program = options->argv[0];
    size_t limit = options->output_limit ? options->output_limit : MP_LIMIT_MODEL_BYTES;
    size_t sent = 0;
    while (fds[STDOUT_FILENO] >= 0 || fds[STDERR_FILENO] >= 0) {
        if (sent == options->input_len)
            close_end(&fds[STDIN_FILENO]);
        struct pollfd polled[STREAMS] = {{fds[0], POLLOUT}, {fds[1], POLLIN}, {fds[2], POLLIN}};
        int ready = poll(polled, STREAMS, options->timeout_ms ? options->timeout_ms : -1);
        if (ready == 0)
            return mp_error_set(err, MP_ERR_SYSTEM, "%s gave no answer for %g s", program, options->timeout_ms / 1e3);
        if (ready < 0 && errno != EINTR)
            return mp_error_errno(err, "cannot wait for %s", program);
        if (polled[STDIN_FILENO].revents) {
            ssize_t written = write(fds[STDIN_FILENO], options->input + sent, options->input_len - sent);
            sent += written > 0 ? (size_t)written : 0;
        }
        if (polled[STDOUT_FILENO].revents)
            read_some(&process->out, &fds[STDOUT_FILENO]);
        if (polled[STDERR_FILENO].revents)
            read_some(&process->errors, &fds[STDERR_FILENO]);
        if (process->out.len > limit || process->errors.len > limit)
            return mp_error_set(err, MP_ERR_SYSTEM, "%s wrote more than the limit of %zu bytes", program, limit);
    }
    return 0;
}

static int supervise(struct mp_process *process, pid_t pid, struct pipes *pipes,
                     const struct mp_process_options *options, struct mp_error *err) {
    const char *program = options->argv[0];
    /* The child's end of its input stays open here, so that writing to a child that has left raises no SIGPIPE. */
    close_end(&pipes->child[STDOUT_FILENO]);
    close_end(&pipes->child[STDERR_FILENO]);
    int rc = exchange(process, pipes->parent, options, err);
    close_end(&pipes->parent[STDIN_FILENO]);
    if (rc < 0)
        kill(pid, SIGKILL);
    process->outcome = rc < 0 ? MP_PROCESS_STOPPED : MP_PROCESS_FAILED;
    int status = 0;
    while (waitpid(pid, &status, 0) < 0)
        if (errno != EINTR)
            return mp_error_errno(err, "cannot wait for %s", program);
    if (rc < 0)
        return -1;
    if (!WIFEXITED(status))
        return mp_error_set(err, MP_ERR_SYSTEM, "%s was ended by signal %d", program, WTERMSIG(status));
    process->exit_status = WEXITSTATUS(status);
    if (process->exit_status == 0) {
        process->outcome = MP_PROCESS_SUCCEEDED;
        return 0;
    }
    const char *reason = mp_buffer_text(&process->errors);
    reason += strspn(reason, "\r\n");
    if (!*reason)
        return mp_error_set(err, MP_ERR_SYSTEM, "%s failed with status %d", program, process->exit_status);
    return mp_error_set(err, MP_ERR_SYSTEM, "%s failed: %.*s", program, (int)strcspn(reason, "\r\n"), reason);
}

int mp_process_run(struct mp_process *process, const struct mp_process_options *options, struct mp_error *err) {
    const char *program = options->argv[0];
    struct pipes pipes = {{-1, -1, -1}, {-1, -1, -1}};
    pid_t pid = 0;
    *process = (struct mp_process){.outcome = MP_PROCESS_NOT_STARTED, .exit_status = -1};
    process->start_errno = spawn(&pid, &pipes, options);
    int rc = 0;
    if (process->start_errno == 0) {
        rc = supervise(process, pid, &pipes, options, err);
    } else if (options->folder && !mp_fs_is_folder(options->folder)) {
        rc = mp_error_set(err, MP_ERR_SYSTEM, "cannot run %s in %s, which is not a folder", program, options->folder);
    } else if (process->start_errno == ENOENT) {
        process->outcome = MP_PROCESS_NOT_INSTALLED;
        rc = mp_error_set(err, MP_ERR_SYSTEM, "%s is not installed, or not in PATH", program);
    } else {
        rc = mp_error_set(err, MP_ERR_SYSTEM, "cannot run %s: %s", program, strerror(process->start_errno));
    }
    for (int i = 0; i < STREAMS; i++) {
        close_end(&pipes.parent[i]);
        close_end(&pipes.child[i]);
    }
    return rc;
}

void mp_process_free(struct mp_process *process) {
    mp_buffer_free(&process->out);
    mp_buffer_free(&process->errors);
}
