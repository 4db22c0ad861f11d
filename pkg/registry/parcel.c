// SPDX-License-Identifier: Apache-2.0
#include "registry/parcel.h"

#include "base/text.h"
#include "model/views.h"
#include "registry/icons.h"

#include <string.h>

static void count(struct mp_parcel *parcel, const struct mp_definition *definition) {
    parcel->components += definition->kind == MP_KIND_COMPONENT && !mp_definition_is_ignored(definition);
    parcel->relationships += definition->kind == MP_KIND_RELATIONSHIP;
}

static struct mp_parcel count_all(const struct mp_package *package) {
    struct mp_parcel parcel = {0};
    for (size_t i = 0; i < package->definitions.count; i++)
        count(&parcel, package->definitions.items[i]);
    return parcel;
}

struct mp_parcel mp_parcel_planned(const struct mp_snapshot *snapshot, bool whole) {
    if (whole)
        return count_all(snapshot->package);
    struct mp_parcel parcel = {0};
    for (size_t i = 0; i < snapshot->comparison.pairs.count; i++)
        if (snapshot->comparison.pairs.items[i].state == MP_PAIR_MISSING)
            count(&parcel, snapshot->comparison.pairs.items[i].wanted);
    return parcel;
}

/* A folder for each keeps the names unique, and the base name is what the server reports a failure by. */
static struct mp_node *add_copy(struct mp_package *part, const struct mp_definition *definition) {
    const char *path = definition->file->path;
    struct mp_node *copy = mp_node_borrow(&part->arena, definition->packed);
    mp_package_add_tree(part,
                        mp_arena_printf(&part->arena, "%zu/%s%s", part->definitions.count, path,
                                        mp_text_ends_with(path, ".json") ? "" : ".json"),
                        copy);
    return copy;
}

/*
 * A server attaches relationships to the id in the model file when it has the model already. Its registrant, name and
 * versions may not change, or the server takes it for another model.
 */
static struct mp_package *start_part(const struct mp_package *package, const char *id) {
    struct mp_package *part = mp_package_new(package->display);
    struct mp_node *model = add_copy(part, package->model);
    mp_icons_drop_paths(&part->arena, model);
    if (id) {
        MP_FOR_EACH (member, model)
            if (mp_text_equal_nocase(member->key, "id"))
                mp_node_remove(member);
        mp_node_set_string(&part->arena, model, "id", id);
    }
    return part;
}

static int pack(struct mp_parcel *out, const struct mp_package *package, const struct mp_image_options *options,
                struct mp_error *err) {
    struct mp_digest digest;
    *out = count_all(package);
    return mp_image_pack(&out->archive, &digest, package, options, err);
}

static int finish_part(struct mp_parcel *out, struct mp_package *part, const struct mp_image_options *options,
                       struct mp_error *err) {
    mp_package_refresh_names(part);
    int rc = pack(out, part, options, err);
    mp_package_free(part);
    return rc;
}

int mp_parcel_whole(struct mp_parcel *out, const struct mp_package *package, const char *id,
                    const struct mp_image_options *options, struct mp_error *err) {
    if (!id)
        return pack(out, package, options, err);
    struct mp_package *part = start_part(package, id);
    for (size_t i = 0; i < package->definitions.count; i++) {
        const struct mp_definition *definition = package->definitions.items[i];
        if (definition->kind != MP_KIND_MODEL && definition->kind != MP_KIND_UNKNOWN)
            add_copy(part, definition);
    }
    return finish_part(out, part, options, err);
}

int mp_parcel_missing(struct mp_parcel *out, const struct mp_snapshot *snapshot, const struct mp_image_options *options,
                      struct mp_error *err) {
    struct mp_package *part = start_part(snapshot->package, snapshot->model->id);
    for (size_t i = 0; i < snapshot->comparison.pairs.count; i++) {
        const struct mp_pair *pair = &snapshot->comparison.pairs.items[i];
        if (pair->state == MP_PAIR_MISSING && pair->kind != MP_KIND_MODEL)
            add_copy(part, pair->wanted);
    }
    return finish_part(out, part, options, err);
}

int mp_parcel_probe(struct mp_parcel *out, const struct mp_package *package, const struct mp_image_options *options,
                    struct mp_error *err) {
    static const char ignored[] = "{\"schemaVersion\": \"components.meshery.io/v1beta1\", \"status\": \"ignored\", "
                                  "\"component\": {\"kind\": \"Probe\"}}";
    struct mp_package *part = start_part(package, NULL);
    mp_package_add_tree(part, "components/Probe.json", mp_json_parse(&part->arena, ignored, strlen(ignored), NULL));
    return finish_part(out, part, options, err);
}
