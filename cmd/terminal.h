// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/buffer.h"
#include "base/progress.h"

#include <stdbool.h>
#include <stdio.h>

/* Standard output and error, kept in order and clear of the progress bar. Safe from several threads. */
struct mp_terminal;

struct mp_terminal *mp_terminal_new(void);
void mp_terminal_free(struct mp_terminal *terminal);
struct mp_progress mp_terminal_progress(struct mp_terminal *terminal);

bool mp_terminal_wants_colour(FILE *stream);
/* In columns; 0 if the stream is no terminal, or one that does not say. */
size_t mp_terminal_width(FILE *stream);
/* Writes the text and frees it. */
void mp_terminal_put(struct mp_terminal *terminal, FILE *stream, struct mp_buffer *text);
void mp_terminal_put_line(struct mp_terminal *terminal, FILE *stream, const char *line);
/* The errno of the first write to stdout that failed, or 0. */
int mp_terminal_output_error(const struct mp_terminal *terminal);
