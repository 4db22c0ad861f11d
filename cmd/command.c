// SPDX-License-Identifier: Apache-2.0
/* Finds commands and their options in the command table. */
#include "arguments.h"
#include "base/text.h"
#include "source/project.h"

#include <string.h>

const char *mp_group_title(enum mp_group group) {
    static const char *const titles[] = {"The main job", "The registry", "Authoring", "Releasing", "Other", "Hidden"};
    return titles[group];
}

static void add_option(struct mp_arena *arena, struct mp_options *options, struct mp_option option,
                       const char *heading) {
    option.heading = heading;
    for (size_t i = 0; i < options->count; i++) {
        if (mp_text_equal(options->items[i].name, option.name))
            return;
        if (options->items[i].letter == option.letter)
            option.letter = 0;
    }
    MP_PUSH(arena, options, option);
}

struct mp_options mp_command_options(struct mp_arena *arena, const struct mp_command *command) {
    struct mp_options options = {0};
    const char *formats = "text|json", *project_heading = NULL;
    for (size_t i = 0; i < MP_MAX_OPTION_LISTS; i++) {
        const char *heading = "Options";
        for (const struct mp_option *option = command->options[i]; option && option->name; option++) {
            heading = option->heading ? option->heading : heading;
            add_option(arena, &options, *option, heading);
            if (mp_text_equal(option->name, "report"))
                formats = MP_REPORT_FORMATS;
            if (mp_project_has_key(option->name, option->repeats))
                project_heading = heading;
        }
    }
    if (project_heading)
        add_option(arena, &options,
                   (struct mp_option){.name = "no-project", .help = "Take no options from meshpack.yaml"},
                   project_heading);
    formats = command->formats ? command->formats : formats;
    if (*formats)
        add_option(arena, &options,
                   (struct mp_option){.name = "format",
                                      .value = "FORMAT",
                                      .help = "What to write on stdout",
                                      .choices = formats,
                                      .fallback = mp_text_split(arena, formats, '|').items[0]},
                   "Output");
    add_option(arena, &options, (struct mp_option){.name = "verbose", .letter = 'v', .help = "Show more"}, "Output");
    add_option(arena, &options, (struct mp_option){.name = "help", .letter = 'h', .help = "Show this help"}, "Output");
    return options;
}

/* What follows `word` in a name of two words, or NULL. */
static const char *second_word(const char *name, const char *word) {
    if (mp_text_equal(word, "components")) /* mesheryctl takes the plural too */
        word = "component";
    return mp_text_starts_with(name, word) && name[strlen(word)] == ' ' ? name + strlen(word) + 1 : NULL;
}

const struct mp_command *mp_command_find(size_t *used, const char *const *words, size_t count) {
    for (const struct mp_command *const *command = mp_commands; count && *command; command++) {
        *used = mp_text_equal((*command)->name, words[0]) ? 1 : 2;
        if (*used == 1 || (count > 1 && mp_text_equal(second_word((*command)->name, words[0]), words[1])))
            return *command;
    }
    return NULL;
}

bool mp_command_is_in_family(const struct mp_command *command, const char *word) {
    return second_word(command->name, word) != NULL;
}

bool mp_command_is_family(const char *word) {
    for (const struct mp_command *const *command = mp_commands; *command; command++)
        if (mp_command_is_in_family(*command, word))
            return true;
    return false;
}

/* The commands of mesheryctl that we lack, each with what to do instead. */
static const struct {
    const char *name, *way_round;
} lacking[] = {
    {"registry update", "download the sheets as CSV, then run `meshpack registry generate --directory FOLDER --output "
                        "MODELS`, which applies the components rows too"},
    {"registry publish", "keep mesheryctl for the website's pages; `meshpack registry generate` writes the models, and "
                         "`meshpack push` publishes one"},
    {"registry purge",
     "remove the older NAME/VERSION folders yourself; `meshpack delete` removes a model from a server"},
    {"relationship generate", "keep mesheryctl for its table for the docs; `meshpack registry generate --directory "
                              "FOLDER` makes definitions of a relationships sheet"},
};

int mp_command_unknown(const char *const *words, size_t count, struct mp_error *err) {
    for (size_t i = 0; count > 1 && i < MP_COUNT(lacking); i++) {
        if (!mp_text_equal(second_word(lacking[i].name, words[0]), words[1]))
            continue;
        mp_error_format(err, MP_ERR_USAGE, "meshpack lacks mesheryctl's `%s`", lacking[i].name);
        return mp_error_help(err, "%s", lacking[i].way_round);
    }
    struct mp_arena arena = {0};
    bool in_family = count > 1 && mp_command_is_family(words[0]);
    struct mp_nearest nearest = {.word = words[in_family]};
    for (const struct mp_command *const *command = mp_commands; *command; command++) {
        const char *name = (*command)->name;
        const char *candidate = in_family ? second_word(name, words[0]) : mp_text_split(&arena, name, ' ').items[0];
        if (candidate && (*command)->group != MP_GROUP_HIDDEN)
            mp_nearest_offer(&nearest, candidate);
    }
    const char *family = in_family ? mp_arena_printf(&arena, "%s ", words[0]) : "";
    mp_error_format(err, MP_ERR_USAGE, "there is no command `%s%s`", family, nearest.word);
    if (nearest.best)
        mp_error_format_help(err, "did you mean `meshpack %s%s`?", family, nearest.best);
    else
        mp_error_format_help(err, "`meshpack help` lists the commands");
    mp_arena_free(&arena);
    return -1;
}
