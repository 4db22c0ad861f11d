// SPDX-License-Identifier: Apache-2.0
#include "remote_usage.h"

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
