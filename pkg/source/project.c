// SPDX-License-Identifier: Apache-2.0
/* Finds and reads meshpack.yaml. */
#include "source/project.h"

#include "base/fs.h"
#include "base/text.h"
#include "doc/doc.h"
#include "model/ignore.h"
#include "source/fetch.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const struct key {
    const char *name;
    bool is_list, is_path, is_flag;
} keys[] = {
    {"with", .is_list = true, .is_path = true},
    {"baseline", .is_path = true},
    {"disable", .is_list = true},
    {"strict", .is_flag = true},
    {"target"},
    {"scope", .is_list = true},
};

static const struct key *find_key(const char *name) {
    for (size_t i = 0; i < MP_COUNT(keys); i++)
        if (mp_text_equal(keys[i].name, name))
            return &keys[i];
    return NULL;
}

bool mp_project_has_key(const char *key, bool is_list) {
    return find_key(key) && find_key(key)->is_list == is_list;
}

/* A broken link counts as a file, so that the settings are not lost in silence. */
static int look_in(const char **out, struct mp_arena *arena, const char *folder, struct mp_error *err) {
    const char *path = mp_path_join(arena, folder, MP_PROJECT_FILE),
               *misnamed = mp_path_join(arena, folder, "meshpack.yml");
    bool found = mp_fs_exists(path);
    if (found && !mp_fs_is_file(path)) {
        mp_error_format(err, MP_ERR_USAGE, "%s is neither a regular file nor a link to one", path);
        return mp_error_help(err, "replace it, or add --no-project");
    }
    if (!found && mp_fs_exists(misnamed)) {
        mp_error_format(err, MP_ERR_USAGE, "%s is not read, since a project file is called " MP_PROJECT_FILE, misnamed);
        return mp_error_help(err, "rename it, or add --no-project");
    }
    *out = found ? path : NULL;
    return 0;
}

int mp_project_find(const char **out, struct mp_arena *arena, const char *source, struct mp_error *err) {
    char real[PATH_MAX], cwd[PATH_MAX];
    *out = NULL;
    while (*source && !mp_fs_is_folder(source))
        source = mp_path_folder(arena, source);
    if (!realpath(*source ? source : ".", real))
        return 0; /* opening the source reports it */
    const char *folder = real;
    while (look_in(out, arena, folder, err) == 0) {
        if (*out && realpath(".", cwd))
            *out = mp_path_relative(arena, cwd, *out);
        if (*out || mp_text_equal(folder, "/"))
            return 0;
        folder = mp_path_clean(arena, mp_path_join(arena, folder, ".."));
    }
    return -1;
}

static bool is_in_project(struct mp_arena *arena, const char *project, const char *path) {
    char real[PATH_MAX], home[PATH_MAX];
    const char *existing = path, *folder = mp_path_folder(arena, project);
    while (*existing && !mp_fs_exists(existing))
        existing = mp_path_folder(arena, existing);
    if (!realpath(*existing ? existing : ".", real) || !realpath(*folder ? folder : ".", home))
        return false;
    return mp_path_within(real, home) && !strstr(mp_arena_printf(arena, "%s/%s/", real + strlen(home), path), "/.git/");
}

int mp_project_check_written(struct mp_arena *arena, const char *project, const char *path, struct mp_error *err) {
    if (is_in_project(arena, project, path))
        return 0;
    mp_error_format(err, MP_ERR_USAGE, "%s is not among the project's files, so it is not written", path);
    return mp_error_help(err, "if you mean that file, name it with --baseline");
}

struct reader {
    struct mp_arena *arena;
    const struct mp_doc *doc;
    const char *path;
    struct mp_settings *settings;
};

static const char *place_of(const struct reader *reader, size_t offset) {
    struct mp_position at = mp_doc_position(reader->doc, offset);
    return mp_arena_printf(reader->arena, "%s:%zu:%zu", reader->path, at.line, at.column);
}

static int refuse_key(const struct reader *reader, const struct mp_node *member, struct mp_error *err) {
    struct mp_nearest nearest = {.word = member->key};
    struct mp_strings names = {0};
    for (size_t i = 0; i < MP_COUNT(keys); i++) {
        mp_nearest_offer(&nearest, keys[i].name);
        MP_PUSH(reader->arena, &names, keys[i].name);
    }
    mp_error_format(err, MP_ERR_USAGE, "%s: there is no key `%s`", place_of(reader, member->key_start), member->key);
    if (nearest.best)
        return mp_error_help(err, "did you mean `%s`?", nearest.best);
    return mp_error_help(err, "the keys are %s; give anything else, such as a server or a token, on the command line",
                         mp_text_join(reader->arena, &names, ", "));
}

/* The message leaves the value out, since a URL may hold a password. */
static int resolve_path(struct mp_setting *setting, const struct reader *reader, struct mp_error *err) {
    struct mp_arena *arena = reader->arena;
    const char *path = mp_path_clean(arena, mp_path_join(arena, mp_path_folder(arena, reader->path), setting->value));
    if (strstr(setting->value, "://") || mp_source_is_remote(setting->value) || mp_source_is_remote(path)) {
        mp_error_format(err, MP_ERR_USAGE,
                        "%s: `%s` takes a path, since an address here could be sent your credentials", setting->place,
                        setting->key);
        return mp_error_help(err, "download it and name the file, or give it to --%s on the command line instead",
                             setting->key);
    }
    if (mp_text_equal(path, "-"))
        path = "./-"; /* not standard input */
    setting->value = *path ? path : ".";
    return 0;
}

static int read_value(const struct reader *reader, const struct key *key, const struct mp_node *node,
                      struct mp_error *err) {
    struct mp_setting setting = {key->name, mp_arena_strdup(reader->arena, node->text), place_of(reader, node->start),
                                 key->is_list};
    if (key->is_flag && node->type != MP_BOOL)
        return mp_error_set(err, MP_ERR_USAGE, "%s: `%s` must be true or false", setting.place, key->name);
    if (key->is_flag && !mp_node_is_true(node))
        return 0;
    /* A folder called 1.10 is a number to YAML. */
    if (node->type == MP_NUMBER && node->plain)
        setting.value = mp_arena_strdup(reader->arena, node->plain);
    if (!key->is_flag && (!*mp_node_text(node, "") || strlen(node->text) != node->len))
        return mp_error_set(err, MP_ERR_USAGE, "%s: `%s` takes %s", setting.place, key->name,
                            key->is_list ? "a list of texts that are not empty" : "one text that is not empty");
    if (key->is_path && resolve_path(&setting, reader, err) < 0)
        return -1;
    MP_PUSH(reader->arena, reader->settings, setting);
    return 0;
}

static int read_member(const struct reader *reader, struct mp_node *member, struct mp_error *err) {
    const struct key *key = strlen(member->key) == member->key_len ? find_key(member->key) : NULL;
    if (!key)
        return refuse_key(reader, member, err);
    if (key->is_flag)
        mp_yaml_11_value(reader->arena, member); /* `yes` and `off` are meant as they sound */
    if (mp_node_is_null(member))
        return 0;
    if (!key->is_list || member->type != MP_ARRAY)
        return read_value(reader, key, member, err);
    MP_FOR_EACH (item, member)
        if (read_value(reader, key, item, err) < 0)
            return -1;
    return 0;
}

static int read_document(const struct reader *reader, struct mp_error *err) {
    const struct mp_doc *doc = reader->doc;
    const struct mp_node *root = mp_doc_root(doc);
    if (doc->roots.count > 1)
        return mp_error_set(err, MP_ERR_USAGE, "%s: a second document starts here; put all the keys in the first",
                            place_of(reader, doc->roots.items[1]->start));
    if (!mp_node_is_null(root) && root->type != MP_OBJECT)
        return mp_error_set(err, MP_ERR_USAGE, "%s: keys such as `strict: true` are expected, not %s",
                            place_of(reader, root->start), mp_type_name(root->type));
    MP_FOR_EACH (member, root)
        if (read_member(reader, member, err) < 0)
            return -1;
    return 0;
}

int mp_project_read(struct mp_settings *out, struct mp_arena *arena, const char *path, struct mp_error *err) {
    struct mp_doc *doc = NULL;
    *out = (struct mp_settings){0};
    int rc = mp_doc_load(&doc, path, err);
    if (rc == 0)
        rc = read_document(&(struct reader){arena, doc, path, out}, err);
    else if (err->kind == MP_ERR_INVALID)
        err->kind = MP_ERR_USAGE; /* exit 1 would say that a model is at fault */
    mp_doc_free(doc);
    return rc;
}
