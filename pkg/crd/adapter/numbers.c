// SPDX-License-Identifier: Apache-2.0
/*
 * Merges bounds and multiples. To check a whole number the API server first cuts the keyword's value to an int64, so
 * that 0 passes a minimum of 0.5 and every whole number fails a multipleOf of 0.1. What it would misread is written
 * otherwise, unless the schema came from a CRD and so has always meant that.
 */
#include "base/text.h"
#include "crd/adapter/adapter.h"

#include <math.h>
#include <string.h>

#define INT64_LIMIT 0x1p63
#define PAST_INT64 "the server misreads a number past 64 bits"

struct bound {
    const struct mp_node *value;
    bool is_lower;
    bool excludes;
};

static bool is_finite(const struct mp_node *value) {
    return value->type == MP_NUMBER && isfinite(mp_node_double(value, 0));
}

static const char *flag_of(bool is_lower) {
    return is_lower ? "exclusiveMinimum" : "exclusiveMaximum";
}

/* Kubernetes has draft 4's form: a bound, and a boolean that excludes it. */
static void tighten(struct mp_adapter *adapter, struct mp_node *out, struct bound bound) {
    const char *key = bound.is_lower ? "minimum" : "maximum";
    const struct mp_node *earlier = mp_node_get(out, key);
    double gain = (mp_node_double(bound.value, 0) - mp_node_double(earlier, 0)) * (bound.is_lower ? 1 : -1);
    if (earlier && (gain < 0 || (gain == 0 && !bound.excludes)))
        return;
    mp_node_set(adapter->arena, out, key, mp_adapter_take(adapter, bound.value));
    mp_node_remove(mp_node_get(out, flag_of(bound.is_lower)));
    if (bound.excludes)
        mp_node_set_bool(adapter->arena, out, flag_of(bound.is_lower), true);
}

static struct mp_node *new_member(struct mp_adapter *adapter, struct mp_node *list) {
    return mp_node_append(list, mp_node_new(adapter->arena, MP_OBJECT));
}

/* The server is wrong about one whole number at most: the bound without its fraction. */
static void tighten_by_fraction(struct mp_adapter *adapter, struct mp_node *out, struct bound bound, unsigned types) {
    double number = mp_node_double(bound.value, 0);
    const struct mp_node *whole = mp_node_new_integer(adapter->arena, (long long)number);
    bool whole_fits = bound.is_lower == (number < 0);
    if ((types & MP_TYPE_NUMBER) == MP_TYPE_INTEGER) {
        tighten(adapter, out, (struct bound){whole, bound.is_lower, !whole_fits});
    } else if (whole_fits && bound.excludes) {
        struct mp_node *either = mp_node_new(adapter->arena, MP_ARRAY);
        tighten(adapter, new_member(adapter, either), bound);
        tighten(adapter, new_member(adapter, either), (struct bound){whole, bound.is_lower});
        mp_keyword_add(adapter, out, "anyOf", either);
    } else {
        tighten(adapter, out, bound);
        if (!whole_fits && !bound.excludes)
            tighten(adapter, new_member(adapter, mp_node_ensure(adapter->arena, out, "allOf", MP_ARRAY)),
                    (struct bound){whole, bound.is_lower, true});
    }
}

const char *mp_numbers_add_bound(struct mp_adapter *adapter, struct mp_node *out, const struct mp_node *keyword,
                                 unsigned types) {
    bool is_lower = strstr(keyword->key, "inimum") != NULL;
    bool is_flag = mp_text_equal(keyword->key, flag_of(is_lower));
    if (is_flag && keyword->type == MP_BOOL)
        return NULL;
    if (!is_finite(keyword))
        return "it is not a number";
    struct bound bound = {keyword, is_lower,
                          is_flag || mp_node_is_true(mp_node_get(keyword->parent, flag_of(is_lower)))};
    double number = mp_node_double(keyword, 0);
    bool is_adapted = adapter->origin != MP_ORIGIN_CRD;
    if (is_adapted && (number >= INT64_LIMIT || number < -INT64_LIMIT))
        return PAST_INT64;
    if (is_adapted && number != trunc(number))
        tighten_by_fraction(adapter, out, bound, types);
    else
        tighten(adapter, out, bound);
    return NULL;
}

const char *mp_numbers_add_multiple(struct mp_adapter *adapter, struct mp_node *out, const struct mp_node *keyword,
                                    unsigned types) {
    double step = is_finite(keyword) ? mp_node_double(keyword, 0) : 0;
    if (step <= 0)
        return "it is not a positive number";
    bool is_adapted = adapter->origin != MP_ORIGIN_CRD;
    if (is_adapted && step >= INT64_LIMIT)
        return PAST_INT64;
    if (!is_adapted || step == trunc(step)) {
        if (!mp_node_equal(mp_node_get(out, "multipleOf"), keyword))
            mp_keyword_add(adapter, out, "multipleOf", mp_adapter_take(adapter, keyword));
        return NULL;
    }
    if (step > 1 || fabs(1 / step - round(1 / step)) > 1e-9)
        return "the server misreads a fraction that does not divide 1";
    if ((types & MP_TYPE_NUMBER) == MP_TYPE_INTEGER)
        return NULL;
    struct mp_node *either = mp_node_new(adapter->arena, MP_ARRAY);
    mp_node_set_integer(adapter->arena, new_member(adapter, either), "multipleOf", 1);
    mp_node_append(new_member(adapter, either), mp_adapter_take(adapter, keyword));
    mp_keyword_add(adapter, out, "anyOf", either);
    return NULL;
}
