// SPDX-License-Identifier: Apache-2.0
/* Reports what `generate` read, and what it made of it. */
#include "shared/generate_report.h"

#include "base/fs.h"
#include "base/text.h"

static const char *const changes[MP_COMPONENT_COUNT] = {"added", "updated", "unchanged", "removed"};

static bool takes_a_preferred_version(const struct mp_crd_reader *reader) {
    for (size_t i = 0; i < reader->types.count; i++)
        for (size_t k = 0; k < reader->preferred.count; k++)
            if (mp_text_equal(reader->types.items[i]->version, reader->preferred.items[k]))
                return true;
    return false;
}

void mp_cli_report_generate_input(struct mp_cli *cli, const struct mp_generate_input *input) {
    const struct mp_crd_reader *reader = &input->reader;
    struct mp_node *charts = mp_node_ensure(&cli->arena, cli->result, "charts", MP_ARRAY);
    bool was_rendered = false;
    for (size_t i = 0; i < input->charts.count; i++) {
        const struct mp_chart_summary *chart = &input->charts.items[i];
        struct mp_node *entry = mp_node_append(charts, mp_node_new(&cli->arena, MP_OBJECT));
        mp_node_set_string(&cli->arena, entry, "name", chart->name);
        mp_node_set_string(&cli->arena, entry, "version", chart->version);
        mp_node_set_bool(&cli->arena, entry, "rendered", chart->was_rendered);
        mp_cli_line(cli, "Read the chart %s %s%s.", chart->name, chart->version,
                    chart->was_rendered ? ", with helm" : "");
        was_rendered |= chart->was_rendered;
    }
    if (input->helm.set.count + input->helm.values.count && !was_rendered)
        mp_cli_say(cli, "--set and --values change nothing: no CRD's spec depends on a value.");
    if (reader->preferred.count && !takes_a_preferred_version(reader))
        mp_cli_say(cli, "--prefer changes nothing: no CRD serves %s.",
                   mp_text_join(&cli->arena, &reader->preferred, " or "));
    struct mp_buffer rest = {0};
    if (reader->filtered)
        mp_buffer_printf(&rest, "; left out %zu of other groups", reader->filtered);
    if (reader->skipped)
        mp_buffer_printf(&rest, "; skipped %zu other document%s", reader->skipped, mp_plural(reader->skipped));
    size_t kinds = reader->openapi_types.count;
    if (reader->crds)
        mp_cli_line(cli, "Read %zu CRD%s%s.", reader->crds, mp_plural(reader->crds), mp_buffer_text(&rest));
    if (kinds)
        mp_cli_line(cli, "Read %zu kind%s from OpenAPI%s.", kinds, mp_plural(kinds),
                    reader->crds ? "" : mp_buffer_text(&rest));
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
    size_t components = generation->result->components.count, relationships = generation->result->relationships.count;
    const char *contents = mp_cli_contents(cli, components, relationships);
    if (!relationships && mp_cli_given(cli, "infer")) /* they are counted on the next line */
        contents = mp_arena_printf(&cli->arena, "%zu component%s", components, mp_plural(components));
    const char *folder = generation->folder;
    bool is_dry = mp_cli_given(cli, "dry-run");
    mp_node_append(mp_node_ensure(&cli->arena, cli->result, "folders", MP_ARRAY),
                   mp_node_new_string(&cli->arena, folder));
    if (!generation->group)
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

void mp_cli_report_generation(struct mp_cli *cli, const struct mp_generation *generation,
                              struct mp_breakages breakages) {
    report_components(cli, generation);
    report_breakages(cli, breakages);
    report_outcome(cli, generation);
    if (breakages.count && !mp_cli_fails(cli, &cli->findings) && !mp_cli_given(cli, "dry-run"))
        mp_cli_line(cli,
                    "Mend what is broken, or drop it: `meshpack relationship remove %s` takes --path PATH, --from KIND "
                    "and --to KIND.",
                    generation->folder);
}
