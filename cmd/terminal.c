// SPDX-License-Identifier: Apache-2.0
/* Writes to the standard streams from any thread, around a progress bar. */
#include "terminal.h"

#include "base/clock.h"
#include "base/text.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_CELLS = 20, USUAL_WIDTH = 80, FRAME_MS = 200 };
static const char erase_line[] = "\r\033[K";

struct mp_terminal {
    pthread_mutex_t lock;
    bool draws_bars, bar_visible;
    long long started, drawn;
    size_t last_done;
    int output_error;
};

static bool is_capable(FILE *stream) {
    return isatty(fileno(stream)) && !mp_text_equal(getenv("TERM"), "dumb");
}

bool mp_terminal_wants_colour(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    return is_capable(stream) && !(no_colour && *no_colour);
}

size_t mp_terminal_width(FILE *stream) {
    struct winsize size = {0};
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

struct mp_terminal *mp_terminal_new(void) {
    struct mp_terminal *terminal = mp_alloc(1, sizeof *terminal);
    pthread_mutex_init(&terminal->lock, NULL);
    terminal->draws_bars = is_capable(stderr);
    terminal->last_done = SIZE_MAX;
    return terminal;
}

static void erase_bar(struct mp_terminal *terminal) {
    if (terminal->bar_visible)
        fputs(erase_line, stderr);
    terminal->bar_visible = false;
}

void mp_terminal_free(struct mp_terminal *terminal) {
    erase_bar(terminal);
    pthread_mutex_destroy(&terminal->lock);
    free(terminal);
}

void mp_terminal_put(struct mp_terminal *terminal, FILE *stream, struct mp_buffer *text) {
    pthread_mutex_lock(&terminal->lock);
    if (text->len)
        erase_bar(terminal);
    bool written = fwrite(mp_buffer_text(text), 1, text->len, stream) == text->len && fflush(stream) == 0;
    if (!written && stream == stdout && !terminal->output_error)
        terminal->output_error = errno;
    pthread_mutex_unlock(&terminal->lock);
    mp_buffer_free(text);
}

void mp_terminal_put_line(struct mp_terminal *terminal, FILE *stream, const char *line) {
    struct mp_buffer text = {0};
    mp_text_add_printable(&text, line, strlen(line));
    mp_buffer_putc(&text, '\n');
    mp_terminal_put(terminal, stream, &text);
}

int mp_terminal_output_error(const struct mp_terminal *terminal) {
    return terminal->output_error;
}

static const char *amount(struct mp_arena *arena, enum mp_progress_unit unit, size_t count) {
    return unit == MP_PROGRESS_BYTES ? mp_text_size(arena, count) : mp_arena_printf(arena, "%zu", count);
}

static void describe(struct mp_buffer *line, enum mp_progress_unit unit, size_t done, size_t total, double seconds) {
    struct mp_arena arena = {0};
    bool has_end = total && done <= total;
    if (has_end) {
        size_t filled = BAR_CELLS * done / total;
        mp_buffer_puts(line, "  [");
        mp_buffer_repeat(line, '#', filled);
        mp_buffer_repeat(line, '-', BAR_CELLS - filled);
        mp_buffer_printf(line, "] %3zu%%", 100 * done / total);
    }
    mp_buffer_printf(line, "  %s", amount(&arena, unit, done));
    if (has_end)
        mp_buffer_printf(line, "/%s", amount(&arena, unit, total));
    if (has_end && done && done < total)
        mp_buffer_printf(line, "  %.0fs left", seconds * (double)(total - done) / (double)done);
    mp_arena_free(&arena);
}

/* Cuts the line to the terminal's width, since one that wraps cannot be redrawn. */
static void draw(struct mp_buffer *line) {
    size_t width = mp_terminal_width(stderr);
    width = width ? width : USUAL_WIDTH;
    size_t len = line->len < width ? line->len : mp_utf8_start(line->data, width - 1);
    fprintf(stderr, "%s%.*s", erase_line, (int)len, line->data);
}

/* Work that ends within a frame shows no bar. */
static void update(void *context, const char *label, enum mp_progress_unit unit, size_t done, size_t total) {
    struct mp_terminal *terminal = context;
    if (!terminal->draws_bars)
        return;
    pthread_mutex_lock(&terminal->lock);
    long long time = mp_clock_now();
    if (done < terminal->last_done && (done == 0 || unit == MP_PROGRESS_BYTES || !terminal->bar_visible)) {
        terminal->started = time;
        terminal->drawn = time;
    }
    terminal->last_done = done;
    if (time - terminal->drawn >= FRAME_MS) {
        struct mp_buffer line = {0};
        mp_text_add_printable(&line, label, strlen(label));
        describe(&line, unit, done, total, (double)(time - terminal->started) / 1000);
        draw(&line);
        mp_buffer_free(&line);
        terminal->drawn = time;
        terminal->bar_visible = true;
    }
    pthread_mutex_unlock(&terminal->lock);
}

static void say(void *terminal, const char *line) {
    mp_terminal_put_line(terminal, stderr, line);
}

struct mp_progress mp_terminal_progress(struct mp_terminal *terminal) {
    return (struct mp_progress){.update = update, .say = say, .context = terminal};
}
