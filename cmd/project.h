// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"

/* Adds what meshpack.yaml sets to the given options, for those that the command has and the command line leaves out. */
int mp_cli_apply_project(struct mp_cli *cli, struct mp_error *err);

struct mp_catalog;
struct mp_scope;
/*
 * The file's scope is for the whole project. Fails if it is in force, and the project has a model in that scope whose
 * name the catalog lacks: that model would pass for deleted.
 */
int mp_cli_check_project_scope(struct mp_cli *cli, const struct mp_scope *scope, const struct mp_catalog *catalog,
                               struct mp_error *err);
