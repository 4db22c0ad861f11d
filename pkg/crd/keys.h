// SPDX-License-Identifier: Apache-2.0
#pragma once

#define MP_KEY_FREE_FORM "x-kubernetes-preserve-unknown-fields"
#define MP_KEY_INT_OR_STRING "x-kubernetes-int-or-string"
#define MP_KEY_EMBEDDED "x-kubernetes-embedded-resource"
#define MP_KEY_LIST_TYPE "x-kubernetes-list-type"
#define MP_KEY_LIST_KEYS "x-kubernetes-list-map-keys"
#define MP_KEY_MAP_TYPE "x-kubernetes-map-type"
#define MP_KEY_RULES "x-kubernetes-validations"
/* In a component's schema: the free-form node that a textarea replaced. */
#define MP_KEY_ORIGINAL "x-meshpack-original"

#define MP_ANNOTATION_APPROVED "api-approved.kubernetes.io"
