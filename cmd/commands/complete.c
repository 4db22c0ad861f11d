// SPDX-License-Identifier: Apache-2.0
/* `meshpack complete` tells the completion scripts what may follow on a command line. */
#include "base/text.h"
#include "cli.h"
#include "findings/rule.h"
#include "scheme/looks.h"
#include "validate/validate.h"

#include <string.h>

/*
 * What the completion scripts call. The first line of the answer is "files", "folders" or "words"; after "words" come
 * the candidates, each with a tab and its meaning if it has one.
 */
struct completion {
    struct mp_arena *arena;
    const char *typed; /* the word under the cursor */
    const char *kind;
    struct mp_buffer candidates;
};

static void offer(struct completion *completion, const char *word, const char *meaning) {
    if (mp_text_starts_with(word, completion->typed))
        mp_buffer_printf(&completion->candidates, "%s%s%s\n", word, meaning ? "\t" : "", meaning ? meaning : "");
}

static void offer_choices(struct completion *completion, const char *prefix, const char *choices) {
    struct mp_strings words = mp_text_split(completion->arena, choices, '|');
    for (size_t i = 0; i < words.count; i++)
        offer(completion, mp_arena_printf(completion->arena, "%s%s", prefix, words.items[i]), NULL);
}

static void offer_rules(struct completion *completion, const char *prefix) {
    for (size_t i = 0; mp_rule_at(i); i++)
        offer(completion, mp_arena_printf(completion->arena, "%s%s", prefix, mp_rule_at(i)->id),
              mp_rule_at(i)->summary);
}

/* The next word of each command whose name goes on from `begun`, which is "" or a word and a space. */
static void offer_commands(struct completion *completion, const char *begun) {
    struct mp_strings offered = {0};
    for (const struct mp_command *const *command = mp_commands; *command; command++) {
        if ((*command)->group == MP_GROUP_HIDDEN || !mp_text_starts_with((*command)->name, begun))
            continue;
        struct mp_strings words = mp_text_split(completion->arena, (*command)->name + strlen(begun), ' ');
        if (!mp_strings_contain(&offered, words.items[0]))
            offer(completion, words.items[0], words.count == 1 ? (*command)->summary : NULL);
        MP_PUSH(completion->arena, &offered, words.items[0]);
    }
}

/* Goes by the name that help gives a value, such as FILE. */
static void offer_values(struct completion *completion, const char *prefix, const char *name) {
    static const char *const files[] = {"SOURCE", "FILE", "DESIGN", "SCHEMA", "PATH", "OLD NEW"};
    if (strstr(name, "RULE"))
        offer_rules(completion, prefix);
    if (strstr(name, "SHELL"))
        offer_choices(completion, prefix, "bash|zsh|fish");
    if (*name >= 'a' && *name <= 'z' && strchr(name, '|')) /* the words themselves, such as model|component */
        offer_choices(completion, prefix, name);
    for (const char *const *shape = mp_outlines; *shape && strstr(name, "SHAPE"); shape++)
        offer_choices(completion, prefix, *shape);
    if (strstr(name, "DIR"))
        completion->kind = "folders";
    for (size_t i = 0; i < MP_COUNT(files); i++)
        if (strstr(name, files[i]))
            completion->kind = "files";
}

static void offer_option_values(struct completion *completion, const char *prefix, const struct mp_option *option) {
    if (option->choices)
        offer_choices(completion, prefix, option->choices);
    else
        offer_values(completion, prefix, option->value);
}

/* The option that `word` spells, if it takes a value. */
static const struct mp_option *option_with_value(const struct mp_options *options, const char *word) {
    for (size_t i = 0; word && i < options->count; i++) {
        const struct mp_option *option = &options->items[i];
        const char short_form[] = {'-', option->letter, '\0'};
        bool is_long = mp_text_starts_with(word, "--") && mp_text_equal(word + 2, option->name);
        if (option->value && (is_long || (option->letter && mp_text_equal(word, short_form))))
            return option;
    }
    return NULL;
}

static void complete_arguments(struct completion *completion, const struct mp_command *command, const char *previous) {
    struct mp_arena *arena = completion->arena;
    struct mp_options options = mp_command_options(arena, command);
    const char *typed = completion->typed;
    const char *equals = strchr(typed, '=');
    const char *flag = equals ? mp_arena_strndup(arena, typed, (size_t)(equals - typed)) : NULL;
    const struct mp_option *waiting = option_with_value(&options, previous);
    const struct mp_option *joined = option_with_value(&options, flag);

    if (waiting)
        offer_option_values(completion, "", waiting);
    else if (joined)
        offer_option_values(completion, mp_arena_printf(arena, "%s=", flag), joined);
    else if (typed[0] != '-' && command->max_args != 0)
        offer_values(completion, "", command->usage);
    else
        for (size_t i = 0; i < options.count; i++)
            offer(completion, mp_arena_printf(arena, "--%s", options.items[i].name), options.items[i].help);
}

/* The command that a line begins with; the line has a space after each word. */
static const struct mp_command *command_of(const char *line) {
    for (const struct mp_command *const *command = mp_commands; *command; command++)
        if (mp_text_starts_with(line, (*command)->name) && line[strlen((*command)->name)] == ' ')
            return *command;
    return NULL;
}

/* The word `model` is optional, but in the command `model generate`. */
static const char *skip_model(const char *line) {
    return mp_text_starts_with(line, "model ") && !command_of(line) ? line + strlen("model ") : line;
}

static int run(struct mp_cli *cli, struct mp_error *err) {
    if (!cli->rest || !cli->rest[0])
        return mp_error_set(err, MP_ERR_USAGE, "give the words typed so far after --, the unfinished one last");

    const char *line = "", *previous = NULL;
    char **word = cli->rest;
    for (; word[1]; previous = *word++)
        if (!command_of(skip_model(line)))
            line = mp_arena_printf(&cli->arena, "%s%s ", line, *word);
    line = skip_model(line);

    struct completion completion = {.arena = &cli->arena, .typed = *word, .kind = "words"};
    const struct mp_command *command = command_of(line);
    if (!command)
        offer_commands(&completion, line);
    else if (mp_text_equal(command->name, "help"))
        offer_commands(&completion,
                       mp_text_equal(previous, "help") ? "" : mp_arena_printf(&cli->arena, "%s ", previous));
    else
        complete_arguments(&completion, command, previous);

    mp_cli_line(cli, "%s", completion.kind);
    mp_cli_write(cli, mp_buffer_text(&completion.candidates), completion.candidates.len);
    mp_buffer_free(&completion.candidates);
    return 0;
}

const struct mp_command mp_command_complete = {
    .name = "complete",
    .group = MP_GROUP_HIDDEN,
    .summary = "List what may follow on a command line, for the completion scripts",
    .usage = "-- WORD...",
    .examples = {{"complete -- validate --for", "List the flags of validate that begin with --for"}},
    .formats = "",
    .runs_command = true,
    .run = run,
};
