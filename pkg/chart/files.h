// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "chart/template.h"
#include "source/documents.h"

#define MP_CHART_REQUIREMENTS "requirements.yaml" /* where older charts list their dependencies */

/* A chart or one of its subcharts. */
struct mp_chart {
    const char *folder; /* within the outermost chart: "", or ending with a slash */
    const char *name, *version, *description;
    const char *scope; /* what its values start with for --set: "", or such as "crds." */
    const struct mp_chart *parent;
    const struct mp_node *dependencies;
};

enum mp_chart_role {
    MP_CHART_CRDS,     /* under crds/ */
    MP_CHART_TEMPLATE, /* under templates/ */
    MP_CHART_OTHER,
};

struct mp_chart_file {
    struct mp_entry entry; /* its path is within the outermost chart, where a packed subchart is a folder */
    const char *display;
    const struct mp_chart *chart;
    const char *path; /* within `chart` */
    enum mp_chart_role role;

    /* What the search for CRDs finds out. */
    struct mp_template template;
    const struct mp_chart_file *loader; /* a template that reads it through .Files */
    bool is_rendered;                   /* helm must say what it gives */
    size_t cause_line;                  /* of what makes helm necessary, if that is in this file */
    const char *cause;
};

/* A chart in memory with all its subcharts, which follow their parents. Zeroed, it is empty. */
struct mp_chart_files {
    struct mp_arena arena;
    const char *display;
    MP_VEC(struct mp_chart *) charts;
    MP_VEC(struct mp_chart_file *) files;
};

/* Loads the chart in `folder` of a source ("" for its top), without what .helmignore names. */
int mp_chart_files_load(struct mp_chart_files *out, const struct mp_source_files *source, const char *folder,
                        struct mp_error *err);
/* The subchart that an item of a chart's `dependencies` names, or NULL if it is not there. */
const struct mp_chart *mp_chart_dependency(const struct mp_chart_files *files, const struct mp_chart *parent,
                                           const struct mp_node *dependency);
