// SPDX-License-Identifier: Apache-2.0
/* Compares two texts by line and writes a unified diff. */
#include "base/textdiff.h"

#include "base/map.h"

#include <stdbool.h>
#include <string.h>

enum {
    CONTEXT_LINES = 3,
    MAX_EDITS = 64, /* in one search, which then restarts from its best point: this keeps the time linear */
};

/* Equal lines share one of these. */
struct content {
    size_t uses[2];
    size_t index_after;
};

struct line {
    const char *text;
    size_t len; /* with its newline */
    struct content *content;
    bool kept;
};

struct lines {
    struct line *items;
    size_t count;
};

/* A line before and a line after. */
struct point {
    size_t a, b;
};

struct diff {
    struct mp_arena arena;
    struct mp_map contents;
    struct lines a, b;
    /* How far `a` gets with so many edits of which so many are deletions; -1 where that is impossible. */
    long reach[MAX_EDITS + 1][MAX_EDITS + 1];
};

static struct content *content_of(struct diff *diff, const char *text, size_t len) {
    char *key = mp_arena_strndup(&diff->arena, text, len);
    /* Only the last byte can be a newline, so one can stand for a NUL. */
    if (memchr(text, '\0', len)) {
        key = mp_arena_alloc(&diff->arena, len + 2, 1);
        for (size_t i = 0; i < len; i++)
            key[i] = text[i] ? text[i] : '\n';
        key[len] = text[len - 1] == '\n' ? 'n' : '.';
    }
    return mp_map_ensure(&diff->arena, &diff->contents, key, sizeof(struct content));
}

static struct lines split_lines(struct diff *diff, struct mp_diff_text source, int side) {
    struct lines lines = {0};
    for (size_t at = 0; at < source.len;) {
        const char *start = source.text + at;
        const char *newline = memchr(start, '\n', source.len - at);
        size_t len = newline ? (size_t)(newline - start) + 1 : source.len - at;
        struct content *content = content_of(diff, start, len);
        content->uses[side]++;
        content->index_after = lines.count;
        MP_PUSH(&diff->arena, &lines, (struct line){start, len, content, false});
        at += len;
    }
    return lines;
}

static size_t common_run(const struct diff *diff, struct point from, struct point end) {
    size_t run = 0;
    while (from.a + run < end.a && from.b + run < end.b &&
           diff->a.items[from.a + run].content == diff->b.items[from.b + run].content)
        run++;
    return run;
}

/* Where a path stands after its last edit and before the equal lines that follow; false if there is no such path. */
static bool step(const struct diff *diff, struct point end, struct point from, long edits, long deletions,
                 struct point *at, bool *deleted) {
    long by_deleting = deletions > 0 ? diff->reach[edits - 1][deletions - 1] : -1;
    long by_inserting = deletions < edits ? diff->reach[edits - 1][deletions] : -1;
    long shift = (long)from.b - (long)from.a + edits - 2 * deletions;
    by_deleting = by_deleting >= 0 && by_deleting < (long)end.a ? by_deleting + 1 : -1;
    if (by_inserting + shift > (long)end.b)
        by_inserting = -1;
    *deleted = by_deleting > by_inserting;
    long a = *deleted ? by_deleting : by_inserting;
    if (edits == 0)
        a = (long)from.a;
    *at = (struct point){(size_t)a, (size_t)(a + shift)};
    return a >= 0;
}

static void keep_path(struct diff *diff, struct point from, struct point end, long edits, long deletions) {
    for (; edits >= 0; edits--) {
        struct point at;
        bool deleted;
        step(diff, end, from, edits, deletions, &at, &deleted);
        for (; (long)at.a < diff->reach[edits][deletions]; at.a++, at.b++)
            diff->a.items[at.a].kept = diff->b.items[at.b].kept = true;
        deletions -= deleted;
    }
}

/* Myers' greedy search. Marks the lines kept on the way to the furthest point that it reaches, and returns that. */
static struct point advance(struct diff *diff, struct point from, struct point end) {
    struct point best = from;
    long best_edits = 0, best_deletions = 0;
    for (long edits = 0; edits <= MAX_EDITS && (best.a < end.a || best.b < end.b); edits++) {
        for (long deletions = 0; deletions <= edits; deletions++) {
            struct point at;
            bool deleted;
            diff->reach[edits][deletions] = -1;
            if (!step(diff, end, from, edits, deletions, &at, &deleted))
                continue;
            size_t run = common_run(diff, at, end);
            diff->reach[edits][deletions] = (long)(at.a + run);
            if (at.a + at.b + 2 * run > best.a + best.b) {
                best = (struct point){at.a + run, at.b + run};
                best_edits = edits;
                best_deletions = deletions;
            }
        }
    }
    keep_path(diff, from, end, best_edits, best_deletions);
    return best;
}

static void align(struct diff *diff, struct point from, struct point end) {
    while (from.a < end.a && from.b < end.b)
        from = advance(diff, from, end);
}

/* Aligns around the longest ordered run of lines that occur once in each text, found by patience sorting. */
static void align_around_unique_lines(struct diff *diff) {
    size_t *tops = mp_arena_alloc(&diff->arena, diff->a.count + 1, sizeof *tops);
    size_t *previous = mp_arena_alloc(&diff->arena, diff->a.count + 1, sizeof *previous);
    size_t piles = 0;
    for (size_t i = 0; i < diff->a.count; i++) {
        const struct content *content = diff->a.items[i].content;
        if (content->uses[0] != 1 || content->uses[1] != 1)
            continue;
        size_t low = 0, high = piles;
        while (low < high) {
            size_t middle = low + (high - low) / 2;
            if (diff->a.items[tops[middle]].content->index_after < content->index_after)
                low = middle + 1;
            else
                high = middle;
        }
        previous[i] = low ? tops[low - 1] : 0;
        tops[low] = i;
        piles += low == piles;
    }
    struct point end = {diff->a.count, diff->b.count};
    for (size_t i = piles ? tops[piles - 1] : 0; piles > 0; piles--, i = previous[i]) {
        struct point anchor = {i, diff->a.items[i].content->index_after};
        align(diff, anchor, end);
        end = anchor;
    }
    align(diff, (struct point){0, 0}, end);
}

static bool is_changed(const struct lines *lines, size_t index) {
    return index < lines->count && !lines->items[index].kept;
}

static size_t kept_run(const struct diff *diff, struct point at) {
    size_t run = 0;
    while (at.a + run < diff->a.count && !is_changed(&diff->a, at.a + run) && !is_changed(&diff->b, at.b + run))
        run++;
    return run;
}

static bool has_change_at(const struct diff *diff, struct point at) {
    return is_changed(&diff->a, at.a) || is_changed(&diff->b, at.b);
}

static struct point hunk_end(const struct diff *diff, struct point at) {
    for (;;) {
        while (is_changed(&diff->a, at.a))
            at.a++;
        while (is_changed(&diff->b, at.b))
            at.b++;
        size_t run = kept_run(diff, at);
        struct point next = {at.a + run, at.b + run};
        if (run > 2 * CONTEXT_LINES || !has_change_at(diff, next)) {
            run = run < CONTEXT_LINES ? run : CONTEXT_LINES;
            return (struct point){at.a + run, at.b + run};
        }
        at = next;
    }
}

static void write_line(struct mp_buffer *out, char mark, const struct line *line) {
    mp_buffer_putc(out, mark);
    mp_buffer_add(out, line->text, line->len);
    if (line->text[line->len - 1] != '\n')
        mp_buffer_puts(out, "\n\\ No newline at end of file\n");
}

static void write_hunk(struct mp_buffer *out, const struct diff *diff, struct point at, struct point end) {
    mp_buffer_printf(out, "@@ -%zu,%zu +%zu,%zu @@\n", at.a + (end.a > at.a), end.a - at.a, at.b + (end.b > at.b),
                     end.b - at.b);
    while (at.a < end.a || at.b < end.b) {
        if (is_changed(&diff->a, at.a)) {
            write_line(out, '-', &diff->a.items[at.a++]);
        } else if (is_changed(&diff->b, at.b)) {
            write_line(out, '+', &diff->b.items[at.b++]);
        } else {
            write_line(out, ' ', &diff->a.items[at.a++]);
            at.b++;
        }
    }
}

/* An unusual name is quoted as a C string, which `patch` and git read. */
static void write_header(struct mp_buffer *out, const char *mark, const char *name) {
    bool plain = true;
    for (const char *at = name; *at; at++)
        plain = plain && (unsigned char)*at > ' ' && *at != '"' && *at != '\\';
    if (plain) {
        mp_buffer_printf(out, "%s %s\n", mark, name);
        return;
    }
    mp_buffer_printf(out, "%s \"", mark);
    for (const char *at = name; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '"' || *at == '\\')
            mp_buffer_printf(out, "\\%03o", (unsigned)*at);
        else
            mp_buffer_putc(out, *at);
    }
    mp_buffer_puts(out, "\"\n");
}

void mp_textdiff(struct mp_buffer *out, struct mp_diff_text before, struct mp_diff_text after) {
    if (before.len == after.len && (before.len == 0 || memcmp(before.text, after.text, before.len) == 0))
        return;
    struct diff diff = {0};
    diff.a = split_lines(&diff, before, 0);
    diff.b = split_lines(&diff, after, 1);
    align_around_unique_lines(&diff);

    write_header(out, "---", before.name);
    write_header(out, "+++", after.name);
    for (struct point at = {0, 0};;) {
        size_t run = kept_run(&diff, at);
        struct point change = {at.a + run, at.b + run};
        if (!has_change_at(&diff, change))
            break;
        size_t lead = run < CONTEXT_LINES ? run : CONTEXT_LINES;
        at = hunk_end(&diff, change);
        write_hunk(out, &diff, (struct point){change.a - lead, change.b - lead}, at);
    }
    mp_arena_free(&diff.arena);
}
