// SPDX-License-Identifier: Apache-2.0
/* The text of an icon field; each of its lines is also read as a colour and as a shape. */
#include "scheme/icon.h"

#include "base/text.h"
#include "fuzz.h"
#include "scheme/looks.h"
#include "sheets/icon.h"

#include <string.h>

static void check_icon(struct mp_arena *arena, const char *data, size_t size) {
    struct mp_icon_verdict verdict = mp_icon_check(data, size);
    FUZZ_REQUIRE(*mp_icon_fault_text(arena, verdict) && *mp_icon_fault_help(verdict));
    FUZZ_REQUIRE(verdict.fault || (strlen(data) == size && mp_utf8_is_valid(data, size) && !mp_icon_is_path(data)));
    struct mp_icon_cache *cache = mp_icon_cache_new();
    for (size_t i = 0; i < 2; i++)
        FUZZ_REQUIRE(mp_icon_check_quickly(cache, data, size).fault == verdict.fault);
    mp_icon_cache_free(cache);
    FUZZ_REQUIRE(verdict.fault || strstr(mp_sheet_model_icon(arena, data), "svg"));
}

static void check_word(struct mp_arena *arena, const char *text) {
    uint32_t rgb = 0;
    const char *colour = mp_colour_mended(arena, text), *shape = mp_outline_mended(arena, text);
    FUZZ_REQUIRE(!mp_colour_parse(&rgb, text) || (rgb <= 0xFFFFFF && mp_text_equal(colour, text)));
    FUZZ_REQUIRE(!colour || mp_colour_parse(&rgb, colour));
    FUZZ_REQUIRE(!shape || mp_outline_is_known(shape));
}

void fuzz_icon(const char *data, size_t size) {
    struct mp_arena arena = {0};
    check_icon(&arena, data, size);
    struct mp_strings lines = mp_text_split(&arena, data, '\n');
    for (size_t i = 0; i < lines.count; i++)
        check_word(&arena, lines.items[i]);
    mp_arena_free(&arena);
}
