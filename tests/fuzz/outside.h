// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/entries.h"

/*
 * The world as a target sees it. The linker sends the library's transfers, files, child programs and waits here, so
 * no input reaches a socket, a file or another program.
 */
struct fuzz_outside {
    struct mp_entries files; /* by their exact paths; what is written is dropped */
    /*
     * Named `STATUS|TEXT[|HEADER: VALUE]…`. A request gets the first unused one whose TEXT is in its method and URL, or
     * else the last such one again. With none, the connection is refused.
     */
    struct mp_entries replies;
    /* What the next child programs print. One whose name is a number exits with it. With none left, none is installed.
     */
    struct mp_entries outputs;
    uint64_t used; /* a bit for each reply */
    size_t transfers;
};

/* A target that sets it zeroes it again before it returns. */
extern struct fuzz_outside fuzz_outside;
