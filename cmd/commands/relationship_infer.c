// SPDX-License-Identifier: Apache-2.0
/* `meshpack relationship infer`: lists the references in a model's schemas, and writes their relationships. */
#include "base/text.h"
#include "shared/checks.h"
#include "shared/inferring.h"

static const struct mp_option options[] = {
    {.name = "write", .help = "Write the relationships of the sure references"},
    {.name = "all", .help = "Take the doubtful ones too"},
    {.name = "with", .value = "SOURCE", .help = "Other models whose kinds may be referred to", .repeats = true},
    {.name = "examples", .value = "PATH", .help = "Manifests that show what fields name", .repeats = true},
    {.name = "decline", .value = "KIND[:PATH][=TARGET]", .help = "Never write these references", .repeats = true},
    {.name = "restore", .help = "Take the declined ones too"},
    {.name = "strict", .help = "Write nothing if a relationship would have a warning"},
    {0},
};

static int learn(struct mp_cli *cli, struct mp_inference *inference, struct mp_documents *examples,
                 struct mp_error *err) {
    struct mp_strings sources = mp_cli_values(cli, "examples");
    struct mp_source_options source_options;
    if (!sources.count)
        return 0;
    if (mp_cli_source_options(&source_options, cli, err) < 0)
        return -1;
    for (size_t i = 0; i < sources.count; i++)
        if (mp_documents_read(examples, sources.items[i], &source_options, err) < 0)
            return mp_error_wrap(err, "--examples");
    /* A folder of samples often holds templates too. */
    for (size_t i = 0; i < examples->unreadable.count; i++) {
        const struct mp_unreadable *file = &examples->unreadable.items[i];
        if (file->was_named)
            return mp_documents_check(examples, err);
        mp_cli_say(cli, "Passed over %s: %s.", file->file, file->error.message);
    }
    size_t used = mp_inference_learn(inference, examples);
    mp_cli_count(cli, "examples", used);
    if (!used)
        mp_cli_say(cli, "--examples changes nothing: no manifest there is of a kind of %s.", inference->package->name);
    return 0;
}

enum { MOST_EARLIER_ROWS = 50 }; /* more would bury the rows that are new */

struct tally {
    size_t sure, doubtful, waiting, first_only, earlier;
    size_t states[MP_LINK_STATES];
};

/* An earlier run wrote it, and this one adds nothing. */
static bool is_earlier(const struct mp_link *link) {
    return link->state == MP_LINK_INFERRED && !link->is_planned;
}

static struct tally count_links(struct mp_cli *cli, const struct mp_inference *inference) {
    struct tally tally = {0};
    mp_node_ensure(&cli->arena, cli->result, "references", MP_ARRAY);
    for (size_t i = 0; i < inference->links.count; i++) {
        const struct mp_link *link = inference->links.items[i];
        mp_cli_report_link(cli, "references", link);
        tally.states[link->state]++;
        tally.sure += link->is_sure;
        tally.doubtful += !link->is_sure && link->target;
        tally.waiting += link->state == MP_LINK_NEW && !link->is_planned;
        tally.first_only += link->is_first_only && (link->is_planned || link->state == MP_LINK_INFERRED);
        tally.earlier += is_earlier(link);
    }
    return tally;
}

static void add_row(struct mp_arena *arena, struct mp_strings *cells, const struct mp_link *link) {
    const char *row[] = {link->kind,
                         link->path,
                         link->target_name,
                         link->evidence,
                         link->is_sure ? "sure" : "doubtful",
                         mp_link_state_text(link)};
    for (size_t i = 0; i < MP_COUNT(row); i++)
        MP_PUSH(arena, cells, row[i]);
}

/* The doubtful references are the ones to read, so they come last, where a long table leaves them on the screen. */
static void show_links(struct mp_cli *cli, const struct mp_inference *inference, bool hides_earlier) {
    static const char *const headings[] = {"KIND", "FIELD", "TARGET", "EVIDENCE", "CONFIDENCE", "STATE"};
    struct mp_strings cells = {0}, doubtful = {0};
    for (size_t i = 0; i < MP_COUNT(headings); i++)
        MP_PUSH(&cli->arena, &cells, headings[i]);
    for (size_t i = 0; i < inference->links.count; i++) {
        const struct mp_link *link = inference->links.items[i];
        bool is_hidden = (link->state == MP_LINK_LEFT_OUT && !cli->verbose) || (hides_earlier && is_earlier(link));
        if (!is_hidden)
            add_row(&cli->arena, link->is_sure ? &cells : &doubtful, link);
    }
    for (size_t i = 0; i < doubtful.count; i++)
        MP_PUSH(&cli->arena, &cells, doubtful.items[i]);
    if (cells.count > MP_COUNT(headings))
        mp_cli_table(cli, &cells, MP_COUNT(headings));
}

static void show_rest(struct mp_cli *cli, const char *key, size_t count, const char *what) {
    mp_cli_count(cli, key, count);
    if (count)
        mp_cli_line(cli, "  %zu %s", count, what);
}

static void report(struct mp_cli *cli, const struct mp_inference *inference) {
    struct tally tally = count_links(cli, inference);
    bool hides_earlier = tally.earlier > MOST_EARLIER_ROWS && !cli->verbose;
    show_links(cli, inference, hides_earlier);
    size_t count = inference->links.count;
    mp_cli_count(cli, "references", count);
    mp_cli_count(cli, "sure", tally.sure);
    mp_cli_count(cli, "doubtful", tally.doubtful);
    mp_cli_line(cli, "Found %zu reference%s, %zu of them sure.", count, mp_plural(count), tally.sure);
    if (hides_earlier)
        mp_cli_line(cli, "  %zu written earlier: --verbose lists them", tally.earlier);
    show_rest(cli, "waiting", tally.waiting,
              "doubtful and not written: --all takes them, and --examples may confirm them");
    show_rest(cli, "noTarget", tally.states[MP_LINK_NO_TARGET],
              "to a kind that is not known: --with or --examples may supply it");
    show_rest(cli, "declined", tally.states[MP_LINK_DECLINED], "declined: --restore takes them");
    show_rest(cli, "leftOut", tally.states[MP_LINK_LEFT_OUT],
              "left out, in init containers or rare volumes: --verbose lists them, and --examples takes those in use");
    show_rest(cli, "firstElementsOnly", tally.first_only,
              "in deep or many arrays, for their first elements only: --examples adds those in use");

    const char *planned = mp_cli_planned_text(cli, inference);
    if (!planned)
        mp_cli_line(cli, "There is nothing to write.");
    else if (mp_cli_given(cli, "write"))
        mp_cli_line(cli, "Wrote %s.", planned);
    else
        mp_cli_line(cli, "--write writes %s.", planned);
}

static int infer(struct mp_cli *cli, struct mp_inference *inference, struct mp_documents *examples,
                 struct mp_error *err) {
    struct mp_infer_choices choices = {.doubtful_too = mp_cli_given(cli, "all"),
                                       .declined_too = mp_cli_given(cli, "restore")};
    struct mp_strings declined = mp_cli_values(cli, "decline");
    if (declined.count && choices.declined_too)
        return mp_error_set(err, MP_ERR_USAGE, "give --decline or --restore, not both");
    if (mp_cli_elements(&choices.elements, cli, err) < 0 ||
        mp_cli_open_inference(inference, cli, cli->args.items[0], err) < 0 || learn(cli, inference, examples, err) < 0)
        return -1;
    for (size_t i = 0; i < declined.count; i++)
        if (mp_inference_decline(inference, declined.items[i], err) < 0)
            return -1;
    if (mp_cli_infer(cli, inference, choices, mp_cli_given(cli, "write"), err) < 0)
        return -1;
    report(cli, inference);
    if (declined.count && !mp_cli_given(cli, "write"))
        mp_cli_say(cli, "What --decline names is remembered only with --write.");
    return 0;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_inference inference = {0};
    struct mp_documents examples = {0};
    int rc = infer(cli, &inference, &examples, err);
    mp_cli_close_inference(&inference);
    mp_documents_free(&examples);
    return rc;
}

const struct mp_command mp_command_relationship_infer = {
    .name = "relationship infer",
    .group = MP_GROUP_AUTHOR,
    .summary = "Find the references in a model's schemas, and write their relationships",
    .usage = "DIR",
    .description = "A reference is a field that names another object: one of the model's kinds, of --with, or of "
                   "Kubernetes. Each pair of kinds gets one edge/non-binding/reference.\n"
                   "Hand-written relationships are never restated or edited. A reference that was written and then "
                   "removed counts as declined, and is not written again.",
    .examples = {{"relationship infer acme", "List the references, with their evidence"},
                 {"relationship infer acme --examples config/samples --write", "Write the sure ones"}},
    .options = {options, mp_element_options, mp_source_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
