// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "model/entries.h"

/*
 * The models that one source holds, listed but not yet read, so that a catalog of any size takes little memory. A model
 * is the topmost folder with a model file, or with definitions in components/ or relationships/. There is always at
 * least one, though it may turn out to be empty. Loading is safe from several threads.
 */
struct mp_catalog;
struct mp_overlay;

/* A folder, or one JSON or YAML file. */
int mp_catalog_open_path(struct mp_catalog **out, const char *path, struct mp_error *err);
/* The folder of a catalog again, as the overlay says that it was. Both must outlive the result's packages. */
int mp_catalog_open_overlaid(struct mp_catalog **out, const struct mp_catalog *today, const struct mp_overlay *overlay,
                             struct mp_error *err);
/*
 * The files of an archive called `display`. The catalog takes over `arena`, which holds them. With `one_model`, as for
 * an image, they are never split into several models.
 */
MP_NEVER_NULL struct mp_catalog *mp_catalog_from_entries(const char *display, struct mp_entries entries,
                                                         struct mp_arena *arena, bool one_model);

struct mp_catalogs {
    const struct mp_catalog **items;
    size_t count;
};

/* Opens the archive in `data`; or if that is NULL, the archive or folder at the path `display`. */
typedef int mp_archive_reader(struct mp_catalog **out, const char *display, const char *data, size_t size,
                              struct mp_error *err);
/*
 * Adds the models in the archives and linked folders that lie outside every model's folder, except for earlier builds
 * of a model that is there too. Call it once, before any other use. `depth` is 0 for a SOURCE itself.
 */
void mp_catalog_add_nested(struct mp_catalog *catalog, mp_archive_reader *read_archive, size_t depth);
void mp_catalog_free(struct mp_catalog *catalog);

/* Models are in the order of their paths. */
size_t mp_catalog_count(const struct mp_catalog *catalog);
const char *mp_catalog_display(const struct mp_catalog *catalog, size_t index);
/* The real path of the source if that is a plain folder; else NULL. */
const char *mp_catalog_folder(const struct mp_catalog *catalog);
/* Where the model is within the source; "" if it is all of it. */
const char *mp_catalog_path(const struct mp_catalog *catalog, size_t index);
/* Whether the source shows no sign of a model. */
bool mp_catalog_is_empty(const struct mp_catalog *catalog);
/* Whether two models are read from the same files on disk, without looking into them. */
bool mp_catalog_same_files(const struct mp_catalog *a, size_t a_index, const struct mp_catalog *b, size_t b_index);
/* Whether the model comes from an archive that lies in the source. */
bool mp_catalog_is_archive(const struct mp_catalog *catalog, size_t index);
/* Whether the model comes from an image whose layers Meshery would not read whole. The reader of the image says so. */
bool mp_catalog_has_unread_layers(const struct mp_catalog *catalog, size_t index);
void mp_catalog_set_unread_layers(struct mp_catalog *catalog);
/* The paths of a model's files, for a guess at what it holds without reading it. */
struct mp_strings mp_catalog_paths(struct mp_arena *arena, const struct mp_catalog *catalog, size_t index);

typedef int mp_catalog_loader(struct mp_package **out, const struct mp_catalog *catalog, size_t index,
                              struct mp_error *err);
/* Reads and parses a model on all cores. The caller frees the package, which may outlive the catalog. */
int mp_catalog_load(struct mp_package **out, const struct mp_catalog *catalog, size_t index, struct mp_error *err);
/* The same in about half the memory, for a model that is only validated and packed. See model/lean.h. */
int mp_catalog_load_lean(struct mp_package **out, const struct mp_catalog *catalog, size_t index, struct mp_error *err);
/* The same with only its model file, where that has the usual name: a cheap way to its name and version. */
int mp_catalog_peek(struct mp_package **out, const struct mp_catalog *catalog, size_t index, struct mp_error *err);
/* The same without the folder of its components. *out is NULL if there is no file that may hold a relationship. */
int mp_catalog_load_relationships(struct mp_package **out, const struct mp_catalog *catalog, size_t index,
                                  struct mp_error *err);
/* Loads the only model; several are MP_ERR_USAGE. */
int mp_catalog_load_only(struct mp_package **out, const struct mp_catalog *catalog, struct mp_error *err);
