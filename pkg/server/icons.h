// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "server/call.h"

#define MP_ICON_FOLDER "ui/public/static/img/meshmodels"

/*
 * `styles` is a model's metadata or a component's styles, and may be NULL. Call both inside a transaction.
 *
 * Stores the icons and leaves their paths in their place. A path has no version, so as on Meshery the latest
 * upload's icon replaces that of every version of the model.
 */
void mp_icons_store(struct mp_call *call, struct mp_node *styles, const char *model, const char *owner);
/* Puts the icons back in place of their paths. */
void mp_icons_inline(struct mp_call *call, struct mp_node *styles);
