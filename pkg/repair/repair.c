// SPDX-License-Identifier: Apache-2.0
/* Locks a Meshery database, plans its repair, backs it up and applies the plan in one transaction. */
#include "repair/repair.h"

#include "base/clock.h"
#include "base/text.h"
#include "repair/backup.h"
#include "repair/layout.h"

#include <sqlite3.h>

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
    int rc = execute(writer, "PRAGMA synchronous = FULL; BEGIN IMMEDIATE", path, err);
    for (int attempt = 1; rc == 0 && attempt < LOCK_ATTEMPTS; attempt++) {
        struct mp_buffer now = {0};
        /* Tables that are not Meshery's are reported when they are read. */
        sqlite3_exec(writer, unregistered, collect_id, &now, NULL);
        bool is_still = now.len == 0 || mp_text_equal(now.data, before.data);
        mp_buffer_free(&before);
        before = now;
        if (is_still)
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

/* SQLite cannot back up from a connection that writes, so a second one reads while the first holds the lock. */
static int open_locked(struct mp_database **database, sqlite3 **writer, const char *path, struct mp_error *err) {
    if (mp_database_check_path(path, err) < 0)
        return -1;
    if (mp_database_connect(writer, path, "mode=rw") != SQLITE_OK)
        return fail(*writer, path, err);
    return lock(*writer, path, err) < 0 ? -1 : mp_database_read_locked(database, path, err);
}

int mp_repair(struct mp_repair *out, struct mp_findings *findings, const char *path,
              const struct mp_repair_options *options, struct mp_error *err) {
    struct mp_database *database = NULL;
    sqlite3 *writer = NULL;
    *out = (struct mp_repair){0};
    int rc = options->dry_run ? mp_database_read(&database, path, err) : open_locked(&database, &writer, path, err);
    if (rc == 0)
        rc = mp_repair_check_layout(database, err);
    if (rc == 0)
        rc = mp_repair_plan(&out->plan, findings, database, options, err);
    bool writes = rc == 0 && writer && out->plan.steps.count > 0;
    if (writes)
        rc = mp_repair_back_up(&out->backup, &out->plan.arena, database, err);
    mp_database_free(database);
    if (writes && rc == 0)
        rc = apply(writer, &out->plan, path, err);
    sqlite3_close(writer); /* this rolls back what was not committed */
    return rc;
}
