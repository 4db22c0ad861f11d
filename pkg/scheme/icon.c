// SPDX-License-Identifier: Apache-2.0
/* Tells whether the text of an icon is an SVG picture that a browser can draw. */
#include "scheme/icon.h"

#include "base/map.h"
#include "base/text.h"
#include "doc/json_scan.h"

#include <expat.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define SVG_NAMESPACE "http://www.w3.org/2000/svg"
#define SEPARATOR "\x01" /* between a namespace and a name; no XML can hold it */

enum { CACHE_BYTES = 8 << 20 };

struct parse {
    XML_Parser parser;
    enum mp_icon_fault fault;
};

bool mp_icon_is_path(const char *text) {
    return mp_text_ends_with(text, ".svg") && !strchr(text, '<');
}

static void open_root(void *context, const char *name, const char **attributes) {
    struct parse *parse = context;
    (void)attributes;
    if (mp_text_equal(name, "svg") || mp_text_ends_with(name, SEPARATOR "svg"))
        parse->fault = mp_text_equal(name, SVG_NAMESPACE SEPARATOR "svg") ? MP_ICON_SOUND : MP_ICON_NO_NAMESPACE;
    XML_SetStartElementHandler(parse->parser, NULL);
}

static enum mp_icon_fault fault_of_other_text(const char *text, size_t len) {
    if (strlen(text) != len)
        return MP_ICON_NOT_XML;
    if (mp_text_starts_with(text, "data:") || mp_text_starts_with(text, "http://") ||
        mp_text_starts_with(text, "https://"))
        return MP_ICON_URL;
    if (mp_icon_is_path(text) && strstr(text, "static/img/"))
        return MP_ICON_SERVER_PATH;
    static const char *const extensions[] = {".svg", ".png", ".jpg", ".jpeg"};
    for (size_t i = 0; i < MP_COUNT(extensions); i++)
        if (mp_text_ends_with_nocase(text, extensions[i]) && !strchr(text, '<'))
            return MP_ICON_FILE_NAME;
    return MP_ICON_NOT_XML;
}

struct mp_icon_verdict mp_icon_check(const char *text, size_t len) {
    static const XML_Memory_Handling_Suite memory = {mp_malloc, mp_resize, free};
    const char *start = mp_text_starts_with(text, "\xEF\xBB\xBF") ? text + 3 : text;
    if (start[strspn(start, " \t\r\n")] != '<')
        return (struct mp_icon_verdict){fault_of_other_text(text, len)};

    /* The server saves the text as UTF-8, whatever its XML declaration says. */
    struct parse parse = {XML_ParserCreate_MM("UTF-8", &memory, SEPARATOR), MP_ICON_NOT_SVG};
    XML_SetUserData(parse.parser, &parse);
    XML_SetStartElementHandler(parse.parser, open_root);
    struct mp_icon_verdict verdict = {0};
    if (XML_Parse(parse.parser, text, (int)len, XML_TRUE) == XML_STATUS_OK)
        verdict.fault = parse.fault;
    else
        verdict = (struct mp_icon_verdict){mp_utf8_is_valid(text, len) ? MP_ICON_BROKEN_XML : MP_ICON_NOT_UTF8,
                                           XML_ErrorString(XML_GetErrorCode(parse.parser)),
                                           XML_GetCurrentLineNumber(parse.parser),
                                           XML_GetCurrentColumnNumber(parse.parser) + 1};
    XML_ParserFree(parse.parser);
    return verdict;
}

const char *mp_icon_fault_text(struct mp_arena *arena, struct mp_icon_verdict verdict) {
    static const char *const texts[] = {
        [MP_ICON_SOUND] = "an icon",
        [MP_ICON_SERVER_PATH] = "a path on a server",
        [MP_ICON_FILE_NAME] = "a file name",
        [MP_ICON_URL] = "a URL",
        [MP_ICON_NOT_XML] = "no SVG",
        [MP_ICON_NOT_UTF8] = "text that is not UTF-8",
        [MP_ICON_NOT_SVG] = "XML whose outer element is not svg",
        [MP_ICON_NO_NAMESPACE] = "an svg element outside the SVG namespace",
    };
    if (verdict.fault != MP_ICON_BROKEN_XML)
        return texts[verdict.fault];
    return mp_arena_printf(arena, "broken XML (%s, at its line %zu, column %zu)", verdict.xml_error, verdict.line,
                           verdict.column);
}

const char *mp_icon_fault_help(struct mp_icon_verdict verdict) {
    switch (verdict.fault) {
    case MP_ICON_NOT_UTF8:
        return "save it as UTF-8";
    case MP_ICON_BROKEN_XML:
        return "mend the XML there";
    case MP_ICON_NO_NAMESPACE:
        return "give the svg element xmlns=\"" SVG_NAMESPACE "\"";
    default:
        return "export the picture as plain SVG; Meshery takes no other format";
    }
}

/*
 * Most of an icon is the numbers in d="…", which the parser reads slowly. Text without markup cannot make XML broken,
 * so it is left out. A fault is then looked for in the whole text, to give its true place.
 */
static struct mp_icon_verdict check_without_path_data(const char *text, size_t len) {
    static const char opening[] = " d=\"";
    struct mp_buffer rest = {0};
    const char *at = text;
    for (const char *data = strstr(at, opening); data; data = strstr(at, opening)) {
        data += sizeof opening - 1;
        mp_buffer_add(&rest, at, (size_t)(data - at));
        at = mp_json_skip_ordinary(data, text + len);
        size_t mark = rest.len;
        mp_buffer_add(&rest, data, (size_t)(at - data));
        if (*at == '"' && !strpbrk(rest.data + mark, "<>&'%") && !strstr(rest.data + mark, "--"))
            mp_buffer_set_len(&rest, mark);
    }
    mp_buffer_add(&rest, at, (size_t)(text + len - at));
    struct mp_icon_verdict verdict = mp_icon_check(mp_buffer_text(&rest), rest.len);
    mp_buffer_free(&rest);
    return verdict.fault ? mp_icon_check(text, len) : verdict;
}

struct mp_icon_cache {
    pthread_mutex_t lock;
    struct mp_arena arena;
    struct mp_map sound;
};

struct mp_icon_cache *mp_icon_cache_new(void) {
    struct mp_icon_cache *cache = mp_alloc(1, sizeof *cache);
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void mp_icon_cache_free(struct mp_icon_cache *cache) {
    if (!cache)
        return;
    pthread_mutex_destroy(&cache->lock);
    mp_arena_free(&cache->arena);
    free(cache);
}

struct mp_icon_verdict mp_icon_check_quickly(struct mp_icon_cache *cache, const char *text, size_t len) {
    if (!cache || strlen(text) != len)
        return check_without_path_data(text, len);
    pthread_mutex_lock(&cache->lock);
    bool is_known = mp_map_get(&cache->sound, text) != NULL;
    pthread_mutex_unlock(&cache->lock);
    if (is_known)
        return (struct mp_icon_verdict){MP_ICON_SOUND};

    struct mp_icon_verdict verdict = check_without_path_data(text, len);
    if (verdict.fault)
        return verdict;
    pthread_mutex_lock(&cache->lock);
    /* The versions of a model follow one another, so old icons are seldom needed again. */
    if (cache->arena.total > CACHE_BYTES) {
        mp_arena_free(&cache->arena);
        cache->sound = (struct mp_map){0};
    }
    *mp_map_slot_bytes(&cache->arena, &cache->sound, text, len) = cache;
    pthread_mutex_unlock(&cache->lock);
    return verdict;
}
