// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>

#define MP_KUBERNETES "kubernetes" /* the name of Meshery's model of Kubernetes' own kinds */

/* The kinds of that model, from Kubernetes 1.16 to 1.37. The list ends with NULL. */
extern const char *const mp_kubernetes_kinds[];
/* Whether objects of one of these kinds live in a namespace. */
bool mp_kubernetes_is_namespaced(const char *kind);
