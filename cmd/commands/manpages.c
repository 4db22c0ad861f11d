// SPDX-License-Identifier: Apache-2.0
/* `meshpack manpages` writes the man pages from the command table. */
#include "base/fs.h"
#include "base/outfile.h"
#include "base/text.h"
#include "cli.h"

#include <string.h>

static const char overview[] =
    ".SH NAME\n"
    "meshpack \\- scaffold, validate, pack, import and verify Meshery models\n"
    ".SH SYNOPSIS\n"
    ".B meshpack\n"
    "COMMAND [options] [ARGUMENT...]\n"
    ".SH DESCRIPTION\n"
    "meshpack takes a Meshery model from an empty folder to a registry, and proves that it arrived.\n"
    ".PP\n"
    "A SOURCE is a model folder, an archive, or oci://HOST/REPOSITORY:TAG.\n"
    "Results go to standard output; progress and failures go to standard error.\n"
    "Flags may follow the other arguments.\n"
    "Every model command is also accepted after the word \\fBmodel\\fR, as in mesheryctl.\n";

static const char environment_and_files[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B MESHPACK_SERVER\n"
    "The Meshery server, unless \\fB\\-\\-server\\fR names one.\n"
    ".TP\n.BR MESHPACK_TOKEN \", \" MESHPACK_PROVIDER\n"
    "Credentials for it, unless \\fB\\-\\-token\\fR names a file.\n"
    ".TP\n.B SOURCE_DATE_EPOCH\n"
    "The time written into archives.\n"
    ".TP\n.B NO_COLOR\n"
    "Turns colour off.\n"
    ".SH FILES\n"
    ".TP\n.I \\(ti/.meshery/config.yaml\n"
    "mesheryctl's contexts: the server and its credentials when no flag or variable gives them.\n"
    ".TP\n.I \\(ti/.docker/config.json\n"
    "Credentials for OCI registries.\n"
    ".TP\n.I .meshpackignore\n"
    "Files of a model folder to leave out of its archive.\n";

static const char exit_statuses[] = ".SH EXIT STATUS\n"
                                    ".TP\n.B 0\nDone, and true.\n"
                                    ".TP\n.B 1\nThe check failed.\n"
                                    ".TP\n.B 2\nWrong usage, or a source that does not exist.\n"
                                    ".TP\n.B 3\nCould not finish: disk, network or server.\n"
                                    ".TP\n.B 4\nNot signed in.\n";

/* Adds text so that roff shows it as it is, and it can be copied into a shell. */
static void add_text(struct mp_buffer *page, const char *text) {
    static const char *const escapes[128] = {
        ['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['`'] = "\\(ga", ['~'] = "\\(ti", ['^'] = "\\(ha"};
    if (text[0] == '.')
        mp_buffer_puts(page, "\\&");
    for (size_t left = strlen(text), size; left > 0; text += size, left -= size) {
        uint32_t code_point;
        size = mp_utf8_decode(&code_point, text, left);
        if (size == 0)
            return;
        if (code_point >= MP_COUNT(escapes))
            mp_buffer_printf(page, "\\[u%04X]", (unsigned)code_point);
        else if (escapes[code_point])
            mp_buffer_puts(page, escapes[code_point]);
        else
            mp_buffer_putc(page, *text);
    }
}

static void add(struct mp_buffer *page, const char *markup_before, const char *text, const char *markup_after) {
    mp_buffer_puts(page, markup_before);
    add_text(page, text);
    mp_buffer_puts(page, markup_after);
}

static void add_title(struct mp_buffer *page, const char *name) {
    add(page, ".TH ", name, " 1 \"\" \"meshpack " MESHPACK_VERSION "\" \"meshpack manual\"\n.nh\n.ad l\n");
}

/* Such as meshpack-relationship-new. */
static const char *page_name(struct mp_arena *arena, const struct mp_command *command) {
    struct mp_strings words = mp_text_split(arena, command->name, ' ');
    return mp_arena_printf(arena, "meshpack-%s", mp_text_join(arena, &words, "-"));
}

static void add_option(struct mp_buffer *page, const struct mp_option *option) {
    mp_buffer_puts(page, ".TP\n");
    if (option->letter)
        mp_buffer_printf(page, "\\fB\\-%c\\fR, ", option->letter);
    add(page, "\\fB\\-\\-", option->name, "\\fR");
    if (option->value)
        add(page, " \\fI", option->value, "\\fR");
    add(page, "\n", option->help, ".\n");
    if (option->choices)
        add(page, "One of: ", option->choices, ".\n");
    if (option->fallback)
        add(page, "Default: ", option->fallback, ".\n");
    if (option->repeats)
        mp_buffer_puts(page, "May be given more than once.\n");
}

static void add_description(struct mp_buffer *page, struct mp_arena *arena, const struct mp_command *command) {
    add(page, ".SH DESCRIPTION\n", command->summary, ".\n");
    struct mp_strings paragraphs = mp_text_split(arena, command->description ? command->description : "", '\n');
    for (size_t i = 0; i < paragraphs.count; i++)
        if (paragraphs.items[i][0])
            add(page, ".PP\n", paragraphs.items[i], "\n");
}

static void add_examples(struct mp_buffer *page, const struct mp_command *command) {
    for (size_t i = 0; i < MP_MAX_EXAMPLES && command->examples[i].command; i++) {
        add(page, i == 0 ? ".SH EXAMPLES\n.TP\n\\fBmeshpack " : ".TP\n\\fBmeshpack ", command->examples[i].command,
            "\\fR\n");
        add(page, "", command->examples[i].meaning, ".\n");
    }
}

static void add_command_page(struct mp_buffer *page, struct mp_arena *arena, const struct mp_command *command) {
    add_title(page, page_name(arena, command));
    add(page, ".SH NAME\n", page_name(arena, command), " \\- ");
    add(page, "", command->summary, "\n");
    add(page, ".SH SYNOPSIS\n\\fBmeshpack ", command->name, "\\fR [options]");
    add(page, " ", command->usage ? command->usage : "", "\n");
    add_description(page, arena, command);
    mp_buffer_puts(page, ".SH OPTIONS\n");
    struct mp_options options = mp_command_options(arena, command);
    for (size_t i = 0; i < options.count; i++)
        add_option(page, &options.items[i]);
    add_examples(page, command);
    mp_buffer_puts(page, exit_statuses);
    mp_buffer_puts(page, ".SH SEE ALSO\n.BR meshpack (1)\n");
}

static void add_main_page(struct mp_buffer *page, struct mp_arena *arena) {
    add_title(page, "meshpack");
    mp_buffer_puts(page, overview);
    mp_buffer_puts(page, ".SH COMMANDS\n");
    for (enum mp_group group = MP_GROUP_MAIN; group < MP_GROUP_HIDDEN; group++) {
        add(page, ".SS ", mp_group_title(group), "\n");
        for (const struct mp_command *const *command = mp_commands; *command; command++) {
            if ((*command)->group != group)
                continue;
            add(page, ".TP\n.BR ", page_name(arena, *command), " (1)\n");
            add(page, "", (*command)->summary, ".\n");
        }
    }
    mp_buffer_puts(page, environment_and_files);
    mp_buffer_puts(page, exit_statuses);
}

/* Writes the page and empties it. */
static int save(struct mp_cli *cli, struct mp_buffer *page, const char *name, struct mp_error *err) {
    const char *path = mp_path_join(&cli->arena, cli->args.items[0], mp_arena_printf(&cli->arena, "%s.1", name));
    int rc = mp_outfile_write(path, page->data, page->len, err);
    mp_buffer_set_len(page, 0);
    return rc;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    struct mp_buffer page = {0};
    add_main_page(&page, &cli->arena);
    int rc = save(cli, &page, "meshpack", err);
    for (const struct mp_command *const *command = mp_commands; rc == 0 && *command; command++) {
        if ((*command)->group == MP_GROUP_HIDDEN)
            continue;
        add_command_page(&page, &cli->arena, *command);
        rc = save(cli, &page, page_name(&cli->arena, *command), err);
    }
    mp_buffer_free(&page);
    return rc;
}

const struct mp_command mp_command_manpages = {
    .name = "manpages",
    .group = MP_GROUP_HIDDEN,
    .summary = "Write the man pages into a folder",
    .usage = "DIR",
    .examples = {{"manpages man1", "Write meshpack.1 and a page for each command"}},
    .formats = "",
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
