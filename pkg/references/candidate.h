// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "jsonschema/node.h"
#include "references/conventions.h"
#include "references/words.h"

/* How plainly a field's form says that it is a reference. */
enum mp_reference_form {
    MP_FIELD_TEXT,   /* any string */
    MP_FIELD_NAME,   /* a string that is called a name */
    MP_FIELD_NAMED,  /* an object with a `name` among other things */
    MP_FIELD_SHAPED, /* an object with nothing but a reference's members */
    MP_FIELD_STATED, /* an object or a string that is called a reference */
};

/* A field that may be a reference, with all that its schema says of it. Absent text is "". */
struct mp_candidate {
    struct mp_arena *arena; /* for scratch work */
    const struct mp_referents *referents;
    const char *holder, *group; /* the kind and API group that it is a field of */
    const char *name, *parent_name;
    struct mp_strings stem; /* the words of its name, without an ending such as Ref */
    enum mp_reference_form form;
    bool is_object, is_list;
    bool is_managed;    /* it names a resource that is managed outside the cluster, and so no built-in kind */
    bool has_key;       /* beside the name */
    bool has_port;      /* likewise */
    bool kind_optional; /* of the field `kind` */
    const struct mp_schema_node *kind; /* the field beside the name, or NULL */
    const struct mp_schema_node *parent;
    const char *description;
    const char *name_description;    /* of the member that holds the name */
    const char *key_description;     /* of `key` */
    const char *outside_description; /* of the field that takes an outside identifier instead */
};

/* The kinds that a candidate refers to. It has no `evidence` if nothing speaks for a reference. */
struct mp_judgement {
    struct mp_referent_list targets;
    const char *evidence;
    bool is_sure;
    const char *default_kind;
};

struct mp_judgement mp_candidate_judge(const struct mp_candidate *candidate);

/* The sources of evidence. */
struct mp_judgement mp_judgement_by_name(const struct mp_candidate *candidate);
/* The kind that the holder is named after, as a DiskSnapshot is after Disk, for a field such as targetRef. */
struct mp_judgement mp_judgement_by_holder(const struct mp_candidate *candidate);
/* A description that gives the kind in a generator's fixed words. It has no target if that kind is not known. */
struct mp_judgement mp_judgement_by_statement(const struct mp_candidate *candidate, const char *text);
/* A sentence such as "the name of a Secret". */
struct mp_judgement mp_judgement_by_sentence(const struct mp_candidate *candidate, const char *sentence);
/* Every kind that a text spells exactly, before it turns to examples. */
struct mp_referent_list mp_kinds_spelt_in(const struct mp_candidate *candidate, const char *text);

/* Which of the kinds of one name the candidate would mean, or NULL. */
const struct mp_referent *mp_candidate_choose(const struct mp_candidate *candidate, struct mp_referent_list kinds);
/* NULL unless it is a built-in kind that a name can point to. */
const struct mp_built_in_convention *mp_built_in_convention(const struct mp_referent *referent);
/* Whether it is Kubernetes' Secret or ConfigMap. */
bool mp_referent_has_keys(const struct mp_referent *referent);
struct mp_judgement mp_judgement_of(const struct mp_candidate *candidate, const struct mp_referent *target,
                                    const char *evidence, bool is_sure);
/* Does nothing for NULL, or for a kind that the list has. */
void mp_referent_list_add(struct mp_arena *arena, struct mp_referent_list *list, const struct mp_referent *referent);
