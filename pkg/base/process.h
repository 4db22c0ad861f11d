// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <stdbool.h>

struct mp_process_options {
    const char *const *argv; /* ends with NULL; the first is looked up in PATH. No shell is involved. */
    const char *folder;      /* where the child runs; NULL for the current folder */
    const char *input;       /* its standard input, which is otherwise empty */
    size_t input_len;
    size_t output_limit; /* for each of the two streams; 0 for MP_LIMIT_MODEL_BYTES */
    int timeout_ms;      /* how long it may stay silent; 0 for ever */
    bool inherit_stderr; /* for a child that talks to the user */
};

enum mp_process_outcome {
    MP_PROCESS_SUCCEEDED,
    MP_PROCESS_NOT_INSTALLED,
    MP_PROCESS_NOT_STARTED, /* for another reason, such as a missing permission */
    MP_PROCESS_FAILED,      /* it exited with another status than 0, or a signal ended it */
    MP_PROCESS_STOPPED,     /* it was killed, past the output limit or the timeout */
};

struct mp_process {
    enum mp_process_outcome outcome;
    int start_errno; /* why it did not start; else 0 */
    int exit_status; /* -1 unless it exited by itself */
    struct mp_buffer out;
    struct mp_buffer errors;
};

/*
 * Runs a child to its end. Any outcome but success is MP_ERR_SYSTEM; the message of a failure quotes the first line of
 * the child's standard error, and never its output. Call mp_process_free() whatever the result.
 */
int mp_process_run(struct mp_process *process, const struct mp_process_options *options, struct mp_error *err);
void mp_process_free(struct mp_process *process);
