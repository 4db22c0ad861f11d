// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

struct mp_cli;

struct mp_option {
    const char *name;  /* without dashes; NULL ends a list */
    const char *value; /* its name in help, such as "FILE"; NULL for a flag */
    const char *help;
    const char *choices;  /* such as "json|yaml": anything else is refused */
    const char *fallback; /* the default value, shown in help */
    char letter;          /* or 0 */
    bool repeats;
    const char *heading; /* in a long help text, for this option and the rest of its list */
};

enum mp_group { MP_GROUP_MAIN, MP_GROUP_REGISTRY, MP_GROUP_AUTHOR, MP_GROUP_RELEASE, MP_GROUP_OTHER, MP_GROUP_HIDDEN };
enum { MP_ANY_NUMBER = -1, MP_MAX_OPTION_LISTS = 12, MP_MAX_EXAMPLES = 5 };

struct mp_command_example {
    const char *command; /* after "meshpack " */
    const char *meaning;
};

/* One row of the table that yields dispatch, help, completions and man pages. */
struct mp_command {
    const char *name; /* "build", or two words such as "relationship new" */
    enum mp_group group;
    const char *summary;     /* one line, no full stop */
    const char *usage;       /* the positional arguments, such as "SOURCE [FILE...]" */
    const char *description; /* optional; help wraps it, and "\n" starts a paragraph */
    struct mp_command_example examples[MP_MAX_EXAMPLES];
    /* Its own list first, then shared ones. Of two options with one name or letter, the earlier wins. */
    const struct mp_option *options[MP_MAX_OPTION_LISTS];
    /* The choices of --format, the default first; "" for no such flag. NULL means those of --report, else "text|json".
     */
    const char *formats;
    int min_args, max_args;
    bool runs_command;            /* what follows "--" goes to cli->rest instead of cli->args */
    bool findings_are_result;     /* as text, findings go to stdout instead of stderr */
    bool baseline_accepts_errors; /* only for a command that ships nothing */
    bool is_long_lived;           /* so it must give freed memory back to the system */
    /* Whether a run can tell that a baseline's entry of this rule is stale. NULL means the rules of validation. */
    bool (*judges_rule)(const char *id);
    /*
     * Returns 0 when it ran to its end, or -1 with `err`. The exit status is then the error's kind; else 1 if there
     * are failing findings; else cli->status.
     */
    int (*run)(struct mp_cli *cli, struct mp_error *err);
};

/* Ends with NULL. */
extern const struct mp_command *const mp_commands[];

/* All of a command's options in order, shadowed ones left out and --format, --verbose and --help added. */
struct mp_options {
    struct mp_option *items;
    size_t count;
};
struct mp_arena;
struct mp_options mp_command_options(struct mp_arena *arena, const struct mp_command *command);
const char *mp_group_title(enum mp_group group);
