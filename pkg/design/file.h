// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "findings/findings.h"

/*
 * Fails, naming the line, unless the document's one root is a design that a server can decode, with an id for each
 * component. Components that share an id are a finding, and are parted in the tree.
 */
int mp_design_check(struct mp_doc *doc, const char *name, struct mp_findings *findings, struct mp_error *err);
/* YAML for a name that ends in .yaml or .yml, else JSON. */
int mp_design_save(const char *path, const struct mp_node *design, struct mp_error *err);
