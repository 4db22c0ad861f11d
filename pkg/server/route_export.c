// SPDX-License-Identifier: Apache-2.0
#include "base/text.h"
#include "doc/write.h"
#include "meshery/browse.h"
#include "oci/image.h"
#include "server/icons.h"
#include "server/routes.h"
#include "server/entity.h"

struct bundle {
    struct mp_call *call;
    enum mp_syntax syntax;
    struct mp_node *model;
    const char *folder;
    struct mp_entries files;
    struct mp_map kinds;
};

static void add_file(struct bundle *bundle, const char *folder, const char *name, const struct mp_node *root) {
    struct mp_arena *arena = &bundle->call->arena;
    struct mp_buffer text = {0};
    mp_doc_write(&text, root, bundle->syntax);
    struct mp_entry file = {.size = text.len};
    file.data = mp_buffer_finish(&text, arena);
    file.path = mp_arena_printf(arena, "%s/%s%s.%s", bundle->folder, folder, mp_browse_file_name(arena, name),
                                mp_syntax_extension(bundle->syntax));
    MP_PUSH(arena, &bundle->files, file);
}

/* Meshery names a file by its kind alone, so of the components that share a kind only the first is exported. */
static void add_components(struct bundle *bundle, const char *model_id) {
    struct mp_call *call = bundle->call;
    MP_FOR_EACH (component, mp_entity_attached_components(call, model_id)) {
        const char *kind = mp_node_string(component, "component.kind");
        if (!*kind || mp_map_get(&bundle->kinds, kind))
            continue;
        mp_map_put(&call->arena, &bundle->kinds, kind, component);
        mp_icons_inline(call, mp_node_get(component, "styles"));
        mp_node_set(&call->arena, component, "model", mp_node_borrow(&call->arena, bundle->model));
        add_file(bundle, "components/", kind, component);
    }
}

static void add_relationships(struct bundle *bundle, const char *model_id) {
    size_t number = 0;
    MP_FOR_EACH (relationship, mp_entity_attached_relationships(bundle->call, model_id)) {
        const char *kind = mp_node_string(relationship, "kind");
        add_file(bundle, "relationships/", mp_arena_printf(&bundle->call->arena, "%s-%03zu", kind, number++),
                 relationship);
    }
}

static void add_model(struct bundle *bundle) {
    struct mp_call *call = bundle->call;
    struct mp_arena *arena = &call->arena;
    const char *id = mp_node_string(bundle->model, "id");
    bundle->folder =
        mp_arena_printf(arena, "%s/%s", mp_browse_file_name(arena, mp_node_string(bundle->model, "model.version")),
                        mp_browse_file_name(arena, mp_node_string(bundle->model, "version")));
    mp_entity_count_attached(call, bundle->model);
    mp_icons_inline(call, mp_node_get(bundle->model, "metadata"));
    if (!mp_text_equal(mp_call_parameter(call, "components"), "false"))
        add_components(bundle, id);
    add_file(bundle, "", "model", bundle->model);
    if (!mp_text_equal(mp_call_parameter(call, "relationships"), "false"))
        add_relationships(bundle, id);
}

/* The name is a substring, and the first hit by display name wins. */
static struct mp_node *find_model(struct mp_call *call) {
    static const char sql[] = "SELECT id FROM model_dbs WHERE ?1 IN ('', id) AND instr(lower(name), lower(?2)) "
                              "AND ?3 IN ('', json_extract(model, '$.version')) ORDER BY display_name, rowid LIMIT 1";
    struct mp_strings ids = mp_store_texts(call->store, &call->arena,
                                           MP_SQL(sql, mp_call_parameter(call, "id"), mp_call_parameter(call, "name"),
                                                  mp_call_parameter(call, "version")));
    return ids.count ? mp_entity_model(call, ids.items[0]) : NULL;
}

static void reply_with_archive(const struct bundle *bundle) {
    struct mp_call *call = bundle->call;
    struct mp_server_response *response = call->response;
    const char *type = mp_call_parameter_either(call, "file_type", "fileType");
    const char *name = mp_node_string(bundle->model, "name");
    bool is_image = !*type || mp_text_equal(type, "oci");
    struct mp_digest digest;
    struct mp_error err = {0};
    int rc = is_image ? mp_image_pack_entries(&response->body, &digest, bundle->files, name, "latest",
                                              &(struct mp_image_options){0}, &err)
                      : mp_archive_write_tar_gz(&response->body, bundle->files, 0, &err);
    if (rc < 0) {
        mp_call_fail(call, 500, "%s", err.message);
        return;
    }
    response->status = 200;
    response->content_type = is_image ? "application/x-tar" : "application/gzip";
    mp_buffer_printf(&response->disposition, "attachment; filename=\"%s.tar%s\"",
                     mp_browse_file_name(&call->arena, name), is_image ? "" : ".gz");
}

void mp_route_export(struct mp_call *call) {
    const char *format = mp_call_parameter_either(call, "output_format", "outputFormat");
    struct bundle bundle = {call, mp_text_equal(format, "yaml") ? MP_YAML : MP_JSON};
    mp_store_begin(call->store, MP_STORE_READ);
    bundle.model = find_model(call);
    if (bundle.model)
        add_model(&bundle);
    if (!mp_call_commit(call))
        return;
    if (!bundle.model)
        mp_call_fail(call, 404, "no model matches");
    /* Meshery dies on a model without metadata, which is what leaving the response empty stands for. */
    else if (!mp_node_is_null(mp_node_get(bundle.model, "metadata")))
        reply_with_archive(&bundle);
}
