// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli.h"
#include "generate/generate.h"
#include "infer/infer.h"

/* What the commands that infer relationships, or edit them, share. */

extern const struct mp_option mp_element_options[]; /* --elements */

int mp_cli_elements(size_t *out, const struct mp_cli *cli, struct mp_error *err);
/* Loads the model in a folder and finds its links. Call mp_cli_close_inference() whether or not it succeeds. */
int mp_cli_open_inference(struct mp_inference *inference, struct mp_cli *cli, const char *folder, struct mp_error *err);
void mp_cli_close_inference(struct mp_inference *inference);
/* Plans the relationships, and with `write` writes them unless they have failing findings. */
int mp_cli_infer(struct mp_cli *cli, struct mp_inference *inference, struct mp_infer_choices choices, bool write,
                 struct mp_error *err);
/* After `generate` has passed: names the references that an update brought, and acts on --infer. */
int mp_cli_follow_generations(struct mp_cli *cli, struct mp_generations models, struct mp_error *err);
/* Adds a link to a list of the JSON report. */
void mp_cli_report_link(struct mp_cli *cli, const char *list, const struct mp_link *link);
/* Such as "3 references in 2 files"; NULL if nothing is planned. */
const char *mp_cli_planned_text(struct mp_cli *cli, const struct mp_inference *inference);
const char *mp_link_state_text(const struct mp_link *link);
