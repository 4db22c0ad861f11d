// SPDX-License-Identifier: Apache-2.0
/* The diff command: shows what changed between two releases of a model. */
#include "base/text.h"
#include "checks.h"
#include "diff/release.h"

enum {
    DIFFERENCES_SHOWN = 20, /* of one definition, without --verbose */
    CONTEXT_BYTES = 20,
};

static int load(struct mp_package **out, struct mp_cli *cli, const char *source, struct mp_error *err) {
    /* A file that cannot be read would pass for a removed definition, or two of them for no difference. */
    return mp_cli_load(out, cli, source, err) < 0 ? -1 : mp_source_check_readable(*out, err);
}

/* Two long strings are shown from just before they part, or they would look alike. */
static size_t shared_start(const struct mp_node *a, const struct mp_node *b) {
    size_t len = 0;
    while (mp_node_is(a, MP_STRING) && mp_node_is(b, MP_STRING) && a->text[len] && a->text[len] == b->text[len])
        len++;
    len = len > 2 * (size_t)CONTEXT_BYTES ? len - CONTEXT_BYTES : 0;
    while (len && ((unsigned char)a->text[len] & 0xC0) == 0x80)
        len--;
    return len;
}

static const char *value_text(struct mp_arena *arena, const struct mp_node *value, size_t start) {
    if (!start)
        return mp_difference_text(arena, value);
    const struct mp_node *rest = mp_node_new_text(arena, MP_STRING, value->text + start, value->len - start);
    return mp_arena_printf(arena, "...%s", mp_difference_text(arena, rest) + 1);
}

static void show_difference(struct mp_cli *cli, const struct mp_difference *difference) {
    size_t start = shared_start(difference->before, difference->after);
    const char *before = value_text(&cli->arena, difference->before, start);
    const char *after = value_text(&cli->arena, difference->after, start);
    if (!difference->before)
        mp_cli_line(cli, "    + %s: %s", difference->pointer, after);
    else if (!difference->after)
        mp_cli_line(cli, "    - %s: %s", difference->pointer, before);
    else
        mp_cli_line(cli, "    ~ %s: %s -> %s", difference->pointer, before, after);
}

static void show_change(struct mp_cli *cli, const struct mp_diff_change *change, bool only_breaks) {
    if (only_breaks && !change->breaks.count && !change->not_compared.count)
        return;
    mp_cli_line(cli, "%s %s", mp_change_name(change->kind), change->label);
    for (size_t i = 0; i < change->breaks.count; i++)
        mp_cli_line(cli, "    breaking[%s]: %s", change->breaks.items[i].reason, change->breaks.items[i].message);
    for (size_t i = 0; i < change->not_compared.count; i++)
        mp_cli_line(cli, "    not compared: %s", change->not_compared.items[i].message);
    if (only_breaks)
        return;
    size_t count = change->differences.count;
    size_t shown = cli->verbose || count <= DIFFERENCES_SHOWN ? count : DIFFERENCES_SHOWN;
    for (size_t i = 0; i < shown; i++)
        show_difference(cli, &change->differences.items[i]);
    if (count + change->differences.unlisted > shown)
        mp_cli_line(cli, "    and %zu more%s", count + change->differences.unlisted - shown,
                    shown < count ? " (--verbose shows them)" : "");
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
        mp_node_set_string(arena, row, "pointer", difference->pointer);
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

static void report(struct mp_cli *cli, struct mp_diff_changes changes) {
    bool only_breaks = mp_cli_given(cli, "breaking");
    struct mp_node *list = mp_node_ensure(&cli->arena, cli->result, "changes", MP_ARRAY);
    size_t counts[MP_CHANGE_AFFECTED + 1] = {0};
    size_t breaks = 0, not_compared = 0;
    for (size_t i = 0; i < changes.count; i++) {
        counts[changes.items[i].kind]++;
        breaks += changes.items[i].breaks.count;
        not_compared += changes.items[i].not_compared.count;
        if (mp_cli_for_people(cli))
            show_change(cli, &changes.items[i], only_breaks);
        else
            report_change(&cli->arena, mp_node_append(list, mp_node_new(&cli->arena, MP_OBJECT)), &changes.items[i]);
    }
    for (enum mp_change_kind kind = MP_CHANGE_ADDED; kind < MP_CHANGE_AFFECTED; kind++)
        mp_cli_count(cli, mp_change_name(kind), counts[kind]);
    mp_cli_count(cli, "breaking", breaks);
    mp_cli_count(cli, "notCompared", not_compared);
    if (changes.count)
        mp_cli_line(cli, "%zu added, %zu removed, %zu changed; %zu breaking change%s.", counts[MP_CHANGE_ADDED],
                    counts[MP_CHANGE_REMOVED], counts[MP_CHANGE_CHANGED], breaks, mp_plural(breaks));
    else
        mp_cli_line(cli, "No differences.");
    if (not_compared)
        mp_cli_line(cli, "%zu place%s could not be compared, and may break users too.", not_compared,
                    mp_plural(not_compared));
    cli->status = (only_breaks ? breaks : changes.count) ? MP_ERR_INVALID : 0;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_package *before = NULL, *after = NULL;
    bool loaded = load(&before, cli, cli->args.items[0], err) == 0 && load(&after, cli, cli->args.items[1], err) == 0;
    if (loaded)
        report(cli, mp_diff(&cli->arena, before, after));
    mp_package_free(before);
    mp_package_free(after);
    return loaded ? 0 : -1;
}

static const struct mp_option options[] = {
    {.name = "breaking", .help = "Exit 1 only on what breaks the model's users, and hide harmless changes"},
    {0},
};

const struct mp_command mp_command_diff = {
    .name = "diff",
    .group = MP_GROUP_RELEASE,
    .summary = "Compare two releases of a model by meaning",
    .usage = "OLD NEW",
    .description =
        "Lists the definitions that were added, removed and changed, down to the pointer and also inside "
        "schemas. Order, format, file names and ids do not count. It exits 1 on a difference.\n"
        "These are marked as breaking: an ignored or renamed model, a removed component, field or enum value, a "
        "narrower "
        "type or bound, a newly required field, an object closed to other keys, and a relationship path that no "
        "longer resolves. Changes that it cannot judge, such as another pattern, are listed as not compared.",
    .examples = {{"diff demo-v1-0-0.tar demo/v1.1.0", "What changed since the last archive"},
                 {"diff --breaking oci://ghcr.io/acme/demo:v1.0.0 demo/v1.1.0", "Fail only if users would break"}},
    .options = {options, mp_source_options},
    .min_args = 2,
    .max_args = 2,
    .run = run,
};
