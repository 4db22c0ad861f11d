// SPDX-License-Identifier: Apache-2.0
/* The flags that say how a model looks, which `style`, `init` and `generate` share. */
#include "shared/styling.h"

#include "base/text.h"
#include "scheme/looks.h"

#include <string.h>

const struct mp_option mp_style_options[] = {
    {.name = "icon", .value = "FILE", .help = "The icon, as an SVG file"},
    {.name = "white-icon", .value = "FILE", .help = "The icon in white, for coloured backgrounds"},
    {.name = "complete-icon", .value = "FILE", .help = "The icon with a background of its own"},
    {.name = "color", .value = "COLOR", .help = "The main colour, such as '#326ce5' or teal"},
    {.name = "secondary-color", .value = "COLOR", .help = "The second colour"},
    {.name = "shape", .value = "SHAPE", .help = "Such as circle, round-rectangle or hexagon"},
    {.name = "category", .value = "NAME", .help = "The model's category, such as Database"},
    {.name = "display-name", .value = "NAME", .help = "The name that people see"},
    {0},
};

/* An unset shell variable must not wipe a field in every file. */
static int check_values(struct mp_cli *cli, struct mp_error *err) {
    for (const struct mp_option *option = mp_style_options; option->name; option++) {
        const char *value = mp_cli_value(cli, option->name);
        if (value && !*value) {
            mp_error_format(err, MP_ERR_USAGE, "--%s is empty", option->name);
            return mp_error_help(err, "give it a value, or leave it out");
        }
        if (value && mp_text_equal(option->value, "NAME") && !mp_utf8_is_valid(value, strlen(value))) {
            mp_error_format(err, MP_ERR_USAGE, "--%s is not UTF-8", option->name);
            return mp_error_help(err, "set the terminal, or save the script, to UTF-8");
        }
    }
    return 0;
}

static int read_icon(const char **out, struct mp_cli *cli, const char *option, struct mp_error *err) {
    const char *path = mp_cli_value(cli, option);
    if (path && mp_style_read_icon(out, &cli->arena, path, err) < 0)
        return mp_error_wrap(err, "--%s", option);
    return 0;
}

/* A shell takes an unquoted # for a comment, so the digits alone will do. */
static int read_colour(const char **out, struct mp_cli *cli, const char *option, struct mp_error *err) {
    const char *text = mp_cli_value(cli, option);
    *out = text ? mp_colour_mended(&cli->arena, text) : NULL;
    if (!text || *out)
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "--%s: `%s` is no colour", option, text);
    return mp_error_help(err, "%s", mp_colour_help(&cli->arena, text));
}

static int read_shape(const char **out, struct mp_cli *cli, struct mp_error *err) {
    const char *text = mp_cli_value(cli, "shape");
    *out = text ? mp_outline_mended(&cli->arena, text) : NULL;
    if (!text || *out)
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "--shape: Meshery has no shape `%s`", text);
    return mp_error_help(err, "%s", mp_outline_help(&cli->arena, text));
}

int mp_cli_style(struct mp_style *out, struct mp_cli *cli, struct mp_error *err) {
    *out =
        (struct mp_style){.category = mp_cli_value(cli, "category"), .display_name = mp_cli_value(cli, "display-name")};
    if (check_values(cli, err) < 0 || read_colour(&out->colour, cli, "color", err) < 0 ||
        read_colour(&out->secondary_colour, cli, "secondary-color", err) < 0 || read_shape(&out->shape, cli, err) < 0)
        return -1;
    if (read_icon(&out->icon, cli, "icon", err) < 0 || read_icon(&out->white_icon, cli, "white-icon", err) < 0)
        return -1;
    return read_icon(&out->complete_icon, cli, "complete-icon", err);
}
