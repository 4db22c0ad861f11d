// SPDX-License-Identifier: Apache-2.0
/* Decodes and encodes byte-order marks and UTF-16, as Windows programs save them. */
#include "doc/readers.h"

#include <iconv.h>
#include <string.h>

static const char utf8_mark[] = "\xEF\xBB\xBF";
enum { UTF8_MARK_LEN = sizeof utf8_mark - 1 };

static const char *charset_of(enum mp_encoding encoding) {
    return encoding == MP_UTF16_LE ? "UTF-16LE" : "UTF-16BE";
}

/* Converts as much as is valid, and says whether that was all. */
static bool convert(struct mp_buffer *out, const char *to, const char *from, const char *data, size_t len) {
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1)
        return false;
    size_t room = 2 * len;
    char *in = (char *)data, *end = mp_buffer_reserve(out, room);
    iconv(converter, &in, &len, &end, &room);
    iconv_close(converter);
    mp_buffer_set_len(out, (size_t)(end - out->data));
    return len == 0;
}

/* Without a mark UTF-16 still shows: JSON and YAML start with ASCII and hold no NUL. */
static enum mp_encoding encoding_of(const char *data, size_t len) {
    if (len >= UTF8_MARK_LEN && memcmp(data, utf8_mark, UTF8_MARK_LEN) == 0)
        return MP_UTF8_BOM;
    if (len < 2)
        return MP_UTF8;
    if (memcmp(data, "\xFF\xFE", 2) == 0 || (data[0] && !data[1]))
        return MP_UTF16_LE;
    return memcmp(data, "\xFE\xFF", 2) == 0 || (!data[0] && data[1]) ? MP_UTF16_BE : MP_UTF8;
}

void mp_doc_decode(struct mp_doc *doc, const char *data, size_t len) {
    doc->encoding = encoding_of(data, len);
    doc->text = data;
    doc->len = len;
    if (doc->encoding == MP_UTF16_LE || doc->encoding == MP_UTF16_BE) {
        struct mp_buffer text = {0};
        bool whole = convert(&text, "UTF-8", charset_of(doc->encoding), data, len);
        doc->len = text.len;
        doc->text = mp_buffer_finish(&text, &doc->arena);
        if (!whole || memchr(doc->text, '\0', doc->len))
            doc->error = (struct mp_syntax_error){.message = "the file is neither UTF-8 nor UTF-16 text",
                                                  .help = "save it as UTF-8"};
    }
    while (doc->len >= UTF8_MARK_LEN && memcmp(doc->text, utf8_mark, UTF8_MARK_LEN) == 0) {
        doc->has_mark = true;
        doc->text += UTF8_MARK_LEN;
        doc->len -= UTF8_MARK_LEN;
    }
}

void mp_doc_encode(struct mp_buffer *out, const struct mp_doc *doc, const char *text, size_t len) {
    const char *mark = doc->has_mark ? utf8_mark : "";
    if (doc->encoding == MP_UTF8 || doc->encoding == MP_UTF8_BOM) {
        mp_buffer_puts(out, mark);
        mp_buffer_add(out, text, len);
        return;
    }
    if (!convert(out, charset_of(doc->encoding), "UTF-8", mark, strlen(mark)) ||
        !convert(out, charset_of(doc->encoding), "UTF-8", text, len))
        mp_memory_exhausted(); /* the text was decoded from this encoding, so nothing else can fail */
}
