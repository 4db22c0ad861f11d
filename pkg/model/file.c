// SPDX-License-Identifier: Apache-2.0
/* Reads one file of a model, and tells definitions from whatever else lies in its folder. */
#include "model/file.h"

#include "base/archive_form.h"
#include "base/fs.h"
#include "base/limits.h"
#include "base/text.h"

#include <string.h>

static int leave_out(struct mp_file *file, enum mp_file_role role, const char *reason) {
    mp_doc_free(file->doc);
    mp_buffer_free(&file->bytes);
    file->doc = NULL;
    file->data = NULL;
    file->role = role;
    file->reason = reason;
    return 0;
}

/* A link that may hide definitions is an error; any other is left out with a note. */
static int refuse_link(struct mp_file *file, const struct mp_listed *link, const char *root) {
    bool inside = link->target && mp_path_within(link->target, root);
    if (inside && *link->target != '.' && !strstr(link->target, "/."))
        return leave_out(file, MP_FILE_SKIPPED, "it is a symbolic link to a folder that is packed under its own name");
    bool may_hide = link->target_is_folder || link->guess == MP_GUESS_DOCUMENT ||
                    mp_text_equal(file->path, "components") || mp_text_equal(file->path, "relationships");
    return leave_out(file, may_hide ? MP_FILE_UNSAFE_LINK : MP_FILE_SKIPPED,
                     inside ? "it is a symbolic link to a hidden folder"
                            : "it is a symbolic link that is broken or leaves the model");
}

static bool is_meant_as_definition(const struct mp_node *root) {
    const struct mp_node *version = mp_node_get_nocase(root, "schemaVersion");
    const char *text = mp_node_text(version, "");
    if (mp_text_starts_with(text, "designs.") || mp_text_starts_with(text, "credentials."))
        return false;
    return strstr(text, "meshery.io") || mp_definition_kind_of(root) != MP_KIND_UNKNOWN;
}

static bool holds_definitions(const struct mp_doc *doc, enum mp_guess guess) {
    if (doc->error.message)
        return guess == MP_GUESS_DOCUMENT && strstr(doc->text, "schemaVersion");
    for (size_t i = 0; i < doc->roots.count; i++)
        if (is_meant_as_definition(doc->roots.items[i]))
            return true;
    return false;
}

/* Meshery's adapters wrote components with no schemaVersion, and with the kind and the schema at the top. */
static bool is_old_component(const struct mp_doc *doc) {
    const struct mp_node *root = doc->roots.count == 1 && !doc->error.message ? doc->roots.items[0] : NULL;
    return mp_node_is(mp_node_get(root, "schema"), MP_STRING) && *mp_node_string(root, "kind") &&
           mp_node_is(mp_node_get(root, "apiVersion"), MP_STRING) &&
           mp_node_is(mp_node_get(root, "model"), MP_OBJECT) && !is_meant_as_definition(root);
}

/* As a server reads it: as YAML, and only up to the end of the first document. */
static bool starts_with_definition(const struct mp_file *file, atomic_size_t *values) {
    bool is_utf16 = mp_text_starts_with(file->data, "\xFF\xFE") || mp_text_starts_with(file->data, "\xFE\xFF");
    if (!is_utf16 && !strstr(file->data, "meshery.io"))
        return false;
    bool found = false;
    static const enum mp_syntax syntaxes[] = {MP_JSON, MP_YAML};
    for (size_t i = 0; !found && i < MP_COUNT(syntaxes); i++) {
        struct mp_doc *doc = mp_doc_parse(file->data, file->size, syntaxes[i]);
        const struct mp_node *root = mp_doc_root(doc);
        found = mp_scheme_kind_of(mp_node_string(root, "schemaVersion")) != MP_KIND_UNKNOWN;
        *values += doc->values;
        mp_doc_free(doc);
    }
    return found;
}

/* Some servers go by a file's content alone, so they would register what no check has seen. */
static int check_asset(struct mp_file *file, atomic_size_t *values) {
    const char *reason = NULL;
    if (mp_archive_sniff(file->data, file->size) != MP_ARCHIVE_NONE)
        reason = "it is an archive, whose definitions some servers would register";
    else if (starts_with_definition(file, values))
        reason = "it holds a definition, which some servers would register";
    file->is_false_asset = reason != NULL;
    return reason ? leave_out(file, MP_FILE_SKIPPED, reason) : 0;
}

int mp_file_load(struct mp_file *file, const struct mp_listed *listed, const char *root, bool named_by_user,
                 atomic_size_t *values, struct mp_error *err) {
    file->size = listed->size;
    file->origins = listed->origins;
    if (listed->guess == MP_GUESS_SKIPPED)
        return leave_out(file, MP_FILE_SKIPPED, listed->reason);
    if (listed->link && (!listed->target || listed->target_is_folder || !mp_path_within(listed->target, root)))
        return refuse_link(file, listed, root);
    if (listed->size > MP_LIMIT_FILE_BYTES)
        return leave_out(file, listed->guess == MP_GUESS_OTHER ? MP_FILE_SKIPPED : MP_FILE_TOO_LARGE,
                         "it is larger than the limit of 64 MiB for one file");
    if (file->disk_path && mp_fs_read(&file->bytes, file->disk_path, MP_LIMIT_FILE_BYTES, err) < 0)
        return -1;
    file->data = file->disk_path ? file->bytes.data : listed->data;
    file->size = file->disk_path ? file->bytes.len : listed->size;
    file->role = listed->guess == MP_GUESS_ASSET ? MP_FILE_ASSET : MP_FILE_DEFINITIONS;
    if (file->role == MP_FILE_ASSET)
        return check_asset(file, values);
    file->doc = mp_doc_parse_named(file->path, file->data, file->size);
    *values += file->doc->values;
    bool expected =
        named_by_user || (listed->guess == MP_GUESS_DOCUMENT && mp_kind_by_path(file->path) != MP_KIND_UNKNOWN);
    file->is_old_component = is_old_component(file->doc);
    if (expected || holds_definitions(file->doc, listed->guess))
        return 0;
    if (file->is_old_component) {
        file->role = MP_FILE_SKIPPED;
        file->reason = "it is a component in the adapters' old form, which no server registers";
        return 0;
    }
    return leave_out(file, MP_FILE_SKIPPED, "it is no definition, and the server would count it as an error");
}
