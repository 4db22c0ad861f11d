// SPDX-License-Identifier: Apache-2.0
/* `meshpack relationship new`: writes a relationship, or widens one that covers the pair. */
#include "author/relationship.h"
#include "author/rules.h"
#include "base/fs.h"
#include "base/text.h"
#include "jsonschema/schema.h"
#include "model/catalog.h"
#include "shared/checks.h"
#include "shared/inferring.h"

#include <string.h>

static const struct mp_option options[] = {
    {.name = "triple", .value = "KIND/TYPE/SUBTYPE", .help = "One of `meshpack relationship triples`"},
    {.name = "from", .value = "KIND", .help = "The source of an edge; the child in a hierarchy"},
    {.name = "to", .value = "KIND", .help = "The other end; the parent in a hierarchy"},
    {.name = "via", .value = "KIND", .help = "A binding's third component, which names both ends"},
    {.name = "copy", .value = "SOURCE=SINK", .help = "Two paths whose values must agree", .repeats = true},
    {.name = "labels", .value = "PATH", .help = "What siblings share, if not configuration.metadata.labels"},
    {.name = "description", .value = "TEXT", .help = "What the relationship means"},
    {.name = "suffix", .value = "NAME", .help = "The end of the file's name (default: the two kinds)"},
    {.name = "output-format",
     .letter = 'o',
     .value = "FORMAT",
     .help = "How to write the file",
     .choices = "json|yaml",
     .fallback = "json"},
    {.name = "widen", .help = "If the pair is covered, add the paths to that file"},
    {.name = "separate", .help = "If the pair is covered, write a new file anyway"},
    {.name = "all-versions", .help = "Write it into every version in DIR that has the kinds"},
    {.name = "with", .value = "SOURCE", .help = "Load other models, to check their paths", .repeats = true},
    {.name = "disable", .value = "RULE", .help = "Write it in spite of this rule", .repeats = true},
    {.name = "strict", .help = "Refuse it on any warning"},
    {0},
};

static int read_request(struct mp_relationship_request *out, struct mp_cli *cli, struct mp_error *err) {
    *out = (struct mp_relationship_request){.triple = mp_cli_value(cli, "triple"),
                                            .from = mp_cli_value(cli, "from"),
                                            .to = mp_cli_value(cli, "to"),
                                            .via = mp_cli_value(cli, "via"),
                                            .copies = mp_cli_values(cli, "copy"),
                                            .labels = mp_cli_value(cli, "labels"),
                                            .description = mp_cli_value(cli, "description"),
                                            .suffix = mp_cli_value(cli, "suffix")};
    if (!out->triple || !out->from || !out->to) {
        mp_error_format(err, MP_ERR_USAGE, "`meshpack relationship new` needs --triple, --from and --to");
        return mp_error_help(err, "`meshpack relationship triples` lists the triples");
    }
    if (mp_cli_given(cli, "widen") && mp_cli_given(cli, "separate"))
        return mp_error_set(err, MP_ERR_USAGE, "give --widen or --separate, not both");
    return mp_cli_elements(&out->elements, cli, err);
}

static void show_copies(struct mp_cli *cli, const struct mp_draft *draft, const struct mp_endpoint *source) {
    struct mp_arena *arena = &cli->arena;
    const char *receiver = mp_draft_sink(draft, source)->kind;
    for (size_t i = 0; i < source->copies.count; i++) {
        const struct mp_copy *copy = &source->copies.items[i];
        const char *read = mp_field_path_format(arena, &copy->source);
        const char *written = mp_field_path_format(arena, &copy->sink);
        const char *remark = copy->is_guess ? " (a guess; --copy chooses)" : "";
        struct mp_node *row = mp_node_append(mp_node_get(cli->result, "copies"), mp_node_new(arena, MP_OBJECT));
        mp_node_set_string(arena, row, "sourceKind", source->kind);
        mp_node_set_string(arena, row, "source", read);
        mp_node_set_string(arena, row, "sinkKind", receiver);
        mp_node_set_string(arena, row, "sink", written);
        mp_node_set_bool(arena, row, "guessed", copy->is_guess);
        if (draft->triple->policy == MP_POLICY_ALIAS)
            mp_cli_line(cli, "  %s stands for %s %s%s", source->kind, receiver, written, remark);
        else
            mp_cli_line(cli, "  %s %s -> %s %s%s", source->kind, read, receiver, written, remark);
        if (copy->ignores_kind)
            mp_cli_say(cli, "The `kind` beside that name is optional and is not compared, so the name of another kind "
                            "matches too. `meshpack relationship infer` writes a definition that tells them apart.");
    }
}

/* One version of the model, and what is to be written into it. */
struct edit {
    struct mp_edit_session session;
    struct mp_draft draft;
    struct mp_change change; /* its `path` is NULL if the version is passed over */
};

struct edits {
    struct edit **items;
    size_t count;
};

static int write_files(struct mp_cli *cli, const struct edits *edits, struct mp_error *err) {
    struct mp_arena *arena = &cli->arena;
    struct mp_changes changes = {0};
    const struct edit *last = NULL;
    for (size_t i = 0; i < edits->count; i++) {
        if (!edits->items[i]->change.path)
            continue;
        last = edits->items[i];
        MP_PUSH(arena, &changes, last->change);
        mp_cli_count_package(cli, last->session.package);
    }
    if (!last) {
        mp_error_format(err, MP_ERR_INVALID, "no version in %s takes the relationship", cli->args.items[0]);
        return mp_error_help(err, "`meshpack relationship list VERSION_DIR` shows what one has");
    }
    if (mp_changes_apply(changes, err) < 0)
        return -1;
    for (size_t i = 0; i < changes.count; i++) {
        const struct mp_change *change = &changes.items[i];
        mp_node_append(mp_node_ensure(arena, cli->result, "files", MP_ARRAY), mp_node_new_string(arena, change->path));
        mp_cli_line(cli, "%s %s", change->before ? "Widened" : "Created", change->path);
    }
    const struct mp_draft *draft = &last->draft;
    mp_node_set_string(arena, cli->result, "file", last->change.path);
    mp_node_ensure(arena, cli->result, "copies", MP_ARRAY);
    show_copies(cli, draft, &draft->from);
    show_copies(cli, draft, &draft->to);
    if (draft->elements && mp_draft_wildcards(draft))
        mp_cli_line(cli, "  `_` became each index from 0 to %zu; --elements chooses how many", draft->elements - 1);
    if (draft->labels.count)
        mp_cli_line(cli, "  grouped by %s", mp_field_path_format(arena, &draft->labels));
    if (draft->remark)
        mp_cli_say(cli, "%s", draft->remark);
    if (draft->triple->policy != MP_POLICY_NONE && !draft->triple->is_annotation)
        mp_cli_line(cli, "Next: meshpack relationship prove %s",
                    edits->count > 1 ? last->session.package->folder : cli->args.items[0]);
    return 0;
}

static void warn_of_annotation(struct mp_cli *cli, const struct mp_draft *draft, const struct mp_endpoint *source) {
    if (!source->copies.count || !source->copies.items[0].is_last_resort ||
        mp_strings_contain(&cli->disabled, mp_rule_guessed_annotation.id))
        return;
    const char *sink = mp_draft_sink(draft, source)->kind;
    mp_findings_add(&cli->findings, &mp_rule_guessed_annotation, mp_at_name(""),
                    "no field of %s refers to %s, so the name goes to an annotation that no real manifest has", sink,
                    source->kind);
    mp_findings_help(&cli->findings, "choose the field with --copy displayName=PATH, or exchange --from and --to");
}

static int review(struct mp_cli *cli, struct edit *edit, struct mp_error *err) {
    mp_edit_session_review(&cli->findings, &edit->session);
    if (!mp_cli_fails(cli, &cli->findings)) {
        warn_of_annotation(cli, &edit->draft, &edit->draft.from);
        warn_of_annotation(cli, &edit->draft, &edit->draft.to);
    }
    if (!mp_cli_fails(cli, &cli->findings))
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "the relationship was not written");
    return mp_error_help(err, "`meshpack component paths %s KIND` lists valid paths; --disable RULE overrules a check",
                         mp_cli_given(cli, "all-versions") ? edit->session.package->folder : cli->args.items[0]);
}

static void show_widening(struct mp_cli *cli, struct mp_change widening) {
    struct mp_buffer diff = {0};
    mp_changes_diff(&diff, (struct mp_changes){&widening, 1});
    mp_cli_write(cli, diff.data, diff.len);
    mp_node_set_string(&cli->arena, cli->result, "diff", mp_buffer_finish(&diff, &cli->arena));
}

static int refuse_covered(const struct mp_draft *draft, const struct mp_coverage *coverage, struct mp_error *err) {
    bool is_whole = coverage->kind == MP_COVERAGE_WHOLE;
    mp_error_format(err, MP_ERR_INVALID, "%s to %s is already covered by %s%s", draft->from.kind, draft->to.kind,
                    coverage->by->file->display, is_whole ? "" : ", with other paths");
    if (is_whole)
        return mp_error_help(err, "there is nothing to add");
    if (coverage->kind == MP_COVERAGE_FIXED)
        return mp_error_help(err, "that file cannot take these paths as well; --separate writes a second one");
    return mp_error_help(err, "--widen makes the change shown%s; --separate writes a second file",
                         coverage->needs_all_paths ? ", after which all its paths must agree" : "");
}

/* The first of the draft's kinds that should be in the package and is not, or NULL. */
static const char *missing_kind(const struct edit *edit) {
    const struct mp_endpoint *endpoints[] = {&edit->draft.from, &edit->draft.to, &edit->draft.via};
    const struct mp_package *package = edit->session.package;
    for (size_t i = 0; i < MP_COUNT(endpoints); i++)
        if (mp_text_equal(endpoints[i]->model, package->name) &&
            !mp_components_of_kind(edit->session.arena, package, endpoints[i]->kind).count)
            return endpoints[i]->kind;
    return NULL;
}

static int plan_edit(struct mp_cli *cli, struct edit *edit, struct mp_error *err) {
    struct mp_edit_session *session = &edit->session;
    const struct mp_draft *draft = &edit->draft;
    bool may_pass_over = mp_cli_given(cli, "all-versions");
    if (may_pass_over && missing_kind(edit)) {
        mp_cli_say(cli, "Passed over %s, which has no %s.", session->package->display, missing_kind(edit));
        return 0;
    }
    struct mp_node *root = mp_draft_definition(&cli->arena, draft, session->package->model->packed);
    struct mp_coverage coverage = {0};
    if (!mp_cli_given(cli, "separate"))
        coverage = mp_draft_coverage(session, draft, root);
    if (may_pass_over && coverage.kind == MP_COVERAGE_WHOLE) {
        mp_cli_say(cli, "Passed over %s, which has it in %s.", session->package->display, coverage.by->file->path);
        return 0;
    }
    edit->change = coverage.widening;
    if (coverage.by)
        mp_node_set_string(&cli->arena, cli->result, "coveredBy", coverage.by->file->display);
    else
        edit->change = mp_edit_session_add(session, MP_KIND_RELATIONSHIP, draft->file_stem, root,
                                           mp_cli_syntax(cli, "output-format"));
    if (edit->change.text && review(cli, edit, err) < 0)
        return -1;
    if (coverage.kind == MP_COVERAGE_WIDENABLE)
        show_widening(cli, edit->change);
    if (coverage.by && (!edit->change.text || !mp_cli_given(cli, "widen")))
        return refuse_covered(draft, &coverage, err);
    return 0;
}

/* DIR itself, or with --all-versions the folder of each version in it. */
static int find_folders(struct mp_strings *out, struct mp_cli *cli, struct mp_error *err) {
    const char *folder = cli->args.items[0];
    if (!mp_cli_given(cli, "all-versions") || !mp_fs_is_folder(folder)) {
        MP_PUSH(&cli->arena, out, folder);
        return 0;
    }
    struct mp_catalog *catalog = NULL;
    int rc = mp_catalog_open_path(&catalog, folder, err);
    for (size_t i = 0; rc == 0 && i < mp_catalog_count(catalog); i++)
        MP_PUSH(&cli->arena, out, mp_arena_strdup(&cli->arena, mp_catalog_display(catalog, i)));
    mp_catalog_free(catalog);
    return rc;
}

static int plan_edits(struct edits *edits, struct mp_cli *cli, struct mp_error *err) {
    struct mp_relationship_request request;
    const struct mp_validate_options *checks = NULL;
    struct mp_strings folders = {0};
    if (read_request(&request, cli, err) < 0 || mp_cli_validate_options(&checks, cli, err) < 0 ||
        find_folders(&folders, cli, err) < 0)
        return -1;
    for (size_t i = 0; i < folders.count; i++) {
        struct mp_package *package = NULL;
        if (mp_package_open_folder(&package, folders.items[i], err) < 0)
            return -1;
        struct edit *edit = mp_arena_alloc(&cli->arena, 1, sizeof *edit);
        edit->session = mp_edit_session_start(&cli->arena, package, checks);
        MP_PUSH(&cli->arena, edits, edit);
        const char *name = edits->items[0]->session.package->name;
        if (strcmp(package->name, name) != 0) {
            mp_error_format(err, MP_ERR_USAGE, "%s holds both %s and %s", cli->args.items[0], name, package->name);
            return mp_error_help(err, "name the folder of one model's versions");
        }
        if (mp_draft_read(&edit->draft, &edit->session, &request, err) < 0 || plan_edit(cli, edit, err) < 0)
            return -1;
    }
    return 0;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct edits edits = {0};
    int rc = plan_edits(&edits, cli, err);
    if (rc == 0)
        rc = write_files(cli, &edits, err);
    for (size_t i = 0; i < edits.count; i++)
        mp_package_free(edits.items[i]->session.package);
    return rc;
}

const struct mp_command mp_command_relationship_new = {
    .name = "relationship new",
    .group = MP_GROUP_AUTHOR,
    .summary = "Write a relationship that both of Meshery's engines can match",
    .usage = "DIR",
    .description = "KIND is a component of the model, MODEL/KIND one of another, and * any. Paths are typed with dots "
                   "and checked against the schemas. The triple decides which end SOURCE is read from. Without --copy, "
                   "the paths are guessed as `relationship infer` would. In the sink of an edge, `_` or [] "
                   "becomes an item for each of the first elements.\n"
                   "A binding's first --copy goes from --from into --via, and its second from --to; for more, start "
                   "each with from: or to:. An alias takes --copy configuration=PATH_IN_PARENT.",
    .examples = {{"relationship new demo --triple edge/non-binding/reference --from Cache --to App",
                  "Guess where an App names a Cache"},
                 {"relationship new demo --triple hierarchical/parent/inventory --from App --to Team "
                  "--copy displayName=configuration.spec.team",
                  "An App lives in the Team that it names"}},
    .options = {options, mp_element_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
