// SPDX-License-Identifier: Apache-2.0
/* Merges the constraints of several schemas into one node. */
#include "base/pattern.h"
#include "base/text.h"
#include "crd/adapter/adapter.h"

struct merge {
    struct mp_adapter *adapter;
    struct mp_node *out;
    const struct mp_node *keyword;
    unsigned types;
};

/* For keywords that cannot be combined into one. */
static const char *add_distinct(const struct merge *merge) {
    if (!mp_node_equal(mp_node_get(merge->out, merge->keyword->key), merge->keyword))
        mp_keyword_add(merge->adapter, merge->out, merge->keyword->key,
                       mp_adapter_take(merge->adapter, merge->keyword));
    return NULL;
}

static const char *add_pattern(const struct merge *merge, const char *pattern) {
    if (!mp_text_equal(mp_node_text(mp_node_get(merge->out, "pattern"), NULL), pattern))
        mp_keyword_add(merge->adapter, merge->out, "pattern", mp_node_new_string(merge->adapter->arena, pattern));
    return NULL;
}

static const char *merge_count(const struct merge *merge) {
    const char *key = merge->keyword->key;
    long long count = merge->keyword->type == MP_NUMBER ? mp_node_integer(merge->keyword, -1) : -1;
    if (count < 0)
        return "it is not a count";
    long long earlier = mp_node_integer(mp_node_get(merge->out, key), count);
    bool is_tighter = mp_text_starts_with(key, "min") ? count > earlier : count < earlier;
    mp_node_set_integer(merge->adapter->arena, merge->out, key, is_tighter ? count : earlier);
    return NULL;
}

static const char *merge_pattern(const struct merge *merge) {
    if (merge->keyword->type != MP_STRING)
        return "it is not a string";
    if (!mp_pattern_problem(merge->keyword->text))
        return add_distinct(merge);
    const char *pattern = mp_patterns_respell(merge->adapter->arena, merge->keyword->text);
    const char *problem = mp_pattern_problem(pattern);
    return problem ? mp_arena_printf(merge->adapter->arena, "RE2 cannot read %s", problem)
                   : add_pattern(merge, pattern);
}

/* zod gives each check of a string as a format of its own, such as "starts_with", and as a pattern too. */
static bool has_readable_pattern(const struct merge *merge) {
    const struct mp_node *pattern = mp_node_get(merge->keyword->parent, "pattern");
    if (!pattern)
        pattern = mp_node_get(mp_node_first(mp_node_get(merge->keyword->parent, "allOf")), "pattern");
    return mp_node_is(pattern, MP_STRING) &&
           !mp_pattern_problem(mp_patterns_respell(merge->adapter->arena, pattern->text));
}

static const char *merge_format(const struct merge *merge) {
    const char *format = mp_node_text(merge->keyword, "");
    bool is_known = mp_format_is_known(format, merge->types);
    /* Two names mean something else to the server. A component's schema was written for the server. */
    if (is_known && merge->adapter->origin == MP_ORIGIN_JSON_SCHEMA) {
        if (mp_text_equal(format, "hostname"))
            return add_pattern(merge, mp_format_hostname_pattern);
        if (mp_text_equal(format, "duration"))
            return "to Kubernetes a duration is one like 1h30m, not ISO 8601's";
    }
    if (is_known)
        return add_distinct(merge);
    bool says_type = mp_text_equal(format, "int-or-string") ||
                     (mp_text_equal(format, "textarea") && merge->adapter->origin != MP_ORIGIN_JSON_SCHEMA);
    if (says_type)
        return NULL;
    if (!(merge->types & MP_TYPE_STRING) || !has_readable_pattern(merge))
        return mp_arena_printf(merge->adapter->arena, "Kubernetes does not know \"%.100s\" for this type", format);
    mp_adapter_note(merge->adapter, merge->keyword,
                    "Kubernetes does not know this `format`; the pattern stands for it");
    return NULL;
}

static const char *merge_enum(const struct merge *merge) {
    struct mp_adapter *adapter = merge->adapter;
    struct mp_node *values = mp_adapter_take(adapter, merge->keyword);
    if (mp_text_equal(merge->keyword->key, "const")) {
        struct mp_node *only = values;
        values = mp_node_new(adapter->arena, MP_ARRAY);
        mp_node_append(values, only);
    }
    if (values->type != MP_ARRAY || values->count == 0)
        return "it is not a list of values";
    const struct mp_node *earlier = mp_node_get(merge->out, "enum");
    if (earlier) {
        struct mp_map allowed = {0};
        struct mp_node *common = mp_node_new(adapter->arena, MP_ARRAY);
        MP_FOR_EACH (value, earlier)
            mp_adapter_is_new(adapter, &allowed, value);
        MP_FOR_EACH (value, values)
            if (!mp_adapter_is_new(adapter, &allowed, value))
                mp_node_append(common, mp_adapter_take(adapter, value));
        if (common->count == 0)
            return "it contradicts another list of values";
        values = common;
    }
    mp_node_set(adapter->arena, merge->out, "enum", values);
    return NULL;
}

static const char *merge_required(const struct merge *merge) {
    if (merge->keyword->type != MP_ARRAY)
        return "it is not a list of names";
    MP_FOR_EACH (name, merge->keyword)
        if (name->type != MP_STRING)
            return "it is not a list of names";
    if (merge->keyword->count == 0)
        return NULL;
    struct mp_node *names = mp_node_ensure(merge->adapter->arena, merge->out, "required", MP_ARRAY);
    struct mp_map seen = {0};
    MP_FOR_EACH (name, names)
        mp_map_put(merge->adapter->arena, &seen, name->text, name);
    MP_FOR_EACH (name, merge->keyword)
        if (!mp_map_get(&seen, name->text))
            mp_map_put(merge->adapter->arena, &seen, name->text,
                       mp_node_append(names, mp_adapter_take(merge->adapter, name)));
    return NULL;
}

static const char *merge_rules(const struct merge *merge) {
    if (merge->keyword->type != MP_ARRAY)
        return "it is not a list of rules";
    struct mp_node *rules = mp_node_ensure(merge->adapter->arena, merge->out, MP_KEY_RULES, MP_ARRAY);
    MP_FOR_EACH (rule, merge->keyword)
        mp_node_append(rules, mp_adapter_take(merge->adapter, rule));
    return NULL;
}

const char *mp_keyword_merge(struct mp_adapter *adapter, struct mp_node *out, const struct mp_node *keyword,
                             unsigned types) {
    const struct merge merge = {adapter, out, keyword, types};
    const char *key = keyword->key;
    if (mp_text_equal(key, "enum") || mp_text_equal(key, "const"))
        return merge_enum(&merge);
    if (mp_text_equal(key, "format"))
        return merge_format(&merge);
    if (mp_text_equal(key, "pattern"))
        return merge_pattern(&merge);
    if (mp_text_equal(key, "required"))
        return merge_required(&merge);
    if (mp_text_equal(key, MP_KEY_RULES))
        return merge_rules(&merge);
    if (mp_text_equal(key, "multipleOf"))
        return mp_numbers_add_multiple(adapter, out, keyword, types);
    if (mp_keyword_find(key)->types == MP_TYPE_NUMBER)
        return mp_numbers_add_bound(adapter, out, keyword, types);
    if (mp_keyword_role(key) == MP_KEYWORD_CONSTRAINT)
        return merge_count(&merge);
    /* Of Kubernetes' other extensions, the first one counts. */
    if (!mp_node_get(out, key))
        mp_node_add(adapter->arena, out, key, mp_adapter_take(adapter, keyword));
    return NULL;
}

void mp_keyword_add(struct mp_adapter *adapter, struct mp_node *out, const char *key, struct mp_node *value) {
    if (mp_node_get(out, key)) {
        struct mp_node *all = mp_node_ensure(adapter->arena, out, "allOf", MP_ARRAY);
        out = mp_node_append(all, mp_node_new(adapter->arena, MP_OBJECT));
    }
    mp_node_add(adapter->arena, out, key, value);
}
