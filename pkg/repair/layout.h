// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "meshery/database.h"

/* MP_ERR_INVALID, naming the cause, unless the tables that a repair changes are as it knows them. */
int mp_repair_check_layout(struct mp_database *database, struct mp_error *err);
