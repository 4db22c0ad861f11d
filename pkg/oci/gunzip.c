// SPDX-License-Identifier: Apache-2.0
/* Inflates gzip data piece by piece with ISA-L. */
#include "oci/gunzip.h"

#include "base/memory.h"

#include <isa-l/igzip_lib.h>
#include <stdbool.h>
#include <stdlib.h>

enum { PIECE_BYTES = 1 << 18 };

struct mp_gunzip {
    struct inflate_state state;
    uint8_t piece[PIECE_BYTES];
};

static void start_member(struct inflate_state *state, const uint8_t *data, uint32_t size) {
    isal_inflate_init(state);
    state->crc_flag = ISAL_GZIP;
    state->next_in = (uint8_t *)data;
    state->avail_in = size;
}

struct mp_gunzip *mp_gunzip_new(const void *data, size_t size) {
    struct mp_gunzip *gunzip = mp_alloc(1, sizeof *gunzip);
    start_member(&gunzip->state, data, size > UINT32_MAX ? UINT32_MAX : (uint32_t)size);
    return gunzip;
}

/* tar pads a compressed stream with zeros when it writes to a pipe or a device. */
static bool start_next_member(struct inflate_state *state) {
    while (state->avail_in && *state->next_in == 0) {
        state->next_in++;
        state->avail_in--;
    }
    if (!state->avail_in)
        return false;
    start_member(state, state->next_in, state->avail_in);
    return true;
}

int mp_gunzip_next(const void **piece, size_t *len, struct mp_gunzip *gunzip, struct mp_error *err) {
    struct inflate_state *state = &gunzip->state;
    *piece = gunzip->piece;
    *len = 0;
    while (!*len && (state->block_state != ISAL_BLOCK_FINISH || start_next_member(state))) {
        state->next_out = gunzip->piece;
        state->avail_out = PIECE_BYTES;
        int code = isal_inflate(state);
        if (code == ISAL_INCORRECT_CHECKSUM)
            return mp_error_set(err, MP_ERR_INVALID, "the gzip data is damaged: its checksum is wrong");
        if (code != ISAL_DECOMP_OK)
            return mp_error_set(err, MP_ERR_INVALID, "the gzip data is damaged");
        *len = PIECE_BYTES - state->avail_out;
        if (!*len && state->block_state != ISAL_BLOCK_FINISH)
            return mp_error_set(err, MP_ERR_INVALID, "the gzip data is truncated");
    }
    return 0;
}

void mp_gunzip_free(struct mp_gunzip *gunzip) {
    free(gunzip);
}
