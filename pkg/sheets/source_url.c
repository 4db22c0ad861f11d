// SPDX-License-Identifier: Apache-2.0
/* Reads the version of a model, and its CRDs, from the sourceURL of its row. */
#include "sheets/source_url.h"

#include "base/fs.h"
#include "base/text.h"
#include "http/url.h"
#include "sheets/definitions.h"
#include "sheets/git.h"
#include "sheets/rules.h"

#include <string.h>

/* Meshery reads nothing from such a URL but its ninth piece. */
static const char *version_without_source(const struct mp_cell_reader *reader, const struct mp_row *row) {
    enum { VERSION_PIECE = 8 };
    const char *url = mp_cell_text(row, MP_COLUMN_SOURCE_URL);
    struct mp_strings pieces = mp_text_split(reader->arena, url, '/');
    struct mp_location place = mp_at_cell(reader, row, MP_COLUMN_SOURCE_URL);
    if (pieces.count > VERSION_PIECE)
        return pieces.items[VERSION_PIECE];
    if (*url && pieces.count == 1)
        return url;
    if (*url)
        mp_findings_add(reader->findings, &mp_rule_invalid_row, place,
                        "the URL has no ninth piece, which is the version of a `meshery` model");
    else
        mp_findings_add(reader->findings, &mp_rule_version_assumed, place,
                        "the cell gives no version, so the model's is " MP_SHEET_DEFINITION_VERSION);
    mp_findings_help(reader->findings,
                     "write the version there, alone or as in git://github.com/o/r/tree/definitions/NAME/VERSION");
    return *url ? NULL : MP_SHEET_DEFINITION_VERSION;
}

static bool check_url(const struct mp_cell_reader *reader, const struct mp_row *row, bool is_artifact_hub) {
    const char *url = mp_cell_text(row, MP_COLUMN_SOURCE_URL);
    bool is_hub_page = mp_text_starts_with(url, "https://artifacthub.io");
    if (*url && !is_hub_page)
        return true;
    mp_findings_add(reader->findings, &mp_rule_invalid_row, mp_at_cell(reader, row, MP_COLUMN_SOURCE_URL), "%s",
                    is_artifact_hub || is_hub_page
                        ? "meshpack does not search Artifact Hub, so it needs the chart's address"
                        : "the model has no source to read its CRDs from");
    mp_findings_help(reader->findings, "write the URL of a chart's .tgz or of CRDs, an oci:// chart, or a path; "
                                       "`helm pull NAME --repo URL` saves a chart as a file");
    return false;
}

/* A path in a sheet starts at the sheet's folder. */
static const char *locate(struct mp_arena *arena, const struct mp_row *row, const char *url) {
    if (mp_source_is_remote(url) || !row->number)
        return url;
    const char *path = mp_path_join(arena, mp_path_folder(arena, row->table->display), url);
    return mp_text_equal(path, "-") ? "./-" : path;
}

static int read_crds(struct mp_row_source *out, const char *source, struct mp_error *err) {
    const struct mp_crd_reader *crds = &out->input.reader;
    size_t errors = mp_findings_count(crds->findings, MP_SEVERITY_ERROR);
    if (mp_generate_read(&out->input, (struct mp_strings){&source, 1}, err) < 0)
        return -1;
    if (crds->types.count || mp_findings_count(crds->findings, MP_SEVERITY_ERROR) > errors)
        return 0;
    if (!crds->filtered) {
        mp_error_format(err, MP_ERR_INVALID, "%s holds no CRD", out->uri);
        return mp_error_help(err, "name CRDs, a Helm chart, a kustomize folder or a Kubernetes OpenAPI document");
    }
    mp_error_format(err, MP_ERR_INVALID, "%s holds no CRD of the group %s", out->uri, crds->groups.items[0]);
    return mp_error_help(err, "empty the column `group`, or write one of: %s",
                         mp_text_join(&out->input.reader.arena, &crds->other_groups, ", "));
}

static int read_source(const char **version, struct mp_row_source *out, struct mp_arena *arena,
                       const struct mp_row *row, struct mp_error *err) {
    const char *url = mp_cell_text(row, MP_COLUMN_SOURCE_URL);
    out->uri = strstr(url, "://") ? mp_url_display(arena, url) : url;
    if (!mp_text_starts_with(url, "git://")) {
        /* So Meshery names it, though that may be crds.yaml. */
        *version = mp_path_base(mp_path_clean(arena, out->uri));
        return read_crds(out, locate(arena, row, url), err);
    }
    struct mp_checkout checkout;
    int rc = mp_checkout_open(&checkout, arena, url, out->input.source.timeout_ms, err);
    if (rc == 0)
        rc = read_crds(out, checkout.path, err);
    *version = checkout.version;
    mp_checkout_remove(&checkout);
    return rc;
}

int mp_row_source_read(struct mp_row_source *out, const struct mp_cell_reader *reader, const struct mp_row *row,
                       const char *registrant, const struct mp_source_options *options, struct mp_error *err) {
    *out = (struct mp_row_source){.input = {.source = *options, .reader = {.findings = reader->findings}}};
    const char *group = mp_cell_text(row, MP_COLUMN_GROUP);
    const char *version = NULL;
    bool is_artifact_hub = mp_text_equal(registrant, "artifacthub");
    if (*group && !is_artifact_hub)
        MP_PUSH(reader->arena, &out->input.reader.groups, group);
    if (mp_text_equal(registrant, "meshery")) {
        version = version_without_source(reader, row);
    } else if (check_url(reader, row, is_artifact_hub) && read_source(&version, out, reader->arena, row, err) < 0) {
        const struct mp_origin *cell = mp_cell_origin(reader->arena, row, MP_COLUMN_SOURCE_URL);
        if (!row->number)
            return -1;
        return mp_error_wrap(err, "%s:%zu:%zu: row %zu, column sourceURL", cell->display, cell->line, cell->column,
                             row->number);
    }
    /* Artifact Hub tells Meshery the version of a chart. From an OCI registry Meshery reads none. */
    bool takes_chart_version = is_artifact_hub || mp_reference_is(mp_cell_text(row, MP_COLUMN_SOURCE_URL));
    if (takes_chart_version && out->input.charts.count == 1)
        version = out->input.charts.items[0].version;
    if (version && mp_cell_check_name(reader, row, MP_COLUMN_SOURCE_URL, version))
        out->version = version;
    return 0;
}
