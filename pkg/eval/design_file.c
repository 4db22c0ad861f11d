// SPDX-License-Identifier: Apache-2.0
/* Reads and writes design files. */
#include "eval/design_file.h"

#include "base/map.h"
#include "base/text.h"
#include "base/uuid.h"
#include "doc/write.h"
#include "eval/eval.h"

static int check_outline(const struct mp_doc *doc, struct mp_error *err) {
    const struct mp_node *design = doc->roots.count ? doc->roots.items[0] : NULL;
    if (doc->roots.count == 1 && mp_node_get(design, "components"))
        return 0;
    if (mp_node_get(design, "services")) {
        mp_error_format(err, MP_ERR_INVALID, "it is a design of the old form, with `services`");
        return mp_error_help(err, "import it into Meshery and export it again");
    }
    mp_error_format(err, MP_ERR_INVALID, "it is not a design: it has %s",
                    doc->roots.count > 1 ? "several documents" : "no `components`");
    return mp_error_help(err, "export one from Meshery, or make one with `meshpack relationship prove --save-design`");
}

/* A server does not ask for ids, but without them its result means nothing. */
static const struct mp_node *find_bad_id(struct mp_arena *arena, const struct mp_node *design, struct mp_error *err) {
    struct mp_map seen = {0};
    MP_FOR_EACH (node, mp_node_get(design, "components")) {
        const char *id = mp_node_string(node, "id");
        if (!*id || mp_map_get(&seen, id)) {
            mp_error_format(err, MP_ERR_INVALID, "%s has %s", mp_node_pointer(arena, node),
                            *id ? "the id of an earlier component" : "no id");
            mp_error_format_help(err, "give each component a UUID of its own, such as %s", mp_uuid_random().text);
            return node;
        }
        mp_map_put(arena, &seen, id, node);
    }
    return NULL;
}

static int check(struct mp_doc *doc, const char *name, struct mp_error *err) {
    if (check_outline(doc, err) < 0)
        return mp_error_wrap(err, "%s", name);
    const struct mp_node *fault = mp_eval_find_undecodable(&doc->arena, doc->roots.items[0], err);
    if (!fault)
        fault = find_bad_id(&doc->arena, doc->roots.items[0], err);
    if (!fault)
        return 0;
    struct mp_position position = mp_doc_position(doc, fault->start);
    return mp_error_wrap(err, "%s:%zu:%zu", name, position.line, position.column);
}

int mp_eval_load_design(struct mp_doc **out, const char *path, struct mp_error *err) {
    if (mp_doc_load(out, path, err) < 0)
        return -1;
    if (check(*out, mp_text_equal(path, "-") ? "standard input" : path, err) == 0)
        return 0;
    mp_doc_free(*out);
    *out = NULL;
    return -1;
}

int mp_eval_save_design(const char *path, const struct mp_node *design, struct mp_error *err) {
    if (mp_text_equal(path, "-")) {
        mp_error_format(err, MP_ERR_USAGE, "the design cannot go to standard output, which has the report");
        return mp_error_help(err, "name a file");
    }
    bool is_yaml = mp_text_ends_with_nocase(path, ".yaml") || mp_text_ends_with_nocase(path, ".yml");
    return mp_doc_save(path, design, is_yaml ? MP_YAML : MP_JSON, err);
}
