// SPDX-License-Identifier: Apache-2.0
/* Reads the Kubernetes documents of any SOURCE. */
#include "source/documents.h"

#include "base/fs.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "oci/gunzip.h"

#include <string.h>

/* Where the second of two documents starts that have no `---` between them, or NULL. */
static const struct mp_node *second_start(const struct mp_node *root) {
    static const char *const common[] = {"apiVersion", "kind", "metadata", "spec"};
    const struct mp_node *first[MP_COUNT(common)] = {0}, *start = NULL;
    size_t repeated = 0;
    MP_FOR_EACH (member, root) {
        for (size_t i = 0; i < MP_COUNT(common); i++) {
            if (!mp_text_equal(member->key, common[i]))
                continue;
            if (!first[i]) {
                first[i] = member;
                continue;
            }
            if (!start)
                start = member;
            if (mp_text_equal(member->key, "kind") && !mp_node_equal(member, first[i]))
                return start;
            repeated++;
        }
    }
    return repeated > 2 ? start : NULL;
}

static void keep_last_of_equal_keys(struct mp_arena *arena, struct mp_document *document, struct mp_node *object) {
    struct mp_arena scratch = {0};
    struct mp_map first = {0}, last = {0};
    struct mp_node **members = mp_node_take_children(&scratch, object);
    for (struct mp_node **member = members; *member; member++) {
        if (!mp_map_get(&first, (*member)->key))
            mp_map_put(&scratch, &first, (*member)->key, *member);
        mp_map_put(&scratch, &last, (*member)->key, *member);
    }
    for (struct mp_node **member = members; *member; member++) {
        if (mp_map_get(&last, (*member)->key) != *member)
            continue;
        mp_node_append(object, *member);
        if (mp_map_get(&first, (*member)->key) != *member)
            MP_PUSH(arena, &document->repeated_keys, *member);
    }
    mp_arena_free(&scratch);
}

static void read_as_kubernetes(struct mp_arena *arena, struct mp_document *document, struct mp_node *node) {
    bool may_repeat = document->doc->quirks.count > 0;
    mp_yaml_11_value(arena, node);
    MP_FOR_EACH (child, node) {
        if (mp_yaml_11_key(arena, document->doc, child)) {
            MP_PUSH(arena, &document->retyped_keys, child);
            may_repeat = true;
        }
    }
    if (may_repeat && node->type == MP_OBJECT && node->count > 1)
        keep_last_of_equal_keys(arena, document, node);
    MP_FOR_EACH (child, node)
        read_as_kubernetes(arena, document, child);
}

/* `document` holds the kind and API version that an item without its own takes. */
static void add_root(struct mp_documents *documents, struct mp_document document, struct mp_node *root,
                     bool was_named) {
    struct mp_arena *arena = &documents->arena;
    const struct mp_node *second = second_start(root);
    if (second) {
        struct mp_syntax_error error = {"another document seems to start here, but `---` is missing",
                                        "put a line with `---` before it, or remove the repeated keys",
                                        second->key_start};
        MP_PUSH(arena, &documents->unreadable,
                (struct mp_unreadable){document.file, document.doc, error, root, was_named});
        return;
    }
    const char *own_kind = mp_node_string(root, "kind");
    struct mp_node *items = root->type == MP_ARRAY ? root : mp_node_get(root, "items");
    if (mp_node_is(items, MP_ARRAY) && (items == root || mp_text_ends_with(own_kind, "List"))) {
        /* The API server gives the items of a typed list no kind or apiVersion of their own. */
        document.kind = mp_arena_strndup(arena, own_kind, *own_kind ? strlen(own_kind) - strlen("List") : 0);
        document.api_version = *document.kind ? mp_node_string(root, "apiVersion") : "";
        MP_FOR_EACH (item, items)
            add_root(documents, document, item, was_named);
        return;
    }
    read_as_kubernetes(arena, &document, root);
    document.root = root;
    document.kind = mp_node_text(mp_node_get(root, "kind"), document.kind);
    document.api_version = mp_node_text(mp_node_get(root, "apiVersion"), document.api_version);
    MP_PUSH(arena, &documents->items, document);
}

static int fail_too_large(const char *name, struct mp_error *err) {
    mp_error_format(err, MP_ERR_INVALID, "%s is past the limit of %zu MiB for one file", name,
                    MP_LIMIT_FILE_BYTES >> 20);
    return mp_error_help(err, "split it into several files");
}

/* Small files may each grow through their aliases, so the limits for one model hold for all of them together. */
static int add_plain(struct mp_documents *documents, const char *name, const char *data, size_t len, bool was_named,
                     struct mp_error *err) {
    struct mp_arena *arena = &documents->arena;
    if (len > MP_LIMIT_FILE_BYTES)
        return fail_too_large(name, err);
    name = mp_arena_strdup(arena, name);
    struct mp_doc *doc = mp_doc_parse_named(name, mp_arena_strndup(arena, data, len), len);
    MP_PUSH(arena, &documents->parsed, doc);
    documents->values += doc->values;
    documents->bytes += len;
    if (documents->values > MP_LIMIT_VALUES || documents->bytes > MP_LIMIT_MODEL_BYTES) {
        mp_error_format(err, MP_ERR_INVALID, "with %s, the input is past the limit of %s for one model", name,
                        documents->values > MP_LIMIT_VALUES ? "10 million values" : "1 GiB");
        return mp_error_help(err, "give fewer files");
    }
    if (doc->error.message)
        MP_PUSH(arena, &documents->unreadable, (struct mp_unreadable){name, doc, doc->error, NULL, was_named});
    for (size_t i = 0; i < doc->roots.count; i++)
        add_root(documents, (struct mp_document){name, doc, .kind = "", .api_version = ""}, doc->roots.items[i],
                 was_named);
    return 0;
}

int mp_documents_add_text(struct mp_documents *documents, const char *name, const char *data, size_t len,
                          bool was_named, struct mp_error *err) {
    if (mp_archive_sniff(data, len) != MP_ARCHIVE_TAR_GZ)
        return add_plain(documents, name, data, len, was_named, err);
    struct mp_gunzip *gunzip = mp_gunzip_new(data, len);
    struct mp_buffer text = {0};
    const void *piece;
    size_t size;
    int rc;
    do {
        rc = mp_gunzip_next(&piece, &size, gunzip, err);
        mp_buffer_add(&text, piece, size);
    } while (rc == 0 && size && text.len <= MP_LIMIT_FILE_BYTES);
    if (rc < 0)
        rc = mp_error_wrap(err, "cannot read %s", name);
    else
        rc = add_plain(documents, name, mp_buffer_text(&text), text.len, was_named, err);
    mp_buffer_free(&text);
    mp_gunzip_free(gunzip);
    return rc;
}

int mp_documents_add_file(struct mp_documents *documents, const char *path, bool was_named, struct mp_error *err) {
    struct mp_buffer bytes = {0};
    int rc = mp_fs_read(&bytes, path, MP_LIMIT_FILE_BYTES, err);
    if (rc == 0)
        rc = mp_documents_add_text(documents, path, mp_buffer_text(&bytes), bytes.len, was_named, err);
    mp_buffer_free(&bytes);
    return rc;
}

int mp_documents_add_entry(struct mp_documents *documents, const struct mp_source_files *files,
                           const struct mp_entry *entry, struct mp_error *err) {
    if (!files->is_one_file && (entry->link || !mp_source_names_document(entry->path)))
        return 0;
    const char *name = mp_source_file_name(&documents->arena, files, entry->path);
    if (files->fetched.folder)
        return mp_documents_add_file(documents, name, false, err);
    if (entry->too_large)
        return fail_too_large(name, err);
    return mp_documents_add_text(documents, name, entry->data, entry->size, files->is_one_file, err);
}

int mp_documents_read(struct mp_documents *documents, const char *source, const struct mp_source_options *options,
                      struct mp_error *err) {
    struct mp_source_files files = {0};
    int rc = mp_source_fetch(&files.fetched, source, options, err);
    if (rc == 0)
        rc = mp_source_list(&files, err);
    for (size_t i = 0; rc == 0 && i < files.entries.count; i++)
        rc = mp_documents_add_entry(documents, &files, &files.entries.items[i], err);
    for (size_t i = 0; i < files.others.count; i++)
        MP_PUSH(&documents->arena, &documents->other_files,
                mp_source_file_name(&documents->arena, &files, files.others.items[i]));
    mp_fetched_free(&files.fetched);
    return rc;
}

int mp_documents_check(const struct mp_documents *documents, struct mp_error *err) {
    if (documents->unreadable.count == 0)
        return 0;
    const struct mp_unreadable *first = &documents->unreadable.items[0];
    return mp_doc_fail_at(first->doc, first->file, first->error, err);
}

void mp_documents_free(struct mp_documents *documents) {
    for (size_t i = 0; i < documents->parsed.count; i++)
        mp_doc_free(documents->parsed.items[i]);
    mp_arena_free(&documents->arena);
}

struct mp_location mp_at_document(const struct mp_document *document, const struct mp_node *node) {
    return (struct mp_location){document->file, document->doc, node, node->start, node->end};
}

struct mp_location mp_at_document_key(const struct mp_document *document, const struct mp_node *member) {
    size_t len = strcspn(document->doc->text + member->key_start, ":\n");
    return (struct mp_location){document->file, document->doc, member, member->key_start, member->key_start + len};
}
