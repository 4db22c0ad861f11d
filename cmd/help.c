// SPDX-License-Identifier: Apache-2.0
/* Writes the help texts from the command table. */
#include "help.h"

#include "arguments.h"
#include "base/text.h"
#include "terminal.h"

#include <string.h>

enum { WIDTH = 100, OPTION_COLUMN = 30, COMMAND_COLUMN = 24, LONGEST_PLAIN_LIST = 12 };

static const char exit_statuses[] =
    "\nExit status: 0 done, 1 the check failed, 2 wrong usage, 3 could not finish, 4 not signed in\n";

/* Adds wrapped text at `indent`, starting a new line if `column` is past that, and ends the line. */
static void add_wrapped(struct mp_buffer *out, size_t column, size_t indent, const char *text) {
    if (column && column + 2 > indent) {
        mp_buffer_putc(out, '\n');
        column = 0;
    }
    mp_buffer_repeat(out, ' ', indent - column);
    for (column = indent; *text; text += strspn(text, " \n")) {
        size_t len = strcspn(text, " \n");
        if (column > indent && column + 1 + len > WIDTH) {
            mp_buffer_printf(out, "\n%*s", (int)indent, "");
            column = indent;
        }
        mp_buffer_printf(out, "%s%.*s", column > indent ? " " : "", (int)len, text);
        column += len + (column > indent);
        text += len;
        if (*text == '\n' && text[1]) {
            mp_buffer_printf(out, "\n\n%*s", (int)indent, "");
            column = indent;
        }
    }
    mp_buffer_putc(out, '\n');
}

static void add_row(struct mp_buffer *out, const char *left, size_t indent, const char *right) {
    mp_buffer_printf(out, "  %s", left);
    add_wrapped(out, strlen(left) + 2, indent, right);
}

static void add_option(struct mp_buffer *out, struct mp_arena *arena, const struct mp_option *option) {
    const char *letter = option->letter ? mp_arena_printf(arena, "-%c, ", option->letter) : "    ";
    const char *left = mp_arena_printf(arena, "%s--%s%s%s", letter, option->name, option->value ? " " : "",
                                       option->value ? option->value : "");
    const char *right = option->help;
    if (option->choices) {
        struct mp_strings choices = mp_text_split(arena, option->choices, '|');
        right = mp_arena_printf(arena, "%s: %s", right, mp_text_join(arena, &choices, ", "));
    }
    if (option->fallback)
        right = mp_arena_printf(arena, "%s (default: %s)", right, option->fallback);
    add_row(out, left, OPTION_COLUMN, option->repeats ? mp_arena_printf(arena, "%s (repeatable)", right) : right);
}

/* A long list is grouped by heading, with the command's own options first. */
static void add_options(struct mp_buffer *out, struct mp_arena *arena, const struct mp_command *command) {
    struct mp_options options = mp_command_options(arena, command);
    struct mp_strings headings = {0};
    for (size_t i = 0; i < options.count; i++) {
        if (options.count <= LONGEST_PLAIN_LIST)
            options.items[i].heading = "Options";
        if (!mp_strings_contain(&headings, options.items[i].heading))
            MP_PUSH(arena, &headings, options.items[i].heading);
    }
    for (size_t group = 0; group < headings.count; group++) {
        mp_buffer_printf(out, "\n%s:\n", headings.items[group]);
        for (size_t i = 0; i < options.count; i++)
            if (mp_text_equal(options.items[i].heading, headings.items[group]))
                add_option(out, arena, &options.items[i]);
    }
}

static void add_examples(struct mp_buffer *out, struct mp_arena *arena, const struct mp_command *command) {
    size_t count = 0, indent = OPTION_COLUMN;
    for (; count < MP_MAX_EXAMPLES && command->examples[count].command; count++) {
        size_t needed = strlen("  meshpack   ") + strlen(command->examples[count].command);
        indent = needed > indent && needed <= WIDTH * 3 / 5 ? needed : indent;
    }
    mp_buffer_puts(out, count ? "\nExamples:\n" : "");
    for (size_t i = 0; i < count; i++)
        add_row(out, mp_arena_printf(arena, "meshpack %s", command->examples[i].command), indent,
                command->examples[i].meaning);
}

void mp_help_command(struct mp_cli *cli, const struct mp_command *command) {
    struct mp_buffer out = {0};
    bool has_arguments = command->usage && *command->usage;
    mp_buffer_printf(&out, "%s.\n\nUsage: meshpack %s [options]%s%s\n", command->summary, command->name,
                     has_arguments ? " " : "", has_arguments ? command->usage : "");
    if (command->description) {
        mp_buffer_putc(&out, '\n');
        add_wrapped(&out, 0, 0, command->description);
    }
    add_examples(&out, &cli->arena, command);
    add_options(&out, &cli->arena, command);
    mp_buffer_puts(&out, exit_statuses);
    mp_terminal_put(cli->terminal, stdout, &out);
}

void mp_help_overview(struct mp_cli *cli, const char *family) {
    struct mp_buffer out = {0};
    mp_buffer_printf(&out,
                     "Scaffold, validate, pack, import and verify Meshery models.\n\nUsage: meshpack %s COMMAND "
                     "[options] [ARGUMENTS]\n",
                     family ? family : "[model]");
    for (enum mp_group group = MP_GROUP_MAIN; group < MP_GROUP_HIDDEN; group++) {
        size_t listed = 0;
        for (const struct mp_command *const *command = mp_commands; *command; command++) {
            if ((*command)->group != group || (family && !mp_command_is_in_family(*command, family)))
                continue;
            if (listed++ == 0)
                mp_buffer_printf(&out, "\n%s:\n", mp_group_title(group));
            add_row(&out, (*command)->name, COMMAND_COLUMN, (*command)->summary);
        }
    }
    mp_buffer_printf(&out, "\n`meshpack COMMAND --help` shows a command's options and examples.\n%s", exit_statuses);
    mp_terminal_put(cli->terminal, cli->status ? stderr : stdout, &out);
}
