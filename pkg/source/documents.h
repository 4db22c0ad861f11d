// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"
#include "source/files.h"

/* Documents as Kubernetes reads them: YAML 1.1, the last of two equal keys wins, and lists are opened. */

struct mp_document {
    const char *file; /* as the user would look for it */
    const struct mp_doc *doc;
    const struct mp_node *root;
    const char *kind, *api_version;               /* or ""; an item of a typed list has those that the list implies */
    MP_VEC(const struct mp_node *) repeated_keys; /* members that replaced an earlier one */
    MP_VEC(const struct mp_node *) retyped_keys;  /* members whose key, such as `on`, became another, such as "true" */
};

/* A file with a syntax error, or a part of one where `---` is missing between documents. */
struct mp_unreadable {
    const char *file;
    const struct mp_doc *doc;
    struct mp_syntax_error error;
    const struct mp_node *joined; /* the documents that run together, as one object; else NULL */
    bool was_named;               /* by the user, and not merely found in a folder or an archive */
};

/* Zeroed, it is empty. It may gather several sources, and owns all that it points to until mp_documents_free(). */
struct mp_documents {
    struct mp_arena arena;
    MP_VEC(struct mp_document) items;
    MP_VEC(struct mp_unreadable) unreadable; /* these fail no call: the caller decides which matter */
    struct mp_strings other_files;           /* of the folders that were read: neither JSON nor YAML */
    MP_VEC(struct mp_doc *) parsed;
    size_t values, bytes;
};

/* Adds every JSON and YAML file of a SOURCE: a file, a folder, "-", a URL, an archive or oci://. */
int mp_documents_read(struct mp_documents *documents, const char *source, const struct mp_source_options *options,
                      struct mp_error *err);
/* Adds one of a source's entries, if it is a document. */
int mp_documents_add_entry(struct mp_documents *documents, const struct mp_source_files *files,
                           const struct mp_entry *entry, struct mp_error *err);
int mp_documents_add_file(struct mp_documents *documents, const char *path, bool was_named, struct mp_error *err);
/* Adds a text, which may be compressed with gzip. It is copied. Only a limit or damaged gzip data fails. */
int mp_documents_add_text(struct mp_documents *documents, const char *name, const char *data, size_t len,
                          bool was_named, struct mp_error *err);
/* Fails with the place of the first unreadable file. */
int mp_documents_check(const struct mp_documents *documents, struct mp_error *err);
void mp_documents_free(struct mp_documents *documents);

/* Where a value of the document is, or the key of a member. */
struct mp_location mp_at_document(const struct mp_document *document, const struct mp_node *node);
struct mp_location mp_at_document_key(const struct mp_document *document, const struct mp_node *member);
