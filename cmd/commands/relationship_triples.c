// SPDX-License-Identifier: Apache-2.0
/* `meshpack relationship triples`: lists the triples that Meshery knows. */
#include "cli.h"
#include "scheme/triple.h"

static int run(struct mp_cli *cli, struct mp_error *err) {
    static const char *const headings[] = {"TRIPLE", "VALUES GO", "MEANING"};
    struct mp_arena *arena = &cli->arena;
    struct mp_node *rows = mp_node_ensure(arena, cli->result, "triples", MP_ARRAY);
    struct mp_strings cells = {0};
    size_t count = 0;
    const struct mp_triple *triples = mp_triples(&count);
    (void)err;
    for (size_t i = 0; i < MP_COUNT(headings); i++)
        MP_PUSH(arena, &cells, headings[i]);
    for (const struct mp_triple *triple = triples; triple < triples + count; triple++) {
        struct mp_node *row = mp_node_append(rows, mp_node_new(arena, MP_OBJECT));
        mp_node_set_string(arena, row, "triple", triple->name);
        mp_node_set_string(arena, row, "kind", triple->kind);
        mp_node_set_string(arena, row, "type", triple->type);
        mp_node_set_string(arena, row, "subType", triple->sub_type);
        mp_node_set_string(arena, row, "direction", mp_triple_direction(triple));
        mp_node_set_string(arena, row, "meaning", triple->meaning);
        mp_node_set_bool(arena, row, "evaluated", triple->policy != MP_POLICY_NONE && !triple->is_annotation);
        MP_PUSH(arena, &cells, triple->name);
        MP_PUSH(arena, &cells, mp_triple_direction(triple));
        MP_PUSH(arena, &cells, triple->meaning);
    }
    mp_cli_table(cli, &cells, MP_COUNT(headings));
    mp_cli_line(cli, "%s", "");
    mp_cli_line(cli, "In a hierarchy, `from` is the child and `to` the parent.");
    return 0;
}

const struct mp_command mp_command_relationship_triples = {
    .name = "relationship triples",
    .group = MP_GROUP_AUTHOR,
    .summary = "List each kind/type/subType of relationship, with its meaning",
    .usage = "",
    .examples = {{"relationship triples", "The choices of `relationship new --triple`"}},
    .run = run,
};
