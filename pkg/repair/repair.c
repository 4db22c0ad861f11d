// SPDX-License-Identifier: Apache-2.0
/* Plans the repair of a Meshery database, backs it up, and applies the plan in one transaction. */
#include "repair/repair.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/text.h"
#include "repair/backup.h"
#include "repair/layout.h"

#include <sqlite3.h>
#include <string.h>

enum {
    LOCK_ATTEMPTS = 40,
    LOCK_PAUSE_MS = 250, /* a writer that waits for the lock looks again every 100 ms */
};

#define NOW "strftime('%Y-%m-%d %H:%M:%f+00:00', 'now')"

/* The parameters are a step's id, value and type. */
static const char *const statements[] = {
    [MP_REPAIR_ATTACH] = "UPDATE relationship_definition_dbs SET model_id = ?2 WHERE id = ?1",
    [MP_REPAIR_REMOVE_RELATIONSHIP] = "DELETE FROM relationship_definition_dbs WHERE id = ?1",
    [MP_REPAIR_REMOVE_COMPONENT] = "DELETE FROM component_definition_dbs WHERE id = ?1",
    [MP_REPAIR_REMOVE_REGISTRATION] = "DELETE FROM registries WHERE id = ?1",
    [MP_REPAIR_MOVE_REGISTRATION] = "UPDATE registries SET registrant_id = ?2 WHERE id = ?1",
    /* The entity's id is a UUID that no registration has. */
    [MP_REPAIR_ADD_REGISTRATION] = "INSERT INTO registries (id, entity, registrant_id, type, created_at, updated_at) "
                                   "VALUES (?1, ?1, ?2, ?3, " NOW ", " NOW ")",
};

static int fail(sqlite3 *writer, const char *path, struct mp_error *err) {
    int code = sqlite3_errcode(writer);
    if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT)
        return mp_database_fail(writer, path, err);
    mp_error_format(err, MP_ERR_SYSTEM, "cannot change %s: %s", path, sqlite3_errmsg(writer));
    if (code == SQLITE_BUSY)
        return mp_error_help(err, "nothing was changed; another program holds its lock, so try again later");
    if (code == SQLITE_READONLY || code == SQLITE_CANTOPEN)
        return mp_error_help(err, "nothing was changed; run this as a user who can write the file and its folder");
    return mp_error_help(err, "the repair is made whole or not at all; check the disk, and run it again");
}

static int execute(sqlite3 *writer, const char *sql, const char *path, struct mp_error *err) {
    return sqlite3_exec(writer, sql, NULL, NULL, NULL) == SQLITE_OK ? 0 : fail(writer, path, err);
}

static int collect_id(void *ids, int count, char **values, char **names) {
    (void)count, (void)names;
    mp_buffer_puts(ids, values[0] ? values[0] : "");
    return 0;
}

/*
 * A server stores an entity and its registration in two transactions, and a repair between them would count that one
 * twice. So the lock is taken again until no entity lacks a registration, or the same ones still do.
 */
static int lock(sqlite3 *writer, const char *path, struct mp_error *err) {
    static const char unregistered[] =
        "SELECT id FROM model_dbs UNION SELECT id FROM component_definition_dbs UNION "
        "SELECT id FROM relationship_definition_dbs EXCEPT SELECT entity FROM registries";
    struct mp_buffer before = {0};
    int rc = execute(writer, "BEGIN IMMEDIATE", path, err);
    for (int attempt = 1; rc == 0 && attempt < LOCK_ATTEMPTS; attempt++) {
        struct mp_buffer now = {0};
        if (sqlite3_exec(writer, unregistered, collect_id, &now, NULL) != SQLITE_OK)
            rc = fail(writer, path, err);
        bool is_still = now.len == 0 || mp_text_equal(now.data, before.data);
        mp_buffer_free(&before);
        before = now;
        if (rc < 0 || is_still)
            break;
        rc = execute(writer, "ROLLBACK", path, err);
        mp_clock_sleep(LOCK_PAUSE_MS);
        if (rc == 0)
            rc = execute(writer, "BEGIN IMMEDIATE", path, err);
    }
    mp_buffer_free(&before);
    return rc;
}

static int apply_step(sqlite3 *writer, sqlite3_stmt **statement, const struct mp_repair_step *step, const char *path,
                      struct mp_error *err) {
    const char *const values[] = {step->id, step->value, step->type};
    int code = *statement ? sqlite3_reset(*statement)
                          : sqlite3_prepare_v2(writer, statements[step->action], -1, statement, NULL);
    for (size_t i = 0; code == SQLITE_OK && i < MP_COUNT(values) && values[i]; i++)
        code = sqlite3_bind_text(*statement, (int)i + 1, values[i], -1, SQLITE_STATIC);
    if (code != SQLITE_OK || sqlite3_step(*statement) != SQLITE_DONE)
        return fail(writer, path, err);
    if (sqlite3_changes(writer) == 1)
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "%s has a schema that meshpack does not know: the id \"%s\" names %d rows",
                    path, step->id, sqlite3_changes(writer));
    return mp_error_help(err, "nothing was changed; Meshery gives each row an id of its own, as text");
}

static int apply(sqlite3 *writer, const struct mp_repair_plan *plan, const char *path, struct mp_error *err) {
    sqlite3_stmt *prepared[MP_COUNT(statements)] = {0};
    int rc = 0;
    for (size_t i = 0; rc == 0 && i < plan->steps.count; i++)
        rc = apply_step(writer, &prepared[plan->steps.items[i].action], &plan->steps.items[i], path, err);
    for (size_t i = 0; i < MP_COUNT(prepared); i++)
        sqlite3_finalize(prepared[i]);
    return rc < 0 ? -1 : execute(writer, "COMMIT", path, err);
}

static int hash_id(void *hasher, int count, char **values, char **names) {
    (void)count, (void)names;
    if (values[0])
        mp_hasher_add(hasher, values[0], strlen(values[0]) + 1);
    return 0;
}

/* A server adds and deletes these rows but never edits a definition, so a plan holds while their ids are the same. */
static int digest_ids(struct mp_digest *out, sqlite3 *handle, const char *path, struct mp_error *err) {
    static const char sql[] = "SELECT id FROM model_dbs ORDER BY id; SELECT id FROM registries ORDER BY id; "
                              "SELECT id FROM component_definition_dbs ORDER BY id; "
                              "SELECT id FROM relationship_definition_dbs ORDER BY id";
    struct mp_hasher *hasher = mp_hasher_new();
    int code = sqlite3_exec(handle, sql, hash_id, hasher, NULL);
    *out = mp_hasher_finish(hasher);
    return code == SQLITE_OK ? 0 : mp_database_fail(handle, path, err);
}

/* Plans and backs up, from one snapshot. SQLite cannot back up from a connection that writes, so this has its own. */
static int prepare(struct mp_repair *out, struct mp_digest *ids, const char *path,
                   const struct mp_repair_options *options, struct mp_error *err) {
    struct mp_database *database = NULL;
    int rc = options->dry_run ? mp_database_read(&database, path, err) : mp_database_read_beside(&database, path, err);
    if (rc == 0)
        rc = mp_repair_check_layout(database, err);
    if (rc == 0)
        rc = mp_repair_plan(&out->plan, &out->findings, database, options, err);
    if (rc == 0 && !options->dry_run && out->plan.steps.count > 0) {
        rc = digest_ids(ids, mp_database_handle(database), path, err);
        if (rc == 0)
            rc = mp_repair_back_up(&out->backup, &out->plan.arena, database, err);
    }
    mp_database_free(database);
    return rc;
}

/* The server's writes wait for the lock, so the slow part is done without it, and again only if the registry moved. */
static int repair_with(sqlite3 *writer, struct mp_repair *out, const char *path,
                       const struct mp_repair_options *options, struct mp_error *err) {
    struct mp_digest planned, current;
    if (prepare(out, &planned, path, options, err) < 0)
        return -1;
    if (out->plan.steps.count == 0)
        return 0;
    if (lock(writer, path, err) < 0 || digest_ids(&current, writer, path, err) < 0)
        return -1;
    if (!mp_text_equal(planned.text, current.text)) {
        mp_fs_remove_tree(out->backup);
        mp_repair_free(out);
        if (prepare(out, &planned, path, options, err) < 0)
            return -1;
    }
    return apply(writer, &out->plan, path, err);
}

int mp_repair(struct mp_repair *out, const char *path, const struct mp_repair_options *options, struct mp_error *err) {
    /* Reading the schema also rolls back what a killed writer left. The cache holds the pages of a large repair. */
    static const char setup[] = "PRAGMA synchronous = FULL; PRAGMA cache_size = -262144; PRAGMA schema_version";
    *out = (struct mp_repair){0};
    if (options->dry_run)
        return prepare(out, NULL, path, options, err);
    if (mp_database_check_path(path, err) < 0)
        return -1;
    sqlite3 *writer = NULL;
    int rc = mp_database_connect(&writer, path, "mode=rw") == SQLITE_OK ? execute(writer, setup, path, err)
                                                                        : fail(writer, path, err);
    if (rc == 0)
        rc = repair_with(writer, out, path, options, err);
    sqlite3_close(writer); /* this rolls back what was not committed */
    return rc;
}

void mp_repair_free(struct mp_repair *repair) {
    mp_findings_free(&repair->findings);
    mp_arena_free(&repair->plan.arena);
    *repair = (struct mp_repair){0};
}
