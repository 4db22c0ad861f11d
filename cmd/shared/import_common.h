// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "import/apply.h"
#include "import/scope.h"
#include "model/catalog.h"
#include "shared/checks.h"

/* What import, sync and verify share: the flags of a session, and its part of the report. */

/* Rows for a command's own list of options. */
#define MP_BACKUP_OPTION                                                                                               \
    { .name = "backup-dir", .value = "DIR", .help = "Where backups go (default: ~/.local/state/meshpack/backups)" }
#define MP_WAIT_OPTION                                                                                                 \
    {                                                                                                                  \
        .name = "wait", .value = "DURATION",                                                                           \
        .help = "Wait this long for a server that is still starting or loading its models"                             \
    }
#define MP_SETTLE_OPTION                                                                                               \
    {                                                                                                                  \
        .name = "settle", .value = "DURATION",                                                                         \
        .help = "How long a server's counts must be still, with --wait or after a cut-off upload", .fallback = "2s"    \
    }

/* Reads --backup-dir and --settle. */
int mp_cli_apply_options(struct mp_apply_options *out, struct mp_cli *cli, struct mp_error *err);
/* Reads --scope. */
int mp_cli_scope(struct mp_scope *out, struct mp_cli *cli, struct mp_error *err);
/* A mistyped pattern would otherwise pass for a scope in which nothing differs. */
void mp_cli_warn_of_unmatched_scope(struct mp_cli *cli, const struct mp_scope *scope, struct mp_strings names);

/* --dry-run, --replace, --prune, --backup-dir */
extern const struct mp_option mp_import_options[];
/* Does all that `import` does, with an open catalog or, if that is NULL, with a SOURCE. */
int mp_cli_import(struct mp_cli *cli, const struct mp_catalog *catalog, const char *source, struct mp_error *err);

/* --partial, --id, --wait, --settle */
extern const struct mp_option mp_session_options[];

/*
 * Opens the database that --db names, or else a client, and waits for the server if --wait says so. *deadline is when
 * that wait ends. The caller zeroes *out first, and calls mp_cli_close_session() either way.
 */
int mp_cli_open_session(struct mp_import_session *out, long long *deadline, struct mp_cli *cli, struct mp_error *err);
/* Adds the counts to the summary, and frees the session. */
void mp_cli_close_session(struct mp_import_session *session, struct mp_cli *cli);

/*
 * As mp_cli_check_each(), for a visitor that compares each model with the registry and writes nothing. The models of a
 * catalog are read ahead, several at once.
 */
int mp_cli_compare_each(struct mp_cli *cli, struct mp_import_session *session, const struct mp_catalog *catalog,
                        bool with_icons, mp_model_visitor *visit, void *context, struct mp_error *err);

/* Adds an object to the report's "models". `id` may be NULL. */
struct mp_node *mp_cli_add_model(struct mp_cli *cli, const char *name, const char *version, const char *id);
/* A lone file can pass validation without being a model. */
int mp_cli_require_model(const struct mp_package *package, struct mp_error *err);
