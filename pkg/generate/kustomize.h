// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "source/documents.h"

bool mp_kustomize_names_file(const char *name);
/*
 * Adds what the kustomization in a folder on disk lists: built by the user's kustomize or kubectl if it has patches,
 * and else, or without them, as it is. It adds nothing if the folder has no kustomization, or that leads to no CRD.
 */
int mp_kustomize_read(struct mp_documents *documents, const char *folder, struct mp_findings *findings,
                      struct mp_error *err);
/* Removes the patches from the documents, with a warning for each that would change a component. */
void mp_kustomize_drop_patches(struct mp_documents *documents, struct mp_findings *findings);
