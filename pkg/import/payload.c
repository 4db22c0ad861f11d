// SPDX-License-Identifier: Apache-2.0
/* Packs the archive of one upload: a whole package, what is missing of it, or a probe. */
#include "import/payload.h"

#include "base/text.h"
#include "meshery/icons.h"
#include "model/views.h"

#include <string.h>

static void count(struct mp_payload *payload, const struct mp_definition *definition) {
    payload->components += definition->kind == MP_KIND_COMPONENT && !mp_definition_is_ignored(definition);
    payload->relationships += definition->kind == MP_KIND_RELATIONSHIP;
}

static struct mp_payload count_all(const struct mp_package *package) {
    struct mp_payload payload = {0};
    for (size_t i = 0; i < package->definitions.count; i++)
        count(&payload, package->definitions.items[i]);
    return payload;
}

struct mp_payload mp_payload_planned(const struct mp_snapshot *snapshot, bool whole) {
    if (whole)
        return count_all(snapshot->package);
    struct mp_payload payload = {0};
    for (size_t i = 0; i < snapshot->comparison.pairs.count; i++)
        if (snapshot->comparison.pairs.items[i].state == MP_PAIR_MISSING)
            count(&payload, snapshot->comparison.pairs.items[i].expected);
    return payload;
}

/* A folder for each keeps the names unique, and the base name is what the server reports a failure by. */
static struct mp_node *add_copy(struct mp_package *subset, const struct mp_definition *definition) {
    const char *path = definition->file->path;
    struct mp_node *copy = mp_node_borrow(&subset->arena, definition->packed);
    mp_package_add_tree(subset,
                        mp_arena_printf(&subset->arena, "%zu/%s%s", subset->definitions.count, path,
                                        mp_text_ends_with(path, ".json") ? "" : ".json"),
                        copy);
    return copy;
}

/*
 * A server attaches relationships to the id in the model file when it has the model already. Its registrant, name and
 * versions may not change, or the server takes it for another model.
 */
static struct mp_package *start_subset(const struct mp_package *package, const char *id) {
    struct mp_package *subset = mp_package_new(package->display);
    struct mp_node *model = add_copy(subset, package->model);
    mp_icons_drop_paths(&subset->arena, model);
    if (id) {
        MP_FOR_EACH (member, model)
            if (mp_text_equal_nocase(member->key, "id"))
                mp_node_remove(member);
        mp_node_set_string(&subset->arena, model, "id", id);
    }
    return subset;
}

static struct mp_payload pack(const struct mp_package *package, const struct mp_image_options *options) {
    struct mp_digest digest;
    struct mp_payload payload = count_all(package);
    mp_image_pack(&payload.archive, &digest, package, options);
    return payload;
}

static struct mp_payload pack_subset(struct mp_package *subset, const struct mp_image_options *options) {
    mp_package_refresh_names(subset);
    struct mp_payload payload = pack(subset, options);
    mp_package_free(subset);
    return payload;
}

/* Beside the model. Connection definitions go by their own routes. */
static bool is_uploaded(enum mp_kind kind) {
    return kind == MP_KIND_COMPONENT || kind == MP_KIND_RELATIONSHIP;
}

struct mp_payload mp_payload_whole(const struct mp_package *package, const char *id,
                                   const struct mp_image_options *options) {
    if (!id && package->connections.count == 0)
        return pack(package, options);
    struct mp_package *subset = start_subset(package, id);
    for (size_t i = 0; i < package->definitions.count; i++) {
        const struct mp_definition *definition = package->definitions.items[i];
        if (is_uploaded(definition->kind))
            add_copy(subset, definition);
    }
    return pack_subset(subset, options);
}

struct mp_payload mp_payload_missing(const struct mp_snapshot *snapshot, const struct mp_image_options *options) {
    struct mp_package *subset = start_subset(snapshot->package, snapshot->model->id);
    for (size_t i = 0; i < snapshot->comparison.pairs.count; i++) {
        const struct mp_pair *pair = &snapshot->comparison.pairs.items[i];
        if (pair->state == MP_PAIR_MISSING && is_uploaded(pair->kind))
            add_copy(subset, pair->expected);
    }
    return pack_subset(subset, options);
}

struct mp_payload mp_payload_probe(const struct mp_package *package, const struct mp_image_options *options) {
    static const char ignored[] = "{\"schemaVersion\": \"components.meshery.io/v1beta1\", \"status\": \"ignored\", "
                                  "\"component\": {\"kind\": \"Probe\"}}";
    struct mp_package *subset = start_subset(package, NULL);
    mp_package_add_tree(subset, "components/Probe.json", mp_json_parse(&subset->arena, ignored, strlen(ignored), NULL));
    return pack_subset(subset, options);
}
