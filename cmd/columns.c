// SPDX-License-Identifier: Apache-2.0
/* Sorts tables, and prints them in aligned columns that fit the terminal. */
#include "base/text.h"
#include "base/version.h"
#include "cli.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>

enum { GAP = 2, NARROWEST = 8 }; /* less than that tells nothing, so a tiny terminal wraps instead */

struct row {
    const char **cells;
    size_t columns;
};

static int compare_rows(const void *left, const void *right) {
    const struct row *a = left, *b = right;
    for (size_t i = 0; i < a->columns; i++) {
        struct mp_arena arena = {0};
        /* This puts v1.9 before v1.10, and orders any other text too. */
        int order = mp_semver_compare(mp_text_lower(&arena, a->cells[i]), mp_text_lower(&arena, b->cells[i]));
        mp_arena_free(&arena);
        if (order)
            return order;
    }
    return (a->cells > b->cells) - (a->cells < b->cells);
}

void mp_cli_sort_table(struct mp_strings *cells, size_t columns) {
    size_t count = cells->count / columns - 1, row_size = columns * sizeof *cells->items;
    const char **copy = mp_alloc(cells->count, sizeof *copy);
    struct row *rows = mp_alloc(count + 1, sizeof *rows);
    memcpy(copy, cells->items, cells->count * sizeof *copy);
    for (size_t i = 0; i < count; i++)
        rows[i] = (struct row){copy + (i + 1) * columns, columns};
    mp_sort(rows, count, sizeof *rows, compare_rows);
    for (size_t i = 0; i < count; i++)
        memcpy(cells->items + (i + 1) * columns, rows[i].cells, row_size);
    free(rows);
    free(copy);
}

static size_t width_of(const char *text) {
    return mp_utf8_count(text, strlen(text));
}

static const char *skip_characters(const char *text, size_t count) {
    for (; count; count--)
        for (text++; mp_utf8_continues(*text);)
            text++;
    return text;
}

/* A phrase loses its end. A name or a path loses its middle, since its ends tell it from its neighbours. */
static void add_cell(struct mp_buffer *out, const char *cell, size_t room) {
    size_t width = width_of(cell);
    if (width <= room) {
        mp_buffer_puts(out, cell);
        mp_buffer_repeat(out, ' ', room - width);
        return;
    }
    size_t tail = strchr(cell, ' ') ? 0 : room / 2;
    mp_buffer_add(out, cell, (size_t)(skip_characters(cell, room - tail - 1) - cell));
    mp_buffer_printf(out, "…%s", skip_characters(cell, width - tail));
}

/* Narrows the widest columns until the table fits. Says whether that cut anything. */
static bool fit(size_t *widths, size_t columns, size_t room, bool starts_with_id) {
    size_t total = GAP * (columns - 1);
    for (size_t i = 0; i < columns; i++)
        total += widths[i];
    /* Part of an id is of no use, so that column goes first, and whole. */
    bool cut = total > room && starts_with_id;
    if (cut) {
        total -= widths[0] + GAP;
        widths[0] = 0;
    }
    for (; total > room; total--) {
        size_t widest = 0;
        for (size_t i = 1; i < columns; i++)
            widest = widths[i] > widths[widest] ? i : widest;
        if (widths[widest] <= NARROWEST)
            break;
        widths[widest]--;
        cut = true;
    }
    return cut;
}

void mp_cli_table(struct mp_cli *cli, const struct mp_strings *cells, size_t columns) {
    struct mp_arena arena = {0};
    struct mp_buffer table = {0};
    size_t *widths = mp_arena_alloc(&arena, columns, sizeof *widths);
    const char **printable = mp_arena_alloc(&arena, cells->count, sizeof *printable);
    for (size_t i = 0; i < cells->count; i++) {
        mp_text_add_printable(&table, cells->items[i], strlen(cells->items[i]));
        printable[i] = mp_buffer_finish(&table, &arena);
        size_t width = width_of(printable[i]);
        widths[i % columns] = width > widths[i % columns] ? width : widths[i % columns];
    }
    size_t room = mp_cli_for_people(cli) ? mp_terminal_width(stdout) : 0;
    bool cut = room && cells->count && fit(widths, columns, room, mp_text_equal(cells->items[0], "ID"));
    for (size_t i = 0; i < cells->count; i++) {
        if (cut && i % columns == 0 && widths[0] == 0)
            continue;
        add_cell(&table, printable[i], widths[i % columns]);
        if ((i + 1) % columns) {
            mp_buffer_repeat(&table, ' ', GAP);
            continue;
        }
        while (table.len && table.data[table.len - 1] == ' ')
            table.len--;
        mp_buffer_putc(&table, '\n');
    }
    mp_buffer_puts(&table, cut ? "(cut to fit; add `| cat` to see all)\n" : "");
    mp_cli_write(cli, table.data, table.len);
    mp_buffer_free(&table);
    mp_arena_free(&arena);
}
