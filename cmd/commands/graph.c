// SPDX-License-Identifier: Apache-2.0
/* `meshpack graph`: draws a model's components and relationships. */
#include "graph/graph.h"

#include "base/fs.h"
#include "base/outfile.h"
#include "base/text.h"
#include "shared/checks.h"
#include "validate/warnings/warnings.h"

#include <string.h>

static const struct mp_option options[] = {
    {.name = "output", .value = "FILE", .help = "Write it to this file; .svg, .dot or .mmd chooses the format"},
    {.name = "around", .value = "KIND", .help = "Draw only the relationships of this kind", .repeats = true},
    {.name = "paths", .help = "Label each line with the paths that it copies"},
    {.name = "with", .value = "SOURCE", .help = "Load other models, to check their paths", .repeats = true},
    {.name = "disable", .value = "RULE", .help = "Do not mark what this rule finds", .repeats = true},
    {0},
};

/* NULL for standard output. */
static const char *output_file(const struct mp_cli *cli) {
    const char *output = mp_cli_value(cli, "output");
    return mp_text_equal(output, "-") ? NULL : output;
}

static int choose_format(const char **out, const struct mp_cli *cli, struct mp_error *err) {
    static const struct {
        const char *ending, *format;
    } endings[] = {{".svg", "svg"}, {".mmd", "mermaid"}, {".mermaid", "mermaid"}, {".dot", "dot"}, {".gv", "dot"}};
    const char *output = output_file(cli), *ending = output ? strrchr(mp_path_base(output), '.') : NULL;
    *out = mp_cli_for_people(cli) ? cli->format : "dot";
    if (!ending || (mp_cli_given(cli, "format") && mp_cli_for_people(cli)))
        return 0;
    for (size_t i = 0; i < MP_COUNT(endings); i++) {
        *out = endings[i].format;
        if (mp_text_equal_nocase(ending, endings[i].ending))
            return 0;
    }
    mp_error_format(err, MP_ERR_USAGE, "no picture is written as %s", ending);
    return mp_error_help(err, "end the name in .svg, .dot or .mmd; for another image, pipe to Graphviz: `| dot -Tpng`");
}

static int draw(struct mp_cli *cli, const struct mp_graph *graph, const struct mp_graph_options *how,
                struct mp_error *err) {
    const char *format = NULL, *output = output_file(cli);
    if (choose_format(&format, cli, err) < 0)
        return -1;
    struct mp_buffer text = {0};
    int rc = 0;
    if (mp_text_equal(format, "svg"))
        rc = mp_graph_write_svg(&text, graph, how, err);
    else if (mp_text_equal(format, "mermaid"))
        mp_graph_write_mermaid(&text, graph, how);
    else
        mp_graph_write_dot(&text, graph, how);
    if (rc == 0 && output)
        rc = mp_outfile_write(output, text.data, text.len, err);
    if (rc == 0 && output) {
        mp_node_set_string(&cli->arena, cli->result, "file", output);
        mp_cli_line(cli, "Wrote %s", output);
    } else if (rc == 0) {
        mp_cli_write(cli, text.data, text.len);
    }
    mp_buffer_free(&text);
    return rc;
}

static int show(struct mp_cli *cli, const struct mp_package *package, const struct mp_findings *findings,
                const char *own_model, struct mp_error *err) {
    struct mp_graph_options how = {
        .around = mp_cli_values(cli, "around"), .own_model = own_model, .shows_paths = mp_cli_given(cli, "paths")};
    struct mp_graph graph;
    if (mp_graph_build(&graph, &cli->arena, package, findings, &how, err) < 0)
        return -1;
    if (!package->components.count && !package->relationships.count && !graph.nodes.count)
        return mp_error_set(err, MP_ERR_INVALID, "%s has no components or relationships to draw", package->display);
    mp_cli_count_package(cli, package);
    mp_cli_count(cli, "broken", graph.broken);
    mp_graph_describe(&cli->arena, cli->result, &graph);
    if (!how.shows_paths && !how.around.count)
        graph = mp_graph_fold(&cli->arena, &graph);
    if (draw(cli, &graph, &how, err) < 0)
        return -1;
    if (graph.broken && mp_cli_for_people(cli))
        mp_cli_say(cli, "%zu definition%s broken; `meshpack validate` says why.", graph.broken,
                   graph.broken == 1 ? " is" : "s are");
    return 0;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    const struct mp_validate_options *checks = NULL;
    const struct mp_catalog *catalog = NULL;
    struct mp_package *package = NULL;
    struct mp_findings findings = {0};
    if (mp_cli_open(&catalog, cli, cli->args.items[0], err) < 0 || mp_cli_validate_options(&checks, cli, err) < 0 ||
        mp_catalog_load_only(&package, catalog, err) < 0)
        return -1;
    mp_cli_find_home(cli, cli->args.items[0]);
    mp_validate(&findings, package, checks);
    int rc = show(cli, package, &findings, mp_lint_home(package, checks)->name, err);
    mp_findings_free(&findings);
    mp_package_free(package);
    return rc;
}

const struct mp_command mp_command_graph = {
    .name = "graph",
    .group = MP_GROUP_AUTHOR,
    .summary = "Draw a model's components and relationships",
    .usage = "SOURCE",
    .description = "An arrowhead shows where values go, a diamond marks a parent, thick lines are bindings, and a "
                   "broken relationship is red, with the rule that finds it. SVG needs Graphviz.",
    .examples = {{"graph demo --output demo.svg", "Draw it"},
                 {"graph demo --format mermaid", "For a Markdown page"},
                 {"graph kubernetes.tar --around Service --paths", "One kind, with its paths"}},
    .options = {options, mp_source_options},
    .formats = "dot|mermaid|svg|json",
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
