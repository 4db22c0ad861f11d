// SPDX-License-Identifier: Apache-2.0
/* Finds the CRDs in a Helm template, and decides whether its actions can be dropped without changing them. */
#include "chart/template.h"

#include "base/limits.h"
#include "base/text.h"
#include "crd/names.h"
#include "crd/read.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A line that is not blank. */
struct line {
    size_t start, content, end; /* `content` is past the indentation, and `end` before trailing space */
    bool is_essential;          /* a component may depend on it */
    size_t section_indent;      /* if it is not: that of the key that it lies under, such as metadata or conversion */
};

/* Where an action lies among the essential lines. */
struct place {
    size_t essential_before; /* bytes, in the whole template */
    size_t crds_before;      /* that have started */
    bool is_inside;          /* between the essential lines of one CRD */
};

struct reader {
    struct mp_arena *arena;
    struct mp_template *result;
    const char *text;
    MP_VEC(struct line) lines; /* of the current document */
    size_t top;                /* its indentation */
    struct place *places;      /* one for each action */
    size_t next_action;
    size_t essential;
    struct mp_buffer plain;
    size_t copied; /* how much of the text `plain` covers */
};

static size_t indent_of(const struct line *line) {
    return line->content - line->start;
}

/* What follows `key:` on the line, or NULL if it has another key. */
static const char *value_of(const struct reader *r, const struct line *line, const char *key) {
    const char *at = r->text + line->content;
    at += strspn(at, "\"'");
    if (!mp_text_starts_with(at, key))
        return NULL;
    at += strlen(key);
    at += strspn(at, "\"' ");
    return *at == ':' ? at + 1 + strspn(at + 1, " \"'") : NULL;
}

static const char *word_at(struct mp_arena *arena, const char *at) {
    return mp_arena_strndup(arena, at, strcspn(at, " \t\r\n\"',}#"));
}

static bool is_comment(const struct reader *r, const struct line *line) {
    return r->text[line->content] == '#';
}

enum shape { OTHER, CRD, HOLDS_CRDS };

/* A List, JSON or a fragment holds CRDs in a layout that is not followed here, so all of it is essential. */
static enum shape shape_of(const struct reader *r) {
    bool has_other_kind = false, has_kind = false, has_api = false, names_crd = false, has_names = false;
    for (size_t i = 0; i < r->lines.count; i++) {
        const struct line *line = &r->lines.items[i];
        const char *kind = value_of(r, line, "kind"), *api = value_of(r, line, "apiVersion");
        const char *content = r->text + line->content;
        size_t len = line->end - line->content;
        if (kind && indent_of(line) == r->top) {
            kind = word_at(r->arena, kind);
            if (mp_text_equal(kind, MP_KIND_CRD))
                return CRD;
            has_kind = true;
            has_other_kind |= *kind && !mp_text_ends_with(kind, "List");
        }
        has_api |= api && indent_of(line) == r->top && mp_text_starts_with(api, "apiextensions.k8s.io/");
        names_crd |= !is_comment(r, line) && memmem(content, len, MP_KIND_CRD, strlen(MP_KIND_CRD));
        has_names |= value_of(r, line, "names") || memmem(content, len, "\"names\":", strlen("\"names\":"));
    }
    if (has_other_kind)
        return OTHER;
    return (names_crd && has_names) || (has_api && has_kind) ? HOLDS_CRDS : OTHER;
}

/* apiVersion, kind and spec are essential, but for spec.conversion. Gives the line with `spec:`, or NULL. */
static const struct line *mark_essential(struct reader *r, struct mp_template_crd *crd) {
    const struct line *spec = NULL;
    struct line state = {.section_indent = r->top};
    size_t member_indent = 0, names_indent = 0;
    bool in_spec = false, in_names = false;
    for (size_t i = 0; i < r->lines.count; i++) {
        struct line *line = &r->lines.items[i];
        size_t indent = indent_of(line);
        bool starts_member = !is_comment(r, line) && r->text[line->content] != '-';
        if (starts_member && indent == r->top) {
            in_spec = value_of(r, line, "spec") != NULL;
            spec = in_spec && !spec ? line : spec;
            state.is_essential = in_spec || value_of(r, line, "kind") || value_of(r, line, "apiVersion");
            state.section_indent = indent;
            member_indent = 0;
            in_names = false;
        } else if (starts_member && in_spec && (!member_indent || indent <= member_indent)) {
            member_indent = indent;
            state.is_essential = !value_of(r, line, "conversion");
            state.section_indent = indent;
            in_names = value_of(r, line, "names") != NULL;
            names_indent = 0;
        } else if (starts_member && in_names && (!names_indent || indent == names_indent)) {
            names_indent = indent;
            if (value_of(r, line, "kind"))
                crd->kind = word_at(r->arena, value_of(r, line, "kind"));
        }
        /* A deeper comment may be a line of a description. */
        line->is_essential = state.is_essential && (!is_comment(r, line) || (in_spec && indent > member_indent));
        line->section_indent = state.is_essential ? SIZE_MAX : state.section_indent;
    }
    return spec;
}

/* The indentation that `indent N` or `nindent N` gives the output, or else `fallback`. */
static size_t output_indent(const struct mp_action *action, size_t fallback) {
    for (const char *at = strstr(action->body, "indent "); at; at = strstr(at + 1, "indent "))
        fallback = strtoul(at + strlen("indent "), NULL, 10);
    return fallback;
}

static bool shares_line(const struct reader *r, const struct line *line, size_t offset) {
    return offset <= line->end || line->end + strspn(r->text + line->end, " \t\r") >= offset;
}

/* `line` is the last one that starts before the action, or NULL. */
static bool is_safe_output(const struct reader *r, const struct mp_action *action, const struct line *line,
                           const struct line *spec) {
    bool is_on_line = line && shares_line(r, line, action->offset);
    if (is_on_line && line->is_essential)
        return false;
    if (is_on_line && is_comment(r, line))
        return true;
    if (spec && action->offset < spec->start)
        return true;
    return line && output_indent(action, is_on_line ? SIZE_MAX : action->column) > line->section_indent;
}

static void note_unsafe(struct mp_template *result, const struct mp_action *action) {
    if (!result->unsafe || action < result->unsafe)
        result->unsafe = action;
}

/* Places the actions up to `end`, which are those of the current document. */
static void place_actions(struct reader *r, size_t end, const struct line *spec, struct mp_template_crd *crd) {
    struct mp_template *result = r->result;
    size_t total = 0, passed = 0, next = 0;
    for (size_t i = 0; i < r->lines.count; i++)
        if (r->lines.items[i].is_essential)
            total += r->lines.items[i].end - r->lines.items[i].content;
    for (; r->next_action < result->actions.items.count; r->next_action++) {
        const struct mp_action *action = &result->actions.items.items[r->next_action];
        if (action->offset > end)
            break;
        for (; next < r->lines.count && r->lines.items[next].start <= action->offset; next++)
            if (r->lines.items[next].is_essential)
                passed += r->lines.items[next].end - r->lines.items[next].content;
        const struct line *line = next ? &r->lines.items[next - 1] : NULL;
        size_t before = passed;
        if (line && line->is_essential && action->offset < line->end)
            before -= line->end - (action->offset > line->content ? action->offset : line->content);
        r->places[r->next_action] =
            (struct place){r->essential + before, result->crds.count + (before > 0), before > 0 && before < total};
        if (!crd || action->kind != MP_ACTION_OUTPUT)
            continue;
        if (spec && line && line > spec && shares_line(r, line, action->offset) && value_of(r, line, "kind"))
            crd->kind = NULL;
        if (!is_safe_output(r, action, line, spec))
            note_unsafe(result, action);
    }
    r->essential += total;
}

/* Copies the text up to `end`, or only its line breaks. */
static void copy_text(struct reader *r, size_t end, bool keep) {
    if (keep)
        mp_buffer_add(&r->plain, r->text + r->copied, end - r->copied);
    for (size_t i = r->copied; !keep && i < end; i++)
        if (r->text[i] == '\n')
            mp_buffer_putc(&r->plain, '\n');
    r->copied = end;
}

/*
 * Without its actions the rest of `metadata` may be no valid YAML. So only its name and the one annotation that a
 * component records are kept.
 */
static void copy_crd(struct reader *r) {
    bool in_metadata = false, has_name = false, has_approval = false, follows_essential = false;
    size_t member_indent = 0;
    for (size_t i = 0; i < r->lines.count; i++) {
        const struct line *line = &r->lines.items[i];
        copy_text(r, line->start, follows_essential && line->is_essential);
        copy_text(r, line->end + strcspn(r->text + line->end, "\n"), line->is_essential);
        follows_essential = line->is_essential;
        const char *name = value_of(r, line, "name"), *approval = value_of(r, line, MP_ANNOTATION_APPROVED);
        if (is_comment(r, line))
            continue;
        if (indent_of(line) == r->top) {
            in_metadata = !line->is_essential && !member_indent && value_of(r, line, "metadata");
            if (in_metadata)
                mp_buffer_printf(&r->plain, "%*smetadata:", (int)r->top, "");
            continue;
        }
        if (!in_metadata)
            continue;
        member_indent = member_indent ? member_indent : indent_of(line);
        if (name && !has_name && indent_of(line) == member_indent) {
            mp_buffer_printf(&r->plain, "%*s  name: '%s'", (int)r->top, "", word_at(r->arena, name));
            has_name = true;
        } else if (approval && !has_approval) {
            size_t len = strcspn(approval, "\r\n\"'");
            mp_buffer_printf(&r->plain, "%*s  annotations: {" MP_ANNOTATION_APPROVED ": '%.*s'}", (int)r->top, "",
                             (int)len, approval);
            has_approval = true;
        }
    }
}

static void read_document(struct reader *r, size_t end) {
    r->top = SIZE_MAX;
    for (size_t i = 0; i < r->lines.count; i++)
        if (!is_comment(r, &r->lines.items[i]) && indent_of(&r->lines.items[i]) < r->top)
            r->top = indent_of(&r->lines.items[i]);
    enum shape shape = shape_of(r);
    struct mp_template_crd crd = {0};
    const struct line *spec = shape == CRD ? mark_essential(r, &crd) : NULL;
    for (size_t i = 0; shape == HOLDS_CRDS && i < r->lines.count; i++) {
        r->lines.items[i].is_essential = true;
        r->lines.items[i].section_indent = SIZE_MAX;
    }
    size_t first_action = r->next_action;
    place_actions(r, end, spec, shape == OTHER ? NULL : &crd);
    bool has_action_inside = false;
    for (size_t i = first_action; i < r->next_action; i++)
        has_action_inside |= r->places[i].is_inside || r->result->actions.items.items[i].kind == MP_ACTION_OUTPUT;
    if (crd.kind && !*crd.kind)
        crd.kind = NULL;
    if (shape != OTHER) {
        MP_PUSH(r->arena, &r->result->crds, crd);
        if (has_action_inside)
            copy_crd(r);
    }
    copy_text(r, end, shape != OTHER);
    r->lines.count = 0;
}

static void read_documents(struct reader *r) {
    size_t len = r->result->actions.len;
    for (size_t start = 0; start < len;) {
        const char *at = r->text + start;
        size_t next = start + strcspn(at, "\n");
        struct line line = {start, start + strspn(at, " \t\r"), next};
        while (line.end > line.content && strchr(" \t\r", r->text[line.end - 1]))
            line.end--;
        if (mp_text_starts_with(at, "---") && strchr(" \t\r\n", at[3])) {
            read_document(r, start);
            copy_text(r, start + 3, true);
        } else if (line.end > line.content) {
            MP_PUSH(r->arena, &r->lines, line);
        }
        start = next + 1;
    }
    read_document(r, len);
}

/* A block whose end has not come yet. */
struct block {
    size_t open, arm; /* the actions that started it and its current arm */
    bool has_crds, has_crds_otherwise;
};

/* An arm is harmless if it holds nothing essential, or only whole CRDs. */
static void close_arm(struct reader *r, struct block *block, size_t end) {
    const struct mp_action *actions = r->result->actions.items.items;
    const struct place *from = &r->places[block->arm], *to = &r->places[end];
    if (from->essential_before == to->essential_before)
        return;
    bool is_whole = !from->is_inside && !to->is_inside;
    if (!is_whole || actions[block->open].kind == MP_ACTION_DEFINE)
        note_unsafe(r->result, &actions[block->open]);
    block->has_crds |= is_whole;
    block->has_crds_otherwise |= block->arm != block->open;
    for (size_t i = from->crds_before; is_whole && i < to->crds_before && i < r->result->crds.count; i++)
        MP_PUSH(r->arena, &r->result->crds.items[i].conditions, &actions[block->arm]);
}

static void read_blocks(struct reader *r) {
    struct mp_template *result = r->result;
    MP_VEC(struct block) blocks = {0};
    for (size_t i = 0; i < result->actions.items.count && !result->broken_line; i++) {
        const struct mp_action *action = &result->actions.items.items[i];
        if (action->kind == MP_ACTION_OUTPUT || action->kind == MP_ACTION_SILENT)
            continue;
        bool opens = action->kind != MP_ACTION_ELSE && action->kind != MP_ACTION_END;
        bool is_too_deep = opens && blocks.count == MP_LIMIT_DEPTH, is_unmatched = !opens && blocks.count == 0;
        if (is_too_deep || is_unmatched) {
            result->broken_line = action->line;
            return;
        }
        if (opens) {
            MP_PUSH(r->arena, &blocks, (struct block){i, i});
            continue;
        }
        struct block *block = &blocks.items[blocks.count - 1];
        const struct mp_action *open = &result->actions.items.items[block->open];
        close_arm(r, block, i);
        if (action->kind == MP_ACTION_ELSE) {
            block->arm = i;
            continue;
        }
        blocks.count--;
        /* A template that takes its CRDs from elsewhere is switched by its outermost conditions. */
        bool wraps_all = result->crds.count == 0 && blocks.count == 0 && block->arm == block->open;
        if (open->kind == MP_ACTION_IF && (wraps_all || (block->has_crds && !block->has_crds_otherwise)))
            MP_PUSH(r->arena, &result->switches, open);
    }
    if (blocks.count && !result->broken_line)
        result->broken_line = result->actions.items.items[blocks.items[0].open].line;
}

static int compare_actions(const void *a, const void *b) {
    const struct mp_action *left = *(const struct mp_action *const *)a, *right = *(const struct mp_action *const *)b;
    return (left > right) - (left < right);
}

struct mp_template mp_template_read(struct mp_arena *arena, const char *template) {
    struct mp_template result = {mp_actions_split(arena, template)};
    struct reader r = {arena, &result, result.actions.text};
    r.places = mp_arena_alloc(arena, result.actions.items.count + 1, sizeof *r.places);
    result.broken_line = result.actions.unclosed_line;
    read_documents(&r);
    read_blocks(&r);
    mp_sort((void *)result.switches.items, result.switches.count, sizeof(const struct mp_action *), compare_actions);
    result.plain_len = r.plain.len;
    result.plain = mp_buffer_finish(&r.plain, arena);
    return result;
}

const char *mp_template_switch_on(struct mp_arena *arena, const struct mp_template *read, const char *template) {
    struct mp_buffer out = {0};
    size_t copied = 0;
    for (size_t i = 0; i < read->switches.count; i++) {
        const struct mp_action *action = read->switches.items[i];
        mp_buffer_add(&out, template + copied, action->start - copied);
        mp_buffer_puts(&out, "if true");
        copied = action->start + strlen(action->body);
    }
    mp_buffer_puts(&out, template + copied);
    return mp_buffer_finish(&out, arena);
}
