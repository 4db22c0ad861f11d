// SPDX-License-Identifier: Apache-2.0
/* The options that choose a Meshery server, and the client that they give. */
#include "shared/connect.h"

#include <stdlib.h>

const struct mp_option mp_server_options[] = {
    {.name = "server",
     .value = "URL",
     .help = "The Meshery server (default: MESHPACK_SERVER, else mesheryctl's context)",
     .heading = "Server"},
    {.name = "config", .value = "FILE", .help = "mesheryctl's config (default: ~/.meshery/config.yaml)"},
    {.name = "context", .value = "NAME", .help = "The context to use from that config"},
    {.name = "token",
     .value = "FILE",
     .help = "An auth.json to sign in with (default: MESHPACK_TOKEN, else the context's)"},
    {.name = "ca-cert", .value = "FILE", .help = "Trust the certificate authorities in this PEM file"},
    {.name = "insecure", .help = "Do not verify TLS certificates"},
    {.name = "timeout",
     .value = "DURATION",
     .help = "Give up when nothing moves for this long (default: 30s, and 10m after an upload)"},
    {NULL},
};

int mp_cli_connect(struct mp_client **out, struct mp_cli *cli, struct mp_error *err) {
    const char *server = mp_cli_value(cli, "server");
    /* An unset variable in a script must not send a release to whichever server comes next. */
    if (server && !*server)
        return mp_error_set(err, MP_ERR_USAGE, "--server is empty");
    struct mp_server_choice choice = {
        .server = server ? server : getenv("MESHPACK_SERVER"),
        .config = mp_cli_value(cli, "config"),
        .context = mp_cli_value(cli, "context"),
        .token_file = mp_cli_value(cli, "token"),
        .token = getenv("MESHPACK_TOKEN"),
        .provider = getenv("MESHPACK_PROVIDER"),
        .home = getenv("HOME"),
    };
    struct mp_server_settings settings = {.ca_cert = mp_cli_value(cli, "ca-cert"),
                                          .insecure = mp_cli_given(cli, "insecure")};
    if (mp_cli_duration(&settings.timeout_ms, cli, "timeout", err) < 0 ||
        mp_server_settings_resolve(&settings, &cli->arena, &choice, err) < 0)
        return -1;
    if (settings.overruled && !server) {
        const char *flag = choice.context ? "context" : "config";
        mp_cli_say(cli, "warning: MESHPACK_SERVER (%s) wins over --%s %s (%s); unset it to use that server",
                   settings.url, flag, mp_cli_value(cli, flag), settings.overruled);
    }
    *out = mp_client_new(&settings, &cli->progress);
    return 0;
}

int mp_cli_check_remote(const struct mp_cli *cli, struct mp_error *err) {
    static const char *const for_a_server[] = {"server", "config", "context", "token"};
    bool remote = mp_cli_given(cli, "remote");
    if (remote && mp_cli_given(cli, "engine")) {
        mp_error_format(err, MP_ERR_USAGE,
                        "--engine does not go with --remote: a server runs the engine it started with");
        return mp_error_help(err, "leave one of them out");
    }
    for (size_t i = 0; !remote && i < MP_COUNT(for_a_server); i++) {
        if (mp_cli_given(cli, for_a_server[i])) {
            mp_error_format(err, MP_ERR_USAGE, "--%s needs --remote; without it no server is asked", for_a_server[i]);
            return mp_error_help(err, "add --remote, or leave --%s out", for_a_server[i]);
        }
    }
    return 0;
}
