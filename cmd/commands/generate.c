// SPDX-License-Identifier: Apache-2.0
/* The `generate` command: makes or updates a model from CRDs. */
#include "generate/generate.h"

#include "base/fs.h"
#include "base/text.h"
#include "checks.h"
#include "crd/names.h"
#include "generate/input.h"

static const struct mp_option options[] = {
    {.name = "from",
     .letter = 'f',
     .value = "PATH",
     .help = "CRDs: a file, a folder, an archive, or - for stdin; more paths may follow",
     .repeats = true},
    {.name = "version", .value = "VERSION", .help = "The model's version (default: the newest in NAME/, else v0.1.0)"},
    {.name = "path", .letter = 'p', .value = "DIR", .help = "Where NAME/ is", .fallback = "."},
    {.name = "output-format",
     .letter = 'o',
     .value = "FORMAT",
     .help = "How to write a new model's files",
     "json|yaml",
     "json"},
    {.name = "prefer", .value = "V,...", .help = "API versions to take first, in this order", .repeats = true},
    {.name = "all-versions", .help = "Make a component of every served version"},
    {.name = "group", .value = "GROUP,...", .help = "Take only the CRDs of these API groups", .repeats = true},
    {.name = "prune", .help = "Remove generated components that are not among the CRDs"},
    {.name = "with", .value = "SOURCE", .help = "Load other models that selectors name", .repeats = true},
    {.name = "strict", .help = "Fail, writing nothing, on warnings such as a broken path"},
    {.name = "dry-run", .help = "Report what would change, and write nothing"},
    {0},
};

static const char *const changes[MP_COMPONENT_COUNT] = {"added", "updated", "unchanged", "removed"};

static int read_list(struct mp_strings *out, struct mp_cli *cli, const char *option,
                     const char *(*problem_of)(const char *), struct mp_error *err) {
    struct mp_strings values = mp_cli_values(cli, option);
    if (values.count)
        *out = mp_text_split(&cli->arena, mp_text_join(&cli->arena, &values, ","), ',');
    for (size_t i = 0; i < out->count; i++) {
        if (problem_of(out->items[i])) {
            mp_error_format(err, MP_ERR_USAGE, "no CRD can have --%s \"%s\"", option, out->items[i]);
            return mp_error_help(err, "%s", problem_of(out->items[i]));
        }
    }
    return 0;
}

static int check_coverage(const struct mp_crd_reader *reader, struct mp_cli *cli, struct mp_error *err) {
    struct mp_map found = {0};
    for (size_t i = 0; i < reader->types.count; i++)
        mp_map_put(&cli->arena, &found, reader->types.items[i]->group, reader);
    for (size_t i = 0; i < reader->groups.count && reader->other_groups.count + found.count > 0; i++) {
        if (mp_map_get(&found, reader->groups.items[i]))
            continue;
        mp_error_format(err, MP_ERR_INVALID, "no CRD is of the group %s", reader->groups.items[i]);
        if (reader->other_groups.count == 0)
            return mp_error_help(err, "leave it out of --group");
        return mp_error_help(err, "those left out are of %s", mp_text_join(&cli->arena, &reader->other_groups, ", "));
    }
    if (reader->types.count)
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "found no CRD, and %zu other document%s", reader->skipped,
                    mp_plural(reader->skipped));
    return mp_error_help(err, "give --from documents of kind CustomResourceDefinition, as `kubectl get crds -o yaml` "
                              "writes them");
}

static int read_crds(struct mp_generate_input *input, struct mp_cli *cli, struct mp_error *err) {
    struct mp_crd_reader *reader = &input->reader;
    struct mp_strings paths = mp_cli_values(cli, "from");
    if (paths.count == 0) {
        mp_error_format(err, MP_ERR_USAGE, "generate needs --from PATH");
        return mp_error_help(err, "name a file, folder or archive of CRDs, or - for standard input");
    }
    for (size_t i = 1; i < cli->args.count; i++)
        MP_PUSH(&cli->arena, &paths, cli->args.items[i]);
    if (read_list(&reader->preferred, cli, "prefer", mp_crd_label_problem, err) < 0 ||
        read_list(&reader->groups, cli, "group", mp_crd_group_problem, err) < 0)
        return -1;
    if (mp_cli_source_options(&input->source, cli, err) < 0 || mp_generate_read(input, paths, err) < 0)
        return -1;
    mp_cli_count(cli, "crds", reader->crds);
    mp_cli_count(cli, "filtered", reader->filtered);
    mp_cli_count(cli, "skipped", reader->skipped);
    return mp_cli_fails(cli, &cli->findings) ? 0 : check_coverage(reader, cli, err);
}

static int validate(struct mp_breakages *out, struct mp_generation *generation, struct mp_cli *cli,
                    struct mp_error *err) {
    const struct mp_validate_options *rules = NULL;
    if (mp_cli_validate_options(&rules, cli, err) < 0)
        return -1;
    mp_validate(&cli->findings, generation->result, rules);
    mp_cli_count_package(cli, generation->result);
    if (generation->base) {
        struct mp_findings before = {0};
        mp_validate(&before, generation->base, rules);
        *out = mp_generation_breakages(generation, &before, &cli->findings);
        mp_findings_free(&before);
    }
    return 0;
}

static bool takes_a_preferred_version(const struct mp_crd_reader *reader) {
    for (size_t i = 0; i < reader->types.count; i++)
        for (size_t k = 0; k < reader->preferred.count; k++)
            if (mp_text_equal(reader->types.items[i]->version, reader->preferred.items[k]))
                return true;
    return false;
}

static void report_input(struct mp_cli *cli, const struct mp_crd_reader *reader) {
    if (reader->preferred.count && !takes_a_preferred_version(reader))
        mp_cli_say(cli, "--prefer changes nothing: no CRD serves %s.",
                   mp_text_join(&cli->arena, &reader->preferred, " or "));
    struct mp_buffer rest = {0};
    if (reader->filtered)
        mp_buffer_printf(&rest, "; left out %zu of other groups", reader->filtered);
    if (reader->skipped)
        mp_buffer_printf(&rest, "; skipped %zu other document%s", reader->skipped, mp_plural(reader->skipped));
    mp_cli_line(cli, "Read %zu CRD%s%s.", reader->crds, mp_plural(reader->crds), mp_buffer_text(&rest));
    mp_buffer_free(&rest);
}

static void report_components(struct mp_cli *cli, const struct mp_generation *generation) {
    struct mp_arena *arena = &cli->arena;
    struct mp_node *list = mp_node_ensure(arena, cli->result, "components", MP_ARRAY);
    for (size_t i = 0; i < MP_COMPONENT_COUNT; i++)
        mp_cli_count(cli, changes[i], 0);
    for (size_t i = 0; i < generation->components.count; i++) {
        const struct mp_generated *component = &generation->components.items[i];
        struct mp_node *entry = mp_node_append(list, mp_node_new(arena, MP_OBJECT));
        mp_node_set_string(arena, entry, "kind", component->kind);
        mp_node_set_string(arena, entry, "apiVersion", component->api_version);
        mp_node_set_string(arena, entry, "file", mp_path_join(arena, generation->folder, component->path));
        mp_node_set_string(arena, entry, "change", changes[component->change]);
        mp_cli_count(cli, changes[component->change], 1);
        if (component->change != MP_COMPONENT_UNCHANGED || cli->verbose)
            mp_cli_line(cli, "  %-9s %s (%s)", changes[component->change], component->kind, component->api_version);
    }
}

static void report_breakages(struct mp_cli *cli, struct mp_breakages breakages) {
    struct mp_arena *arena = &cli->arena;
    struct mp_node *list = mp_node_ensure(arena, cli->result, "broken", MP_ARRAY);
    mp_cli_count(cli, "broken", breakages.count);
    for (size_t i = 0; i < breakages.count; i++) {
        const struct mp_finding *finding = breakages.items[i].finding;
        struct mp_node *entry = mp_node_append(list, mp_node_new(arena, MP_OBJECT));
        mp_node_set_string(arena, entry, "file", finding->file);
        mp_node_set_string(arena, entry, "pointer", finding->pointer);
        mp_node_set_string(arena, entry, "rule", finding->rule->id);
        mp_node_set_string(arena, entry, "subject", breakages.items[i].subject);
        mp_cli_line(cli, "  %-9s %s in %s:%zu", "broken", breakages.items[i].subject, finding->file, finding->line);
    }
}

static void report_outcome(struct mp_cli *cli, const struct mp_generation *generation) {
    const char *contents =
        mp_cli_contents(cli, generation->result->components.count, generation->result->relationships.count);
    const char *folder = generation->folder;
    bool is_dry = mp_cli_given(cli, "dry-run");
    mp_node_set_string(&cli->arena, cli->result, "folder", folder);
    if (mp_cli_fails(cli, &cli->findings))
        mp_cli_line(cli, "Wrote nothing: %s.", mp_cli_finding_counts(cli));
    else if (generation->changes.count == 0)
        mp_cli_line(cli, "%s is up to date: %s.", folder, contents);
    else if (generation->in_place)
        mp_cli_line(cli, "%s %s: %s.", is_dry ? "Would update" : "Updated", folder, contents);
    else if (generation->base)
        mp_cli_line(cli, "%s %s from %s: %s.", is_dry ? "Would create" : "Created", folder, generation->base->folder,
                    contents);
    else
        mp_cli_line(cli, "%s %s: %s.", is_dry ? "Would create" : "Created", folder, contents);
}

static int generate(struct mp_generation *generation, struct mp_generate_input *input, struct mp_cli *cli,
                    struct mp_error *err) {
    const struct mp_crd_reader *reader = &input->reader;
    if (mp_generation_open(generation, err) < 0 || read_crds(input, cli, err) < 0)
        return -1;
    if (mp_cli_fails(cli, &cli->findings)) {
        mp_cli_line(cli, "Wrote nothing: %s.", mp_cli_finding_counts(cli));
        return 0;
    }
    struct mp_breakages breakages = {0};
    mp_generation_plan(generation, reader, &cli->findings);
    if (validate(&breakages, generation, cli, err) < 0)
        return -1;
    bool passed = !mp_cli_fails(cli, &cli->findings);
    if (passed && mp_generation_check(generation, err) < 0)
        return -1;
    if (passed && !mp_cli_given(cli, "dry-run") && mp_generation_write(generation, err) < 0)
        return -1;
    report_input(cli, reader);
    report_components(cli, generation);
    report_breakages(cli, breakages);
    report_outcome(cli, generation);
    return 0;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_generate_input input = {
        .reader = {.all_versions = mp_cli_given(cli, "all-versions"), .findings = &cli->findings}};
    struct mp_generation generation = {.parent = mp_cli_value(cli, "path"),
                                       .name = cli->args.items[0],
                                       .version = mp_cli_value(cli, "version"),
                                       .syntax = mp_cli_syntax(cli, "output-format"),
                                       .prune = mp_cli_given(cli, "prune")};
    int rc = generate(&generation, &input, cli, err);
    mp_generation_free(&generation);
    mp_generate_input_free(&input);
    return rc;
}

const struct mp_command mp_command_generate = {
    .name = "generate",
    .group = MP_GROUP_AUTHOR,
    .summary = "Make a model from CRDs, or update one",
    .usage = "NAME --from PATH...",
    .description =
        "Writes NAME/VERSION with a component for each CRD, from its served version of highest priority.\n"
        "Run again, it updates the schemas, keeps relationships and styling, and lists the paths that broke. "
        "A new VERSION starts as a copy of the one before it.",
    .examples = {{"generate acme --from config/crd", "Make or update acme/v0.1.0"},
                 {"generate acme --from crds.yaml --version v0.2.0", "Carry it over to newer CRDs"}},
    .options = {options, mp_source_options},
    .min_args = 1,
    .max_args = MP_ANY_NUMBER,
    .run = run,
};
