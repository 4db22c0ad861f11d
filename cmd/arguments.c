// SPDX-License-Identifier: Apache-2.0
/* Parses the command line, without getopt_long()'s abbreviations, which break scripts when a flag is added. */
#include "arguments.h"

#include "base/text.h"

#include <string.h>

struct parser {
    struct mp_cli *cli;
    struct mp_strings words;
    size_t next;
};

static bool is_option(const char *word) {
    return word[0] == '-' && word[1];
}

/* The words that mesheryctl puts before a command. */
static bool is_prefix(const char *word) {
    return mp_text_equal(word, "model") || mp_text_equal(word, "exp");
}

static bool starts_command(const char *word) {
    size_t used = 0;
    return is_prefix(word) || mp_command_is_family(word) || mp_command_find(&used, &word, 1);
}

static bool has_word(const char *const *words, size_t count, const char *prefix) {
    for (size_t i = 0; i < count; i++)
        if (mp_text_starts_with(words[i], prefix))
            return true;
    return false;
}

/* Takes the command's words out. Options may stand before them, and a word after one of those is its value. */
static int take_command(struct parser *p, const char *const *words, size_t count, struct mp_error *err) {
    struct mp_cli *cli = p->cli;
    size_t at = 0, used = 0;
    for (; at < count; at++) {
        bool is_value = at && is_option(words[at - 1]) && !strchr(words[at - 1], '=') && !starts_command(words[at]);
        if (is_prefix(words[at]))
            cli->after_model_word = true;
        else if (is_option(words[at]) || is_value)
            MP_PUSH(&cli->arena, &p->words, words[at]);
        else
            break;
    }
    cli->command = mp_command_find(&used, words + at, count - at);
    bool only_family = at < count && mp_command_is_family(words[at]) && (at + 1 == count || is_option(words[at + 1]));
    if (!cli->command && at < count && !only_family)
        return mp_command_unknown(words + at, count - at, err);
    /* mesheryctl takes `model --count` and `component --count` for `… list --count`. */
    if (!cli->command && (only_family || cli->after_model_word) && has_word(words, count, "--count")) {
        const char *const list[] = {only_family ? words[at] : "list", "list"};
        cli->command = mp_command_find(&used, list, 1 + only_family);
        used = only_family;
    }
    if (!cli->command) {
        const char *name = count == 1 && mp_text_equal(words[0], "--version") ? "version" : "help";
        cli->command = mp_command_find(&used, &name, 1);
        bool asked = mp_text_equal(name, "version") ||
                     (count && mp_text_in(words[count - 1], (const char *const[]){"-h", "--help", NULL}));
        cli->status = asked ? 0 : MP_ERR_USAGE;
        p->words.count = 0;
        count = at + only_family;
        used = 0;
    }
    for (at += used; at < count; at++)
        MP_PUSH(&cli->arena, &p->words, words[at]);
    return 0;
}

static int see_help(const struct mp_cli *cli, struct mp_error *err) {
    return mp_error_help(err, "see `meshpack %s --help`", cli->command->name);
}

int mp_cli_check_choice(struct mp_cli *cli, const struct mp_option *option, const char *value, struct mp_error *err) {
    struct mp_strings choices = mp_text_split(&cli->arena, option->choices, '|');
    if (mp_strings_contain(&choices, value))
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "--%s cannot be `%s`", option->name, value);
    return mp_error_help(err, "choose one of: %s", mp_text_join(&cli->arena, &choices, ", "));
}

/* `attached` is the value that came in the same word, or NULL. */
static int take_option(struct parser *p, const struct mp_option *option, const char *attached, struct mp_error *err) {
    const char *value = attached;
    if (!option->value && mp_text_equal(attached, "false")) {
        MP_PUSH(&p->cli->arena, &p->cli->given, (struct mp_given_option){.name = option->name});
        return 0;
    }
    if (!option->value && attached && !mp_text_equal(attached, "true")) {
        mp_error_format(err, MP_ERR_USAGE, "--%s takes no value", option->name);
        return see_help(p->cli, err);
    }
    if (option->value && !attached) {
        if (p->next == p->words.count || mp_text_starts_with(p->words.items[p->next], "--")) {
            mp_error_format(err, MP_ERR_USAGE, "--%s needs a value: %s", option->name, option->value);
            return see_help(p->cli, err);
        }
        value = p->words.items[p->next++];
    }
    if (option->value && option->choices && mp_cli_check_choice(p->cli, option, value, err) < 0)
        return -1;
    MP_PUSH(&p->cli->arena, &p->cli->given, (struct mp_given_option){option->name, value ? value : "true"});
    return 0;
}

static int unknown_option(struct mp_cli *cli, const char *dashes, const char *name, struct mp_error *err) {
    struct mp_nearest nearest = {.word = name};
    for (size_t i = 0; i < cli->options.count; i++) {
        if (strlen(name) > 2 && mp_text_starts_with(cli->options.items[i].name, name) && !nearest.best)
            nearest = (struct mp_nearest){name, cli->options.items[i].name, 1};
        mp_nearest_offer(&nearest, cli->options.items[i].name);
    }
    mp_error_format(err, MP_ERR_USAGE, "`meshpack %s` has no option %s%s", cli->command->name, dashes, name);
    if (nearest.best)
        return mp_error_help(err, "did you mean --%s?", nearest.best);
    return see_help(cli, err);
}

static const struct mp_option *find_option(const struct mp_cli *cli, const char *name, char letter) {
    /* Every mesheryctl command takes --config, so a command without a server accepts and ignores it. */
    static const struct mp_option config = {.name = "config", .value = "FILE"};
    for (size_t i = 0; i < cli->options.count; i++)
        if (name ? mp_text_equal(cli->options.items[i].name, name) : cli->options.items[i].letter == letter)
            return &cli->options.items[i];
    return mp_text_equal(name, config.name) ? &config : NULL;
}

static int take_long(struct parser *p, const char *word, struct mp_error *err) {
    const char *equals = strchr(word, '=');
    const char *name = mp_arena_strndup(&p->cli->arena, word, strcspn(word, "="));
    const struct mp_option *option = find_option(p->cli, name, 0);
    if (!option)
        return unknown_option(p->cli, "--", name, err);
    return take_option(p, option, equals ? equals + 1 : NULL, err);
}

static int take_letters(struct parser *p, const char *word, struct mp_error *err) {
    const char *name = mp_arena_strndup(&p->cli->arena, word, strcspn(word, "="));
    if (name[0] && name[1] && find_option(p->cli, name, 0))
        return unknown_option(p->cli, "-", name, err);
    for (const char *letter = word; *letter; letter++) {
        const struct mp_option *option = find_option(p->cli, NULL, *letter);
        if (!option)
            return unknown_option(p->cli, "-", name, err);
        if (letter[1] == '=')
            return take_option(p, option, letter + 2, err);
        if (option->value && letter[1])
            return take_option(p, option, letter + 1, err);
        if (take_option(p, option, NULL, err) < 0)
            return -1;
    }
    return 0;
}

static int take_words(struct parser *p, char **argv_end, struct mp_error *err) {
    struct mp_cli *cli = p->cli;
    int rc = 0;
    bool options_ended = false;
    while (rc == 0 && p->next < p->words.count) {
        const char *word = p->words.items[p->next++];
        if (options_ended || !is_option(word)) {
            MP_PUSH(&cli->arena, &cli->args, word);
        } else if (mp_text_equal(word, "--") && cli->command->runs_command) {
            cli->rest = argv_end - (p->words.count - p->next);
            break;
        } else if (mp_text_equal(word, "--")) {
            options_ended = true;
        } else if (word[1] == '-') {
            rc = take_long(p, word + 2, err);
        } else {
            rc = take_letters(p, word + 1, err);
        }
    }
    return rc;
}

/* `generate NAME -f …` is our command. Without the NAME or the -f, it is mesheryctl's, which has other options. */
static bool means_model_generate(const struct parser *p, char **argv_end) {
    if (!mp_text_equal(p->cli->command->name, "generate") || has_word(p->words.items, p->words.count, "--from"))
        return false;
    struct mp_cli trial = {.command = p->cli->command};
    struct mp_error ignored;
    trial.options = mp_command_options(&trial.arena, trial.command);
    take_words(&(struct parser){&trial, p->words}, argv_end, &ignored);
    bool has_name = trial.args.count > 0;
    bool has_source = mp_cli_given(&trial, "from");
    mp_arena_free(&trial.arena);
    return p->cli->after_model_word ? !has_name || !has_source : !has_name && has_source;
}

static int check_arguments(const struct mp_cli *cli, struct mp_error *err) {
    const struct mp_command *command = cli->command;
    if (cli->args.count < (size_t)command->min_args)
        mp_error_format(err, MP_ERR_USAGE, "`meshpack %s` needs %s", command->name, command->usage);
    else if (command->max_args != MP_ANY_NUMBER && cli->args.count > (size_t)command->max_args)
        mp_error_format(err, MP_ERR_USAGE, "`meshpack %s` was given %zu argument%s too many", command->name,
                        cli->args.count - (size_t)command->max_args,
                        mp_plural(cli->args.count - (size_t)command->max_args));
    else
        return 0;
    return see_help(cli, err);
}

/* Even a command line that cannot be parsed is answered in JSON if it asks for that. */
static const char *guess_format(int argc, char **argv) {
    for (int i = 1; i < argc && !mp_text_equal(argv[i], "--"); i++)
        if (mp_text_equal(argv[i], "--format=json") ||
            (mp_text_equal(argv[i], "--format") && mp_text_equal(argv[i + 1], "json")))
            return "json";
    return "text";
}

int mp_cli_parse(struct mp_cli *cli, int argc, char **argv, struct mp_error *err) {
    struct parser p = {.cli = cli};
    cli->format = guess_format(argc, argv);
    if (take_command(&p, (const char *const *)argv + 1, argc > 0 ? (size_t)argc - 1 : 0, err) < 0)
        return -1;
    size_t used = 0;
    if (means_model_generate(&p, argv + argc))
        cli->command = mp_command_find(&used, (const char *const[]){"model", "generate"}, 2);
    cli->options = mp_command_options(&cli->arena, cli->command);
    if (take_words(&p, argv + argc, err) < 0 || (!mp_cli_given(cli, "help") && check_arguments(cli, err) < 0))
        return -1;
    const char *format = mp_cli_declares(cli, "format") ? mp_cli_value(cli, "format") : NULL;
    cli->format = format && !mp_cli_given(cli, "help") ? format : "text";
    cli->verbose = mp_cli_given(cli, "verbose");
    cli->strict = mp_cli_has(cli, "strict");
    return 0;
}
