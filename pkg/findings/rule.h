// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum mp_severity { MP_SEVERITY_ERROR, MP_SEVERITY_WARNING, MP_SEVERITY_NOTE };

/* What Meshery does with a file that is sent as it is. Later values are worse. */
enum mp_effect {
    MP_EFFECT_STORES,
    MP_EFFECT_SKIPS,     /* neither stored nor counted */
    MP_EFFECT_MISCOUNTS, /* counted as imported, never stored */
    MP_EFFECT_DROPS,     /* counted as an error; the rest registers */
    MP_EFFECT_REFUSES,   /* nothing of the package is stored */
    MP_EFFECT_DIES,      /* the request dies with part of the model stored */
};

/* A short text that shows a rule. Tests make each one part of a whole model and run it. */
struct mp_example {
    const char *file; /* within the model, such as relationships/example.json */
    const char *text;
};

struct mp_rule {
    const char *id;
    enum mp_severity severity;
    enum mp_effect effect; /* the usual one; a finding may know better */
    bool verbose_only;
    const char *summary; /* one line */
    const char *reason;  /* a paragraph */
    struct mp_example bad;
    struct mp_example good;
};

const char *mp_severity_name(enum mp_severity severity);
