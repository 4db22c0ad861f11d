// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "generate/input.h"
#include "sheets/cells.h"

/* What the sourceURL of a models row stands for. */
struct mp_row_source {
    const char *version; /* of the model; NULL after a finding or a failure */
    const char *uri;     /* without secrets; NULL for the registrant `meshery`, which has no CRDs */
    struct mp_generate_input input;
};

/* Call mp_generate_input_free() on `input` whatever the result. */
int mp_row_source_read(struct mp_row_source *out, const struct mp_cell_reader *reader, const struct mp_row *row,
                       const char *registrant, const struct mp_source_options *options, struct mp_error *err);
