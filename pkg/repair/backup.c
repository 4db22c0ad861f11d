// SPDX-License-Identifier: Apache-2.0
/* Copies a database with SQLite's backup API, and checks the copy before it gets its name. */
#include "repair/backup.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/outfile.h"
#include "base/text.h"

#include <sqlite3.h>

/* A database's soundness and its counts as one line of text; NULL if it cannot be read. */
static const char *describe(struct mp_arena *arena, sqlite3 *handle, bool checks) {
    static const char counts[] = "(SELECT count(*) FROM sqlite_master) || ' ' || (SELECT count(*) FROM registries) || "
                                 "' ' || (SELECT count(*) FROM component_definition_dbs) || ' ' || "
                                 "(SELECT count(*) FROM relationship_definition_dbs)";
    const char *sql = mp_arena_printf(arena, "SELECT %s || ' ' || %s",
                                      checks ? "(SELECT quick_check FROM pragma_quick_check(1))" : "'ok'", counts);
    sqlite3_stmt *statement = NULL;
    const char *text = NULL;
    if (sqlite3_prepare_v2(handle, sql, -1, &statement, NULL) == SQLITE_OK && sqlite3_step(statement) == SQLITE_ROW)
        text = (const char *)sqlite3_column_text(statement, 0);
    text = text ? mp_arena_strdup(arena, text) : NULL;
    sqlite3_finalize(statement);
    return text;
}

/* The copy leaves WAL mode, so that it is whole in one file. */
static bool copy_pages(sqlite3 *copy, sqlite3 *original) {
    static const char no_side_files[] = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF";
    if (sqlite3_exec(copy, no_side_files, NULL, NULL, NULL) != SQLITE_OK)
        return false;
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", original, "main");
    if (!backup)
        return false;
    int step = sqlite3_backup_step(backup, -1);
    return sqlite3_backup_finish(backup) == SQLITE_OK && step == SQLITE_DONE &&
           sqlite3_exec(copy, "PRAGMA schema_version; PRAGMA journal_mode = OFF", NULL, NULL, NULL) == SQLITE_OK;
}

static int fill(const char *path, void *context, struct mp_error *err) {
    struct mp_database *database = context;
    struct mp_arena arena = {0};
    sqlite3 *original = mp_database_handle(database), *copy = NULL;
    int rc = 0;
    if (mp_database_connect(&copy, path, "mode=rw") != SQLITE_OK || !copy_pages(copy, original)) {
        mp_error_format(err, MP_ERR_SYSTEM, "%s", sqlite3_errmsg(copy));
        rc = mp_error_help(err, "nothing was changed; make room for a copy of the database in its folder");
    }
    sqlite3_close(copy);
    copy = NULL;
    if (rc == 0) {
        bool is_open = mp_database_connect(&copy, path, "immutable=1") == SQLITE_OK;
        const char *found = is_open ? describe(&arena, copy, true) : NULL;
        if (!found || !mp_text_equal(found, describe(&arena, original, false))) {
            mp_error_format(err, MP_ERR_SYSTEM, "the copy fails its check: %s", found ? found : sqlite3_errmsg(copy));
            rc = mp_error_help(err, "nothing was changed; check the disk, and the database with SQLite's "
                                    "`PRAGMA integrity_check`");
        }
    }
    sqlite3_close(copy);
    mp_arena_free(&arena);
    return rc;
}

int mp_repair_back_up(const char **out, struct mp_arena *arena, struct mp_database *database, struct mp_error *err) {
    const char *original = mp_database_path(database);
    const char *stamp = mp_clock_stamp(arena);
    const char *path = mp_arena_printf(arena, "%s.%s.backup", original, stamp);
    for (size_t number = 2; mp_fs_exists(path); number++)
        path = mp_arena_printf(arena, "%s.%s-%zu.backup", original, stamp, number);
    if (mp_outfile_fill_private(path, original, fill, database, err) < 0)
        return mp_error_wrap(err, "cannot back up %s", original);
    *out = path;
    return 0;
}
