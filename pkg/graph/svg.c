// SPDX-License-Identifier: Apache-2.0
/* Runs Graphviz. Its three streams are nameless temporary files, so no pipe can fill up. */
#include "graph/graph.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STREAMS = 3,
    CHUNK_BYTES = 65536,
    MAX_LINES = 1000, /* the time of a layout grows much faster than the graph */
};

static void read_back(struct mp_buffer *out, FILE *file) {
    rewind(file);
    size_t got = CHUNK_BYTES;
    while (got == CHUNK_BYTES) {
        got = fread(mp_buffer_reserve(out, CHUNK_BYTES), 1, CHUNK_BYTES, file);
        mp_buffer_set_len(out, out->len + got);
    }
}

static int start_dot(pid_t *child, FILE *const streams[STREAMS], struct mp_error *err) {
    char program[] = "dot", format[] = "-Tsvg";
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    for (int i = 0; code == 0 && i < STREAMS; i++)
        code = posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    if (code == 0)
        code = posix_spawnp(child, program, &actions, NULL, (char *[]){program, format, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (code == 0)
        return 0;
    mp_error_format(err, MP_ERR_SYSTEM, "SVG needs Graphviz, and its `dot` cannot be run: %s", strerror(code));
    return mp_error_help(err, "install the graphviz package, or use --format dot or --format mermaid");
}

static int run_dot(FILE *const streams[STREAMS], struct mp_error *err) {
    pid_t child = 0;
    int status = 0;
    if (start_dot(&child, streams, err) < 0)
        return -1;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return mp_error_errno(err, "cannot wait for Graphviz");
    if (status == 0)
        return 0;
    struct mp_buffer complaint = {0};
    read_back(&complaint, streams[STDERR_FILENO]);
    mp_error_format(err, MP_ERR_SYSTEM, "Graphviz failed: %.*s",
                    complaint.len ? (int)strcspn(complaint.data, "\n") : -1,
                    complaint.len ? complaint.data : "it gave no reason");
    mp_buffer_free(&complaint);
    return mp_error_help(err, "draw less with --around KIND, or take its input with --format dot");
}

int mp_graph_write_svg(struct mp_buffer *out, const struct mp_graph *graph, const struct mp_graph_options *options,
                       struct mp_error *err) {
    if (graph->lines.count > MAX_LINES) {
        mp_error_format(err, MP_ERR_INVALID, "the graph has %zu lines, past the limit of %d for SVG",
                        graph->lines.count, MAX_LINES);
        return mp_error_help(err, "draw less with --around KIND, or lay out the text of --format dot yourself");
    }
    struct mp_buffer dot = {0};
    mp_graph_write_dot(&dot, graph, options);
    FILE *const streams[STREAMS] = {tmpfile(), tmpfile(), tmpfile()};
    int rc = 0;
    if (!streams[0] || !streams[1] || !streams[2] || fwrite(dot.data, 1, dot.len, streams[0]) != dot.len ||
        fseek(streams[0], 0, SEEK_SET) != 0)
        rc = mp_error_errno(err, "cannot write a temporary file for Graphviz");
    if (rc == 0)
        rc = run_dot(streams, err);
    if (rc == 0)
        read_back(out, streams[STDOUT_FILENO]);
    if (rc == 0 && !strstr(out->data, "</svg>"))
        rc = mp_error_set(err, MP_ERR_SYSTEM, "Graphviz wrote no whole picture");
    for (size_t i = 0; i < STREAMS; i++)
        if (streams[i])
            fclose(streams[i]);
    mp_buffer_free(&dot);
    return rc;
}
