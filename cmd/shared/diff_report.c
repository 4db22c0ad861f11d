// SPDX-License-Identifier: Apache-2.0
/* Shows and counts the changes that `diff` finds, and accepts the breaks that a baseline lists. */
#include "shared/diff_report.h"

#include "base/text.h"
#include "diff/fields.h"
#include "shared/checks.h"

enum {
    DIFFERENCES_SHOWN = 20, /* of one definition, without --verbose */
    CONTEXT_BYTES = 20,
};

/* Two long strings are shown from just before they part, or they would look alike. */
static size_t shared_start(const struct mp_node *a, const struct mp_node *b) {
    size_t len = 0;
    while (mp_node_is(a, MP_STRING) && mp_node_is(b, MP_STRING) && a->text[len] && a->text[len] == b->text[len])
        len++;
    return len > 2 * (size_t)CONTEXT_BYTES ? mp_utf8_start(a->text, len - CONTEXT_BYTES) : 0;
}

static const char *value_text(struct mp_arena *arena, const struct mp_node *value, size_t start) {
    if (!start)
        return mp_difference_text(arena, value);
    const struct mp_node *rest = mp_node_new_text(arena, MP_STRING, value->text + start, value->len - start);
    return mp_arena_printf(arena, "...%s", mp_difference_text(arena, rest) + 1);
}

static const char *subject_text(struct mp_arena *arena, struct mp_field_place place) {
    if (!place.in_schema)
        return place.path;
    const char *field = *place.path ? mp_arena_printf(arena, "field %s", place.path) : "schema";
    return *place.keyword ? mp_arena_printf(arena, "%s, %s", field, place.keyword) : field;
}

static void show_difference(struct mp_cli *cli, struct mp_arena *arena, const struct mp_difference *difference,
                            struct mp_field_place place) {
    size_t start = shared_start(difference->before, difference->after);
    const char *subject = subject_text(arena, place);
    if (difference->before && difference->after) {
        mp_cli_line(cli, "    ~ %s: %s -> %s", subject, value_text(arena, difference->before, start),
                    value_text(arena, difference->after, start));
        return;
    }
    const struct mp_node *value = difference->after ? difference->after : difference->before;
    char sign = difference->after ? '+' : '-';
    const char *type = mp_node_string(value, "type");
    if (!place.in_schema || *place.keyword)
        mp_cli_line(cli, "    %c %s: %s", sign, subject, value_text(arena, value, 0));
    else if (*type)
        mp_cli_line(cli, "    %c %s (%s)", sign, subject, type);
    else
        mp_cli_line(cli, "    %c %s", sign, subject);
}

/* Regenerating a model rewords hundreds of descriptions, which would bury the few changes that matter. */
static void show_differences(struct mp_cli *cli, struct mp_arena *arena, struct mp_differences differences) {
    size_t shown = 0, hidden = 0, descriptions = 0;
    for (size_t i = 0; i < differences.count; i++) {
        struct mp_field_place place = mp_field_place_of(arena, differences.items[i].pointer);
        if (!cli->verbose && mp_text_equal(place.keyword, "description")) {
            descriptions++;
        } else if (!cli->verbose && shown == DIFFERENCES_SHOWN) {
            hidden++;
        } else {
            show_difference(cli, arena, &differences.items[i], place);
            shown++;
        }
    }
    if (hidden + differences.unlisted)
        mp_cli_line(cli, "    and %zu more%s", hidden + differences.unlisted, hidden ? " (--verbose shows them)" : "");
    if (descriptions)
        mp_cli_line(cli, "    ~ %zu description%s", descriptions, mp_plural(descriptions));
}

static void show_change(struct mp_cli *cli, struct mp_arena *arena, const struct mp_diff_change *change,
                        struct mp_breaks accepted) {
    mp_cli_line(cli, "%s %s", mp_change_name(change->kind), change->label);
    for (size_t i = 0; i < change->breaks.count; i++)
        mp_cli_line(cli, "    breaking[%s]: %s", change->breaks.items[i].reason, change->breaks.items[i].message);
    for (size_t i = 0; i < accepted.count; i++)
        mp_cli_line(cli, "    accepted[%s]: %s", accepted.items[i].reason, accepted.items[i].message);
    for (size_t i = 0; i < change->not_compared.count; i++)
        mp_cli_line(cli, "    not compared: %s", change->not_compared.items[i].message);
    if (!mp_cli_given(cli, "breaking"))
        show_differences(cli, arena, mp_differences_by_field(arena, change->differences));
}

static void report_breaks(struct mp_arena *arena, struct mp_node *list, struct mp_breaks breaks) {
    for (size_t i = 0; i < breaks.count; i++) {
        struct mp_node *row = mp_node_append(list, mp_node_new(arena, MP_OBJECT));
        mp_node_set_string(arena, row, "reason", breaks.items[i].reason);
        mp_node_set_string(arena, row, "pointer", breaks.items[i].pointer);
        mp_node_set_string(arena, row, "message", breaks.items[i].message);
    }
}

static void report_change(struct mp_arena *arena, struct mp_node *item, const struct mp_diff_change *change) {
    mp_node_set_string(arena, item, "change", mp_change_name(change->kind));
    mp_node_set_string(arena, item, "type", mp_kind_name(change->definition->kind));
    mp_node_set_string(arena, item, "name", change->definition->name);
    mp_node_set_string(arena, item, "label", change->label);
    mp_node_set_string(arena, item, "file", change->definition->file->display);
    mp_node_set_bool(arena, item, "breaking", change->breaks.count > 0);
    struct mp_node *differences = mp_node_ensure(arena, item, "differences", MP_ARRAY);
    for (size_t i = 0; i < change->differences.count; i++) {
        const struct mp_difference *difference = &change->differences.items[i];
        struct mp_node *row = mp_node_append(differences, mp_node_new(arena, MP_OBJECT));
        struct mp_field_place place = mp_field_place_of(arena, difference->pointer);
        mp_node_set_string(arena, row, "pointer", difference->pointer);
        mp_node_set_string(arena, row, "path", place.path);
        if (*place.keyword)
            mp_node_set_string(arena, row, "keyword", place.keyword);
        if (difference->before)
            mp_node_add(arena, row, "before", mp_node_copy(arena, difference->before));
        if (difference->after)
            mp_node_add(arena, row, "after", mp_node_copy(arena, difference->after));
    }
    if (change->differences.unlisted)
        mp_node_set_integer(arena, item, "unlistedDifferences", (long long)change->differences.unlisted);
    report_breaks(arena, mp_node_ensure(arena, item, "breaks", MP_ARRAY), change->breaks);
    report_breaks(arena, mp_node_ensure(arena, item, "notCompared", MP_ARRAY), change->not_compared);
}

/* Moves the breaks that the baseline lists out of the change. */
static struct mp_breaks accept_breaks(struct mp_cli *cli, struct mp_arena *arena, struct mp_diff_change *change) {
    struct mp_breaks accepted = {0}, left = {0};
    for (size_t i = 0; i < change->breaks.count; i++) {
        struct mp_findings findings = {0};
        mp_break_to_finding(&findings, change, &change->breaks.items[i]);
        struct mp_breaks *list = mp_checker_apply_baseline(cli->checker, &findings) ? &accepted : &left;
        MP_PUSH(arena, list, change->breaks.items[i]);
        mp_findings_free(&findings);
    }
    change->breaks = left;
    return accepted;
}

void mp_cli_start_diff(struct mp_cli *cli) {
    mp_node_ensure(&cli->arena, cli->result, "changes", MP_ARRAY);
    for (enum mp_change_kind kind = MP_CHANGE_ADDED; kind <= MP_CHANGE_AFFECTED; kind++)
        mp_cli_count(cli, mp_change_name(kind), 0);
    mp_cli_count(cli, "breaking", 0);
    mp_cli_count(cli, "notCompared", 0);
}

void mp_cli_report_diff(struct mp_cli *cli, const struct mp_package *model, const char *heading,
                        struct mp_diff_changes changes) {
    struct mp_arena scratch = {0};
    for (size_t i = 0; i < changes.count; i++) {
        struct mp_diff_change change = changes.items[i];
        struct mp_breaks accepted = accept_breaks(cli, &scratch, &change);
        mp_cli_count(cli, mp_change_name(change.kind), 1);
        mp_cli_count(cli, "breaking", change.breaks.count);
        mp_cli_count(cli, "notCompared", change.not_compared.count);
        if (mp_cli_given(cli, "baseline"))
            mp_cli_count(cli, "baselined", accepted.count);
        if (!mp_cli_wants_text(cli)) {
            struct mp_node *item =
                mp_node_append(mp_node_get(cli->result, "changes"), mp_node_new(&cli->arena, MP_OBJECT));
            mp_node_set_string(&cli->arena, item, "model", model->name);
            mp_node_set_string(&cli->arena, item, "version", model->version);
            report_change(&cli->arena, item, &change);
            report_breaks(&cli->arena, mp_node_ensure(&cli->arena, item, "accepted", MP_ARRAY), accepted);
        } else if (!mp_cli_given(cli, "breaking") || change.breaks.count + accepted.count + change.not_compared.count) {
            if (heading)
                mp_cli_line(cli, "== %s", heading);
            heading = NULL;
            show_change(cli, &scratch, &change, accepted);
        }
    }
    mp_arena_free(&scratch);
}

void mp_cli_finish_diff(struct mp_cli *cli) {
    size_t added = mp_cli_total(cli, "added"), removed = mp_cli_total(cli, "removed");
    size_t changed = mp_cli_total(cli, "changed");
    size_t all = added + removed + changed + mp_cli_total(cli, "affected");
    size_t breaks = mp_cli_total(cli, "breaking"), not_compared = mp_cli_total(cli, "notCompared");
    if (all)
        mp_cli_line(cli, "%zu added, %zu removed, %zu changed; %zu breaking change%s.", added, removed, changed, breaks,
                    mp_plural(breaks));
    else
        mp_cli_line(cli, "No differences%s.", cli->findings.count ? " in the models that could be read" : "");
    if (not_compared)
        mp_cli_line(cli, "%zu place%s could not be compared, and may break users too.", not_compared,
                    mp_plural(not_compared));
    mp_cli_show_baselined(cli);
    bool only_breaks_fail =
        mp_cli_given(cli, "breaking") || mp_cli_typed(cli, "baseline") || mp_cli_given(cli, "update-baseline");
    cli->status = (only_breaks_fail ? breaks : all) ? MP_ERR_INVALID : 0;
}
