// SPDX-License-Identifier: Apache-2.0
/* Runs the adapter on one schema, within its limits, and records the changes that it makes. */
#include "crd/adapter/adapter.h"

#include "base/limits.h"
#include "doc/write.h"

enum {
    LEVELS_PER_SCHEMA = 2, /* `properties`, then the field's name */
    ENVELOPE_LEVELS = 16,  /* that a CRD and a report put around a schema */
    COST_PER_CHILD = 16,
    PLAIN_COST_FACTOR = 16, /* a schema that nothing multiplies takes less than this many times its own memory */
};

MP_PRINTF(4, 0)
static void report(struct mp_adapter *adapter, const struct mp_node *at, bool loosens, const char *format,
                   va_list args) {
    /* A schema that is inlined many times is reported once. */
    const void *key[] = {at, format};
    void **seen = mp_map_slot_bytes(adapter->arena, &adapter->reported, key, sizeof key);
    if (*seen)
        return;
    *seen = adapter;
    const char *message = mp_arena_vprintf(adapter->arena, format, args);
    MP_PUSH(adapter->arena, &adapter->result->changes, (struct mp_schema_change){at, loosens, message});
}

void mp_adapter_loosen(struct mp_adapter *adapter, const struct mp_node *at, const char *format, ...) {
    va_list args;
    va_start(args, format);
    report(adapter, at, true, format, args);
    va_end(args);
}

void mp_adapter_note(struct mp_adapter *adapter, const struct mp_node *at, const char *format, ...) {
    va_list args;
    va_start(args, format);
    report(adapter, at, false, format, args);
    va_end(args);
}

static size_t spent(const struct mp_adapter *adapter) {
    return adapter->arena->total - adapter->arena_start + adapter->charged;
}

bool mp_adapter_exhausted(const struct mp_adapter *adapter) {
    return adapter->too_deep || spent(adapter) > adapter->allowance;
}

void mp_adapter_charge(struct mp_adapter *adapter, const struct mp_node *schema) {
    adapter->charged += COST_PER_CHILD;
    MP_FOR_EACH (keyword, schema)
        adapter->charged += keyword->key_len + keyword->len + (keyword->count + 1) * COST_PER_CHILD;
}

bool mp_adapter_enter(struct mp_adapter *adapter, const struct mp_node *schema) {
    if (adapter->depth * LEVELS_PER_SCHEMA + ENVELOPE_LEVELS > MP_LIMIT_DEPTH)
        adapter->too_deep = true;
    if (mp_adapter_exhausted(adapter))
        return false;
    mp_adapter_charge(adapter, schema);
    adapter->depth++;
    return true;
}

void mp_adapter_leave(struct mp_adapter *adapter) {
    adapter->depth--;
}

static size_t weight(const struct mp_node *node, size_t per_node) {
    size_t total = per_node + node->key_len + node->len;
    MP_FOR_EACH (child, node)
        total += weight(child, per_node);
    return total;
}

struct mp_node *mp_adapter_take(struct mp_adapter *adapter, const struct mp_node *node) {
    size_t indentation = adapter->depth * LEVELS_PER_SCHEMA;
    adapter->charged += weight(node, indentation);
    return mp_node_borrow(adapter->arena, node);
}

bool mp_adapter_is_new(struct mp_adapter *adapter, struct mp_map *set, const struct mp_node *value) {
    struct mp_buffer text = {0};
    mp_json_write_sorted(&text, value);
    char *key = mp_buffer_finish(&text, adapter->arena);
    void **seen = mp_map_slot(adapter->arena, set, key);
    bool is_new = !*seen;
    *seen = key;
    return is_new;
}

int mp_crd_adapt(struct mp_adapted *out, struct mp_arena *arena, const struct mp_node *source,
                 struct mp_adapt_options options, size_t *growth, struct mp_error *err) {
    *out = (struct mp_adapted){0};
    size_t plain_cost = PLAIN_COST_FACTOR * weight(source, sizeof *source);
    struct mp_adapter adapter = {.arena = arena,
                                 .source = source,
                                 .refs = {arena, source},
                                 .origin = options.origin,
                                 .keeps_unknown_fields = options.keeps_unknown_fields,
                                 .result = out,
                                 .arena_start = arena->total,
                                 .allowance = *growth + plain_cost};
    struct mp_trail trail = {source, NULL};
    struct mp_node *schema = mp_build_parts(&adapter, &(struct mp_conjunction_part){source, &trail}, 1);
    if (spent(&adapter) > plain_cost)
        *growth = spent(&adapter) < adapter.allowance ? adapter.allowance - spent(&adapter) : 0;
    if (mp_adapter_exhausted(&adapter)) {
        if (adapter.too_deep)
            mp_error_format(err, MP_ERR_INVALID,
                            "with each $ref inlined, the schema is nested past the limit of %d levels", MP_LIMIT_DEPTH);
        else
            mp_error_format(err, MP_ERR_INVALID,
                            "with each $ref and union expanded, the schema grows past the limit of %zu MiB",
                            MP_LIMIT_FILE_BYTES >> 20);
        return mp_error_help(err, "a CRD cannot hold a $ref; replace the most used ones with {\"" MP_KEY_FREE_FORM
                                  "\": true}");
    }
    if (!schema) {
        mp_error_format(err, MP_ERR_INVALID, "no value satisfies the schema");
        return mp_error_help(err, "look for types that contradict each other at its top level");
    }
    if (options.origin != MP_ORIGIN_CRD)
        mp_nulls_rewrite_enums(&adapter, schema);
    out->schema = mp_build_resource(&adapter, schema, options.root);
    if (!out->schema) {
        mp_error_format(err, MP_ERR_INVALID, "the schema of a whole resource must describe an object");
        return mp_error_help(err, "give it `type: object`, and put this schema under `properties`");
    }
    return 0;
}
