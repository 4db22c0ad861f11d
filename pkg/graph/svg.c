// SPDX-License-Identifier: Apache-2.0
/* Has Graphviz lay out a graph as SVG. */
#include "base/process.h"
#include "graph/graph.h"

#include <string.h>

enum { MAX_LINES = 1000 }; /* the time of a layout grows much faster than the graph */

static int explain_failure(const struct mp_process *dot, struct mp_error *err) {
    if (dot->start_errno) {
        mp_error_format(err, MP_ERR_SYSTEM, "SVG needs Graphviz, and its `dot` cannot be run: %s",
                        strerror(dot->start_errno));
        return mp_error_help(err, "install the graphviz package, or use --format dot or --format mermaid");
    }
    if (dot->outcome == MP_PROCESS_FAILED) {
        const char *reason = dot->errors.len ? dot->errors.data : "it gave no reason";
        mp_error_format(err, MP_ERR_SYSTEM, "Graphviz failed: %.*s", (int)strcspn(reason, "\n"), reason);
    }
    return mp_error_help(err, "draw less with --around KIND, or take its input with --format dot");
}

int mp_graph_write_svg(struct mp_buffer *out, const struct mp_graph *graph, const struct mp_graph_options *options,
                       struct mp_error *err) {
    if (graph->lines.count > MAX_LINES) {
        mp_error_format(err, MP_ERR_INVALID, "the graph has %zu lines, past the limit of %d for SVG",
                        graph->lines.count, MAX_LINES);
        return mp_error_help(err, "draw less with --around KIND, or lay out the text of --format dot yourself");
    }
    struct mp_buffer text = {0};
    mp_graph_write_dot(&text, graph, options);
    const char *const argv[] = {"dot", "-Tsvg", NULL};
    struct mp_process_options run = {.argv = argv, .input = text.data, .input_len = text.len};
    struct mp_process dot;
    int rc = mp_process_run(&dot, &run, err);
    if (rc < 0)
        explain_failure(&dot, err);
    else if (!strstr(mp_buffer_text(&dot.out), "</svg>"))
        rc = mp_error_set(err, MP_ERR_SYSTEM, "Graphviz wrote no whole picture");
    else
        mp_buffer_add(out, dot.out.data, dot.out.len);
    mp_process_free(&dot);
    mp_buffer_free(&text);
    return rc;
}
