// SPDX-License-Identifier: Apache-2.0
/* Collects the rules of every command, and finds one by its id. */
#include "rules.h"

#include "author/rules.h"
#include "base/text.h"
#include "crd/rules.h"
#include "design/rules.h"
#include "diff/release.h"
#include "findings/baseline.h"
#include "import/rules.h"
#include "prove/proof.h"
#include "sheets/rules.h"
#include "source/changed.h"
#include "source/check.h"

static const struct mp_rule *const run_rules[] = {&mp_rule_unreadable_model,
                                                  &mp_rule_unread_layers,
                                                  &mp_rule_stale_baseline,
                                                  &mp_rule_deleted_model,
                                                  &mp_rule_breaking_change,
                                                  &mp_rule_not_proven,
                                                  NULL};

struct mp_rules mp_cli_rules(struct mp_arena *arena) {
    struct mp_rules rules = {0};
    for (size_t i = 0; mp_rule_at(i); i++)
        MP_PUSH(arena, &rules, mp_rule_at(i));
    rules.validation_count = rules.count;
    const struct mp_rule *const *const others[] = {run_rules,      mp_registry_rules, mp_crd_rules,
                                                   mp_sheet_rules, mp_author_rules,   mp_design_rules};
    for (size_t i = 0; i < MP_COUNT(others); i++)
        for (const struct mp_rule *const *rule = others[i]; *rule; rule++)
            MP_PUSH(arena, &rules, *rule);
    return rules;
}

int mp_cli_rules_keep_only(struct mp_rules *rules, const char *id, struct mp_error *err) {
    struct mp_nearest nearest = {.word = id};
    for (size_t i = 0; i < rules->count; i++) {
        if (mp_text_equal(rules->items[i]->id, id)) {
            *rules = (struct mp_rules){rules->items + i, 1, i < rules->validation_count};
            return 0;
        }
        mp_nearest_offer(&nearest, rules->items[i]->id);
    }
    mp_error_format(err, MP_ERR_USAGE, "there is no rule \"%s\"", id);
    if (nearest.best)
        return mp_error_help(err, "did you mean %s?", nearest.best);
    return mp_error_help(err, "`meshpack explain` lists the rules");
}

struct mp_strings mp_cli_rule_ids(struct mp_cli *cli, const char *option) {
    if (!mp_cli_declares(cli, option) || !mp_cli_given(cli, option))
        return (struct mp_strings){0};
    struct mp_strings values = mp_cli_values(cli, option);
    return mp_text_split(&cli->arena, mp_text_join(&cli->arena, &values, ","), ',');
}

int mp_cli_check_disabling(struct mp_cli *cli, const char *id, struct mp_error *err) {
    struct mp_rules rules = mp_cli_rules(&cli->arena);
    if (mp_cli_rules_keep_only(&rules, id, err) < 0)
        return -1;
    if (rules.items[0]->severity == MP_SEVERITY_ERROR) {
        mp_error_format(err, MP_ERR_USAGE,
                        "%s is an error, which cannot be disabled: a server would lose part of the model", id);
        return mp_error_help(err,
                             "mend it; until then, `meshpack validate --baseline FILE --update-baseline` accepts it");
    }
    return 0;
}
