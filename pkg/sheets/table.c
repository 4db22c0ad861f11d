// SPDX-License-Identifier: Apache-2.0
/* Reads a CSV file into rows with libcsv, wherever its header is and whatever separates its cells. */
#include "sheets/table.h"

#include "base/limits.h"
#include "base/text.h"
#include "doc/write.h"
#include "sheets/rules.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

enum {
    MOST_TITLE_ROWS = 50,
    MOST_COLUMNS = 16384,    /* a spreadsheet's own limit */
    BUFFER_STEP = 256 << 10, /* libcsv grows its buffer by adding, and a cell may hold a schema of megabytes */
};

const char *mp_column_name(enum mp_column column) {
    static const char *const names[MP_COLUMN_COUNT] = {
        [MP_COLUMN_MODEL] = "model",
        [MP_COLUMN_REGISTRANT] = "registrant",
        [MP_COLUMN_DISPLAY_NAME] = "modelDisplayName",
        [MP_COLUMN_CATEGORY] = "category",
        [MP_COLUMN_SUB_CATEGORY] = "subCategory",
        [MP_COLUMN_DESCRIPTION] = "description",
        [MP_COLUMN_SOURCE_URL] = "sourceURL",
        [MP_COLUMN_GROUP] = "group",
        [MP_COLUMN_PUBLISH] = "publishToRegistry",
        [MP_COLUMN_PUBLISH_TO_SITES] = "publishToSites",
        [MP_COLUMN_IS_ANNOTATION] = "isAnnotation",
        [MP_COLUMN_PRIMARY_COLOR] = "primaryColor",
        [MP_COLUMN_SECONDARY_COLOR] = "secondaryColor",
        [MP_COLUMN_SHAPE] = "shape",
        [MP_COLUMN_SVG_COLOR] = "svgColor",
        [MP_COLUMN_SVG_WHITE] = "svgWhite",
        [MP_COLUMN_SVG_COMPLETE] = "svgComplete",
        [MP_COLUMN_STYLE_OVERRIDES] = "styleOverrides",
        [MP_COLUMN_CAPABILITIES] = "capabilities",
        [MP_COLUMN_COMPONENT] = "component",
        [MP_COLUMN_GENEALOGY] = "genealogy",
        [MP_COLUMN_SCHEMA] = "schema",
        [MP_COLUMN_VERSION] = "version",
        [MP_COLUMN_STATUS] = "status",
        [MP_COLUMN_KIND] = "kind",
        [MP_COLUMN_TYPE] = "type",
        [MP_COLUMN_SUB_TYPE] = "subType",
        [MP_COLUMN_METADATA_DESCRIPTION] = "metadata.description",
        [MP_COLUMN_METADATA_IS_ANNOTATION] = "metadata.isAnnotation",
        [MP_COLUMN_METADATA_STYLES] = "metadata.styles",
        [MP_COLUMN_EVAL_POLICY] = "evalPolicy",
        [MP_COLUMN_SELECTOR] = "selector",
        [MP_COLUMN_FILENAME] = "filename",
    };
    return names[column];
}

/* Only letters and digits count, so "Source URL" and "source_url" are sourceURL. */
static bool is_spelling_of(const char *heading, const char *name) {
    for (;; heading++, name++) {
        while (*heading && !isalnum((unsigned char)*heading))
            heading++;
        name += *name == '.';
        if (!*name || tolower((unsigned char)*heading) != tolower((unsigned char)*name))
            return !*name && !*heading;
    }
}

/* MP_COLUMN_COUNT for a heading that means nothing to us. */
static enum mp_column column_of(const char *heading) {
    enum mp_column column = 0;
    while (column < MP_COLUMN_COUNT && !is_spelling_of(heading, mp_column_name(column)))
        column++;
    return column;
}

/* A pass over a text, one record at a time. */
struct scanner {
    struct csv_parser parser;
    const struct mp_doc *doc;
    size_t offset, cell_offset;
    bool record_ended;
    struct mp_arena arena; /* holds the record */
    MP_VEC(struct mp_cell) record;
};

/* Trimmed, with plain line ends, and without the no-break spaces of text that was pasted from a web page. */
static const char *tidy(struct mp_arena *arena, const char *raw) {
    char *text = mp_arena_strdup(arena, raw);
    size_t len = 0;
    for (; *raw; raw++) {
        char byte = *raw;
        if (raw[0] == '\xC2' && raw[1] == '\xA0') {
            byte = ' ';
            raw++;
        } else if (byte == '\r') {
            byte = '\n';
            raw += raw[1] == '\n';
        }
        if (len || !isspace((unsigned char)byte))
            text[len++] = byte;
    }
    while (len && isspace((unsigned char)text[len - 1]))
        len--;
    text[len] = '\0';
    return text;
}

static void take_cell(void *text, size_t len, void *context) {
    struct scanner *scanner = context;
    struct mp_cell cell = {len ? tidy(&scanner->arena, text) : "", scanner->cell_offset};
    if (scanner->record.count < MOST_COLUMNS)
        MP_PUSH(&scanner->arena, &scanner->record, cell);
    scanner->cell_offset = scanner->offset;
}

static void end_record(int terminator, void *context) {
    struct scanner *scanner = context;
    if (terminator == '\r' && scanner->doc->text[scanner->offset] == '\n')
        scanner->offset++;
    scanner->record_ended = true;
}

/* By default libcsv takes a tab for white space, even where tabs separate the cells. */
static int is_blank(unsigned char byte) {
    return byte == ' ';
}

static void open_scanner(struct scanner *scanner, const struct mp_doc *doc, char separator, size_t offset) {
    *scanner = (struct scanner){.doc = doc, .offset = offset};
    csv_init(&scanner->parser, 0);
    csv_set_delim(&scanner->parser, (unsigned char)separator);
    csv_set_space_func(&scanner->parser, is_blank);
    csv_set_realloc_func(&scanner->parser, mp_resize);
    csv_set_blk_size(&scanner->parser, BUFFER_STEP);
}

static void close_scanner(struct scanner *scanner) {
    csv_free(&scanner->parser);
    mp_arena_free(&scanner->arena);
}

/*
 * Reads the next record, and says whether its quotes are sound. libcsv tells no positions, so it is given the text in
 * pieces that end where a cell may end. It is strict only with a cell that opens with a quote: there a stray quote
 * would swallow the rows below, while tab-separated exports leave the quotes of JSON and SVG bare.
 */
static bool scan_record(struct scanner *scanner, bool lenient) {
    const char *text = scanner->doc->text;
    const char ends[] = {(char)csv_get_delim(&scanner->parser), '\r', '\n', '\0'};
    mp_arena_free(&scanner->arena);
    scanner->record.items = NULL;
    scanner->record.count = 0;
    scanner->record_ended = false;
    scanner->cell_offset = scanner->offset;
    while (!scanner->record_ended && scanner->offset < scanner->doc->len) {
        const char *piece = text + scanner->offset;
        if (scanner->offset == scanner->cell_offset) {
            bool strict = !lenient && piece[strspn(piece, " ")] == '"';
            csv_set_opts(&scanner->parser,
                         CSV_REPALL_NL | CSV_APPEND_NULL | (strict ? CSV_STRICT | CSV_STRICT_FINI : 0));
        }
        size_t len = strcspn(piece, ends);
        len += scanner->offset + len < scanner->doc->len;
        scanner->offset += len;
        if (csv_parse(&scanner->parser, piece, len, take_cell, end_record, scanner) != len)
            return false;
    }
    return scanner->record_ended || csv_fini(&scanner->parser, take_cell, end_record, scanner) == 0;
}

/* Upstream's relationships sheet has a column `Component`, and its components sheet has `modelDisplayName`. */
static enum mp_sheet_kind kind_of_header(const struct scanner *scanner) {
    bool has[MP_COLUMN_COUNT + 1] = {false};
    for (size_t i = 0; i < scanner->record.count; i++)
        has[column_of(scanner->record.items[i].text)] = true;
    if (!has[MP_COLUMN_MODEL])
        return MP_SHEET_UNKNOWN;
    if (has[MP_COLUMN_KIND])
        return MP_SHEET_RELATIONSHIPS;
    if (has[MP_COLUMN_COMPONENT])
        return MP_SHEET_COMPONENTS;
    return has[MP_COLUMN_DISPLAY_NAME] || has[MP_COLUMN_REGISTRANT] ? MP_SHEET_MODELS : MP_SHEET_UNKNOWN;
}

void mp_sheet_open(struct mp_sheet *table, const char *display, const char *data, size_t len) {
    *table = (struct mp_sheet){.display = display, .kind = MP_SHEET_UNKNOWN, .doc = mp_doc_of_text(data, len)};
    for (const char *separator = ",;\t|"; *separator && table->kind == MP_SHEET_UNKNOWN; separator++) {
        struct scanner scanner;
        open_scanner(&scanner, table->doc, *separator, 0);
        table->separator = *separator;
        for (size_t number = 1; number <= MOST_TITLE_ROWS && table->kind == MP_SHEET_UNKNOWN; number++) {
            table->header_offset = scanner.offset;
            table->header_number = number;
            scan_record(&scanner, true);
            table->kind = kind_of_header(&scanner);
        }
        close_scanner(&scanner);
    }
}

static int fail_at(const struct mp_sheet *table, size_t offset, const char *cause, const char *help,
                   struct mp_error *err) {
    return mp_doc_fail_at(table->doc, table->display, (struct mp_syntax_error){cause, help, offset}, err);
}

static int check_text(const struct mp_sheet *table, struct mp_error *err) {
    const struct mp_doc *doc = table->doc;
    size_t offset = 0;
    while (offset < doc->len) {
        uint32_t code_point = 0;
        size_t len = mp_utf8_decode(&code_point, doc->text + offset, doc->len - offset);
        if (!len || !code_point)
            break;
        offset += len;
    }
    if (offset == doc->len && !doc->error.message)
        return 0;
    return fail_at(table, offset, "the file is not UTF-8 text", "save it as \"CSV UTF-8\"", err);
}

/* For each cell of the header, its column, or MP_COLUMN_COUNT if it is passed over. */
struct header {
    enum mp_column *items;
    size_t count;
};

static struct header read_header(struct mp_sheet *table, const struct scanner *scanner, struct mp_findings *findings) {
    struct header header = {0};
    bool seen[MP_COLUMN_COUNT + 1] = {false};
    for (size_t i = 0; i < scanner->record.count; i++) {
        struct mp_cell cell = scanner->record.items[i];
        enum mp_column column = column_of(cell.text);
        if (seen[column] && column != MP_COLUMN_COUNT) {
            struct mp_location place = {table->display, table->doc, .start = cell.offset, .end = cell.offset + 1};
            mp_findings_add(findings, &mp_rule_sheet_ignored, place, "a second column %s is left out", cell.text);
            mp_findings_help(findings, "remove or rename one of the two");
            column = MP_COLUMN_COUNT;
        }
        seen[column] = true;
        MP_PUSH(&table->arena, &header, column);
    }
    return header;
}

static void add_row(struct mp_sheet *table, const struct scanner *scanner, struct header header, size_t number) {
    struct mp_row row = {.table = table, .number = number};
    bool has_text = false;
    for (size_t i = 0; i < scanner->record.count; i++) {
        struct mp_cell cell = scanner->record.items[i];
        if (i >= header.count) {
            row.overflows |= *cell.text != '\0';
        } else if (header.items[i] != MP_COLUMN_COUNT) {
            cell.text = *cell.text ? mp_arena_strdup(&table->arena, cell.text) : "";
            row.cells[header.items[i]] = cell;
            has_text |= *cell.text != '\0';
        }
    }
    /* Sheets that were pasted together repeat their header. */
    const char *model = row.cells[MP_COLUMN_MODEL].text;
    if (!has_text || (model && column_of(model) == MP_COLUMN_MODEL && kind_of_header(scanner) == table->kind))
        return;
    row.offset = scanner->record.items[0].offset;
    struct mp_row *kept = mp_arena_alloc(&table->arena, 1, sizeof *kept);
    *kept = row;
    MP_PUSH(&table->arena, &table->rows, kept);
}

int mp_sheet_read(struct mp_sheet *table, struct mp_findings *findings, struct mp_error *err) {
    if (check_text(table, err) < 0)
        return -1;
    struct scanner scanner;
    struct header header = {0};
    int rc = 0;
    open_scanner(&scanner, table->doc, table->separator, table->header_offset);
    for (size_t number = table->header_number; rc == 0 && scanner.offset < table->doc->len; number++) {
        if (!scan_record(&scanner, false)) {
            rc = fail_at(table, scanner.cell_offset, "this cell opens with a quote, and does not end with one",
                         "close the quote, and write each quote inside the cell twice, as \"\"", err);
        } else if (table->rows.count == MP_LIMIT_FILES) {
            rc = fail_at(table, scanner.offset, "the sheet is past the limit of 100,000 rows", "split it", err);
        } else if (number == table->header_number) {
            header = read_header(table, &scanner, findings);
        } else {
            add_row(table, &scanner, header, number);
        }
    }
    close_scanner(&scanner);
    return rc;
}

int mp_sheet_read_template(struct mp_sheet *table, const char *path, const char *url, struct mp_error *err) {
    static const char *const defaults[MP_COLUMN_COUNT] = {
        [MP_COLUMN_REGISTRANT] = "github",
        [MP_COLUMN_CATEGORY] = "Uncategorized",
        [MP_COLUMN_SUB_CATEGORY] = "Uncategorized",
        [MP_COLUMN_SHAPE] = "circle",
        [MP_COLUMN_PRIMARY_COLOR] = "#00B39F",
        [MP_COLUMN_SECONDARY_COLOR] = "#00D3A9",
        [MP_COLUMN_PUBLISH] = "true",
    };
    *table = (struct mp_sheet){.display = path, .kind = MP_SHEET_MODELS};
    if (mp_doc_load(&table->doc, path, err) < 0)
        return -1;
    if (table->doc->roots.count != 1 || table->doc->roots.items[0]->type != MP_OBJECT)
        return fail_at(table, 0, "a template is one JSON or YAML object",
                       "write it like {\"model\": \"acme\", \"modelDisplayName\": \"Acme\"}", err);
    struct mp_row *row = mp_arena_alloc(&table->arena, 1, sizeof *row);
    row->table = table;
    for (enum mp_column column = 0; column < MP_COLUMN_COUNT; column++)
        row->cells[column].text = defaults[column];
    MP_FOR_EACH (member, table->doc->roots.items[0]) {
        enum mp_column column = column_of(member->key);
        if (column == MP_COLUMN_COUNT || mp_node_is_blank(member))
            continue;
        const char *text = member->len ? tidy(&table->arena, member->text) : mp_json_text(&table->arena, member);
        if (column == MP_COLUMN_MODEL)
            text = mp_text_lower(&table->arena, text);
        row->cells[column] = (struct mp_cell){text, member->start};
    }
    row->cells[MP_COLUMN_SOURCE_URL] = (struct mp_cell){url};
    MP_PUSH(&table->arena, &table->rows, row);
    return 0;
}

void mp_sheet_free(struct mp_sheet *table) {
    mp_doc_free(table->doc);
    mp_arena_free(&table->arena);
    *table = (struct mp_sheet){0};
}
