// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>

/* A regular expression as Go's RE2 reads it, matched anywhere in a text, in time linear in that text. */
struct mp_pattern;

/* Whether the expression has no special character, so that matching it is strstr(). */
bool mp_pattern_is_literal(const char *expression);
/* Why RE2 cannot read the expression (static text, such as "a look-ahead or look-behind"), or NULL if it can. */
const char *mp_pattern_problem(const char *expression);

/* NULL if RE2 cannot read it. The caller calls mp_pattern_free(). */
struct mp_pattern *mp_pattern_new(const char *expression);
/*
 * Safe from several threads. A NULL pattern matches nothing. One that must follow more than 1,024 alternatives at once
 * is too costly to decide, and is taken to match, so that no fault is reported on a guess.
 */
bool mp_pattern_matches(const struct mp_pattern *pattern, const char *text);
void mp_pattern_free(struct mp_pattern *pattern);

/* All three steps, for a single use. */
bool mp_pattern_search(const char *expression, const char *text);
