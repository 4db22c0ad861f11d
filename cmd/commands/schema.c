// SPDX-License-Identifier: Apache-2.0
/* The `schema` command: prints a JSON Schema for editors. */
#include "author/editor_schema.h"
#include "base/text.h"
#include "cli.h"
#include "doc/write.h"

static int run(struct mp_cli *cli, struct mp_error *err) {
    const char *name = cli->args.items[0];
    for (enum mp_kind kind = MP_KIND_MODEL; kind <= MP_KIND_RELATIONSHIP; kind++) {
        if (!mp_text_equal(name, mp_kind_name(kind)))
            continue;
        struct mp_buffer text = {0};
        mp_doc_write(&text, mp_editor_schema(&cli->arena, kind), MP_JSON);
        mp_cli_write(cli, text.data, text.len);
        mp_buffer_free(&text);
        return 0;
    }
    mp_error_format(err, MP_ERR_USAGE, "there is no schema for `%s`", name);
    return mp_error_help(err, "use model, component or relationship");
}

const struct mp_command mp_command_schema = {
    .name = "schema",
    .group = MP_GROUP_AUTHOR,
    .summary = "Print a JSON Schema of definitions, for editors",
    .usage = "model|component|relationship",
    .description = "With it an editor completes keys, explains them and marks wrong types. An installed meshpack has "
                   "all three in share/meshpack/schemas.",
    .examples = {{"schema component > component.schema.json", "Save the one for components"}},
    .formats = "",
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
