// SPDX-License-Identifier: Apache-2.0
/* One part's name picks a conversation with Meshery or an OCI registry; the parts after it are the replies. */
#include "base/text.h"
#include "fuzz.h"
#include "import/import.h"
#include "import/orphans.h"
#include "import/verify.h"
#include "meshery/browse.h"
#include "meshery/export.h"
#include "oci/image.h"
#include "outside.h"
#include "parts.h"
#include "source/source.h"
#include "validate/validate.h"

#define MODEL_ID "11111111-1111-4111-8111-111111111111"

struct talk {
    struct mp_arena arena;
    struct mp_client *client;
    struct mp_entries files; /* the parts before its name */
    struct mp_error err;
};

static int import_into(struct talk *talk, struct mp_import_session *session, struct mp_package *package) {
    struct mp_import_options options = {.policy = {.replace = true, .prune = true}, .apply.backup_folder = "backups"};
    struct mp_import_outcome outcome;
    mp_validate_errors(session->findings, package, &(struct mp_validate_options){0});
    if (mp_findings_count(session->findings, MP_SEVERITY_ERROR))
        return 0;
    if (mp_import(&outcome, session, package, &options, &talk->err) < 0)
        return -1;
    return mp_orphans_report(session, (struct mp_orphan_policy){0}, &talk->err);
}

static int import_model(struct talk *talk) {
    struct mp_findings findings = {0};
    struct mp_import_session session =
        mp_import_session_start(talk->client, NULL, NULL, &findings, (struct mp_import_session_options){0});
    struct mp_package *package;
    struct mp_catalog *catalog = mp_catalog_from_entries("input", talk->files, &(struct mp_arena){0}, true);
    int rc = mp_catalog_load_only(&package, catalog, &talk->err);
    if (rc == 0)
        rc = import_into(talk, &session, package);
    mp_import_session_free(&session);
    mp_findings_free(&findings);
    mp_package_free(package);
    mp_catalog_free(catalog);
    return rc;
}

static void check_verified(void *context, const struct mp_verified *model) {
    (void)context;
    FUZZ_REQUIRE(model->name && model->version);
}

static int audit(struct talk *talk) {
    struct mp_findings findings = {0};
    struct mp_import_session session =
        mp_import_session_start(talk->client, NULL, NULL, &findings, (struct mp_import_session_options){0});
    struct mp_verify_options options = {.visit = check_verified};
    int rc = mp_verify_registered(&session, (struct mp_model_filter){0}, &options, &talk->err);
    if (rc == 0)
        rc = mp_orphans_report(&session, (struct mp_orphan_policy){.audit = true}, &talk->err);
    mp_import_session_free(&session);
    mp_findings_free(&findings);
    return rc;
}

static int export_model(struct talk *talk) {
    struct mp_package *package;
    size_t lost_icons;
    if (mp_export_load(&package, &lost_icons, talk->client, MODEL_ID, &talk->err) < 0)
        return -1;
    struct mp_entries files = mp_export_files(&talk->arena, package, &(struct mp_export_options){MP_YAML});
    for (size_t i = 0; i < files.count; i++) {
        struct mp_strings segments = mp_text_split(&talk->arena, files.items[i].path, '/');
        FUZZ_REQUIRE(!mp_strings_contain(&segments, "") && !mp_strings_contain(&segments, ".."));
    }
    mp_package_free(package);
    return 0;
}

static int browse(struct talk *talk) {
    for (enum mp_kind kind = MP_KIND_MODEL; kind <= MP_KIND_RELATIONSHIP; kind++) {
        struct mp_rows found;
        struct mp_node *definition;
        if (mp_browse(&found, &talk->arena, talk->client, kind, &(struct mp_browse_filter){.text = "e"},
                      (struct mp_browse_page){0}, &talk->err) < 0)
            return -1;
        struct mp_node *row = mp_node_first(found.rows);
        if (row && mp_browse_definition(&definition, &talk->arena, talk->client, kind, row, &talk->err) < 0)
            return -1;
    }
    return mp_browse_delete(talk->client, MODEL_ID, &talk->err);
}

static int open_source(struct talk *talk, const char *source) {
    struct mp_source_options options = {.username = "user", .password = "password"};
    struct mp_catalog *catalog;
    if (mp_source_open(&catalog, source, &options, &talk->err) < 0)
        return -1;
    fuzz_check_catalog(catalog);
    return 0;
}

static int pull(struct talk *talk) {
    return open_source(talk, "oci://registry.example/acme:v1");
}

static int download(struct talk *talk) {
    return open_source(talk, "https://files.example/acme.tar.gz");
}

static int push(struct talk *talk) {
    struct mp_reference reference = {.host = "registry.example", .repository = "acme", .tag = "v1"};
    struct mp_remote_options options = {.username = "user", .password = "password"};
    struct mp_blob blob = {.media_type = "application/json", .digest = mp_digest_of("{}", 2), .data = "{}", .size = 2};
    struct mp_image image = {.manifest = blob, .config = blob, .layers = {&blob, 1}, .tag = "v1"};
    struct mp_push_result result;
    return mp_remote_push(&result, &image, &reference, false, &options, &talk->err);
}

static const struct {
    const char *name;
    int (*hold)(struct talk *talk);
} conversations[] = {{"import", import_model}, {"export", export_model}, {"browse", browse},    {"audit", audit},
                     {"pull", pull},           {"push", push},           {"download", download}};

void fuzz_reply(const char *data, size_t size) {
    struct mp_server_settings settings = {
        .url = "https://meshery.example", .provider = "Meshery", .token = "secret-token", .credentials = "auth.json"};
    struct talk talk = {.client = mp_client_new(&settings, NULL)};
    struct mp_entries parts = fuzz_parts(&talk.arena, data, size);
    for (size_t first = 0; first < parts.count && !fuzz_outside.replies.items; first++)
        for (size_t i = 0; i < MP_COUNT(conversations); i++)
            if (mp_text_equal(parts.items[first].path, conversations[i].name)) {
                talk.files = fuzz_files(&talk.arena, (struct mp_entries){parts.items, first});
                fuzz_outside.replies = (struct mp_entries){parts.items + first + 1, parts.count - first - 1};
                fuzz_ok(conversations[i].hold(&talk), &talk.err);
            }
    fuzz_outside = (struct fuzz_outside){0};
    mp_client_free(talk.client);
    mp_arena_free(&talk.arena);
}
