// SPDX-License-Identifier: Apache-2.0
/* The parts are a user's files: mesheryctl's config and token, Docker's config, a baseline and meshpack.yaml. */
#include "base/text.h"
#include "findings/baseline.h"
#include "fuzz.h"
#include "http/url.h"
#include "meshery/settings.h"
#include "oci/credentials.h"
#include "outside.h"
#include "parts.h"
#include "source/fetch.h"
#include "source/project.h"

#include <stdlib.h>
#include <string.h>

static void read_meshery_config(struct mp_arena *arena, const char *server, const char *context) {
    struct mp_server_choice choice = {.server = server, .context = context, .home = "home"};
    struct mp_server_settings settings = {0};
    struct mp_error err = {0};
    if (!fuzz_ok(mp_server_settings_resolve(&settings, arena, &choice, &err), &err))
        return;
    FUZZ_REQUIRE(mp_url_origin(arena, settings.url));
    FUZZ_REQUIRE(!strpbrk(settings.token, ";\r\n") && !strpbrk(settings.provider, ";\r\n"));
}

static void read_docker_config(struct mp_arena *arena, const char *host) {
    struct mp_credentials found;
    struct mp_error err = {0};
    if (fuzz_ok(mp_credentials_find(&found, arena, host, &err), &err))
        FUZZ_REQUIRE(found.origin || !(found.username || found.identity_token || found.registry_token));
}

static void read_baseline(void) {
    struct mp_baseline *baseline = NULL;
    struct mp_findings findings = {0};
    struct mp_error err = {0};
    if (!fuzz_ok(mp_baseline_load(&baseline, "baseline.json", false, &err), &err))
        return;
    mp_baseline_cover(baseline, ".");
    mp_baseline_report_stale(&findings, baseline, &(struct mp_strings){0});
    mp_findings_free(&findings);
    mp_baseline_free(baseline);
}

static void read_project(struct mp_arena *arena) {
    struct mp_settings settings;
    struct mp_error err = {0};
    if (!fuzz_ok(mp_project_read(&settings, arena, "meshpack.yaml", &err), &err))
        return;
    for (size_t i = 0; i < settings.count; i++) {
        const struct mp_setting *setting = &settings.items[i];
        FUZZ_REQUIRE(mp_project_has_key(setting->key, setting->is_list) && *setting->value);
        if (mp_text_equal(setting->key, "with") || mp_text_equal(setting->key, "baseline"))
            FUZZ_REQUIRE(!mp_source_is_remote(setting->value) && !mp_text_equal(setting->value, "-"));
    }
}

void fuzz_config(const char *data, size_t size) {
    struct mp_arena arena = {0};
    fuzz_outside.files = fuzz_parts(&arena, data, size);
    if (!mp_text_equal(getenv("DOCKER_CONFIG"), "home/.docker"))
        setenv("DOCKER_CONFIG", "home/.docker", 1);
    read_meshery_config(&arena, NULL, NULL);
    read_meshery_config(&arena, "https://meshery.example/", "remote");
    read_docker_config(&arena, "registry.example");
    read_docker_config(&arena, "docker.io");
    read_baseline();
    read_project(&arena);
    fuzz_outside = (struct fuzz_outside){0};
    mp_arena_free(&arena);
}
