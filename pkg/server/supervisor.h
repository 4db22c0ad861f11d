// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"

#include <signal.h>

/* How long a registry runs: until a signal, or until a command ends. */
struct mp_supervisor {
    sigset_t awaited;
    sigset_t original_mask;
};

/* Blocks the signals that will be awaited, for good. Call it before any thread starts, so that none takes them. */
void mp_supervisor_begin(struct mp_supervisor *supervisor);
/* Returns on SIGINT, SIGTERM, SIGHUP or SIGQUIT. */
void mp_supervisor_await_signal(const struct mp_supervisor *supervisor);
/*
 * Runs a command with the registry's URL and token (or NULL) in its environment, and passes signals on to it. The
 * status is the command's, or 128 plus the signal that killed it.
 */
int mp_supervisor_run_command(int *status, const struct mp_supervisor *supervisor, char *const *command,
                              const char *url, const char *token, struct mp_error *err);
