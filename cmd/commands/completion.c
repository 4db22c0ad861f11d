// SPDX-License-Identifier: Apache-2.0
/* `meshpack completion` prints the completion script for a shell. */
#include "base/text.h"
#include "cli.h"

#include <string.h>

/* The scripts know no command or flag: they ask `meshpack complete`, so they never fall behind the program. */

static const char bash_script[] = "# bash completion for meshpack\n"
                                  "_meshpack() {\n"
                                  "    local word kind words=()\n"
                                  "    # bash splits --flag=value into three words.\n"
                                  "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
                                  "        [[ $word == = ]] || words+=(\"$word\")\n"
                                  "    done\n"
                                  "    COMPREPLY=()\n"
                                  "    {\n"
                                  "        read -r kind\n"
                                  "        while IFS=$'\\t' read -r word _; do\n"
                                  "            COMPREPLY+=(\"$word\")\n"
                                  "        done\n"
                                  "    } < <(\"${1/#\\~/$HOME}\" complete -- \"${words[@]}\" \"$2\" 2>/dev/null)\n"
                                  "    case $kind in\n"
                                  "    files) compopt -o default ;;\n"
                                  "    folders) compopt -o dirnames ;;\n"
                                  "    esac\n"
                                  "}\n"
                                  "complete -F _meshpack meshpack\n";

static const char zsh_script[] =
    "#compdef meshpack\n"
    "_meshpack() {\n"
    "    local -a lines offers\n"
    "    lines=(\"${(@f)$(${~words[1]} complete -- \"${(@Q)words[2,CURRENT]}\" 2>/dev/null)}\")\n"
    "    case $lines[1] in\n"
    "    files) compset -P '--*='; _files ;;\n"
    "    folders) compset -P '--*='; _files -/ ;;\n"
    "    *)\n"
    "        offers=(${${lines[2,-1]//:/\\\\:}/$'\\t'/:})\n"
    "        _describe meshpack offers\n"
    "        ;;\n"
    "    esac\n"
    "}\n"
    "if [[ $funcstack[1] == _meshpack ]]; then\n"
    "    _meshpack \"$@\"\n"
    "else\n"
    "    compdef _meshpack meshpack\n"
    "fi\n";

static const char fish_script[] =
    "# fish completion for meshpack\n"
    "function __meshpack_complete\n"
    "    set -l words (commandline -opc)\n"
    "    set -l typed (commandline -ct)\n"
    "    set -l program (string replace -r '^~' -- $HOME $words[1])\n"
    "    $program complete -- $words[2..-1] \"$typed\" 2>/dev/null\n"
    "end\n"
    "complete -c meshpack -e\n"
    "complete -c meshpack -n 'contains -- (__meshpack_complete)[1] words' -f -a '(__meshpack_complete)[2..-1]'\n";

static const struct {
    const char *shell;
    const char *script;
} scripts[] = {{"bash", bash_script}, {"zsh", zsh_script}, {"fish", fish_script}};

static int run(struct mp_cli *cli, struct mp_error *err) {
    for (size_t i = 0; i < MP_COUNT(scripts); i++) {
        if (mp_text_equal(cli->args.items[0], scripts[i].shell)) {
            mp_cli_write(cli, scripts[i].script, strlen(scripts[i].script));
            return 0;
        }
    }
    mp_error_format(err, MP_ERR_USAGE, "there is no completion for the shell '%s'", cli->args.items[0]);
    return mp_error_help(err, "use bash, zsh or fish");
}

const struct mp_command mp_command_completion = {
    .name = "completion",
    .group = MP_GROUP_OTHER,
    .summary = "Print the completion script for a shell",
    .usage = "SHELL",
    .description = "SHELL is bash, zsh or fish. An installed meshpack has these scripts in place already.",
    .examples = {{"completion bash >> ~/.bashrc", "Complete in bash"},
                 {"completion zsh >> ~/.zshrc", "Complete in zsh, after compinit"},
                 {"completion fish > ~/.config/fish/completions/meshpack.fish", "Complete in fish"}},
    .formats = "",
    .min_args = 1,
    .max_args = 1,
    .run = run,
};
