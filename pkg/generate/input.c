// SPDX-License-Identifier: Apache-2.0
/* Reads each source of `generate` in the way that its content asks for. */
#include "generate/input.h"

int mp_generate_read(struct mp_generate_input *input, struct mp_strings sources, struct mp_error *err) {
    for (size_t i = 0; i < sources.count; i++)
        if (mp_documents_read(&input->documents, sources.items[i], &input->source, err) < 0)
            return -1;
    mp_crd_read(&input->reader, &input->documents);
    return 0;
}

void mp_generate_input_free(struct mp_generate_input *input) {
    mp_crd_reader_free(&input->reader);
    mp_documents_free(&input->documents);
}
