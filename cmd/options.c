// SPDX-License-Identifier: Apache-2.0
/* Reads the values of the options that a command declares. */
#include "base/text.h"
#include "cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double longest_duration_ms = 2e9; /* 23 days, which fits a long everywhere */

static const struct mp_option *find_option(const struct mp_cli *cli, const char *name) {
    for (size_t i = 0; i < cli->options.count; i++)
        if (mp_text_equal(cli->options.items[i].name, name))
            return &cli->options.items[i];
    return NULL;
}

bool mp_cli_declares(const struct mp_cli *cli, const char *name) {
    return find_option(cli, name) != NULL;
}

/* Any other name is a fault in the program, which must not pass for "not given". */
static const struct mp_option *declared_option(const struct mp_cli *cli, const char *name) {
    const struct mp_option *option = find_option(cli, name);
    if (option)
        return option;
    fprintf(stderr, "internal error: `meshpack %s` reads --%s, which it does not declare\n", cli->command->name, name);
    abort();
}

static struct mp_given_option last_given(const struct mp_cli *cli, const struct mp_option *option) {
    for (size_t i = cli->given.count; i--;)
        if (mp_text_equal(cli->given.items[i].name, option->name))
            return cli->given.items[i];
    return (struct mp_given_option){0};
}

bool mp_cli_given(const struct mp_cli *cli, const char *name) {
    return last_given(cli, declared_option(cli, name)).value != NULL;
}

bool mp_cli_has(const struct mp_cli *cli, const char *name) {
    return mp_cli_declares(cli, name) && mp_cli_given(cli, name);
}

bool mp_cli_typed(const struct mp_cli *cli, const char *name) {
    struct mp_given_option given = last_given(cli, declared_option(cli, name));
    return given.value && !given.from_project;
}

const char *mp_cli_value(const struct mp_cli *cli, const char *name) {
    const struct mp_option *option = declared_option(cli, name);
    const char *value = last_given(cli, option).value;
    return value ? value : option->fallback;
}

struct mp_strings mp_cli_values(struct mp_cli *cli, const char *name) {
    const struct mp_option *option = declared_option(cli, name);
    struct mp_strings values = {0};
    for (size_t i = 0; i < cli->given.count; i++)
        if (mp_text_equal(cli->given.items[i].name, option->name))
            MP_PUSH(&cli->arena, &values, cli->given.items[i].value);
    return values;
}

int mp_cli_number(size_t *out, const struct mp_cli *cli, const char *name, struct mp_error *err) {
    const char *value = mp_cli_value(cli, name);
    if (!value || mp_text_to_size(out, value))
        return 0;
    return mp_error_set(err, MP_ERR_USAGE, "--%s needs a whole number, not `%s`", name, value);
}

/* Negative if the text is no duration. */
static double milliseconds_in(const char *text) {
    static const struct {
        const char *name;
        double ms;
    } units[] = {{"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}, {"", 1e3}};
    double total = 0;
    do {
        char *end = NULL;
        double amount = strtod(text, &end);
        if (end == text || end != text + strspn(text, "0123456789."))
            return -1;
        size_t unit = 0;
        while (!mp_text_starts_with(end, units[unit].name))
            unit++;
        total += amount * units[unit].ms;
        text = end + strlen(units[unit].name);
    } while (*text);
    return total;
}

int mp_cli_duration(long *out_ms, const struct mp_cli *cli, const char *name, struct mp_error *err) {
    const char *value = mp_cli_value(cli, name);
    if (!value)
        return 0;
    double ms = milliseconds_in(value);
    if (ms < 0 || ms > longest_duration_ms) {
        mp_error_format(err, MP_ERR_USAGE, "--%s needs a duration, not `%s`", name, value);
        return mp_error_help(err, "write it like 500ms, 30s, 2m or 1h");
    }
    *out_ms = (long)(ms + 0.5);
    return 0;
}

enum mp_syntax mp_cli_syntax(const struct mp_cli *cli, const char *name) {
    return mp_text_equal(mp_cli_value(cli, name), "yaml") ? MP_YAML : MP_JSON;
}
