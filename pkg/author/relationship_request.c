// SPDX-License-Identifier: Apache-2.0
/* Turns what the author typed into a draft, leaving to validation whether its kinds and paths exist. */
#include "author/relationship.h"
#include "base/text.h"
#include "jsonschema/schema.h"

#include <string.h>

enum { MAX_ITEMS = MP_MAX_ELEMENTS * MP_MAX_ELEMENTS };

static int refuse_triple(struct mp_arena *arena, const char *name, struct mp_error *err) {
    struct mp_strings parts = mp_text_split(arena, name, '/'), known = {0};
    while (parts.count < 3)
        MP_PUSH(arena, &parts, parts.count ? parts.items[parts.count - 1] : "");
    const struct mp_triple *meant = mp_triple_nearest(parts.items[0], parts.items[1], parts.items[2]);
    size_t count = 0;
    const struct mp_triple *triples = mp_triples(&count);
    for (size_t i = 0; i < count; i++)
        MP_PUSH(arena, &known, triples[i].name);
    mp_error_format(err, MP_ERR_USAGE, "`%s` is not a known triple%s", name,
                    meant ? mp_arena_printf(arena, "; did you mean %s?", meant->name) : "");
    return mp_error_help(err, "use one of %s", mp_text_join(arena, &known, ", "));
}

static int read_endpoint(struct mp_endpoint *out, const struct mp_edit_session *session, const char *text,
                         struct mp_error *err) {
    const char *slash = strchr(text, '/');
    if (!slash || mp_components_of_kind(session->arena, session->package, text).count)
        *out = (struct mp_endpoint){.model = strcmp(text, "*") ? session->package->name : "*", .kind = text};
    else
        *out = (struct mp_endpoint){mp_arena_strndup(session->arena, text, (size_t)(slash - text)), slash + 1};
    if (*out->model && *out->kind)
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "`%s` names no component", text);
    return mp_error_help(err, "write KIND, MODEL/KIND for one of another model, or * for any");
}

static int read_endpoints(struct mp_draft *draft, const struct mp_edit_session *session,
                          const struct mp_relationship_request *request, struct mp_error *err) {
    bool is_binding = draft->triple->policy == MP_POLICY_BINDING;
    if (is_binding && !request->via) {
        mp_error_format(err, MP_ERR_USAGE, "%s needs --via KIND, the component that names both ends", request->triple);
        return mp_error_help(err, "to link two components directly, use an edge/non-binding triple");
    }
    if (!is_binding && request->via) {
        mp_error_format(err, MP_ERR_USAGE, "%s has no third component", request->triple);
        return mp_error_help(err, "leave out --via, or use an edge/binding triple");
    }
    if (read_endpoint(&draft->from, session, request->from, err) < 0 ||
        read_endpoint(&draft->to, session, request->to, err) < 0)
        return -1;
    return is_binding ? read_endpoint(&draft->via, session, request->via, err) : 0;
}

const struct mp_endpoint *mp_draft_sink(const struct mp_draft *draft, const struct mp_endpoint *source) {
    if (draft->triple->flow == MP_FLOW_VIA)
        return &draft->via;
    return source == &draft->from ? &draft->to : &draft->from;
}

/* NULL where nothing is read from that side. */
static struct mp_endpoint *source_on(struct mp_draft *draft, bool from_side) {
    enum mp_flow flow = draft->triple->flow;
    if (flow != MP_FLOW_VIA && flow != (from_side ? MP_FLOW_FORWARD : MP_FLOW_BACKWARD))
        return NULL;
    return from_side ? &draft->from : &draft->to;
}

/* Takes any `from:` or `to:` off the text. Without one, a binding's first copy is of `from` and its second of `to`. */
static int read_source(struct mp_endpoint **out, struct mp_draft *draft, const char **text, size_t *unmarked,
                       struct mp_error *err) {
    const struct mp_triple *triple = draft->triple;
    bool is_from = mp_text_starts_with(*text, "from:"), is_marked = is_from || mp_text_starts_with(*text, "to:");
    if (is_marked) {
        *text = strchr(*text, ':') + 1;
    } else if (triple->flow == MP_FLOW_VIA) {
        is_from = *unmarked == 0;
        (*unmarked)++;
    } else {
        is_from = triple->flow == MP_FLOW_FORWARD;
    }
    *out = source_on(draft, is_from);
    if (*unmarked > 2) {
        mp_error_format(err, MP_ERR_USAGE, "--copy %s does not say which end it reads from", *text);
        return mp_error_help(err, "with more than two, start each with `from:` or `to:`");
    }
    if (*out)
        return 0;
    if (triple->flow != MP_FLOW_NONE) {
        mp_error_format(err, MP_ERR_USAGE, "in %s values go %s", triple->name, mp_triple_direction(triple));
        return mp_error_help(err, "leave out the `%s:`, or exchange --from and --to", is_from ? "from" : "to");
    }
    mp_error_format(err, MP_ERR_USAGE, "%s copies nothing", triple->name);
    return mp_error_help(err, "leave out --copy%s",
                         triple->is_annotation ? "" : "; --labels PATH says what is compared");
}

static bool is_written(struct mp_arena *arena, const struct mp_endpoint *source, const char *sink) {
    for (size_t i = 0; i < source->copies.count; i++)
        if (!strcmp(mp_field_path_format(arena, &source->copies.items[i].sink), sink))
            return true;
    return false;
}

/* Where the keys of a map of strings begin, or the path's length. */
static size_t start_of_label(const struct mp_strings *path) {
    for (size_t i = 1; i < path->count; i++) {
        const char *map = path->items[i];
        bool in_metadata = !strcmp(path->items[i - 1], "metadata");
        if (!strcmp(map, "matchLabels") || (in_metadata && (!strcmp(map, "labels") || !strcmp(map, "annotations"))))
            return i + 1;
    }
    return path->count;
}

/*
 * A path as people type it: perhaps among spaces, or after a dot as for jq. Nothing lies below a label, so the dots of
 * app.kubernetes.io/name belong to the key; no schema would show that they had been taken for steps.
 */
static struct mp_strings read_path(struct mp_arena *arena, const char *text) {
    text += strspn(text, " ");
    if (*text == '.')
        text++;
    size_t len = strlen(text);
    while (len && text[len - 1] == ' ')
        len--;
    struct mp_strings path = mp_field_path_parse(arena, mp_arena_strndup(arena, text, len));
    size_t start = start_of_label(&path);
    if (start + 1 >= path.count)
        return path;
    struct mp_strings key = {path.items + start, path.count - start};
    path.items[start] = mp_text_join(arena, &key, ".");
    path.count = start + 1;
    return path;
}

static int read_copy(struct mp_draft *draft, struct mp_arena *arena, struct mp_endpoint *source, const char *text,
                     struct mp_error *err) {
    struct mp_strings halves = mp_text_split(arena, text, '=');
    struct mp_copy copy = {0};
    if (halves.count == 2)
        copy = (struct mp_copy){read_path(arena, halves.items[0]), read_path(arena, halves.items[1])};
    if (!copy.source.count || !copy.sink.count) {
        mp_error_format(err, MP_ERR_USAGE, "--copy needs SOURCE_PATH=SINK_PATH, not `%s`", text);
        return mp_error_help(err, "write it like displayName=configuration.spec.databaseName");
    }
    const char *read = mp_field_path_format(arena, &copy.source), *sink = mp_field_path_format(arena, &copy.sink);
    if (is_written(arena, &draft->from, sink) || is_written(arena, &draft->to, sink)) {
        mp_error_format(err, MP_ERR_USAGE, "two copies write to %s", sink);
        return mp_error_help(err, "give each a sink of its own");
    }
    if (draft->triple->policy == MP_POLICY_ALIAS) {
        if (strcmp(read, "configuration") != 0 && strcmp(read, sink) != 0)
            draft->remark =
                mp_arena_printf(arena, "An alias stands for the whole of %s, so `%s` is not used.", sink, read);
        copy.source = copy.sink; /* both engines read the child's path in the parent */
    }
    if (!draft->remark && strstr(sink, "\\."))
        draft->remark =
            "A server compares a key that has dots, but splits it when it writes: changes will not be copied.";
    MP_PUSH(arena, &source->copies, copy);
    return 0;
}

static int check_count(const struct mp_draft *draft, const struct mp_endpoint *source, struct mp_error *err) {
    if (draft->triple->policy == MP_POLICY_ALIAS && source->copies.count > 1) {
        mp_error_format(err, MP_ERR_USAGE, "an alias has one path; the engines would ignore the others");
        return mp_error_help(err, "write a relationship for each, with --separate");
    }
    if (draft->triple->policy == MP_POLICY_BINDING && source->copies.count > MP_BINDING_MAX_COPIES) {
        mp_error_format(err, MP_ERR_USAGE, "a stock server compares only %d copies from %s", MP_BINDING_MAX_COPIES,
                        source->kind);
        return mp_error_help(err, "keep those that identify it, such as its name and kind");
    }
    return 0;
}

static int read_copies(struct mp_draft *draft, const struct mp_edit_session *session, const struct mp_strings *texts,
                       struct mp_error *err) {
    size_t unmarked = 0;
    for (size_t i = 0; i < texts->count; i++) {
        const char *text = texts->items[i];
        struct mp_endpoint *source = NULL;
        if (read_source(&source, draft, &text, &unmarked, err) < 0 ||
            read_copy(draft, session->arena, source, text, err) < 0 || check_count(draft, source, err) < 0)
            return -1;
    }
    struct mp_endpoint *sources[] = {source_on(draft, true), source_on(draft, false)};
    for (size_t i = 0; i < MP_COUNT(sources); i++)
        if (sources[i] && !sources[i]->copies.count)
            mp_draft_guess(session, draft, sources[i]);
    return 0;
}

static int read_labels(struct mp_draft *draft, struct mp_arena *arena, const char *text, struct mp_error *err) {
    bool has_labels = draft->triple->flow == MP_FLOW_NONE && !draft->triple->is_annotation;
    if (has_labels)
        draft->labels = read_path(arena, text && *text ? text : "configuration.metadata.labels");
    if (has_labels || !text)
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "%s compares no labels", draft->triple->name);
    return mp_error_help(err, "leave out --labels, or use hierarchical/sibling/matchlabels");
}

static const char *kind_slug(struct mp_arena *arena, const struct mp_endpoint *endpoint) {
    const char *slug = mp_slug(arena, endpoint->kind);
    return *slug ? slug : "any";
}

const char *mp_draft_file_stem(struct mp_arena *arena, const struct mp_draft *draft, const char *suffix) {
    if (!suffix)
        suffix = mp_arena_printf(arena, "%s-%s", kind_slug(arena, &draft->from), kind_slug(arena, &draft->to));
    const struct mp_triple *triple = draft->triple;
    return mp_arena_printf(arena, "%s-%s-%s-%s", triple->kind, triple->type, triple->sub_type, suffix);
}

static int name_file(struct mp_draft *draft, struct mp_arena *arena, const char *suffix, struct mp_error *err) {
    if (suffix && (!*suffix || strcmp(suffix, mp_slug(arena, suffix)) != 0)) {
        mp_error_format(err, MP_ERR_USAGE, "`%s` is no suffix for a file's name", suffix);
        return mp_error_help(err, "use up to 64 lower-case letters, digits and dashes");
    }
    draft->file_stem = mp_draft_file_stem(arena, draft, suffix);
    return 0;
}

static int check_elements(const struct mp_draft *draft, struct mp_error *err) {
    size_t items = 1;
    for (size_t i = mp_draft_wildcards(draft); draft->elements && i > 0 && items <= MAX_ITEMS; i--)
        items *= draft->elements;
    if (items <= MAX_ITEMS)
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "the arrays of that path would take more than %d items", MAX_ITEMS);
    return mp_error_help(err, "give a smaller --elements, or an index for some of the arrays");
}

int mp_draft_read(struct mp_draft *out, const struct mp_edit_session *session,
                  const struct mp_relationship_request *request, struct mp_error *err) {
    *out = (struct mp_draft){.triple = mp_triple_named(request->triple), .description = request->description};
    if (!out->triple)
        return refuse_triple(session->arena, request->triple, err);
    if (out->triple->policy == MP_POLICY_EDGE && out->triple->flow == MP_FLOW_FORWARD)
        out->elements = request->elements;
    if (read_endpoints(out, session, request, err) < 0 || read_labels(out, session->arena, request->labels, err) < 0 ||
        read_copies(out, session, &request->copies, err) < 0 || check_elements(out, err) < 0)
        return -1;
    return name_file(out, session->arena, request->suffix, err);
}
