// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "eval/models.h"
#include "meshery/client.h"

/* Loads from a server the models that have one of these kinds, the newest for each API version. */
int mp_design_load_registered(struct mp_eval_models *models, struct mp_client *client, struct mp_strings kinds,
                              struct mp_error *err);
