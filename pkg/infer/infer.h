// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "infer/settled.h"
#include "references/references.h"
#include "source/documents.h"
#include "validate/validate.h"

/* Turns the references in a model's schemas into relationships. */

enum mp_link_state {
    MP_LINK_NEW,
    MP_LINK_INFERRED,     /* a relationship that inference wrote has it */
    MP_LINK_HAND_WRITTEN, /* another relationship has it */
    MP_LINK_DECLINED,
    MP_LINK_LEFT_OUT, /* it is rare, and no example has it */
    MP_LINK_NO_TARGET,
    MP_LINK_STATES
};

struct mp_paths {
    struct mp_strings *items;
    size_t count;
};

/* One reference of one kind, to one of its targets. */
struct mp_link {
    const char *kind;
    const struct mp_field_reference *reference;
    const char *path;                 /* for people */
    const struct mp_referent *target; /* NULL if it is not known */
    const char *target_name;          /* KIND, MODEL/KIND for one of another model, or "?" */
    const char *entry;                /* its line among the settled references */
    const char *evidence;
    bool is_sure;
    struct mp_paths seen; /* the elements that examples fill */
    enum mp_link_state state;
    const struct mp_definition *by; /* the relationship that has it, or NULL */
    bool is_first_only;             /* it is written for only the first element of each of its arrays */
    bool is_planned;                /* items are to be added for it */
    bool is_written;                /* and they have been */
};

struct mp_links {
    struct mp_link **items;
    size_t count;
};

/* Set `package` and `options`, leave the rest zeroed, and call mp_inference_free() at the end. */
struct mp_inference {
    struct mp_package *package;
    const struct mp_validate_options *options; /* its model index has the other models that may be referred to */

    struct mp_arena arena;
    struct mp_referents referents;
    struct mp_settled settled;
    struct mp_links links; /* by component, and then in the schema's order */
    struct mp_map by_entry;
    struct mp_strings cut_short; /* the kinds whose schemas could not be read to their end */
    struct mp_changes new_files, edits;
    struct mp_map planned_files; /* by their names in findings */
};

/* Finds the links, and their states by what is settled in `folder`, which may be NULL. */
int mp_inference_open(struct mp_inference *inference, const char *folder, struct mp_error *err);
/* Adds what the manifests show. Gives the number of them that are of the model's kinds. */
size_t mp_inference_learn(struct mp_inference *inference, const struct mp_documents *examples);
/* Declines the links that KIND, KIND:PATH or KIND:PATH=TARGET selects. Fails if there is none, or one is written. */
int mp_inference_decline(struct mp_inference *inference, const char *choice, struct mp_error *err);

struct mp_infer_choices {
    size_t elements;
    bool doubtful_too;
    bool declined_too;
};

/* Plans the files, and puts their trees into the package. */
void mp_inference_plan(struct mp_inference *inference, struct mp_infer_choices choices);
/* Validates the package, and appends the errors and warnings of the planned files. */
void mp_inference_review(struct mp_findings *findings, struct mp_inference *inference);
/* The new files appear together, then each edit whole, and the settled references last. */
int mp_inference_write(struct mp_inference *inference, struct mp_error *err);
void mp_inference_free(struct mp_inference *inference);

/* For the files of this package. */

/* The link of that kind, path and target, which is added if there is none. */
struct mp_link *mp_inference_link(struct mp_inference *inference, const char *kind,
                                  const struct mp_field_reference *reference, const struct mp_referent *target);
/* Sets each link's `state` and `by` from the relationships that the package has now. */
void mp_inference_set_states(struct mp_inference *inference);
/* Whether the relationship carries the mark that inference puts on its own. */
bool mp_definition_is_inferred(const struct mp_definition *definition);
#define MP_INFERRED_KEY "inferred"
/* Whether a path, as people type it, is `path` or lies above it. `path` is a link's. */
bool mp_link_path_within(struct mp_arena *arena, const char *path, const char *typed);
