// SPDX-License-Identifier: Apache-2.0
/* Says what an unquoted YAML scalar means: by the 1.2 core schema with 0644 as octal, or as Kubernetes reads 1.1. */
#include "base/text.h"
#include "doc/json_scan.h"
#include "doc/readers.h"

#include <errno.h>
#include <stdlib.h>

static const char decimal_digits[] = "0123456789";

static bool consists_of(const char *text, const char *allowed) {
    return *text && !text[strspn(text, allowed)];
}

static const char *based_integer(struct mp_arena *arena, const char *sign, const char *text) {
    if (text[0] != '0' || !text[1])
        return NULL;
    bool is_hex = text[1] == 'x';
    const char *digits = text + (is_hex || text[1] == 'o' ? 2 : 1);
    if (!consists_of(digits, is_hex ? "0123456789abcdefABCDEF" : "01234567"))
        return NULL;
    errno = 0;
    unsigned long long value = strtoull(digits, NULL, is_hex ? 16 : 8);
    return errno ? NULL : mp_arena_printf(arena, "%s%llu", sign, value);
}

/* Such as +1, .5, 2. and 09, as JSON writes them. */
static const char *decimal(struct mp_arena *arena, const char *sign, const char *text) {
    while (text[0] == '0' && mp_json_is_digit(text[1]))
        text++;
    int whole_len = (int)strspn(text, decimal_digits);
    const char *rest = text + whole_len;
    if (whole_len == 0 && !(rest[0] == '.' && mp_json_is_digit(rest[1])))
        return NULL;
    if (rest[0] == '.' && (!rest[1] || rest[1] == 'e' || rest[1] == 'E'))
        rest++;
    const char *number = mp_arena_printf(arena, "%s%s%.*s%s", sign, whole_len ? "" : "0", whole_len, text, rest);
    const char *end = mp_json_skip_number(number);
    return end && !*end ? number : NULL;
}

static const char *number_text(struct mp_arena *arena, const char *text) {
    const char *sign = *text == '-' ? "-" : "";
    text += *text == '-' || *text == '+';
    const char *integer = based_integer(arena, sign, text);
    return integer ? integer : decimal(arena, sign, text);
}

static void become(struct mp_node *node, enum mp_type type, const char *text) {
    node->type = type;
    node->text = text;
    node->len = (uint32_t)strlen(text);
}

void mp_yaml_resolve_plain(struct mp_arena *arena, struct mp_node *node) {
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    static const char *const trues[] = {"true", "True", "TRUE", NULL};
    static const char *const falses[] = {"false", "False", "FALSE", NULL};
    node->plain = node->text;
    const char *number = number_text(arena, node->plain);
    if (mp_text_in(node->plain, nulls))
        become(node, MP_NULL, "null");
    else if (mp_text_in(node->plain, trues))
        become(node, MP_BOOL, "true");
    else if (mp_text_in(node->plain, falses))
        become(node, MP_BOOL, "false");
    else if (number)
        become(node, MP_NUMBER, number);
}

/* Kubernetes leaves YAML 1.1's base 60, such as 1:30, as text. */
static const char *number_text_11(struct mp_arena *arena, const char *text) {
    if (!mp_json_is_digit(*text) && *text != '-' && *text != '+')
        return NULL;
    char *bare = mp_text_lower(arena, text);
    size_t len = 0;
    for (const char *at = bare; *at; at++)
        if (*at != '_')
            bare[len++] = *at;
    bare[len] = '\0';
    const char *digits = bare + (*bare == '-' || *bare == '+');
    if (!mp_text_starts_with(digits, "0b") || !consists_of(digits + 2, "01"))
        return number_text(arena, bare);
    errno = 0;
    unsigned long long value = strtoull(digits + 2, NULL, 2);
    return errno ? NULL : mp_arena_printf(arena, "%s%llu", *bare == '-' ? "-" : "", value);
}

void mp_yaml_11_value(struct mp_arena *arena, struct mp_node *node) {
    static const char *const trues[] = {"y", "Y", "yes", "Yes", "YES", "on", "On", "ON", NULL};
    static const char *const falses[] = {"n", "N", "no", "No", "NO", "off", "Off", "OFF", NULL};
    if (node->type != MP_STRING || !node->plain)
        return;
    const char *number = number_text_11(arena, node->plain);
    if (mp_text_in(node->plain, trues))
        become(node, MP_BOOL, "true");
    else if (mp_text_in(node->plain, falses))
        become(node, MP_BOOL, "false");
    else if (number)
        become(node, MP_NUMBER, number);
}

bool mp_yaml_11_key(struct mp_arena *arena, const struct mp_doc *doc, struct mp_node *member) {
    bool is_plain = doc->syntax == MP_YAML && member->key_len && doc->text[member->key_start] == *member->key;
    if (!is_plain)
        return false;
    struct mp_node key = {.type = MP_STRING, .text = member->key};
    mp_yaml_resolve_plain(arena, &key);
    mp_yaml_11_value(arena, &key);
    if ((key.type != MP_BOOL && key.type != MP_NUMBER) || mp_text_equal(key.text, member->key))
        return false;
    member->key = key.text;
    member->key_len = key.len;
    return true;
}
