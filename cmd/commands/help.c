// SPDX-License-Identifier: Apache-2.0
/* `meshpack help` lists the commands, or describes one. */
#include "help.h"

#include "arguments.h"
#include "base/text.h"

static int run(struct mp_cli *cli, struct mp_error *err) {
    size_t used = 0;
    size_t skipped = cli->args.count && mp_text_equal(cli->args.items[0], "model") &&
                     !mp_command_find(&used, cli->args.items, cli->args.count);
    size_t count = cli->args.count - skipped;
    const char *const *words = count ? cli->args.items + skipped : NULL;
    const struct mp_command *command = mp_command_find(&used, words, count);
    if (command && used < count) {
        mp_error_format(err, MP_ERR_USAGE, "`meshpack help` describes one command, and `%s` is a word too many",
                        words[used]);
        return mp_error_help(err, "run `meshpack help %s`", command->name);
    }
    if (command)
        mp_help_command(cli, command);
    else if (count == 0 || (count == 1 && mp_command_is_family(words[0])))
        mp_help_overview(cli, count ? words[0] : NULL);
    else
        return mp_command_unknown(words, count, err);
    return 0;
}

const struct mp_command mp_command_help = {
    .name = "help",
    .group = MP_GROUP_OTHER,
    .summary = "List the commands, or describe one",
    .usage = "[COMMAND]",
    .examples = {{"help relationship new", "Describe one command"}},
    .formats = "",
    .max_args = 3,
    .run = run,
};
