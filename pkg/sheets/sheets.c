// SPDX-License-Identifier: Apache-2.0
/* Decides which rows belong to which model, and gathers each model's files. */
#include "sheets/sheets.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "sheets/definitions.h"
#include "sheets/rules.h"
#include "sheets/source_url.h"
#include "validate/validate.h"

/* What is known of one name in a `model` column. */
struct name {
    const char *text;
    bool has_models_row;
    bool output_listed;
    MP_VEC(const struct mp_row *) component_rows;
    MP_VEC(struct mp_sheet_model *) versions;
};

struct run {
    struct mp_sheets *sheets;
    struct mp_arena *arena;
    struct mp_findings *findings;
    struct mp_cell_reader reader;
    size_t bytes;                   /* of all files; past the limit, they are left empty */
    struct mp_map names;            /* each a struct name */
    struct mp_map lower_case_names; /* those of the models sheet again */
    struct mp_map last_numbers;     /* for each stem of a file name */
    struct mp_map paths;            /* of the files so far, each with its row */
};

static struct name *add_name(struct run *run, const char *text) {
    struct name *name = mp_map_ensure(run->arena, &run->names, text, sizeof *name);
    if (!name->text)
        name->text = mp_arena_strdup(run->arena, text);
    return name;
}

/* The model that a row names, in any case. */
static struct name *name_in(struct run *run, const struct mp_row *row) {
    const char *text = mp_cell_text(row, MP_COLUMN_MODEL);
    struct name *name = mp_map_get(&run->names, text);
    if (!name)
        name = mp_map_get(&run->lower_case_names, mp_text_lower(run->arena, text));
    return name ? name : add_name(run, text);
}

static bool is_wanted(struct run *run, const struct mp_row *row) {
    return !run->sheets->only_model || mp_text_equal(name_in(run, row)->text, run->sheets->only_model);
}

static struct mp_location at(struct run *run, const struct mp_row *row, enum mp_column column) {
    return mp_at_cell(&run->reader, row, column);
}

static const char *folder_of(struct run *run, const struct mp_row *row, const char *version) {
    return mp_arena_printf(run->arena, "%s/%s/" MP_SHEET_DEFINITION_VERSION, name_in(run, row)->text, version);
}

static struct mp_sheet_model *new_model(struct run *run, const struct mp_row *row, const char *version) {
    struct mp_sheet_model *model = mp_arena_alloc(run->arena, 1, sizeof *model);
    struct name *name = name_in(run, row);
    model->name = name->text;
    model->version = mp_arena_strdup(run->arena, version);
    model->folder = folder_of(run, row, version);
    MP_PUSH(run->arena, &name->versions, model);
    MP_PUSH(run->arena, &run->sheets->models, model);
    return model;
}

/* The row that gave the file of this name, or NULL. */
static const struct mp_row *owner_of(struct run *run, const char *folder, const char *name) {
    return mp_map_get(&run->paths, mp_path_join(run->arena, folder, name));
}

static struct mp_entry add_file(struct run *run, struct mp_sheet_model *model, const char *name,
                                struct mp_row_definition definition, const struct mp_row *row) {
    const char *path = mp_path_join(run->arena, model->folder, name);
    /* Each component holds a copy of its model, so small sheets can give a great deal. */
    struct mp_change file = {.text = ""};
    if (run->bytes <= MP_LIMIT_MODEL_BYTES)
        file = mp_change_of_trees(run->arena, path, NULL, &definition.root, 1, MP_JSON);
    run->bytes += file.len;
    struct mp_entry entry = {.path = path, .data = file.text, .size = file.len, .origins = definition.origins};
    mp_map_put(run->arena, &run->paths, path, row);
    MP_PUSH(run->arena, &model->entries, entry);
    model->components += mp_path_within(name, "components");
    model->relationships += mp_path_within(name, "relationships");
    return entry;
}

/* STEM.json, with a number if that is taken. */
static const char *free_name(struct run *run, const struct mp_sheet_model *model, const char *stem) {
    size_t *repeats =
        mp_map_ensure(run->arena, &run->last_numbers, mp_path_join(run->arena, model->folder, stem), sizeof *repeats);
    const char *name = mp_arena_printf(run->arena, "%s.json", stem);
    while (owner_of(run, model->folder, name)) {
        ++*repeats;
        name = mp_arena_printf(run->arena, "%s-%zu.json", stem, *repeats + 1);
    }
    return name;
}

static void report_repeat(struct run *run, const struct mp_row *row, enum mp_column column,
                          const struct mp_row *first) {
    mp_findings_add(run->findings, &mp_rule_sheet_ignored, at(run, row, column),
                    "the row is not used: row %zu has %s already", first->number, mp_cell_text(row, column));
    mp_findings_help(run->findings, "remove one of the two rows");
}

/* Meshery takes only the rows that say exactly `meshery`; those that follow their models row are as clearly meant. */
static bool check_row_registrant(struct run *run, const struct mp_row *row, const struct mp_row *model_row) {
    const char *registrant = mp_cell_text(row, MP_COLUMN_REGISTRANT);
    if (!*registrant || mp_text_equal(registrant, "meshery") ||
        mp_text_equal(registrant, mp_cell_text(model_row, MP_COLUMN_REGISTRANT)))
        return true;
    mp_findings_add(run->findings, &mp_rule_sheet_ignored, at(run, row, MP_COLUMN_REGISTRANT),
                    "the row is not used: its registrant `%.40s` is not that of its model", registrant);
    mp_findings_help(run->findings, "write meshery, in lower case");
    return false;
}

static void add_row_components(struct run *run, struct mp_sheet_model *model, const struct mp_row *model_row,
                               struct mp_row_definition definition) {
    const struct name *name = name_in(run, model_row);
    bool published = mp_cell_flag(&run->reader, model_row, MP_COLUMN_PUBLISH_TO_SITES, false);
    for (size_t i = 0; i < name->component_rows.count; i++) {
        const struct mp_row *row = name->component_rows.items[i];
        const char *kind = mp_cell_text(row, MP_COLUMN_COMPONENT);
        mp_row_check_formulas(&run->reader, row);
        if (!mp_row_check_width(&run->reader, row, &mp_rule_invalid_row) ||
            !check_row_registrant(run, row, model_row) ||
            !mp_cell_check_name(&run->reader, row, MP_COLUMN_COMPONENT, kind))
            continue;
        const char *file = mp_arena_printf(run->arena, "components/%s.json", kind);
        const struct mp_row *first = owner_of(run, model->folder, file);
        if (first)
            report_repeat(run, row, MP_COLUMN_COMPONENT, first);
        else
            add_file(run, model, file, mp_row_component(&run->reader, row, definition, published), row);
    }
}

/* The components row of each kind that the CRDs have. */
static struct mp_map find_styling_rows(struct run *run, const struct name *name, const struct mp_crd_reader *crds) {
    struct mp_map kinds = {0}, rows = {0};
    for (size_t i = 0; i < crds->types.count; i++)
        mp_map_put(run->arena, &kinds, crds->types.items[i]->kind, crds);
    for (size_t i = 0; i < name->component_rows.count; i++) {
        const struct mp_row *row = name->component_rows.items[i];
        const char *kind = mp_cell_text(row, MP_COLUMN_COMPONENT);
        mp_row_check_formulas(&run->reader, row);
        if (!mp_row_check_width(&run->reader, row, &mp_rule_sheet_ignored))
            continue;
        if (mp_map_get(&rows, kind)) {
            report_repeat(run, row, MP_COLUMN_COMPONENT, mp_map_get(&rows, kind));
        } else if (mp_map_get(&kinds, kind)) {
            mp_map_put(run->arena, &rows, kind, row);
        } else {
            mp_findings_add(run->findings, &mp_rule_sheet_ignored, at(run, row, MP_COLUMN_COMPONENT),
                            "the row is not used: the model's source has no CRD of the kind `%.60s`", kind);
            mp_findings_help(run->findings, "write the kind as its CRD does, or remove the row");
        }
    }
    return rows;
}

static void add_crd_components(struct run *run, struct mp_sheet_model *model, const struct mp_row *model_row,
                               struct mp_row_definition definition, const struct mp_row_source *source) {
    struct mp_map rows = find_styling_rows(run, name_in(run, model_row), &source->input.reader);
    struct mp_row_definition template = mp_row_crd_template(&run->reader, model_row, definition, source->uri);
    for (size_t i = 0; i < source->input.reader.types.count; i++) {
        const struct mp_crd_type *type = source->input.reader.types.items[i];
        struct mp_row_definition component = mp_row_crd_component(run->arena, template, type);
        const struct mp_row *row = mp_map_get(&rows, type->kind);
        if (row)
            mp_row_restyle(&run->reader, &component, row);
        const char *stem = mp_arena_printf(run->arena, "components/%s", type->kind);
        add_file(run, model, free_name(run, model, stem), component, model_row);
    }
}

/* In lower case and without spaces; NULL after a finding. */
static const char *read_registrant(struct run *run, const struct mp_row *row) {
    static const char *const known[] = {"meshery", "github", "artifacthub", NULL};
    const char *text = mp_cell_text(row, MP_COLUMN_REGISTRANT);
    const char *registrant = mp_text_replace(run->arena, mp_text_lower(run->arena, text), ' ', "");
    if (mp_text_in(registrant, known))
        return registrant;
    mp_findings_add(run->findings, &mp_rule_invalid_row, at(run, row, MP_COLUMN_REGISTRANT), "`%.40s` is no registrant",
                    text);
    mp_findings_help(run->findings,
                     "write github to read CRDs from sourceURL, or meshery to take the rows of the components sheet");
    return NULL;
}

static int add_model(struct run *run, const struct mp_row *row, bool enabled, struct mp_error *err) {
    if (!mp_cell_check_name(&run->reader, row, MP_COLUMN_MODEL, mp_cell_text(row, MP_COLUMN_MODEL)))
        return 0;
    const char *registrant = read_registrant(run, row);
    if (!registrant)
        return 0;
    struct mp_row_source source;
    int rc = mp_row_source_read(&source, &run->reader, row, registrant, &run->sheets->source, err);
    const struct mp_row *first =
        source.version ? owner_of(run, folder_of(run, row, source.version), "model.json") : NULL;
    if (first) {
        report_repeat(run, row, MP_COLUMN_MODEL, first);
    } else if (source.version) {
        struct mp_sheet_model *model = new_model(run, row, source.version);
        struct mp_row_definition definition = mp_row_model(&run->reader, row, registrant, source.version, enabled);
        add_file(run, model, "model.json", definition, row);
        model->has_source = source.uri != NULL;
        if (model->has_source)
            add_crd_components(run, model, row, definition, &source);
        else
            add_row_components(run, model, row, definition);
    }
    mp_generate_input_free(&source.input);
    return rc;
}

static int add_models(struct run *run, const struct mp_sheet *table, struct mp_error *err) {
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct mp_row *row = table->rows.items[i];
        if (!is_wanted(run, row) || !mp_row_check_width(&run->reader, row, &mp_rule_invalid_row))
            continue;
        mp_row_check_formulas(&run->reader, row);
        /* A line of totals or a note below the rows names neither. */
        if (!*mp_cell_text(row, MP_COLUMN_MODEL) && !*mp_cell_text(row, MP_COLUMN_SOURCE_URL))
            continue;
        bool enabled = mp_cell_flag(&run->reader, row, MP_COLUMN_PUBLISH, false);
        bool is_template = row->number == 0;
        if (!enabled && !run->sheets->only_model && !is_template)
            run->sheets->unpublished++;
        else if (add_model(run, row, enabled, err) < 0)
            return -1;
    }
    return 0;
}

static void report_unknown_model(struct run *run, const struct mp_row *row) {
    mp_findings_add(run->findings, &mp_rule_sheet_ignored, at(run, row, MP_COLUMN_MODEL),
                    "the row is not used: the models sheet has no model `%.60s`", mp_cell_text(row, MP_COLUMN_MODEL));
    mp_findings_help(run->findings, "write the name exactly as in its `model` column");
}

/* A relationship also goes to the versions of its model that the output holds from earlier runs. */
static int add_earlier_versions(struct run *run, const struct mp_row *row, struct mp_error *err) {
    struct name *name = name_in(run, row);
    struct mp_strings versions = {0};
    if (!run->sheets->output || name->output_listed)
        return 0;
    name->output_listed = true;
    const char *folder = mp_path_join(run->arena, run->sheets->output, name->text);
    if (mp_fs_is_folder(folder) && mp_fs_list(&versions, run->arena, folder, err) < 0)
        return -1;
    for (size_t i = 0; i < versions.count; i++) {
        const char *model = folder_of(run, row, versions.items[i]);
        if (!owner_of(run, model, "model.json") &&
            mp_fs_is_folder(mp_path_join(run->arena, run->sheets->output, model)))
            new_model(run, row, versions.items[i])->only_relationships = true;
    }
    return 0;
}

/* For a relationship that is in no model of the catalog, and so would never be validated. */
static void check_alone(struct run *run, struct mp_entry entry) {
    struct mp_package *package = mp_package_new(entry.path);
    struct mp_file file = {.path = entry.path, .display = entry.path, .data = entry.data, .size = entry.size};
    file.origins = entry.origins;
    file.doc = mp_doc_parse(entry.data, entry.size, MP_JSON);
    package->lone_file = true;
    mp_package_add_file(package, &file);
    mp_validate_errors(run->findings, package, &(struct mp_validate_options){0});
    mp_package_free(package);
}

/* Without a filename, the file is named after its triple. NULL after a finding. */
static const char *name_relationship(struct run *run, const struct mp_sheet_model *model, const struct mp_row *row,
                                     const struct mp_node *root) {
    const char *given = mp_cell_text(row, MP_COLUMN_FILENAME);
    const char *triple = mp_arena_printf(run->arena, "%s-%s-%s", mp_node_string(root, "kind"),
                                         mp_node_string(root, "type"), mp_node_string(root, "subType"));
    if (!mp_cell_check_name(&run->reader, row, *given ? MP_COLUMN_FILENAME : MP_COLUMN_COUNT, *given ? given : triple))
        return NULL;
    if (!*given)
        return free_name(run, model, mp_arena_printf(run->arena, "relationships/%s", triple));
    const char *file =
        mp_arena_printf(run->arena, "relationships/%s%s", given, mp_path_names_document(given) ? "" : ".json");
    const struct mp_row *first = owner_of(run, model->folder, file);
    if (!first)
        return file;
    mp_findings_add(run->findings, &mp_rule_invalid_row, at(run, row, MP_COLUMN_FILENAME),
                    "row %zu is written to %s already", first->number, file);
    mp_findings_help(run->findings, "give each row a name of its own, or leave the cell empty");
    return NULL;
}

static void add_to_versions(struct run *run, const struct mp_row *row, const struct name *name) {
    const char *version = mp_cell_text(row, MP_COLUMN_VERSION);
    struct mp_row_definition definition = mp_row_relationship(&run->reader, row, name->text);
    struct mp_strings others = {0};
    bool is_checked = false;
    for (size_t i = 0; i < name->versions.count; i++) {
        struct mp_sheet_model *model = name->versions.items[i];
        if (*version && !mp_text_equal(version, "*") && !mp_text_equal(version, model->version)) {
            MP_PUSH(run->arena, &others, model->version);
            continue;
        }
        const char *file = name_relationship(run, model, row, definition.root);
        if (!file)
            return;
        mp_node_set_string(run->arena, mp_node_find(definition.root, "model.model"), "version", model->version);
        struct mp_entry entry = add_file(run, model, file, definition, row);
        if (model->only_relationships && !is_checked)
            check_alone(run, entry);
        is_checked = true;
    }
    if (others.count < name->versions.count)
        return;
    mp_findings_add(run->findings, &mp_rule_sheet_ignored, at(run, row, MP_COLUMN_VERSION),
                    "the row is not used: the model has no version `%.60s`", version);
    mp_findings_help(run->findings, "write * for every version, or one of: %s",
                     mp_text_join(run->arena, &others, ", "));
}

static int add_relationship(struct run *run, const struct mp_row *row, struct mp_error *err) {
    const char *model = mp_cell_text(row, MP_COLUMN_MODEL);
    /* Upstream's template lists components beside the relationships, in rows of their own. */
    bool is_relationship = *mp_cell_text(row, MP_COLUMN_KIND) || *mp_cell_text(row, MP_COLUMN_SELECTOR);
    if (!is_wanted(run, row))
        return 0;
    mp_row_check_formulas(&run->reader, row);
    if (!is_relationship || !mp_row_check_width(&run->reader, row, &mp_rule_invalid_row) ||
        !mp_cell_flag(&run->reader, row, MP_COLUMN_PUBLISH, true))
        return 0;
    if (*model && !mp_cell_check_name(&run->reader, row, MP_COLUMN_MODEL, model))
        return 0;
    if (*model && add_earlier_versions(run, row, err) < 0)
        return -1;
    const struct name *name = name_in(run, row);
    if (name->versions.count)
        add_to_versions(run, row, name);
    else if (!name->has_models_row)
        report_unknown_model(run, row);
    return 0;
}

static int refuse_no_model(const struct mp_sheets *sheets, const char *sheet, struct mp_error *err) {
    if (sheets->only_model) {
        mp_error_format(err, MP_ERR_USAGE, "%s has no model `%s`", sheet, sheets->only_model);
        return mp_error_help(err, "write the name exactly as in its `model` column");
    }
    mp_error_format(err, MP_ERR_INVALID, "%s has no model to publish", sheet);
    return mp_error_help(err, "give a row a name in the column `model`, and TRUE in the column `publishToRegistry`");
}

int mp_sheets_make(struct mp_sheets *sheets, const struct mp_workbook *book, struct mp_error *err) {
    struct run run = {sheets, &sheets->arena, sheets->findings, {&sheets->arena, sheets->findings}};
    const struct mp_sheet *components = &book->tables[MP_SHEET_COMPONENTS];
    const struct mp_sheet *relationships = &book->tables[MP_SHEET_RELATIONSHIPS];
    const struct mp_sheet *models = &book->tables[MP_SHEET_MODELS];
    for (size_t i = 0; i < models->rows.count; i++) {
        struct name *name = add_name(&run, mp_cell_text(models->rows.items[i], MP_COLUMN_MODEL));
        name->has_models_row = *name->text != '\0';
        mp_map_put(run.arena, &run.lower_case_names, mp_text_lower(run.arena, name->text), name);
    }
    for (size_t i = 0; i < components->rows.count; i++) {
        struct name *name = name_in(&run, components->rows.items[i]);
        MP_PUSH(run.arena, &name->component_rows, components->rows.items[i]);
    }
    if (add_models(&run, models, err) < 0)
        return -1;
    /* The rows of a model that failed would only repeat its error. */
    if (mp_findings_count(sheets->findings, MP_SEVERITY_ERROR))
        return 0;
    if (!sheets->models.count)
        return refuse_no_model(sheets, models->display, err);
    for (size_t i = 0; i < components->rows.count; i++) {
        const struct mp_row *row = components->rows.items[i];
        if (!name_in(&run, row)->has_models_row && is_wanted(&run, row) && *mp_cell_text(row, MP_COLUMN_COMPONENT)) {
            mp_row_check_formulas(&run.reader, row);
            report_unknown_model(&run, row);
        }
    }
    for (size_t i = 0; i < relationships->rows.count; i++)
        if (add_relationship(&run, relationships->rows.items[i], err) < 0)
            return -1;
    if (run.bytes <= MP_LIMIT_MODEL_BYTES)
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "the models of %s are past the limit of 1 GiB", models->display);
    return mp_error_help(err, "make one at a time, with `meshpack registry generate --model NAME`");
}

struct mp_catalog *mp_sheets_catalog(struct mp_sheets *sheets, const char *display) {
    struct mp_entries entries = {0};
    for (size_t i = 0; i < sheets->models.count; i++) {
        const struct mp_sheet_model *model = sheets->models.items[i];
        for (size_t k = 0; k < model->entries.count && !model->only_relationships; k++)
            MP_PUSH(&sheets->arena, &entries, model->entries.items[k]);
    }
    return mp_catalog_from_entries(display, entries, &sheets->arena, false);
}

void mp_sheets_free(struct mp_sheets *sheets) {
    mp_arena_free(&sheets->arena);
}
