// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/apply.h"

/*
 * Backs a registered model up, and deletes it with its connection definitions. *backup is set as soon as there is one,
 * and lives in the session's arena. A backup that differs from the model is MP_ERR_INVALID, and nothing is deleted.
 */
int mp_remove_model(const char **backup, struct mp_import_session *session, const struct mp_registered_model *model,
                    const struct mp_apply_options *options, struct mp_error *err);
