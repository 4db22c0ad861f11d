// SPDX-License-Identifier: Apache-2.0
/* Sums up how a registered model differs from its package, for a plan that is judged later. */
#include "import/drift.h"

#include "base/text.h"
#include "import/rules.h"

struct mp_import_drift mp_drift_describe(struct mp_import_session *session, const struct mp_snapshot *snapshot) {
    static const char *const states[] = {[MP_PAIR_CHANGED] = "differs at ",
                                         [MP_PAIR_MISSING] = "is missing",
                                         [MP_PAIR_EXTRA] = "is not in the source",
                                         [MP_PAIR_DUPLICATED] = "is duplicated"};
    const struct mp_comparison *comparison = &snapshot->comparison;
    struct mp_import_drift drift = {.text = "", .extras = comparison->extra};
    const struct mp_pair *first = NULL;
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const struct mp_pair *pair = &comparison->pairs.items[i];
        /* What is missing comes last, since it is never the reason for a replacement. */
        if (pair->state != MP_PAIR_EQUAL &&
            (!first || (first->state == MP_PAIR_MISSING && pair->state != MP_PAIR_MISSING)))
            first = pair;
    }
    if (!first)
        return drift;
    size_t more = comparison->pairs.count - comparison->equal - 1;
    drift.text = mp_arena_printf(&session->arena, "%s %s%s", first->label, states[first->state],
                                 first->state == MP_PAIR_CHANGED ? first->differences.items[0].pointer : "");
    if (more > 0)
        drift.text =
            mp_arena_printf(&session->arena, "%s, and %zu more difference%s", drift.text, more, mp_plural(more));
    return drift;
}

int mp_drift_find_icons(struct mp_import_drift *drift, struct mp_import_session *session, struct mp_snapshot *snapshot,
                        struct mp_error *err) {
    struct mp_arena *arena = &session->arena;
    const struct mp_package *package = snapshot->package;
    if (mp_snapshot_compare_icons(snapshot, session, err) < 0)
        return mp_error_wrap(err, "comparing the icons of %s", package->name);
    struct mp_stale_icons stale = snapshot->stale_icons;
    for (size_t i = 0; i < stale.count; i++) {
        const struct mp_stale_icon *icon = &stale.items[i];
        /* Servers of 2024 never keep a model's white icon, and no upload can mend that. */
        if (mp_client_is_old(session->client) && icon->pair->kind == MP_KIND_MODEL && !*icon->stored &&
            mp_text_equal(icon->key, "svgWhite")) {
            stale.unread++;
            continue;
        }
        bool is_in_file = *icon->stored && *mp_node_text(icon->value, "");
        const char *file = is_in_file ? mp_icons_file(arena, package, icon->pair->expected, icon->key) : "";
        MP_PUSH(
            arena, &drift->icons,
            (struct mp_icon_drift){file, mp_arena_printf(arena, "the %s of %s differs", icon->key, icon->pair->label)});
    }
    if (stale.unread == 0)
        return 0;
    mp_findings_add(session->findings, &mp_rule_unchecked_icon, mp_at_name(package->display),
                    "%zu icon%s of %s %s could not be compared, since the server does not give %s", stale.unread,
                    mp_plural(stale.unread), package->name, package->version, stale.unread == 1 ? "it" : "them");
    return 0;
}
