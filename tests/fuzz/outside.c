// SPDX-License-Identifier: Apache-2.0
#include "outside.h"

#include "base/process.h"
#include "base/text.h"
#include "fuzz.h"
#include "http/transfer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REPLIES = 64, MOST_TRANSFERS = 100 };

struct fuzz_outside fuzz_outside;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names */
int __wrap_mp_transfer_run(struct mp_http_reply *reply, struct mp_transfer_outcome *outcome, struct mp_http *http,
                           const struct mp_http_request *request, struct mp_error *err);
int __real_mp_process_run(struct mp_process *process, const struct mp_process_options *options, struct mp_error *err);
int __wrap_mp_process_run(struct mp_process *process, const struct mp_process_options *options, struct mp_error *err);
bool __wrap_mp_fs_exists(const char *path);
int __wrap_mp_fs_read(struct mp_buffer *out, const char *path, size_t limit, struct mp_error *err);
int __wrap_mp_outfile_write(void);
int __wrap_mp_outfile_write_like(void);
int __wrap_mp_outbatch_add_like(void);
int __wrap_posix_spawnp(void);
char *__wrap_mkdtemp(void);
int __wrap_nanosleep(void);

static void read_head(struct mp_http_reply *reply, const char *head) {
    struct mp_strings fields = mp_text_split(&reply->arena, head, '|');
    reply->status = (long)(strtoul(head, NULL, 10) % 1000);
    for (size_t i = 2; i < fields.count; i++) {
        const char *field = fields.items[i], *colon = strstr(field, ": ");
        if (colon)
            MP_PUSH(
                &reply->arena, &reply->headers,
                (struct mp_http_header){mp_arena_strndup(&reply->arena, field, (size_t)(colon - field)), colon + 2});
    }
}

static const struct mp_entry *choose_reply(struct mp_arena *arena, const struct mp_http_request *request) {
    const char *asked = mp_arena_printf(arena, "%s %s", request->method, request->url);
    const struct mp_entry *chosen = NULL;
    for (size_t i = 0; i < fuzz_outside.replies.count && i < MOST_REPLIES; i++) {
        struct mp_strings fields = mp_text_split(arena, fuzz_outside.replies.items[i].path, '|');
        if (fields.count < 2 || !strstr(asked, fields.items[1]))
            continue;
        chosen = &fuzz_outside.replies.items[i];
        if (!(fuzz_outside.used >> i & 1)) {
            fuzz_outside.used |= (uint64_t)1 << i;
            break;
        }
    }
    return ++fuzz_outside.transfers <= MOST_TRANSFERS ? chosen : NULL;
}

int __wrap_mp_transfer_run(struct mp_http_reply *reply, struct mp_transfer_outcome *outcome, struct mp_http *http,
                           const struct mp_http_request *request, struct mp_error *err) {
    (void)http;
    FUZZ_REQUIRE(!strpbrk(request->url, "\r\n"));
    for (size_t i = 0; i < MP_HTTP_MAX_HEADERS; i++)
        FUZZ_REQUIRE(!request->headers[i].value || !strpbrk(request->headers[i].value, "\r\n"));
    *outcome = (struct mp_transfer_outcome){0};
    reply->url = mp_arena_strdup(&reply->arena, request->url);
    const struct mp_entry *next = choose_reply(&reply->arena, request);
    if (!next)
        return mp_error_set(err, MP_ERR_SYSTEM, "the connection was refused");
    reply->outcome = MP_HTTP_ANSWERED;
    read_head(reply, next->path);
    if (next->size)
        mp_buffer_add(&reply->body, next->data, next->size);
    return 0;
}

int __wrap_mp_process_run(struct mp_process *process, const struct mp_process_options *options, struct mp_error *err) {
    if (!fuzz_outside.outputs.count)
        return __real_mp_process_run(process, options, err);
    const struct mp_entry *output = fuzz_outside.outputs.items++;
    fuzz_outside.outputs.count--;
    int status = (int)(strtoul(output->path, NULL, 10) % 256);
    *process = (struct mp_process){.outcome = status ? MP_PROCESS_FAILED : MP_PROCESS_SUCCEEDED, .exit_status = status};
    if (output->size)
        mp_buffer_add(&process->out, output->data, output->size);
    return status ? mp_error_set(err, MP_ERR_SYSTEM, "%s failed", options->argv[0]) : 0;
}

static const struct mp_entry *find_file(const char *path) {
    for (size_t i = 0; i < fuzz_outside.files.count; i++)
        if (mp_text_equal(fuzz_outside.files.items[i].path, path))
            return &fuzz_outside.files.items[i];
    return NULL;
}

bool __wrap_mp_fs_exists(const char *path) {
    return find_file(path) != NULL;
}

int __wrap_mp_fs_read(struct mp_buffer *out, const char *path, size_t limit, struct mp_error *err) {
    const struct mp_entry *file = find_file(path);
    if (!file || file->size > limit)
        return mp_error_set(err, MP_ERR_USAGE, "%s does not exist", path);
    mp_buffer_add(out, file->data, file->size);
    return 0;
}

int __wrap_mp_outfile_write(void) {
    return 0;
}

int __wrap_mp_outfile_write_like(void) {
    return 0;
}

int __wrap_mp_outbatch_add_like(void) {
    return 0;
}

char *__wrap_mkdtemp(void) {
    errno = EROFS;
    return NULL;
}

int __wrap_posix_spawnp(void) {
    return ENOENT;
}

int __wrap_nanosleep(void) {
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */
