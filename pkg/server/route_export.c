// SPDX-License-Identifier: Apache-2.0
/* The route that exports a stored model as an archive. */
#include "base/text.h"
#include "doc/write.h"
#include "meshery/export.h"
#include "oci/image.h"
#include "server/entity.h"
#include "server/icons.h"
#include "server/routes.h"

struct bundle {
    struct mp_call *call;
    enum mp_syntax syntax;
    struct mp_node *model;
    const char *folder;
    struct mp_entries files;
};

static void add_file(struct bundle *bundle, const char *folder, const char *name, const struct mp_node *root) {
    struct mp_arena *arena = &bundle->call->arena;
    struct mp_buffer text = {0};
    mp_doc_write(&text, root, bundle->syntax);
    struct mp_entry file = {.size = text.len};
    file.data = mp_buffer_finish(&text, arena);
    file.path = mp_arena_printf(arena, "%s/%s%s.%s", bundle->folder, folder, mp_export_file_name(arena, name),
                                mp_syntax_extension(bundle->syntax));
    MP_PUSH(arena, &bundle->files, file);
}

static bool leaves_out(const struct mp_call *call, const char *definitions) {
    return mp_text_equal(mp_call_parameter(call, definitions), "false");
}

static void add_model(struct bundle *bundle) {
    struct mp_call *call = bundle->call;
    struct mp_arena *arena = &call->arena;
    struct mp_node *model = bundle->model;
    const char *id = mp_node_string(model, "id");
    bundle->folder = mp_arena_printf(arena, "%s/%s", mp_export_file_name(arena, mp_node_string(model, "model.version")),
                                     mp_export_file_name(arena, mp_node_string(model, "version")));
    mp_entity_count_attached(call, model);
    mp_icons_inline(call, mp_node_get(model, "metadata"));
    if (!leaves_out(call, "components")) {
        /* Meshery names a file by its kind alone, so of the components that share a kind only the first is exported. */
        struct mp_map kinds = {0};
        MP_FOR_EACH (component, mp_entity_attached(call, &mp_table_components, id)) {
            const char *kind = mp_node_string(component, "component.kind");
            if (!*kind || mp_map_get(&kinds, kind))
                continue;
            mp_map_put(arena, &kinds, kind, component);
            mp_icons_inline(call, mp_node_get(component, "styles"));
            mp_node_set(arena, component, "model", mp_node_borrow(arena, model));
            add_file(bundle, "components/", kind, component);
        }
    }
    add_file(bundle, "", "model", model);
    if (leaves_out(call, "relationships"))
        return;
    MP_FOR_EACH (relationship, mp_entity_attached(call, &mp_table_relationships, id)) {
        const char *name = mp_arena_printf(arena, "%s-%03u", mp_node_string(relationship, "kind"), relationship->index);
        add_file(bundle, "relationships/", name, relationship);
    }
}

static void reply_with_archive(const struct bundle *bundle) {
    struct mp_call *call = bundle->call;
    struct mp_server_response *response = call->response;
    const char *type = mp_call_parameter_either(call, "file_type", "fileType");
    const char *name = mp_node_string(bundle->model, "name");
    bool is_image = !*type || mp_text_equal(type, "oci");
    struct mp_digest digest;
    if (is_image)
        mp_image_pack_entries(&response->body, &digest, bundle->files, name, "latest", &(struct mp_image_options){0});
    else
        mp_archive_write_tar_gz(&response->body, bundle->files, 0);
    response->status = 200;
    response->content_type = is_image ? "application/x-tar" : "application/gzip";
    mp_buffer_printf(&response->disposition, "attachment; filename=\"%s.tar%s\"",
                     mp_export_file_name(&call->arena, name), is_image ? "" : ".gz");
}

void mp_route_export(struct mp_call *call) {
    /* The name is a substring, and the first hit by display name wins. */
    static const char sql[] = "SELECT id FROM model_dbs WHERE ?1 IN ('', id) AND instr(lower(name), lower(?2)) "
                              "AND ?3 IN ('', json_extract(model, '$.version')) AND ?4 IN ('', status) "
                              "ORDER BY display_name, rowid LIMIT 1";
    struct mp_sql search =
        MP_SQL(sql, mp_call_parameter(call, "id"), mp_call_parameter(call, "name"), mp_call_parameter(call, "version"),
               call->profile->lists_enabled_only ? "enabled" : "");
    const char *format = mp_call_parameter_either(call, "output_format", "outputFormat");
    struct bundle bundle = {call, mp_text_equal(format, "yaml") ? MP_YAML : MP_JSON};
    mp_store_begin(call->store, MP_STORE_READ);
    struct mp_strings ids = mp_store_texts(call->store, &call->arena, search);
    bundle.model = ids.count ? mp_entity_model(call, ids.items[0]) : NULL;
    if (bundle.model)
        add_model(&bundle);
    if (!mp_call_commit(call))
        return;
    /* Where Meshery crashes, an empty response closes the connection in the same way. */
    bool is_whole = bundle.model && !leaves_out(call, "components") && !leaves_out(call, "relationships");
    if (call->profile->export_is_fragile && !is_whole)
        return;
    if (!bundle.model)
        mp_call_fail(call, 404, "no model matches");
    else if (!mp_node_is_null(mp_node_get(bundle.model, "metadata")))
        reply_with_archive(&bundle);
}
