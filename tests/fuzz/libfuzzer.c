// SPDX-License-Identifier: Apache-2.0
/* Usage: fuzzer --target=NAME [LIBFUZZER OPTION...] CORPUS...   scripts/fuzz.sh builds and runs it. */
#include "base/text.h"
#include "doc/write.h"
#include "fuzz.h"
#include "parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

enum { MOST_TEXT_GROWTH = 64 };

static const struct fuzz_target *target;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    static const char option[] = "--target=";
    for (int i = 1; i < *argc; i++)
        if (mp_text_starts_with((*argv)[i], option))
            target = fuzz_target_find((*argv)[i] + strlen(option));
    if (!target) {
        fputs("error: --target must name a folder of testdata/fuzz\n", stderr);
        exit(2);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_target_run(target, data, size);
    return 0;
}

/* Most changes to bytes end at the parser, so every other mutation changes the tree of some JSON in the input. */
struct mutation {
    struct mp_arena arena;
    unsigned seed;
};

struct nodes {
    struct mp_node **items;
    size_t count;
};

static size_t below(struct mutation *m, size_t bound) {
    return (size_t)rand_r(&m->seed) % bound;
}

static void collect(struct mutation *m, struct nodes *nodes, const struct mp_node *parent) {
    MP_FOR_EACH (child, parent) {
        MP_PUSH(&m->arena, nodes, child);
        collect(m, nodes, child);
    }
}

static const char *mutate_json(struct mutation *m, const char *text, size_t len);

static const char *mutate_text(struct mutation *m, const char *text, size_t len) {
    const char *as_json = mutate_json(m, text, len); /* a component's schema is JSON in a string */
    if (as_json)
        return as_json;
    char *copy = mp_arena_alloc(&m->arena, len + MOST_TEXT_GROWTH + 1, 1);
    memcpy(copy, text, len);
    copy[LLVMFuzzerMutate((uint8_t *)copy, below(m, 2) ? len : 0, len + MOST_TEXT_GROWTH)] = '\0';
    return copy;
}

static void mutate_node(struct mutation *m, struct mp_node *node, const struct mp_node *other) {
    switch (below(m, 8)) {
    case 0:
        mp_node_remove(node);
        break;
    case 1:
        mp_node_assign(node, mp_node_new(&m->arena, (enum mp_type)below(m, MP_OBJECT + 1)));
        break;
    case 2:
        mp_node_assign(node, mp_node_copy(&m->arena, other));
        break;
    case 3:
    case 4:
        mp_node_add(&m->arena, node->parent, other->key && below(m, 2) ? other->key : mutate_text(m, "", 0),
                    mp_node_copy(&m->arena, other));
        break;
    case 5:
        mp_node_rename(&m->arena, node, mutate_text(m, node->key ? node->key : "", node->key_len));
        break;
    default:
        mp_node_assign(node, mp_node_new_string(&m->arena, mutate_text(m, node->text, node->len)));
    }
}

/* NULL unless the text is JSON with something in it. */
static const char *mutate_json(struct mutation *m, const char *text, size_t len) {
    struct mp_node *root = mp_json_parse(&m->arena, mp_arena_strndup(&m->arena, text, len), len, NULL);
    struct nodes nodes = {0};
    collect(m, &nodes, root);
    if (!nodes.count)
        return NULL;
    mutate_node(m, nodes.items[below(m, nodes.count)], nodes.items[below(m, nodes.count)]);
    return mp_json_text(&m->arena, root);
}

/* Gives the new size, or 0 if the part around a random byte is no JSON. */
static size_t mutate_part(struct mutation *m, char *data, size_t size, size_t max_size) {
    char *start = data, *end = data + size, *chosen = data + below(m, size);
    for (char *mark; (mark = memmem(start, (size_t)(end - start), FUZZ_PART_MARK, strlen(FUZZ_PART_MARK)));) {
        char *name_end = memchr(mark + 1, '\n', (size_t)(end - mark - 1));
        if (mark < chosen && name_end)
            start = name_end;
        else
            end = mark;
    }
    const char *json = mutate_json(m, start, (size_t)(end - start));
    size_t kept = (size_t)(start - data) + 1, rest = (size_t)(data + size - end);
    if (!json || kept + strlen(json) + rest > max_size)
        return 0;
    size_t len = strlen(json);
    memmove(data + kept + len, end, rest);
    memcpy(data + kept, json, len); /* NOLINT(bugprone-not-null-terminated-result): an input has no NUL */
    *start = '\n';
    return kept + len + rest;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    struct mutation m = {.seed = seed};
    size_t new_size = size && below(&m, 2) ? mutate_part(&m, (char *)data, size, max_size) : 0;
    mp_arena_free(&m.arena);
    return new_size ? new_size : LLVMFuzzerMutate(data, size, max_size);
}
