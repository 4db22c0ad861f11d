// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "doc/doc.h"

/*
 * Reads a file ("-" is standard input) whose one root is a design that a server can decode, with an id for each
 * component. An error names the line. The caller calls mp_doc_free().
 */
int mp_eval_load_design(struct mp_doc **out, const char *path, struct mp_error *err);
/* YAML for a name that ends in .yaml or .yml, else JSON. */
int mp_eval_save_design(const char *path, const struct mp_node *design, struct mp_error *err);
