// SPDX-License-Identifier: Apache-2.0
/* Opens a model for inference, writes what was inferred, and reports its references. */
#include "inferring.h"

#include "author/relationship.h"
#include "base/text.h"
#include "checks.h"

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
    return 0;
}

const char *mp_link_state_text(const struct mp_link *link) {
    static const char *const texts[MP_LINK_STATES] = {"new",      "inferred", "hand-written",
                                                      "declined", "left-out", "no-target"};
    return link->is_written ? "written" : texts[link->state];
}

void mp_cli_report_link(struct mp_cli *cli, const char *list, const struct mp_link *link) {
    struct mp_arena *arena = &cli->arena;
    struct mp_node *row = mp_node_append(mp_node_ensure(arena, cli->result, list, MP_ARRAY), mp_node_new(arena, MP_OBJECT));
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
