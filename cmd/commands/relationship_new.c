// SPDX-License-Identifier: Apache-2.0
/* `meshpack relationship new`: writes a relationship, or widens one that covers the pair. */
#include "author/relationship.h"
#include "checks.h"
#include "jsonschema/schema.h"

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
    return 0;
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
    }
}

static int write_file(struct mp_cli *cli, const struct mp_draft *draft, struct mp_change change, struct mp_error *err) {
    if (mp_changes_apply((struct mp_changes){&change, 1}, err) < 0)
        return -1;
    mp_node_set_string(&cli->arena, cli->result, "file", change.path);
    mp_node_ensure(&cli->arena, cli->result, "copies", MP_ARRAY);
    mp_cli_line(cli, "%s %s", change.before ? "Widened" : "Created", change.path);
    show_copies(cli, draft, &draft->from);
    show_copies(cli, draft, &draft->to);
    if (draft->labels.count)
        mp_cli_line(cli, "  grouped by %s", mp_field_path_format(&cli->arena, &draft->labels));
    if (draft->remark)
        mp_cli_say(cli, "%s", draft->remark);
    if (draft->triple->policy != MP_POLICY_NONE && !draft->triple->is_annotation)
        mp_cli_line(cli, "Next: meshpack relationship prove %s", cli->args.items[0]);
    return 0;
}

static int review(struct mp_cli *cli, struct mp_edit_session *session, struct mp_error *err) {
    mp_edit_session_review(&cli->findings, session);
    if (!mp_cli_fails(cli, &cli->findings))
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "the relationship was not written");
    return mp_error_help(err, "`meshpack component paths %s KIND` lists valid paths; --disable RULE overrules a check",
                         cli->args.items[0]);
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

static int add_relationship(struct mp_cli *cli, struct mp_edit_session *session, const struct mp_draft *draft,
                            struct mp_error *err) {
    struct mp_node *root = mp_draft_definition(&cli->arena, draft, session->package->model->packed);
    struct mp_coverage coverage = {0};
    if (!mp_cli_given(cli, "separate"))
        coverage = mp_draft_coverage(session, draft, root);
    struct mp_change change = coverage.widening;
    if (coverage.by)
        mp_node_set_string(&cli->arena, cli->result, "coveredBy", coverage.by->file->display);
    else
        change = mp_edit_session_add(session, MP_KIND_RELATIONSHIP, draft->file_stem, root,
                                     mp_cli_syntax(cli, "output-format"));
    if (change.text && review(cli, session, err) < 0)
        return -1;
    if (coverage.kind == MP_COVERAGE_WIDENABLE)
        show_widening(cli, change);
    if (coverage.by && (!change.text || !mp_cli_given(cli, "widen")))
        return refuse_covered(draft, &coverage, err);
    mp_cli_count_package(cli, session->package);
    return write_file(cli, draft, change, err);
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_relationship_request request;
    const struct mp_validate_options *checks = NULL;
    struct mp_package *package = NULL;
    if (read_request(&request, cli, err) < 0 || mp_cli_validate_options(&checks, cli, err) < 0 ||
        mp_package_open_folder(&package, cli->args.items[0], err) < 0)
        return -1;
    struct mp_edit_session session = mp_edit_session_start(&cli->arena, package, checks);
    struct mp_draft draft;
    int rc = mp_draft_read(&draft, &session, &request, err);
    if (rc == 0)
        rc = add_relationship(cli, &session, &draft, err);
    mp_package_free(package);
    return rc;
}

const struct mp_command mp_command_relationship_new = {
    .name = "relationship new",
    .group = MP_GROUP_AUTHOR,
    .summary = "Write a relationship that both of Meshery's engines can match",
    .usage = "DIR",
    .description = "KIND is a component of the model, MODEL/KIND one of another, and * any. Paths are typed with dots "
                   "and checked against the schemas. The triple decides which end SOURCE is read from. Without --copy, "
                   "the paths are guessed from the names of fields.\n"
                   "A binding's first --copy goes from --from into --via, and its second from --to; for more, start "
                   "each with from: or to:. An alias takes --copy configuration=PATH_IN_PARENT.",
    .examples = {{"relationship new demo --triple edge/non-binding/reference --from Cache --to App",
                  "Guess where an App names a Cache"},
                 {"relationship new demo --triple hierarchical/parent/inventory --from App --to Team "
                  "--copy displayName=configuration.spec.team",
                  "An App lives in the Team that it names"}},
    .options = {options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
