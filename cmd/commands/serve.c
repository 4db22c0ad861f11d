// SPDX-License-Identifier: Apache-2.0
/* `meshpack serve`: runs the embedded registry, until a signal or for one command. */
#include "cli.h"
#include "server/address.h"
#include "server/listener.h"
#include "server/supervisor.h"
#include "server/token.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const struct mp_option options[] = {
    {.name = "db", .value = "FILE", .help = "Keep the registry in this SQLite file instead of in memory"},
    {.name = "listen",
     .value = "ADDRESS",
     .help = "HOST:PORT to listen on (default: 127.0.0.1:9081, or a free port with a COMMAND)"},
    {.name = "emulate",
     .value = "PROFILE",
     .help = "The line of Meshery servers to behave as",
     .choices = "v1|v0.8|v0.7|next",
     .fallback = "v1"},
    {.name = "engine",
     .value = "ENGINE",
     .help = "Which of Meshery's engines evaluates relationships",
     .choices = "rego|go",
     .fallback = "rego"},
    {.name = "token",
     .value = "FILE",
     .help = "Require the token in this file; else the one in MESHPACK_TOKEN, if it is set"},
    {0},
};

static int read_config(struct mp_server_config *config, struct mp_cli *cli, struct mp_error *err) {
    if (cli->rest && !cli->rest[0]) {
        mp_error_format(err, MP_ERR_USAGE, "no command follows \"--\"");
        return mp_error_help(err, "give one, such as `meshpack serve -- meshpack import demo`, or leave \"--\" out");
    }
    config->db = mp_cli_value(cli, "db");
    if (config->db && !*config->db)
        return mp_error_set(err, MP_ERR_USAGE, "--db is empty");
    config->profile = mp_profile_find(mp_cli_value(cli, "emulate"));
    mp_engine_parse(&config->engine, mp_cli_value(cli, "engine"));
    return mp_token_choose(&config->token, &cli->arena, mp_cli_value(cli, "token"), getenv("MESHPACK_TOKEN"), err);
}

static int serve_until_signal(struct mp_cli *cli, const struct mp_supervisor *supervisor,
                              const struct mp_server_config *config, const char *url, struct mp_error *err) {
    if (printf("%s\n", url) < 0 || fflush(stdout) != 0)
        return mp_error_errno(err, "cannot write the registry's URL");
    mp_cli_say(cli, "Serving as Meshery %s from %s%s. Stop with Ctrl-C.", config->profile->name,
               config->db ? config->db : "memory", config->token ? ", with a token" : "");
    mp_supervisor_await_signal(supervisor);
    return 0;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_server_config config = {0};
    struct mp_address address;
    struct mp_server *server = NULL;
    const char *listen = mp_cli_value(cli, "listen");
    if (!listen)
        listen = cli->rest ? "127.0.0.1:0" : "127.0.0.1:9081";
    /* The address comes first, so that a refused one leaves no database behind. */
    if (read_config(&config, cli, err) < 0 || mp_address_listen(&address, listen, config.token != NULL, err) < 0)
        return -1;
    if (mp_server_open(&server, &config, err) < 0) {
        close(address.socket);
        return -1;
    }

    struct mp_listener *listener = NULL;
    struct mp_supervisor supervisor;
    mp_supervisor_begin(&supervisor);
    int rc = mp_listener_start(&listener, server, address.socket, err);
    if (rc == 0 && cli->rest)
        rc = mp_supervisor_run_command(&cli->status, &supervisor, cli->rest, address.url, config.token, err);
    else if (rc == 0)
        rc = serve_until_signal(cli, &supervisor, &config, address.url, err);
    mp_listener_stop(listener);
    mp_server_close(server);
    return rc;
}

const struct mp_command mp_command_serve = {
    .name = "serve",
    .group = MP_GROUP_MAIN,
    .summary = "Run a registry that behaves as Meshery's does, faults included",
    .usage = "[-- COMMAND...]",
    .description = "Prints its URL, and runs until it is stopped. With a COMMAND it prints nothing, runs the command "
                   "with MESHPACK_SERVER set, and exits with the command's status.\n"
                   "It listens beyond loopback only with a token.",
    .examples = {{"serve -- meshpack import demo", "Rehearse an import"},
                 {"serve --db registry.db", "Keep a registry on port 9081"},
                 {"serve --emulate v0.8 -- ./test.sh", "Test against an old server"}},
    .options = {options},
    .formats = "",
    .runs_command = true,
    .is_long_lived = true,
    .run = run,
};
