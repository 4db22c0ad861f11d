// SPDX-License-Identifier: Apache-2.0
/* Describes the rules that stop an edit. */
#include "author/rules.h"

const struct mp_rule mp_rule_file_in_the_way = {
    .id = "file-in-the-way",
    .severity = MP_SEVERITY_ERROR,
    .summary = "A conversion that would overwrite another file",
    .reason = "`convert -o` gives a file the ending of its new format, and a file of that name is already there. "
              "Nothing of that model is converted.",
};

const struct mp_rule mp_rule_guessed_annotation = {
    .id = "guessed-annotation",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A new relationship that found no field for the name",
    .reason = "`relationship new` was given no --copy, and the schema has no field that refers to the other kind. The "
              "name goes to an annotation instead, which no real manifest has.",
};

const struct mp_rule *const mp_author_rules[] = {&mp_rule_file_in_the_way, &mp_rule_guessed_annotation, NULL};
