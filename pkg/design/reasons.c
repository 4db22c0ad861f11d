// SPDX-License-Identifier: Apache-2.0
/* Says why a reference was not linked, and what would link it. */
#include "design/reasons.h"

#include "base/text.h"
#include "design/rules.h"
#include "eval/value.h"
#include "infer/infer.h"
#include "jsonschema/schema.h"

#include <string.h>

struct reason {
    const char *cause, *help;
};

/* As it is written in a manifest. */
static const char *field_text(struct mp_arena *arena, const struct mp_strings *path) {
    size_t start = mp_value_in_configuration(path) && path->count > 1;
    return mp_field_path_format(arena, &(struct mp_strings){path->items + start, path->count - start});
}

/* As one word of a shell's command. */
static const char *quoted(struct mp_arena *arena, const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./=:@,";
    if (!text[strspn(text, plain)])
        return text;
    return mp_arena_printf(arena, "'%s'", mp_text_replace(arena, text, '\'', "'\\''"));
}

static const char *folder_of(struct mp_arena *arena, const struct mp_eval_models *models, const struct mp_node *model) {
    for (size_t i = 0; i < models->packages.count; i++) {
        const struct mp_package *package = models->packages.items[i];
        if (package->folder && package->model && package->model->packed == model)
            return quoted(arena, package->folder);
    }
    return "DIR";
}

/* The command that writes a definition for just this field. */
static const char *new_command(struct mp_arena *arena, const struct mp_eval_models *models,
                               const struct mp_unlinked *unlinked) {
    const struct mp_node *model = unlinked->object->definition.model;
    const char *target_model = mp_node_string(unlinked->target->definition.model, "name");
    const char *from = unlinked->target->kind;
    if (!mp_text_equal(target_model, mp_node_string(model, "name")))
        from = mp_arena_printf(arena, "%s/%s", target_model, from);
    const char *copy = mp_arena_printf(arena, "displayName=%s", mp_field_path_format(arena, &unlinked->path));
    /* Without the guard, an object of another kind and the same name would be linked too. */
    const char *guard = "";
    if (mp_text_equal(unlinked->node->key, "name") &&
        mp_text_equal(mp_node_string(unlinked->node->parent, "kind"), unlinked->target->kind)) {
        const char *above =
            mp_field_path_format(arena, &(struct mp_strings){unlinked->path.items, unlinked->path.count - 1});
        guard = mp_arena_printf(arena, " --copy %s",
                                quoted(arena, mp_arena_printf(arena, "component.kind=%s.kind", above)));
    }
    return mp_arena_printf(arena,
                           "`meshpack relationship new %s --triple edge/non-binding/reference --from %s --to %s "
                           "--copy %s%s --separate`",
                           folder_of(arena, models, model), quoted(arena, from), quoted(arena, unlinked->object->kind),
                           quoted(arena, copy), guard);
}

static const char *shown(struct mp_arena *arena, const struct mp_node *value) {
    return value ? mp_arena_printf(arena, "\"%s\"", mp_node_text(value, "...")) : "not set";
}

/* The definition reads this very field, so something else that it asks for does not hold. */
static struct reason explain_mismatch(struct mp_arena *arena, const struct mp_field_reader *reader,
                                      const struct mp_unlinked *unlinked) {
    const char *file = reader->relationship->origin, *kind = unlinked->target->kind;
    const struct mp_node *stated =
        reader->guard ? mp_value_walk(NULL, unlinked->object->component, reader->guard, 0) : NULL;
    if (reader->guard && !mp_text_equal(mp_node_text(stated, ""), kind)) {
        const char *guard = field_text(arena, reader->guard);
        return (struct reason){mp_arena_printf(arena, "the kind guard of %s wants %s to be %s, and it is %s", file,
                                               guard, kind, shown(arena, stated)),
                               mp_arena_printf(arena, "set %s to %s%s", guard, kind,
                                               stated ? ", or add the object that it names to the manifests"
                                                      : "; the engines do not know a field's default")};
    }
    if (reader->relationship->policy == MP_POLICY_BINDING)
        return (struct reason){mp_arena_printf(arena, "%s is a binding, which needs both of its ends", file),
                               "add the object at its other end to the manifests"};
    for (size_t i = 0; i < reader->pairs.count; i++) {
        const struct mp_strings *source = &reader->pairs.sources[i], *sink = &reader->pairs.sinks[i];
        const struct mp_node *expected = mp_value_walk(NULL, unlinked->target->component, source, 0);
        if (!mp_value_equal(expected, mp_value_walk(NULL, unlinked->object->component, sink, 0)))
            return (struct reason){mp_arena_printf(arena, "%s also compares %s with the %s's %s, and they differ", file,
                                                   field_text(arena, sink), kind, field_text(arena, source)),
                                   "make the two agree, or take that pair of paths out of the definition"};
    }
    return (struct reason){mp_arena_printf(arena, "%s reads the field, and the engine does not match it", file),
                           "`meshpack relationship prove` on that model says why"};
}

static struct reason explain(struct mp_arena *arena, const struct mp_eval_models *models,
                             const struct mp_unlinked *unlinked) {
    const char *path = mp_field_path_format(arena, &unlinked->path);
    const struct mp_field_reader *last = NULL;
    for (size_t i = 0; i < unlinked->readers.count; i++) {
        const struct mp_field_reader *reader = unlinked->readers.items[i];
        if (!mp_selector_selects(reader->target_kind, unlinked->target->kind, NULL))
            continue;
        if (mp_text_equal(mp_field_path_format(arena, reader->path), path))
            return explain_mismatch(arena, reader, unlinked);
        last = reader;
    }
    const char *command = new_command(arena, models, unlinked);
    if (!last)
        return (struct reason){"no definition reads the field for that kind",
                               mp_arena_printf(arena, "write one with %s", command)};
    const char *file = last->relationship->origin, *help = mp_arena_printf(arena, "cover it with %s", command);
    if (mp_node_is_true(mp_node_find(last->relationship->root, "metadata." MP_INFERRED_KEY)))
        help = mp_arena_printf(
            arena,
            "%s, or all at once by naming the manifests after `meshpack relationship infer %s --write --examples`",
            help, folder_of(arena, models, unlinked->object->definition.model));
    if (mp_strings_contain(last->path, "_"))
        return (struct reason){mp_arena_printf(arena, "%s has `_` there, which does not mean any element", file), help};
    return (struct reason){
        mp_arena_printf(arena, "its index is past the last that %s reads, %s", file, field_text(arena, last->path)),
        help};
}

void mp_unlinked_report(struct mp_findings *findings, struct mp_arena *arena, const struct mp_eval_models *models,
                        const struct mp_unlinked *unlinked) {
    struct reason reason = explain(arena, models, unlinked);
    const struct mp_design_object *object = unlinked->object, *target = unlinked->target;
    mp_findings_add(findings, &mp_rule_unlinked_reference, mp_at_document(object->document, unlinked->node),
                    "%s of %s \"%s\" names %s \"%s\", and nothing links them: %s", field_text(arena, &unlinked->path),
                    object->kind, object->name, target->kind, target->name, reason.cause);
    mp_findings_help(findings, "%s", reason.help);
}
