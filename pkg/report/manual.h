// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/node.h"
#include "findings/rule.h"

/* The rules themselves, written out for people and for scripts. */

struct mp_rules {
    const struct mp_rule **items;
    size_t count;
    size_t validation_count; /* the first so many judge files; the rest, a run or a registry */
};

/* One rule, for a terminal. Only a rule that `judges_files` has an effect on the server to tell of. */
void mp_manual_text(struct mp_buffer *out, const struct mp_rule *rule, bool judges_files);
/* The same as Markdown. */
void mp_manual_section(struct mp_buffer *out, const struct mp_rule *rule, bool judges_files);
/* The whole of docs/reference/rules.md. */
void mp_manual_page(struct mp_buffer *out, const struct mp_rules *rules);
/* An array with an object for each rule. */
struct mp_node *mp_manual_tree(struct mp_arena *arena, const struct mp_rules *rules);
