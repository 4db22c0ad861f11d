// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>

/* How authors of APIs write references. Every list ends with NULL. */

/* A built-in kind that a field's name alone can point to. */
struct mp_built_in_convention {
    const char *kind;
    const char *const *aliases; /* other words for it at the end of a field's name */
    /* Phrases that show a plain string of that name to be a reference, and not the thing itself or its namesake. */
    const char *const *confirmations;
    bool is_distinct; /* outside Kubernetes, few things have its name */
};

/* A field whose name does not give its kinds. */
struct mp_field_convention {
    const char *field;
    const char *const *kinds; /* the first is meant where `kind` is left out */
    bool needs_kind;          /* without a `kind` beside the name, it may be anything */
    const char *parent;       /* if given, the name of the field above must end so */
    const char *sibling;      /* if given, it must stand beside the field */
};

struct mp_conventions {
    /* Names of fields, and their endings. */
    const char *const *reference_endings; /* say that the field is a reference */
    const char *const *name_endings;      /* say that a string is a name */
    const char *const *filler_endings;    /* may stand between a kind and one of those */
    const char *const *wrappers;          /* the only member of a reference, which holds the name */
    const char *const *members;           /* what a reference may have beside `name` */
    const char *const *managed_members;   /* show a reference to a resource that is managed outside the cluster */
    const char *const *managed_fields;    /* in `spec`, show that the component stands for such a resource */
    const char *const *skipped;           /* hold no references */
    const char *const *ports;             /* beside a name, show that a Service is meant */
    const char *const *probes;            /* have a port and a `service` that is no object */
    const char *const *volume_members;    /* an object with all of these is a pod's volume */
    const char *const *common_volumes;
    const char *const *rare_containers;
    const char *const *credentials; /* parts of names of what is kept in a Secret */
    const char *const *subjects;    /* call the object that a kind such as DiskBackup is about */
    const char *cluster_prefix;     /* before a kind, names its twin without a namespace */
    /* Phrases of descriptions, in lower case. */
    const char *const *referent_phrases; /* describe the `name` of a reference */
    const char *const *leads;            /* come shortly before the kind that is referred to */
    const char *const *plain_leads;      /* those of them that can only mean an object */
    const char *const *lead_breaks;      /* words that end the reach of a lead */
    const char *const *object_nouns;     /* follow a kind */
    const char *const *part_nouns;       /* after a kind, show that only a part of it is meant */
    const char *const *default_leads;    /* come before the kind that is meant by default */
    const char *const *example_leads;    /* what follows is only an example */
    const char *const *foreign_phrases;  /* show that something outside Kubernetes is named */
    const struct mp_built_in_convention *built_ins;
    const struct mp_field_convention *fields;
};

extern const struct mp_conventions mp_conventions;
