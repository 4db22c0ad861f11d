// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/session.h"

/* The model names that a source answers for, and the registered models that it lacks. */

/* The caller sets `globs`. Without any, the scope is the names of the packages that were added. */
struct mp_scope {
    struct mp_strings globs;
    struct mp_map names;
    struct mp_map versions; /* by mp_import_model_key() */
};

/* An ignored model widens no scope, but is not taken to be lacking either. */
void mp_scope_add(struct mp_scope *scope, struct mp_arena *arena, const struct mp_package *package);
/* Letter case counts, as it does for a server. A name of the source is never read as a glob. */
bool mp_scope_covers(const struct mp_scope *scope, const char *name);
/* The patterns that match none of these names. */
struct mp_strings mp_scope_unmatched(struct mp_arena *arena, const struct mp_scope *scope, struct mp_strings names);

struct mp_scope_listing {
    struct mp_registered_models surplus; /* in the scope, and not in the source */
    struct mp_registered_models outside;
    struct mp_map versions; /* of all, by mp_import_model_key() */
};

/* Lists the registered models of one name, or of all for NULL, by name and version. They live in the session. */
int mp_scope_list(struct mp_scope_listing *out, const struct mp_scope *scope, struct mp_import_session *session,
                  const char *name, struct mp_error *err);
