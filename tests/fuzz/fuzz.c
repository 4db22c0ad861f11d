// SPDX-License-Identifier: Apache-2.0
#include "fuzz.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct fuzz_target targets[] = {
    {"archive", fuzz_archive}, {"chart", fuzz_chart},       {"config", fuzz_config},
    {"design", fuzz_design},   {"document", fuzz_document}, {"manifests", fuzz_manifests},
    {"icon", fuzz_icon},       {"model", fuzz_model},       {"reference", fuzz_reference},
    {"reply", fuzz_reply},     {"request", fuzz_request},   {"schema", fuzz_schema},
    {"sheets", fuzz_sheets},   {"git", fuzz_git},
};

const struct fuzz_target *fuzz_target_find(const char *name) {
    for (size_t i = 0; i < MP_COUNT(targets); i++)
        if (mp_text_equal(targets[i].name, name))
            return &targets[i];
    return NULL;
}

void fuzz_target_run(const struct fuzz_target *target, const void *data, size_t size) {
    char *text = mp_alloc(size + 1, 1);
    if (size)
        memcpy(text, data, size);
    target->run(text, size);
    free(text);
}

_Noreturn void fuzz_fail(const char *promise, const char *file, int line) {
    fprintf(stderr, "%s:%d: broken promise: %s\n", file, line, promise);
    abort();
}

bool fuzz_ok(int rc, struct mp_error *err) {
    FUZZ_REQUIRE(rc == 0 || (rc == -1 && err->kind >= MP_ERR_INVALID && err->kind <= MP_ERR_AUTH && err->message[0]));
    *err = (struct mp_error){0};
    return rc == 0;
}
