// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "base/progress.h"
#include "doc/node.h"
#include "meshery/settings.h"

/*
 * Meshery's HTTP API. Every request carries the credentials and follows no redirect. A redirect, a login page or a 401
 * is MP_ERR_AUTH; a download or a model that is not found is MP_ERR_INVALID; any other failure is MP_ERR_SYSTEM. Reads
 * are retried, writes never. An error that a reply caused carries its status. Several threads may read at once.
 */
struct mp_client;

/* The prefix that old and new servers share. */
#define MP_REGISTRY_API "/api/meshmodels"

/* Sends nothing yet. The settings' text and `progress` (or NULL) must outlive the client. */
MP_NEVER_NULL struct mp_client *mp_client_new(const struct mp_server_settings *settings,
                                              const struct mp_progress *progress);
void mp_client_free(struct mp_client *client);
const char *mp_client_url(const struct mp_client *client);
/* Whether its lists have come in the envelope of the v0.8 line. */
bool mp_client_is_old(const struct mp_client *client);
/* The release that the server reports, such as "v0.7.115"; "" if it will not say. It is asked once, and may be slow. */
const char *mp_client_release(struct mp_client *client);

/* What a write that failed may have done. */
enum mp_write_outcome {
    MP_WRITE_NOT_DONE,  /* never sent, or turned down */
    MP_WRITE_BROKEN,    /* the connection or a gateway failed; the server may still be at work */
    MP_WRITE_UNCERTAIN, /* the server stalled or failed, and another attempt would only add to that */
};

/* Paths start with a slash. These two percent-encode what the user typed. */
const char *mp_route(struct mp_arena *arena, const char *before, const char *segment, const char *after);
/* Adds key=value to the query; a NULL value adds nothing. */
const char *mp_route_with(struct mp_arena *arena, const char *path, const char *key, const char *value);

/* Routers decode and tidy a path before they match it, so some text cannot be a segment. */
bool mp_route_takes_segment(const char *text);

/* A member in either spelling: "total_count" also finds totalCount. */
struct mp_node *mp_reply_get(const struct mp_node *object, const char *snake_key);
/* Such a member as a count: 0 unless it is a positive number. */
size_t mp_reply_count(const struct mp_node *object, const char *snake_key);

int mp_client_get(struct mp_node **out, struct mp_arena *arena, struct mp_client *client, const char *path,
                  struct mp_error *err);
int mp_client_post(struct mp_node **out, struct mp_arena *arena, struct mp_client *client, const char *path,
                   const struct mp_node *body, struct mp_error *err);
/* Appends the reply's bytes. */
int mp_client_download(struct mp_buffer *out, struct mp_client *client, const char *path, struct mp_error *err);
/* A server without the route gives MP_ERR_INVALID. Here and below, `outcome` may be NULL. */
int mp_client_delete_model(enum mp_write_outcome *outcome, struct mp_client *client, const char *id,
                           struct mp_error *err);
/* Finds out whether models can be deleted, and deletes none. */
int mp_client_can_delete(bool *out, struct mp_client *client, struct mp_error *err);
/* Streams an archive to the register route and gives the reply, which says what became of it. */
int mp_client_register(struct mp_node **out, enum mp_write_outcome *outcome, struct mp_arena *arena,
                       struct mp_client *client, const struct mp_buffer *archive, struct mp_error *err);
