// SPDX-License-Identifier: Apache-2.0
/* The delete command: deletes one registered model. */
#include "meshery/connections.h"
#include "shared/browsing.h"

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_browse_filter filter = {.version = mp_cli_value(cli, "version")};
    struct mp_client *client = NULL;
    struct mp_node *row = NULL;
    mp_cli_name_or_id(&filter, &filter.name, cli->args.items[0]);
    if (mp_cli_connect(&client, cli, err) < 0)
        return -1;
    int rc = mp_cli_pick(&row, cli, client, MP_KIND_MODEL, &filter, err);
    if (rc == 0)
        rc = mp_browse_delete(client, mp_node_string(row, "id"), err);
    size_t connections = 0;
    if (rc == 0)
        rc = mp_connections_delete_left(&connections, client, row, err);
    mp_client_free(client);
    if (rc < 0)
        return -1;
    struct mp_node *model = mp_node_add(&cli->arena, cli->result, "model", mp_cli_row_report(cli, MP_KIND_MODEL, row));
    size_t components = (size_t)mp_node_integer(mp_node_get(model, "components"), 0);
    size_t relationships = (size_t)mp_node_integer(mp_node_get(model, "relationships"), 0);
    mp_cli_count(cli, "models", 1);
    mp_cli_count(cli, "components", components);
    mp_cli_count(cli, "relationships", relationships);
    if (connections > 0)
        mp_cli_count(cli, "connections", connections);
    mp_cli_line(cli, "Deleted %s %s (%s) with %s.", mp_node_string(model, "name"), mp_node_string(model, "version"),
                mp_node_string(model, "id"),
                mp_cli_contents_and_connections(cli, components, relationships, connections));
    return 0;
}

const struct mp_command mp_command_delete = {
    .name = "delete",
    .group = MP_GROUP_REGISTRY,
    .summary = "Delete a registered model, and confirm that it is gone",
    .usage = "NAME|ID",
    .description =
        "NAME is exact. If several models have it, they are listed and none is deleted. The model's components, "
        "relationships and connections go with it; its orphans stay until `repair --prune` removes them.",
    .examples = {{"delete demo", "Delete the only version"}, {"delete demo --version v0.1.0", "Delete one of several"}},
    .options = {mp_model_version_options, mp_server_options},
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
