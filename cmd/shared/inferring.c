// SPDX-License-Identifier: Apache-2.0
/* Opens a model for inference, writes what was inferred, and reports its references. */
#include "shared/inferring.h"

#include "author/relationship.h"
#include "base/text.h"
#include "shared/checks.h"

const struct mp_option mp_element_options[] = {
    {.name = "elements", .value = "N", .help = "How many elements of an array get an item (default: 4)"},
    {0},
};

int mp_cli_elements(size_t *out, const struct mp_cli *cli, struct mp_error *err) {
    *out = MP_DEFAULT_ELEMENTS;
    if (mp_cli_number(out, cli, "elements", err) < 0)
        return -1;
    if (*out < 1 || *out > MP_MAX_ELEMENTS)
        return mp_error_set(err, MP_ERR_USAGE, "--elements must be from 1 to %d", MP_MAX_ELEMENTS);
    return 0;
}

int mp_cli_open_inference(struct mp_inference *inference, struct mp_cli *cli, const char *folder,
                          struct mp_error *err) {
    if (mp_cli_validate_options(&inference->options, cli, err) < 0 ||
        mp_package_open_folder(&inference->package, folder, err) < 0)
        return -1;
    return mp_inference_open(inference, inference->package->folder, err);
}

void mp_cli_close_inference(struct mp_inference *inference) {
    mp_package_free(inference->package);
    mp_inference_free(inference);
}

/* A selector has no place for an API group, and for an edge the engines do not even compare its model. */
static void name_shared_kinds(struct mp_cli *cli, const struct mp_inference *inference) {
    struct mp_strings kinds = {0};
    for (size_t i = 0; i < inference->links.count; i++) {
        const struct mp_link *link = inference->links.items[i];
        if (link->is_planned && mp_referent_has_namesake(&inference->referents, link->target) &&
            !mp_strings_contain(&kinds, link->target_name))
            MP_PUSH(&cli->arena, &kinds, link->target_name);
    }
    if (kinds.count)
        mp_cli_say(
            cli,
            "More than one API group has %s. Meshery matches an edge by kind and name alone, so give the objects "
            "of each group other names.",
            mp_text_join(&cli->arena, &kinds, ", "));
}

int mp_cli_infer(struct mp_cli *cli, struct mp_inference *inference, struct mp_infer_choices choices, bool write,
                 struct mp_error *err) {
    struct mp_arena *arena = &cli->arena;
    mp_inference_plan(inference, choices);
    if (write)
        mp_inference_review(&cli->findings, inference);
    if (write && mp_cli_fails(cli, &cli->findings))
        return mp_error_set(err, MP_ERR_INVALID, "no relationship was written");
    if (write && mp_inference_write(inference, err) < 0)
        return -1;
    struct mp_node *files = mp_node_ensure(arena, cli->result, "written", MP_ARRAY);
    const struct mp_changes *lists[] = {&inference->new_files, &inference->edits};
    for (size_t i = 0; write && i < MP_COUNT(lists); i++)
        for (size_t k = 0; k < lists[i]->count; k++)
            mp_node_append(files, mp_node_new_string(arena, lists[i]->items[k].path));
    for (size_t i = 0; i < inference->cut_short.count; i++)
        mp_cli_say(cli, "The schema of %s has more fields than can be read; only the first were searched.",
                   inference->cut_short.items[i]);
    name_shared_kinds(cli, inference);
    return 0;
}

const char *mp_link_state_text(const struct mp_link *link) {
    static const char *const texts[MP_LINK_STATES] = {"new",      "inferred", "hand-written",
                                                      "declined", "left-out", "no-target"};
    return link->is_written ? "written" : texts[link->state];
}

void mp_cli_report_link(struct mp_cli *cli, const char *list, const struct mp_link *link) {
    struct mp_arena *arena = &cli->arena;
    struct mp_node *row =
        mp_node_append(mp_node_ensure(arena, cli->result, list, MP_ARRAY), mp_node_new(arena, MP_OBJECT));
    mp_node_set_string(arena, row, "kind", link->kind);
    mp_node_set_string(arena, row, "path", link->path);
    mp_node_set_string(arena, row, "target", link->target ? link->target_name : NULL);
    mp_node_set_string(arena, row, "evidence", link->evidence);
    mp_node_set_string(arena, row, "confidence", link->is_sure ? "sure" : "doubtful");
    mp_node_set_string(arena, row, "state", mp_link_state_text(link));
    mp_node_set_bool(arena, row, "firstElementsOnly", link->is_first_only);
    mp_node_set_string(arena, row, "file", link->by ? link->by->file->display : NULL);
}

const char *mp_cli_planned_text(struct mp_cli *cli, const struct mp_inference *inference) {
    size_t links = 0, files = inference->new_files.count + inference->edits.count;
    for (size_t i = 0; i < inference->links.count; i++)
        links += inference->links.items[i]->is_planned;
    if (!links)
        return NULL;
    return mp_arena_printf(&cli->arena, "%zu reference%s in %zu file%s", links, mp_plural(links), files,
                           mp_plural(files));
}

/* Doubtful references are named too, since only the author can judge them. */
static size_t name_new_references(struct mp_cli *cli, const struct mp_inference *before,
                                  const struct mp_inference *after) {
    size_t sure = 0;
    for (size_t i = 0; i < after->links.count; i++) {
        const struct mp_link *link = after->links.items[i];
        const struct mp_link *old = mp_map_get(&before->by_entry, link->entry);
        if (link->state != MP_LINK_NEW || (old && old->is_sure >= link->is_sure))
            continue;
        mp_cli_report_link(cli, "newReferences", link);
        mp_cli_count(cli, "newReferences", 1);
        mp_cli_line(cli, "  new reference: %s %s -> %s%s", link->kind, link->path, link->target_name,
                    link->is_sure ? "" : " (doubtful)");
        sure += link->is_sure;
    }
    return sure;
}

static int report_update(struct mp_cli *cli, const struct mp_generation *generation, struct mp_error *err) {
    struct mp_inference before = {generation->base}, after = {generation->result};
    int rc = mp_cli_validate_options(&before.options, cli, err);
    after.options = before.options;
    if (rc == 0)
        rc = mp_inference_open(&before, NULL, err);
    if (rc == 0)
        rc = mp_inference_open(&after, generation->base->folder, err);
    if (rc == 0 && name_new_references(cli, &before, &after) && !mp_cli_given(cli, "infer"))
        mp_cli_line(cli, "Next: meshpack relationship infer %s --write", generation->folder);
    mp_inference_free(&before);
    mp_inference_free(&after);
    return rc;
}

static int infer_generated(struct mp_cli *cli, const struct mp_generation *generation, struct mp_error *err) {
    struct mp_inference inference = {0};
    bool is_dry = mp_cli_given(cli, "dry-run");
    int rc;
    if (is_dry) {
        inference.package = generation->result;
        inference.package->folder = generation->folder;
        rc = mp_cli_validate_options(&inference.options, cli, err);
        if (rc == 0)
            rc = mp_inference_open(&inference, generation->base ? generation->base->folder : NULL, err);
    } else {
        rc = mp_cli_open_inference(&inference, cli, generation->folder, err);
    }
    if (rc == 0)
        rc = mp_cli_infer(cli, &inference, (struct mp_infer_choices){MP_DEFAULT_ELEMENTS}, !is_dry, err);
    if (rc == 0) {
        const char *planned = mp_cli_planned_text(cli, &inference);
        mp_cli_count(cli, "relationships", inference.new_files.count);
        mp_cli_line(cli, "%s %s; `meshpack relationship infer %s` lists what is left.",
                    is_dry ? "Would infer" : "Inferred", planned ? planned : "nothing new", generation->folder);
    }
    if (!is_dry)
        mp_package_free(inference.package);
    mp_inference_free(&inference);
    return rc;
}

int mp_cli_follow_generations(struct mp_cli *cli, struct mp_generations models, struct mp_error *err) {
    bool infers = mp_cli_given(cli, "infer");
    /* The models of one run may refer to each other. */
    for (size_t i = 0; infers && models.count > 1 && !mp_cli_given(cli, "dry-run") && i < models.count; i++) {
        const struct mp_catalog *catalog = NULL;
        if (mp_cli_open(&catalog, cli, models.items[i].folder, err) < 0 || mp_cli_resolve_within(cli, catalog, err) < 0)
            return -1;
    }
    mp_node_ensure(&cli->arena, cli->result, "newReferences", MP_ARRAY);
    for (size_t i = 0; i < models.count; i++) {
        const struct mp_generation *generation = &models.items[i];
        if (generation->base && generation->changes.count && report_update(cli, generation, err) < 0)
            return -1;
        if (infers && infer_generated(cli, generation, err) < 0)
            return -1;
    }
    return 0;
}
