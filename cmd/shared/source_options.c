// SPDX-License-Identifier: Apache-2.0
/* Reads the options that say how a SOURCE is fetched and how an archive is made. */
#include "base/fs.h"
#include "base/text.h"
#include "shared/checks.h"
#include "shared/sheets.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_PASSWORD = 64 << 10 };
static const size_t latest_tar_time = 077777777777; /* eleven octal digits: the year 2242 */

const struct mp_option mp_source_options[] = {
    {.name = "username",
     .value = "NAME",
     .help = "Sign in to an OCI registry as this user",
     .heading = "Fetching a SOURCE"},
    {.name = "password-stdin", .help = "Read that user's password from standard input"},
    {.name = "plain-http", .help = "Reach an OCI registry without TLS"},
    {.name = "ca-cert", .value = "FILE", .help = "Trust the certificates in this file"},
    {.name = "insecure", .help = "Do not verify TLS certificates"},
    {.name = "timeout", .value = "DURATION", .help = "Give up on a transfer that is silent for this long"},
    {0},
};

/* Standard input can be read only once, so the password stays with the run. */
static int read_password(struct mp_cli *cli, struct mp_error *err) {
    if (mp_cli_given(cli, "username") != mp_cli_given(cli, "password-stdin")) {
        mp_error_format(err, MP_ERR_USAGE, "--username and --password-stdin go together");
        return mp_error_help(err, "give both, or neither to use Docker's credentials");
    }
    if (cli->password || !mp_cli_given(cli, "password-stdin"))
        return 0;
    struct mp_buffer text = {0};
    int rc = mp_fs_read(&text, "-", LONGEST_PASSWORD, err);
    while (text.len && strchr("\r\n", text.data[text.len - 1]))
        text.len--;
    cli->password = mp_buffer_finish(&text, &cli->arena);
    if (rc == 0 && !*cli->password)
        return mp_error_set(err, MP_ERR_USAGE, "standard input holds no password");
    return rc;
}

int mp_cli_source_options(struct mp_source_options *out, struct mp_cli *cli, struct mp_error *err) {
    *out = (struct mp_source_options){.progress = &cli->progress, .open_folder = mp_cli_open_sheets, .context = cli};
    if (!mp_cli_declares(cli, "username"))
        return 0;
    if (read_password(cli, err) < 0)
        return -1;
    out->plain_http = mp_cli_given(cli, "plain-http");
    out->insecure = mp_cli_given(cli, "insecure");
    out->ca_cert = mp_cli_value(cli, "ca-cert");
    out->username = mp_cli_value(cli, "username");
    out->password = cli->password;
    return mp_cli_duration(&out->timeout_ms, cli, "timeout", err);
}

int mp_cli_image_options(struct mp_image_options *out, const struct mp_cli *cli, struct mp_error *err) {
    const char *epoch = getenv("SOURCE_DATE_EPOCH");
    size_t seconds = 0;
    if (epoch && *epoch && (!mp_text_to_size(&seconds, epoch) || seconds > latest_tar_time)) {
        mp_error_format(err, MP_ERR_USAGE, "SOURCE_DATE_EPOCH is `%s`, which is no time in seconds since 1970", epoch);
        return mp_error_help(err, "set it like $(git log -1 --format=%%ct), or unset it");
    }
    bool best = mp_cli_declares(cli, "compression") && mp_text_equal(mp_cli_value(cli, "compression"), "best");
    *out = (struct mp_image_options){.compression = best ? MP_COMPRESSION_BEST : MP_COMPRESSION_FAST,
                                     .created = (long long)seconds};
    return 0;
}
