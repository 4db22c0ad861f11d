// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "chart/actions.h"

/* A CRD that a template spells out. */
struct mp_template_crd {
    const char *kind;                            /* NULL if an action writes it */
    MP_VEC(const struct mp_action *) conditions; /* the blocks around it, innermost first */
};

/* What can be known of a Helm template without running it. */
struct mp_template {
    struct mp_actions actions;
    MP_VEC(struct mp_template_crd) crds;
    const char *plain; /* the CRDs as YAML, without the parts that bear on no component */
    size_t plain_len;
    const struct mp_action *unsafe; /* the first action that could change a CRD's spec; `plain` is then a guess */
    size_t broken_line;             /* of an action or a block without an end, or an end without a block; else 0 */
    MP_VEC(const struct mp_action *) switches; /* each `if` that only decides whether CRDs are written */
};

struct mp_template mp_template_read(struct mp_arena *arena, const char *template);
/* The template with `if true` in place of each switch. */
const char *mp_template_switch_on(struct mp_arena *arena, const struct mp_template *read, const char *template);
