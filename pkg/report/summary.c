// SPDX-License-Identifier: Apache-2.0
/* Counts findings by rule and by model, and folds those that repeat across the versions of a model. */
#include "report/summary.h"

#include "base/map.h"
#include "base/text.h"
#include "model/identity.h"

#include <string.h>

/* One version of a model. It is read only if it has a finding. */
struct version {
    const struct mp_catalog *catalog;
    size_t index;
    const char *name, *number;
};

struct summary {
    struct mp_arena scratch;
    struct mp_map versions; /* by their folder or archive */
    struct mp_map rule_rows, model_rows;
    struct mp_map counters;
    struct mp_strings model_names;
};

static void index_catalog(struct summary *summary, const struct mp_catalog *catalog) {
    for (size_t i = 0; i < mp_catalog_count(catalog); i++) {
        struct version *version = mp_arena_alloc(&summary->scratch, 1, sizeof *version);
        *version = (struct version){.catalog = catalog, .index = i};
        char *display = mp_arena_strdup(&summary->scratch, mp_catalog_display(catalog, i));
        for (size_t len = strlen(display); len > 1 && display[len - 1] == '/'; len--)
            display[len - 1] = '\0';
        mp_map_put(&summary->scratch, &summary->versions, display, version);
    }
}

/* Gives NULL for a finding about no model, such as one about a server. `*path` is the file's within the model. */
static struct version *version_of(struct summary *summary, const char **path) {
    char *prefix = mp_arena_strdup(&summary->scratch, *path);
    for (size_t len = strlen(prefix); len; len--) {
        if (prefix[len] && prefix[len] != '/' && prefix[len] != ':')
            continue;
        prefix[len] = '\0';
        struct version *version = mp_map_get(&summary->versions, prefix);
        if (version) {
            *path += len + strspn(*path + len, "/:");
            return version;
        }
    }
    return **path ? mp_map_get(&summary->versions, ".") : NULL;
}

/* A model without a name goes by its folder. */
static void read_name(struct summary *summary, struct version *version) {
    struct mp_identity identity = mp_catalog_identity(&summary->scratch, version->catalog, version->index);
    version->name = *identity.name ? identity.name : mp_catalog_display(version->catalog, version->index);
    version->number = identity.version;
}

static size_t *counter(struct summary *summary, const char *key) {
    return mp_map_ensure(&summary->scratch, &summary->counters, key, sizeof(size_t));
}

static bool is_first(struct summary *summary, const void *row, const void *member) {
    return ++*counter(summary, mp_arena_printf(&summary->scratch, "%p %p", row, member)) == 1;
}

/*
 * Whether no earlier version has this finding. The files of relationships are named anew in each version, so those go
 * by their message alone; a version with three alike after one with two adds one.
 */
static bool is_distinct(struct summary *summary, const struct mp_finding *finding, const struct version *version,
                        const char *path) {
    struct mp_buffer text = {0};
    mp_buffer_printf(&text, "%s\n%s\n%d\n%s\n", version->name, finding->rule->id, finding->severity,
                     mp_text_starts_with(path, "relationships/") ? "" : path);
    for (const char *at = finding->message; *at;) {
        if (*version->number && mp_text_starts_with(at, version->number))
            at += strlen(version->number);
        else
            mp_buffer_putc(&text, *at++);
    }
    const char *key = mp_buffer_finish(&text, &summary->scratch);
    size_t here = ++*counter(summary, mp_arena_printf(&summary->scratch, "%p %s", (const void *)version, key));
    size_t *most = counter(summary, key);
    if (here <= *most)
        return false;
    *most = here;
    return true;
}

/* Rows are counted in the scratch arena, since every new value of a node takes memory. */
static void add(struct summary *summary, struct mp_node *row, const char *key, bool amount) {
    mp_node_set_integer(&summary->scratch, row, key, mp_node_integer(mp_node_get(row, key), 0) + amount);
}

static const char *rule_key(struct summary *summary, const struct mp_rule *rule, enum mp_severity severity) {
    return mp_arena_printf(&summary->scratch, "%s %d", rule->id, severity);
}

static struct mp_node *row_of(struct summary *summary, struct mp_map *rows, const char *key) {
    void **slot = mp_map_slot(&summary->scratch, rows, key);
    if (!*slot)
        *slot = mp_node_new(&summary->scratch, MP_OBJECT);
    return *slot;
}

static void count_finding(struct summary *summary, const struct mp_finding *finding) {
    const char *path = finding->file;
    struct version *version = version_of(summary, &path);
    if (version && !version->name)
        read_name(summary, version);
    bool distinct = !version || is_distinct(summary, finding, version, path);

    struct mp_node *model = version ? row_of(summary, &summary->model_rows, version->name) : NULL;
    if (model && !model->count) {
        mp_node_set_string(&summary->scratch, model, "model", version->name);
        MP_PUSH(&summary->scratch, &summary->model_names, version->name);
    }
    if (model) {
        add(summary, model, "versions", is_first(summary, model, version));
        add(summary, model, "errors", distinct && finding->severity == MP_SEVERITY_ERROR);
        add(summary, model, "warnings", distinct && finding->severity == MP_SEVERITY_WARNING);
        add(summary, model, "notes", distinct && finding->severity == MP_SEVERITY_NOTE);
        add(summary, model, "total", true);
    }
    struct mp_node *rule = row_of(summary, &summary->rule_rows, rule_key(summary, finding->rule, finding->severity));
    if (!rule->count) {
        mp_node_set_string(&summary->scratch, rule, "rule", finding->rule->id);
        mp_node_set_string(&summary->scratch, rule, "severity", mp_severity_name(finding->severity));
    }
    add(summary, rule, "distinct", distinct);
    add(summary, rule, "total", true);
    add(summary, rule, "fixable", finding->edits.count > 0);
    add(summary, rule, "models", model && is_first(summary, rule, model));
}

void mp_report_summarise(struct mp_node *out, struct mp_arena *arena, const struct mp_report *report,
                         struct mp_catalogs catalogs) {
    struct summary summary = {0};
    for (size_t i = 0; i < catalogs.count; i++)
        index_catalog(&summary, catalogs.items[i]);
    for (size_t i = 0; i < report->finding_count; i++)
        count_finding(&summary, report->findings[i]);

    struct mp_node *list = mp_node_ensure(arena, out, "byRule", MP_ARRAY);
    struct mp_rule_counts rules = mp_report_count_rules(&summary.scratch, report);
    for (size_t i = 0; i < rules.count; i++) {
        const char *key = rule_key(&summary, rules.items[i].rule, rules.items[i].severity);
        mp_node_append(list, mp_node_copy(arena, mp_map_get(&summary.rule_rows, key)));
    }
    list = mp_node_ensure(arena, out, "byModel", MP_ARRAY);
    mp_strings_sort(&summary.model_names);
    for (size_t i = 0; i < summary.model_names.count; i++)
        mp_node_append(list, mp_node_copy(arena, mp_map_get(&summary.model_rows, summary.model_names.items[i])));
    mp_arena_free(&summary.scratch);
}
