// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/error.h"
#include "model/catalog.h"

/* A target takes any bytes, followed by a NUL, and aborts if a promise is broken. */
struct fuzz_target {
    const char *name; /* also its folder in testdata/fuzz/ */
    void (*run)(const char *data, size_t size);
};

/* NULL for an unknown name. */
const struct fuzz_target *fuzz_target_find(const char *name);
void fuzz_target_run(const struct fuzz_target *target, const void *data, size_t size);

void fuzz_archive(const char *data, size_t size);
void fuzz_chart(const char *data, size_t size);
void fuzz_config(const char *data, size_t size);
void fuzz_design(const char *data, size_t size);
void fuzz_document(const char *data, size_t size);
void fuzz_manifests(const char *data, size_t size);
void fuzz_git(const char *data, size_t size);
void fuzz_icon(const char *data, size_t size);
void fuzz_model(const char *data, size_t size);
void fuzz_reference(const char *data, size_t size);
void fuzz_reply(const char *data, size_t size);
void fuzz_request(const char *data, size_t size);
void fuzz_schema(const char *data, size_t size);
void fuzz_sheets(const char *data, size_t size);

#define FUZZ_REQUIRE(promise) ((promise) ? (void)0 : fuzz_fail(#promise, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *promise, const char *file, int line);

/* Whether a call returned 0. A failure must come with an exit code and a message. Clears `err` for the next call. */
bool fuzz_ok(int rc, struct mp_error *err);

/* Validates every model of the catalog, renders the findings and packs what is valid. Frees the catalog. */
void fuzz_check_catalog(struct mp_catalog *catalog);
