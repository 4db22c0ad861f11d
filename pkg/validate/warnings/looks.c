// SPDX-License-Identifier: Apache-2.0
/* Finds the icons, colours and shapes that Meshery cannot draw. */
#include "scheme/looks.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/workers.h"
#include "scheme/icon.h"
#include "validate/warnings/context.h"

#include <string.h>

enum { WORTHWHILE_XML_BYTES = 32 << 10 }; /* XML is slower to read than JSON, so threads pay sooner */

static const struct {
    const char *key, *flag;
} icon_fields[] = {{"svgColor", "--icon"}, {"svgWhite", "--white-icon"}, {"svgComplete", "--complete-icon"}};

/* A text that is parsed once, however many fields hold it. */
struct icon {
    const char *text;
    size_t len;
    struct mp_icon_verdict verdict;
};

struct icon_use {
    const struct mp_definition *definition;
    const struct mp_node *value;
    const char *flag;
    const struct icon *icon;
};

/* An SVG file of the model. Its icon has no text until a field names it. */
struct icon_file {
    const struct mp_file *file;
    struct icon icon;
};

struct icons {
    struct mp_lint *lint;
    struct mp_map by_text;
    struct icon *previous[MP_COUNT(icon_fields)];
    MP_VEC(struct icon *) distinct;
    size_t bytes;
    MP_VEC(struct icon_use) uses;
    bool has_file_index;
    struct mp_map files_by_display, files_by_path, files_by_name; /* a name that several have leads to no `file` */
    size_t inlined_bytes;
};

static void repair(struct mp_lint *lint, const struct mp_definition *definition, const struct mp_node *value,
                   const char *text) {
    if (!text)
        return;
    struct mp_node string = {.type = MP_STRING, .text = text, .len = (uint32_t)strlen(text)};
    mp_edit_set(mp_findings_repair(lint->findings, definition->file), value, &string);
}

/* In YAML, `primaryColor: #326ce5` is a key without a value, and a comment. */
static void check_commented_colour(struct mp_lint *lint, const struct mp_definition *definition,
                                   const struct mp_node *value) {
    const struct mp_doc *doc = definition->file->doc;
    if (!doc || doc->syntax != MP_YAML || !value->end || value->start != value->end)
        return;
    size_t start = value->end + strspn(doc->text + value->end, " \t");
    if (doc->text[start] != '#')
        return;
    const char *word = mp_arena_strndup(&lint->arena, doc->text + start, strcspn(doc->text + start, " \t\r\n"));
    uint32_t rgb = 0;
    if (!mp_colour_parse(&rgb, word))
        return;
    mp_findings_add(lint->findings, &mp_rule_invalid_color, mp_at_key(definition, value),
                    "%.60s has no value, since YAML reads %s as a comment", value->key, word);
    mp_findings_help(lint->findings, "put it in quotes: \"%s\"", word);
    mp_edit_replace(mp_findings_repair(lint->findings, definition->file), start, start + strlen(word),
                    mp_arena_printf(&lint->arena, "\"%s\"", word));
}

static bool is_colour_key(const char *key) {
    static const char *const keys[] = {"primaryColor",     "secondaryColor", "color",
                                       "background-color", "border-color",   NULL};
    return mp_text_in(key, keys);
}

/* Cytoscape can take a style from the data of each node. */
static bool is_computed(const char *text) {
    return mp_text_starts_with(text, "data(") || mp_text_starts_with(text, "mapData(");
}

static void check_colour_or_shape(struct mp_lint *lint, const struct mp_definition *definition,
                                  const struct mp_node *value) {
    struct mp_arena *arena = &lint->arena;
    const char *text = value->text;
    uint32_t rgb = 0;
    if (value->type == MP_NULL && is_colour_key(value->key))
        check_commented_colour(lint, definition, value);
    if (value->type != MP_STRING || !value->len || is_computed(text))
        return;
    if (is_colour_key(value->key) && !mp_colour_parse(&rgb, text)) {
        mp_findings_add(lint->findings, &mp_rule_invalid_color, mp_at_value(definition, value),
                        "%s is `%.60s`, which is no colour", value->key, text);
        mp_findings_help(lint->findings, "%s", mp_colour_help(arena, text));
        repair(lint, definition, value, mp_colour_mended(arena, text));
    } else if (mp_text_equal(value->key, "shape") && !mp_outline_is_known(text)) {
        mp_findings_add(lint->findings, &mp_rule_unknown_shape, mp_at_value(definition, value),
                        "Meshery has no shape `%.60s`", text);
        mp_findings_help(lint->findings, "%s", mp_outline_help(arena, text));
        repair(lint, definition, value, mp_outline_mended(arena, text));
    }
}

static bool holds(const struct icon *icon, const struct mp_node *value) {
    return icon && icon->len == value->len && memcmp(icon->text, value->text, value->len) == 0;
}

static struct icon *icon_for(struct icons *icons, const struct mp_node *value) {
    struct mp_arena *arena = &icons->lint->arena;
    void **slot = mp_map_slot(arena, &icons->by_text, value->text);
    if (holds(*slot, value)) /* the map reads a text only up to a NUL */
        return *slot;
    struct icon *icon = mp_arena_alloc(arena, 1, sizeof *icon);
    *icon = (struct icon){value->text, value->len};
    *slot = icon;
    MP_PUSH(arena, &icons->distinct, icon);
    icons->bytes += icon->len;
    return icon;
}

static void gather_icons(struct icons *icons, const struct mp_definition *definition, const struct mp_node *looks) {
    for (size_t i = 0; i < MP_COUNT(icon_fields); i++) {
        const struct mp_node *value = mp_node_get(looks, icon_fields[i].key);
        if (!mp_node_is(value, MP_STRING) || !value->len)
            continue;
        /* Most components have the icon of the one before, and comparing is cheaper than hashing. */
        if (!holds(icons->previous[i], value))
            icons->previous[i] = icon_for(icons, value);
        MP_PUSH(&icons->lint->arena, &icons->uses,
                (struct icon_use){definition, value, icon_fields[i].flag, icons->previous[i]});
    }
}

static void parse_icon(void *context, size_t index) {
    const struct icons *icons = context;
    struct icon *icon = icons->distinct.items[index];
    icon->verdict = mp_icon_check_quickly(icons->lint->options->icon_cache, icon->text, icon->len);
}

static void index_files(struct icons *icons) {
    struct mp_arena *arena = &icons->lint->arena;
    const struct mp_package *home = icons->lint->home;
    icons->has_file_index = true;
    for (size_t i = 0; i < home->files.count; i++) {
        const struct mp_file *file = home->files.items[i];
        if (file->role != MP_FILE_ASSET || !file->data || file->size > MP_LIMIT_ICON_BYTES)
            continue;
        struct icon_file *entry = mp_arena_alloc(arena, 1, sizeof *entry);
        entry->file = file;
        mp_map_put(arena, &icons->files_by_display, mp_path_clean(arena, file->display), entry);
        mp_map_put(arena, &icons->files_by_path, file->path, entry);
        void **named = mp_map_slot(arena, &icons->files_by_name, mp_path_base(file->path));
        *named = *named ? mp_arena_alloc(arena, 1, sizeof *entry) : entry;
    }
}

/* The one file of the model that a field can mean, read and judged; else NULL. */
static const struct icon_file *find_file(struct icons *icons, const struct icon_use *use) {
    struct mp_arena *arena = &icons->lint->arena;
    const char *name = use->value->text;
    if (!icons->has_file_index)
        index_files(icons);
    const char *folder = mp_path_folder(arena, use->definition->file->display);
    struct icon_file *beside =
        mp_map_get(&icons->files_by_display, mp_path_clean(arena, mp_path_join(arena, folder, name)));
    struct icon_file *found = mp_map_get(&icons->files_by_path, mp_path_clean(arena, name));
    if (beside && found && beside != found)
        return NULL;
    if (beside)
        found = beside;
    if (!found && (use->icon->verdict.fault == MP_ICON_SERVER_PATH || !strchr(name, '/')))
        found = mp_map_get(&icons->files_by_name, mp_path_base(name));
    if (!found || !found->file)
        return NULL;
    if (!found->icon.text) {
        struct mp_doc *doc = mp_doc_of_text(found->file->data, found->file->size);
        found->icon = (struct icon){mp_arena_strndup(arena, doc->text, doc->len), doc->len};
        found->icon.verdict = mp_icon_check(found->icon.text, found->icon.len);
        mp_doc_free(doc);
    }
    return found;
}

static void advise_on_file(struct icons *icons, const struct icon_use *use, const struct icon_file *found) {
    struct mp_lint *lint = icons->lint;
    if (found->icon.verdict.fault) {
        mp_findings_help(lint->findings, "%s cannot take its place, since it holds %s; %s", found->file->path,
                         mp_icon_fault_text(&lint->arena, found->icon.verdict),
                         mp_icon_fault_help(found->icon.verdict));
        return;
    }
    mp_findings_help(lint->findings, "put the text of %s in its place", found->file->path);
    /* Each repair holds a copy. Past this much, the rest wait for the next round of --fix. */
    icons->inlined_bytes += found->icon.len;
    if (icons->inlined_bytes <= MP_LIMIT_FILE_BYTES)
        repair(lint, use->definition, use->value, found->icon.text);
}

static void report_icon(struct icons *icons, const struct icon_use *use) {
    struct mp_lint *lint = icons->lint;
    struct mp_icon_verdict verdict = use->icon->verdict;
    bool is_name = verdict.fault == MP_ICON_FILE_NAME || verdict.fault == MP_ICON_SERVER_PATH;
    bool is_model = use->definition->kind == MP_KIND_MODEL;
    mp_findings_add(lint->findings, &mp_rule_invalid_icon, mp_at_value(use->definition, use->value),
                    "%s holds %s, so Meshery would show a broken image", use->value->key,
                    mp_icon_fault_text(&lint->arena, verdict));
    const struct icon_file *found = is_name ? find_file(icons, use) : NULL;
    if (found)
        advise_on_file(icons, use, found);
    else if (verdict.fault == MP_ICON_BROKEN_XML || verdict.fault == MP_ICON_NO_NAMESPACE)
        mp_findings_help(lint->findings, "%s", mp_icon_fault_help(verdict));
    else if (use->definition->file->origins)
        mp_findings_help(lint->findings, "paste the SVG text itself into the cell");
    else
        mp_findings_help(lint->findings,
                         "the field takes the SVG text itself; `meshpack style DIR %.100s %s FILE` puts it there",
                         is_model ? "--model-only" : use->definition->name, use->flag);
}

void mp_lint_looks(struct mp_lint *lint) {
    struct icons icons = {lint};
    for (size_t i = 0; i < lint->package->definitions.count; i++) {
        const struct mp_definition *definition = lint->package->definitions.items[i];
        const struct mp_node *looks = mp_looks_of(definition->kind, definition->packed);
        if (!definition->type || !mp_node_is(looks, MP_OBJECT) || mp_definition_is_ignored(definition))
            continue;
        MP_FOR_EACH (value, looks)
            check_colour_or_shape(lint, definition, value);
        gather_icons(&icons, definition, looks);
    }
    mp_workers_run_if(icons.bytes > WORTHWHILE_XML_BYTES, icons.distinct.count, parse_icon, &icons);
    for (size_t i = 0; i < icons.uses.count; i++)
        if (icons.uses.items[i].icon->verdict.fault)
            report_icon(&icons, &icons.uses.items[i]);
}
