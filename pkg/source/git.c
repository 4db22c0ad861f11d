// SPDX-License-Identifier: Apache-2.0
/* Asks git which files differ from a merge base, and what they held there. */
#include "source/git.h"

#include "base/fs.h"
#include "base/process.h"
#include "base/text.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ALL_BRANCHES "origin '+refs/heads/*:refs/remotes/origin/*'"

struct changed_file {
    const char *path; /* real */
    const char *blob; /* its id at the merge base; NULL if it was absent, or a submodule */
    bool was_link;
};

struct mp_git {
    struct mp_arena arena;
    const char *top; /* where git runs: once it is known, the top of the work tree */
    const char *base;
    bool is_shallow;
    MP_VEC(struct changed_file) files;
    struct mp_map listed, touched, ignored; /* sets of real paths */
    MP_VEC(struct mp_buffer) outputs;
};

struct reply {
    char *text; /* lives as long as `git` */
    size_t len;
    int status; /* -1 if git did not run to its end */
};

static int run(struct reply *out, struct mp_git *git, const char *const *argv, const char *input,
               struct mp_error *err) {
    struct mp_process process;
    struct mp_process_options options = {
        .argv = argv, .folder = git->top, .input = input, .input_len = strlen(input), .output_limit = SIZE_MAX};
    int rc = mp_process_run(&process, &options, err);
    if (process.outcome == MP_PROCESS_NOT_INSTALLED)
        mp_error_format_help(err, "install git, or leave out --changed to take every model");
    mp_buffer_add(&process.out, "", 0);
    *out = (struct reply){process.out.data, process.out.len, process.exit_status};
    MP_PUSH(&git->arena, &git->outputs, process.out);
    mp_buffer_free(&process.errors);
    return rc;
}

/* Without the option, `git status` would rewrite the index. */
#define GIT(...) ((const char *const[]){"git", "--no-optional-locks", __VA_ARGS__, NULL})

static const char *only_line(struct reply reply) {
    if (reply.len && reply.text[reply.len - 1] == '\n')
        reply.text[reply.len - 1] = '\0';
    return reply.text;
}

static int find_work_tree(struct mp_git *git, const char *folder, struct mp_error *err) {
    struct reply reply;
    char real[PATH_MAX];
    /* A hook gets GIT_DIR, with which git takes the folder that it runs in for the top of the work tree. */
    git->top = getenv("GIT_DIR") ? NULL : folder;
    if (run(&reply, git, GIT("rev-parse", "--is-shallow-repository", "--show-toplevel"), "", err) < 0) {
        if (reply.status < 0)
            return -1;
        err->kind = MP_ERR_USAGE;
        mp_error_format_context(err, "--changed needs a git work tree at %s", folder);
        return mp_error_help(err, "make `git status` work there, or leave out --changed to take every model");
    }
    const char *line_end = strchr(only_line(reply), '\n');
    if (!line_end || !realpath(line_end + 1, real))
        return mp_error_set(err, MP_ERR_USAGE, "--changed needs a git work tree at %s", folder);
    git->is_shallow = mp_text_starts_with(reply.text, "true");
    git->top = mp_arena_strdup(&git->arena, real);
    return 0;
}

/* *out is NULL if the name is no commit. */
static int find_commit(const char **out, struct mp_git *git, const char *name, struct mp_error *err) {
    struct reply reply;
    const char *commit = mp_arena_printf(&git->arena, "%s^{commit}", name);
    int rc = run(&reply, git, GIT("rev-parse", "--quiet", "--verify", commit), "", err);
    *out = rc == 0 && *reply.text != '^' ? only_line(reply) : NULL;
    return reply.status == 1 ? 0 : rc;
}

static int refuse_ref(struct mp_git *git, const char *ref, struct mp_error *err) {
    const char *remote = NULL;
    if (find_commit(&remote, git, mp_arena_printf(&git->arena, "origin/%s", ref), err) < 0)
        return -1;
    mp_error_format(err, MP_ERR_USAGE, "--changed: `%s` is no commit of this %s", ref,
                    git->is_shallow ? "shallow clone" : "repository");
    if (remote)
        return mp_error_help(err, "use --changed origin/%s", ref);
    return mp_error_help(err,
                         "name one branch, tag or commit; if it is only on the remote, run `git fetch %s" ALL_BRANCHES
                         "`, and name a branch as origin/BRANCH",
                         git->is_shallow ? "--unshallow " : "");
}

static int find_base(struct mp_git *git, const char *ref, struct mp_error *err) {
    struct reply reply;
    const char *commit = NULL;
    if (find_commit(&commit, git, ref, err) < 0)
        return -1;
    if (!commit)
        return refuse_ref(git, ref, err);
    if (run(&reply, git, GIT("merge-base", commit, "HEAD"), "", err) == 0) {
        git->base = only_line(reply);
        return 0;
    }
    if (reply.status != 1)
        return -1;
    mp_error_format(err, MP_ERR_USAGE, "--changed: HEAD and `%s` have no commit in common%s", ref,
                    git->is_shallow ? " in this shallow clone" : "");
    if (git->is_shallow)
        return mp_error_help(err, "run `git fetch --unshallow`; with actions/checkout, set fetch-depth: 0");
    return mp_error_help(err, "name the branch that this one will be merged into");
}

static const char *real_path_of(struct mp_git *git, const char *path) {
    return mp_path_clean(&git->arena, mp_path_join(&git->arena, git->top, path));
}

/* The first word on a path counts. */
static void add_file(struct mp_git *git, const char *path, const char *mode, const char *blob) {
    struct mp_arena *arena = &git->arena;
    struct changed_file file = {.path = real_path_of(git, path), .was_link = mp_text_starts_with(mode, "120")};
    if (mp_map_get(&git->listed, file.path))
        return;
    if (file.was_link || mp_text_starts_with(mode, "100"))
        file.blob = mp_arena_strndup(arena, blob, strcspn(blob, " "));
    MP_PUSH(arena, &git->files, file);
    mp_map_put(arena, &git->listed, file.path, git);
    for (path = file.path; strlen(path) > 1 && !mp_map_get(&git->touched, path); path = mp_path_folder(arena, path))
        mp_map_put(arena, &git->touched, path, git);
}

/* The rest of a record from one of its fields on, which spaces part. */
static const char *field(const char *record, size_t number) {
    for (; number && *record; record++)
        number -= *record == ' ';
    return record;
}

static const char *next_record(const char *record) {
    return record + strlen(record) + 1;
}

/* Each is ":OLD-MODE NEW-MODE OLD-ID NEW-ID STATUS", and then the path. */
static int list_committed(struct mp_git *git, struct mp_error *err) {
    struct reply reply;
    if (run(&reply, git, GIT("diff-tree", "-r", "-z", "--no-renames", git->base, "HEAD", "--"), "", err) < 0)
        return -1;
    const char *end = reply.text + reply.len;
    for (const char *record = reply.text; record < end && next_record(record) < end;) {
        const char *path = next_record(record);
        add_file(git, path, record + 1, field(record, 2));
        record = next_record(path);
    }
    return 0;
}

/* What no commit changed is the same in HEAD as at the merge base. In a conflict, stage 2 is HEAD's. */
static int list_uncommitted(struct mp_git *git, struct mp_error *err) {
    struct reply reply;
    if (run(&reply, git,
            GIT("status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching",
                "--ignore-submodules=none"),
            "", err) < 0)
        return -1;
    for (const char *record = reply.text; record < reply.text + reply.len; record = next_record(record)) {
        if (*record == '1')
            add_file(git, field(record, 8), field(record, 3), field(record, 6));
        else if (*record == 'u')
            add_file(git, field(record, 10), field(record, 4), field(record, 8));
        else if (*record == '?')
            add_file(git, field(record, 1), "", "");
        else if (*record == '!')
            mp_map_put(&git->arena, &git->ignored, real_path_of(git, field(record, 1)), git);
    }
    return 0;
}

int mp_git_open(struct mp_git **out, const char *folder, const char *ref, struct mp_error *err) {
    struct mp_git *git = mp_alloc(1, sizeof *git);
    *out = git;
    /* Git would take it for an option. */
    if (!*ref || *ref == '-') {
        mp_error_format(err, MP_ERR_USAGE, "--changed needs a branch, tag or commit, not `%s`", ref);
        return mp_error_help(err, "name the one that the change will be merged into, as in --changed origin/main");
    }
    if (find_work_tree(git, folder, err) < 0 || find_base(git, ref, err) < 0 || list_committed(git, err) < 0)
        return -1;
    return list_uncommitted(git, err);
}

void mp_git_free(struct mp_git *git) {
    if (!git)
        return;
    for (size_t i = 0; i < git->outputs.count; i++)
        mp_buffer_free(&git->outputs.items[i]);
    mp_arena_free(&git->arena);
    free(git);
}

const char *mp_git_base(const struct mp_git *git) {
    return git->base;
}

const struct mp_map *mp_git_touched(const struct mp_git *git) {
    return &git->touched;
}

bool mp_git_contains(const struct mp_git *git, const char *path) {
    return mp_path_within(path, git->top);
}

bool mp_git_ignores(const struct mp_git *git, const char *path) {
    struct mp_arena scratch = {0};
    while (strlen(path) > 1 && !mp_map_get(&git->ignored, path))
        path = mp_path_folder(&scratch, path);
    bool is_ignored = strlen(path) > 1;
    mp_arena_free(&scratch);
    return is_ignored;
}

/* Takes "ID blob SIZE", a line end, the bytes and another line end from the start of the reply. */
static int take_blob(struct mp_entry *entry, struct reply *reply, const struct changed_file *file,
                     struct mp_error *err) {
    char *data = NULL;
    bool is_blob = mp_text_starts_with(field(reply->text, 1), "blob ");
    size_t size = is_blob ? strtoull(field(reply->text, 2), &data, 10) : 0;
    if (!is_blob || *data != '\n' || size >= reply->len - (size_t)(data + 1 - reply->text)) {
        mp_error_format(err, MP_ERR_SYSTEM, "git does not have the earlier content of %s", file->path);
        return mp_error_help(err, "`git fsck` shows what the repository lacks");
    }
    data++;
    data[size] = '\0';
    entry->link = file->was_link ? data : NULL;
    entry->data = file->was_link ? NULL : data;
    entry->size = size;
    reply->len -= (size_t)(data + size + 1 - reply->text);
    reply->text = data + size + 1;
    return 0;
}

static const char *path_below(const char *folder, const char *path) {
    return mp_path_within(path, folder) && path[strlen(folder)] == '/' ? path + strlen(folder) + 1 : NULL;
}

int mp_git_overlay(struct mp_overlay *out, struct mp_git *git, const char *folder, struct mp_error *err) {
    struct mp_buffer wanted = {0};
    struct reply reply = {0};
    *out = (struct mp_overlay){.touched = &git->touched};
    for (size_t i = 0; i < git->files.count; i++)
        if (git->files.items[i].blob && path_below(folder, git->files.items[i].path))
            mp_buffer_printf(&wanted, "%s\n", git->files.items[i].blob);
    int rc = run(&reply, git, GIT("cat-file", "--batch"), mp_buffer_text(&wanted), err);
    mp_buffer_free(&wanted);
    for (size_t i = 0; rc == 0 && i < git->files.count; i++) {
        const struct changed_file *file = &git->files.items[i];
        struct mp_entry entry = {.path = path_below(folder, file->path)};
        if (!entry.path)
            continue;
        if (file->blob)
            rc = take_blob(&entry, &reply, file, err);
        MP_PUSH(&git->arena, &out->entries, entry);
    }
    return rc;
}
