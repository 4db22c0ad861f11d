// SPDX-License-Identifier: Apache-2.0
/* Waits for a signal, or runs a command against the registry and passes signals on to it. */
#include "server/supervisor.h"

#include "base/platform.h"
#include "base/text.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KILLED_STATUS_BASE = 128 }; /* as shells report it */

void mp_supervisor_begin(struct mp_supervisor *supervisor) {
    sigemptyset(&supervisor->awaited);
    sigaddset(&supervisor->awaited, SIGINT);
    sigaddset(&supervisor->awaited, SIGTERM);
    sigaddset(&supervisor->awaited, SIGQUIT);
    sigaddset(&supervisor->awaited, SIGCHLD);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) != 0 || hangup.sa_handler != SIG_IGN) /* under nohup it stays ignored */
        sigaddset(&supervisor->awaited, SIGHUP);
    signal(SIGCHLD, SIG_DFL); /* where it is ignored, a child's status is thrown away */
    pthread_sigmask(SIG_BLOCK, &supervisor->awaited, &supervisor->original_mask);
}

void mp_supervisor_await_signal(const struct mp_supervisor *supervisor) {
    int signal_number = SIGCHLD;
    while (signal_number == SIGCHLD)
        sigwait(&supervisor->awaited, &signal_number);
}

static char **environment(struct mp_arena *arena, const char *url, const char *token) {
    MP_VEC(char *) variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!mp_text_starts_with(*variable, "MESHPACK_SERVER=") && !mp_text_starts_with(*variable, "MESHPACK_TOKEN=") &&
            !mp_text_starts_with(*variable, "MESHPACK_PROVIDER="))
            MP_PUSH(arena, &variables, *variable);
    MP_PUSH(arena, &variables, mp_arena_printf(arena, "MESHPACK_SERVER=%s", url));
    if (token) {
        MP_PUSH(arena, &variables, mp_arena_printf(arena, "MESHPACK_TOKEN=%s", token));
        MP_PUSH(arena, &variables, mp_arena_strdup(arena, "MESHPACK_PROVIDER=Meshery"));
    }
    MP_PUSH(arena, &variables, NULL);
    return variables.items;
}

/* Gives an errno value. */
static int spawn(pid_t *child, const struct mp_supervisor *supervisor, char *const *command, char *const *variables) {
    posix_spawnattr_t attributes;
    sigset_t defaults; /* this program ignores them, and a child would inherit that */
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    sigaddset(&defaults, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &supervisor->original_mask);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int code = posix_spawnp(child, command[0], NULL, &attributes, command, variables);
    posix_spawnattr_destroy(&attributes);
    return code;
}

static volatile sig_atomic_t signal_to_pass_on;

static void note_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    /* A key pressed on the terminal has reached the child already. */
    bool typed = (number == SIGINT || number == SIGQUIT) && info->si_pid == 0 && info->si_code != SI_USER;
    if (number != SIGCHLD && !typed)
        signal_to_pass_on = number;
}

/* Gives the child's wait status. The signals are blocked except in sigsuspend(), so each is handled alone. */
static int await_child(const struct mp_supervisor *supervisor, pid_t child) {
    struct sigaction action = {.sa_sigaction = note_signal, .sa_mask = supervisor->awaited, .sa_flags = SA_SIGINFO};
    sigset_t while_waiting = supervisor->original_mask;
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&supervisor->awaited, number) == 1) {
            sigaction(number, &action, NULL);
            sigdelset(&while_waiting, number);
        }
    int ended = 0;
    while (waitpid(child, &ended, WNOHANG) == 0) {
        signal_to_pass_on = 0;
        sigsuspend(&while_waiting);
        if (signal_to_pass_on)
            kill(child, signal_to_pass_on);
    }
    return ended;
}

int mp_supervisor_run_command(int *status, const struct mp_supervisor *supervisor, char *const *command,
                              const char *url, const char *token, struct mp_error *err) {
    struct mp_arena arena = {0};
    pid_t child = 0;
    int code = spawn(&child, supervisor, command, environment(&arena, url, token));
    mp_arena_free(&arena);
    if (code != 0) {
        mp_error_format(err, code == ENOENT || code == EACCES ? MP_ERR_USAGE : MP_ERR_SYSTEM, "cannot run %s: %s",
                        command[0], strerror(code));
        return mp_error_help(err, "name a program on PATH; for a shell line, write -- sh -c 'LINE'");
    }
    int ended = await_child(supervisor, child);
    *status = WIFSIGNALED(ended) ? KILLED_STATUS_BASE + WTERMSIG(ended) : WEXITSTATUS(ended);
    return 0;
}
