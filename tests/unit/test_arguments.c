// SPDX-License-Identifier: Apache-2.0
#include "arguments.h"
#include "base/text.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static int parse(struct mp_cli *cli, const char *line, struct mp_error *err) {
    struct mp_strings words = mp_text_split(&cli->arena, mp_arena_printf(&cli->arena, "meshpack %s", line), ' ');
    MP_PUSH(&cli->arena, &words, NULL);
    return mp_cli_parse(cli, (int)words.count - 1, (char **)words.items, err);
}

static void test_options_and_arguments_are_read(void **state) {
    static const struct {
        const char *line, *command, *option, *value, *args;
    } cases[] = {
        {"import a --replace", "import", "replace", "true", "a"},
        {"import a --replace=true", "import", "replace", "true", "a"},
        {"import a --replace=false", "import", "replace", NULL, "a"},
        {"import a --replace --replace=false", "import", "replace", NULL, "a"},
        {"import --replace --replace a --replace=false", "import", "replace", NULL, "a"},
        {"import a --replace=false --replace", "import", "replace", "true", "a"},
        {"import a --replace --strict --replace=false", "import", "strict", "true", "a"},
        {"build a -v -v=false", "build", "verbose", NULL, "a"},
        {"build a --verbose=false -v", "build", "verbose", "true", "a"},
        {"build a", "build", "path", ".", "a"},
        {"build a --path x --path=y", "build", "path", "y", "a"},
        {"build a --path=false", "build", "path", "false", "a"},
        {"build a -px", "build", "path", "x", "a"},
        {"build a -p=x", "build", "path", "x", "a"},
        {"build -vp x a", "build", "path", "x", "a"},
        {"--path x model build a", "build", "path", "x", "a"},
        {"validate a - -- --fix", "validate", "fix", NULL, "a - --fix"},
        {"validate --config c a", "validate", "format", "text", "a"},
        {"build --help", "build", "help", "true", ""},
        {"exp relationship list", "relationship list", "help", NULL, ""},
        {"--version", "version", "help", NULL, ""},
    };
    (void)state;
    for (size_t i = 0; i < MP_COUNT(cases); i++) {
        struct mp_cli cli = {0};
        struct mp_error err;
        if (parse(&cli, cases[i].line, &err) < 0)
            fail_msg("%s: %s", cases[i].line, err.message);
        assert_string_equal(cli.command->name, cases[i].command);
        if (!mp_text_equal(mp_cli_value(&cli, cases[i].option), cases[i].value))
            fail_msg("%s: --%s is wrong", cases[i].line, cases[i].option);
        assert_string_equal(mp_text_join(&cli.arena, &cli.args, " "), cases[i].args);
        mp_arena_free(&cli.arena);
    }
}

static void test_wrong_usage_is_named(void **state) {
    static const char *const cases[][2] = {
        {"biuld a", "there is no command `biuld`"},
        {"build a --stri", "`meshpack build` has no option --stri"},
        {"build a -strict", "`meshpack build` has no option -strict"},
        {"build a --strict=no", "--strict takes no value"},
        {"build a --output", "--output needs a value: FILE"},
        {"build a --output --strict", "--output needs a value: FILE"},
        {"build a --target v2", "--target cannot be `v2`"},
        {"build --help --help=false", "`meshpack build` needs NAME[/VERSION] | SOURCE"},
        {"build a b c", "`meshpack build` was given 2 arguments too many"},
    };
    (void)state;
    for (size_t i = 0; i < MP_COUNT(cases); i++) {
        struct mp_cli cli = {0};
        struct mp_error err;
        assert_int_equal(parse(&cli, cases[i][0], &err), -1);
        assert_int_equal(err.kind, MP_ERR_USAGE);
        assert_string_equal(err.message, cases[i][1]);
        mp_arena_free(&cli.arena);
    }
}

static void test_reading_an_undeclared_option_aborts(void **state) {
    struct mp_cli cli = {0};
    struct mp_error err;
    int status = 0;
    (void)state;
    assert_int_equal(parse(&cli, "build a", &err), 0);
    assert_false(mp_cli_declares(&cli, "replace"));
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        _exit(mp_cli_given(&cli, "replace"));
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    mp_arena_free(&cli.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_options_and_arguments_are_read),
        cmocka_unit_test(test_wrong_usage_is_named),
        cmocka_unit_test(test_reading_an_undeclared_option_aborts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
