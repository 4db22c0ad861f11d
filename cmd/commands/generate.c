// SPDX-License-Identifier: Apache-2.0
/* The `generate` command: makes or updates a model from CRDs, charts and OpenAPI documents. */
#include "generate/generate.h"

#include "base/text.h"
#include "crd/names.h"
#include "shared/checks.h"
#include "shared/generate_report.h"
#include "shared/inferring.h"
#include "shared/styling.h"

static const struct mp_option options[] = {
    {.name = "from",
     .letter = 'f',
     .value = "SOURCE",
     .help = "CRDs, a chart, a kustomize folder or OpenAPI; - for stdin; more may follow",
     .repeats = true},
    {.name = "repo", .value = "URL", .help = "A Helm repository, of which --from names a chart"},
    {.name = "chart-version", .value = "VERSION", .help = "The chart's version there or in oci:// (default: newest)"},
    {.name = "set", .value = "KEY=VALUE", .help = "A value for helm, if the chart needs it", .repeats = true},
    {.name = "values", .value = "FILE", .help = "A file of such values", .repeats = true},
    {.name = "version",
     .value = "VERSION",
     .help = "The model's version, or auto for the chart's (default: the newest, else v0.1.0)"},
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
    {.name = "split-by-group", .help = "Make a model NAME-GROUP for each API group"},
    {.name = "prune", .help = "Remove generated components that are not among the CRDs"},
    {.name = "infer", .help = "Also write the relationships of the sure references in the schemas"},
    {.name = "with", .value = "SOURCE", .help = "Load other models that selectors name", .repeats = true},
    {.name = "strict", .help = "Fail, writing nothing, on warnings such as a broken path"},
    {.name = "dry-run", .help = "Report what would change, and write nothing"},
    {0},
};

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

static int check_coverage(const struct mp_generate_input *input, struct mp_cli *cli, struct mp_error *err) {
    const struct mp_crd_reader *reader = &input->reader;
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
    if (input->charts.count == 1) {
        mp_error_format(err, MP_ERR_INVALID, "found no CRD in the chart %s", input->charts.items[0].name);
        return mp_error_help(err, "look for a chart of its CRDs, often named NAME-crds. If the operator installs them "
                                  "itself, pipe `kubectl get crds -o yaml` into --from -");
    }
    mp_error_format(err, MP_ERR_INVALID, "found no CRD, and %zu other document%s", reader->skipped,
                    mp_plural(reader->skipped));
    return mp_error_help(err, "give --from a chart that has CRDs, a Kubernetes OpenAPI document, or documents of kind "
                              "CustomResourceDefinition, as `kubectl get crds -o yaml` writes them");
}

static int read_crds(struct mp_generate_input *input, struct mp_cli *cli, struct mp_error *err) {
    struct mp_crd_reader *reader = &input->reader;
    struct mp_strings paths = mp_cli_values(cli, "from");
    if (paths.count == 0) {
        mp_error_format(err, MP_ERR_USAGE, "generate needs --from SOURCE");
        return mp_error_help(err, "name a chart, a file, folder, archive or URL of CRDs, or - for standard input");
    }
    for (size_t i = 1; i < cli->args.count; i++)
        MP_PUSH(&cli->arena, &paths, cli->args.items[i]);
    if (read_list(&reader->preferred, cli, "prefer", mp_crd_label_problem, err) < 0 ||
        read_list(&reader->groups, cli, "group", mp_crd_any_group_problem, err) < 0)
        return -1;
    if (mp_cli_source_options(&input->source, cli, err) < 0 || mp_generate_read(input, paths, err) < 0)
        return -1;
    mp_cli_count(cli, "crds", reader->crds);
    mp_cli_count(cli, "filtered", reader->filtered);
    mp_cli_count(cli, "skipped", reader->skipped);
    return mp_cli_fails(cli, &cli->findings) ? 0 : check_coverage(input, cli, err);
}

static int validate(struct mp_breakages *out, struct mp_generation *generation, struct mp_cli *cli,
                    struct mp_error *err) {
    const struct mp_validate_options *rules = NULL;
    if (mp_cli_validate_options(&rules, cli, err) < 0)
        return -1;
    struct mp_findings after = {0};
    mp_validate(&after, generation->result, rules);
    mp_cli_count_package(cli, generation->result);
    if (generation->base) {
        struct mp_findings before = {0};
        mp_validate(&before, generation->base, rules);
        *out = mp_generation_breakages(generation, &before, &after);
        mp_findings_free(&before);
    }
    mp_findings_merge(&cli->findings, &after);
    return 0;
}

static int plan_models(struct mp_generations *models, struct mp_generate_input *input, struct mp_cli *cli,
                       struct mp_error *err) {
    struct mp_generation wanted = {.parent = mp_cli_value(cli, "path"),
                                   .name = cli->args.items[0],
                                   .version = mp_cli_value(cli, "version"),
                                   .syntax = mp_cli_syntax(cli, "output-format"),
                                   .prune = mp_cli_given(cli, "prune")};
    bool takes_chart_version = mp_text_equal(wanted.version, "auto");
    if (takes_chart_version)
        wanted.version = NULL;
    if (mp_generation_check_names(&wanted, err) < 0 || mp_cli_style(&wanted.style, cli, err) < 0 ||
        read_crds(input, cli, err) < 0)
        return -1;
    if (mp_cli_fails(cli, &cli->findings))
        return 0;
    if (takes_chart_version && mp_generate_chart_version(&wanted.version, &cli->arena, input, err) < 0)
        return -1;
    if (input->charts.count == 1)
        wanted.description = input->charts.items[0].description;
    *models = mp_generations_of(&cli->arena, wanted, &input->reader, mp_cli_given(cli, "split-by-group"));
    for (size_t i = 0; i < models->count; i++) {
        if (mp_generation_open(&models->items[i], err) < 0)
            return -1;
        mp_generation_plan(&models->items[i], &input->reader, &cli->findings);
    }
    return 0;
}

/* No model is written unless all of them pass. */
static int finish_models(struct mp_generations models, const struct mp_generate_input *input, struct mp_cli *cli,
                         struct mp_error *err) {
    if (models.count == 0) {
        mp_cli_line(cli, "Wrote nothing: %s.", mp_cli_finding_counts(cli));
        return 0;
    }
    struct mp_breakages *breakages = mp_arena_alloc(&cli->arena, models.count, sizeof *breakages);
    for (size_t i = 0; i < models.count; i++)
        if (validate(&breakages[i], &models.items[i], cli, err) < 0)
            return -1;
    bool passed = !mp_cli_fails(cli, &cli->findings);
    for (size_t i = 0; passed && i < models.count; i++)
        if (mp_generation_check(&models.items[i], err) < 0)
            return -1;
    for (size_t i = 0; passed && !mp_cli_given(cli, "dry-run") && i < models.count; i++)
        if (mp_generation_write(&models.items[i], err) < 0)
            return -1;
    mp_cli_report_generate_input(cli, input);
    for (size_t i = 0; i < models.count; i++)
        mp_cli_report_generation(cli, &models.items[i], breakages[i]);
    return passed ? mp_cli_follow_generations(cli, models, err) : 0;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_generate_input input = {
        .repository = mp_cli_value(cli, "repo"),
        .chart_version = mp_cli_value(cli, "chart-version"),
        .helm = {mp_cli_values(cli, "set"), mp_cli_values(cli, "values")},
        .reader = {.all_versions = mp_cli_given(cli, "all-versions"), .findings = &cli->findings},
    };
    struct mp_generations models = {0};
    int rc = plan_models(&models, &input, cli, err);
    if (rc == 0)
        rc = finish_models(models, &input, cli, err);
    for (size_t i = 0; i < models.count; i++)
        mp_generation_free(&models.items[i]);
    mp_generate_input_free(&input);
    return rc;
}

const struct mp_command mp_command_generate = {
    .name = "generate",
    .group = MP_GROUP_AUTHOR,
    .summary = "Make a model from CRDs or a chart, or update one",
    .usage = "NAME --from SOURCE...",
    .description = "Writes NAME/VERSION with a component for each CRD, from its served version of highest priority.\n"
                   "Run again, it updates the schemas, keeps relationships and styling, and lists the paths that broke "
                   "and the references that are new. "
                   "A new VERSION starts as a copy of the one before it.",
    .examples = {{"generate acme --from config/crd", "Make or update acme/v0.1.0"},
                 {"generate acme --from crds.yaml --version v0.2.0", "Carry it over to newer CRDs"},
                 {"generate acme --from acme-1.2.0.tgz --version auto", "Make acme/1.2.0 from a Helm chart"}},
    .options = {options, mp_style_options, mp_source_options},
    .min_args = 1,
    .max_args = MP_ANY_NUMBER,
    .run = run,
};
