// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/doc.h"
#include "scheme/scheme.h"

#include <stdatomic.h>

enum mp_file_role {
    MP_FILE_DEFINITIONS, /* JSON or YAML: see `doc`, whose `error` may be set */
    MP_FILE_ASSET,       /* .rego, .template, .svg, .png or .md: packed as it is */
    MP_FILE_SKIPPED,     /* left out, for `reason` */
    MP_FILE_UNSAFE_LINK, /* a symbolic link that is broken or leaves the model: see `reason` */
    MP_FILE_TOO_LARGE,   /* past the file limit, and not read */
};

/* The place, such as a sheet's cell, that a part of a generated file was made from. Findings point there. */
struct mp_origin {
    const char *pointer; /* of that part */
    const char *display;
    size_t line, column;
    const char *label;            /* goes before a message, such as "row 3, column shape: " */
    const struct mp_origin *next; /* tried if this one does not cover a value; the last covers all */
};

struct mp_file {
    const char *path;      /* within the model, such as components/Widget.json */
    const char *display;   /* as the user would open it; ARCHIVE:NAME inside an archive */
    const char *disk_path; /* NULL unless it is a file on disk */
    enum mp_file_role role;
    const char *reason;
    bool is_false_asset;   /* left out because a server would read more in it than its name says */
    bool is_old_component; /* in the adapters' form; even if it is left out, it keeps `data` and `doc` for convert */
    const char *data;      /* the bytes as saved, followed by a NUL; NULL if not read, or added as a tree */
    size_t size;
    struct mp_doc *doc;
    struct mp_buffer bytes;  /* holds `data`, for a file that was read from disk */
    size_t first_definition; /* its definitions in package->definitions */
    size_t definition_count;
    const struct mp_origin *origins; /* NULL unless it was generated */
};

/* A definition of any kind, from a folder, an archive or a server. */
struct mp_definition {
    enum mp_kind kind;                 /* by schemaVersion's group; failing that by its keys or folder; else unknown */
    const struct mp_scheme_type *type; /* NULL when schemaVersion is missing or unknown */
    const char *name;                  /* for people: the model's name, the component's kind, the triple */
    struct mp_file *file;
    struct mp_node *root; /* as written */
    /*
     * As it goes to a server. It is `root` itself until validation finds something to convert, and then a converted
     * copy with the same positions. Views, comparison and evaluation read this one.
     */
    struct mp_node *packed;
    bool rewrite; /* set by validation: the file's own bytes will not do, though the tree may be unchanged */
};

struct mp_definitions {
    struct mp_definition **items;
    size_t count;
};

/* An arena that is freed with its last user. */
struct mp_shared_arena {
    struct mp_arena arena;
    atomic_size_t users;
};
void mp_shared_arena_release(struct mp_shared_arena *shared);

/* One model with its definitions. Loading judges nothing: a package may be broken in any way until it is validated. */
struct mp_package {
    struct mp_arena arena;
    const char *display;            /* its folder or archive */
    const char *folder;             /* where it is on disk; NULL for an archive, a lone file or a server */
    const char *root;               /* the path of its folder as far as it is known, also inside an archive; else "" */
    size_t catalog_index;           /* its place in the catalog, if mp_checker_run() loaded it */
    bool lone_file;                 /* one file named by the user, and so no whole model */
    const char *name;               /* of the first model definition, or "" */
    const char *version;            /* its model.version, or "" */
    MP_VEC(struct mp_file *) files; /* sorted by path when loaded */
    struct mp_definitions definitions; /* all, in the order of the files */
    struct mp_definitions models, components, relationships, connections;
    struct mp_definition *model;      /* the first of `models`, or NULL */
    struct mp_shared_arena *contents; /* holds the data of an archive's files */
};

MP_NEVER_NULL struct mp_package *mp_package_new(const char *display);
/* Whether the path of one of its files matches the regular expression. */
bool mp_package_has_file_like(const struct mp_package *package, const char *pattern);
/* Whether both have the same files, byte for byte. */
bool mp_package_same_bytes(const struct mp_package *a, const struct mp_package *b);
void mp_package_free(struct mp_package *package);

/* Adds a definition that comes from no text, such as a server's row. The tree must outlive the package's use of it. */
struct mp_definition *mp_package_add_tree(struct mp_package *package, const char *path, struct mp_node *root);
/* Adds a file of the package's arena, with a definition for each root of its `doc`. The package then owns the doc. */
void mp_package_add_file(struct mp_package *package, struct mp_file *file);
/* Reads `name`, `version` and the definitions' names again, after their `packed` trees changed. */
void mp_package_refresh_names(struct mp_package *package);

/* The kind that a tree is, or by its keys appears to be. */
enum mp_kind mp_definition_kind_of(const struct mp_node *root);
