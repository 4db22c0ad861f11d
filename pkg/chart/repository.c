// SPDX-License-Identifier: Apache-2.0
/* Finds and downloads a chart in a Helm repository or an OCI registry. */
#include "chart/repository.h"

#include "base/fs.h"
#include "base/text.h"
#include "base/version.h"
#include "crd/rules.h"
#include "http/url.h"

#include <string.h>

enum { MOST_VERSIONS_SHOWN = 8 };

static const char *without_v(const char *version) {
    return version + (*version == 'v');
}

static int choose_version(const char **out, struct mp_arena *arena, struct mp_strings versions, const char *name,
                          const char *wanted, struct mp_error *err) {
    *out = wanted;
    if (wanted && mp_strings_contain(&versions, wanted))
        return 0;
    mp_semver_sort_newest_first(versions);
    for (size_t i = 0; i < versions.count; i++) {
        *out = versions.items[i];
        bool is_release = (*out)[strcspn(*out, "-+_")] != '-';
        if (wanted ? mp_text_equal(without_v(*out), without_v(wanted)) : is_release)
            return 0;
    }
    if (wanted)
        mp_error_format(err, MP_ERR_USAGE, "the chart %s has no version %s", name, wanted);
    else
        mp_error_format(err, MP_ERR_USAGE, "the chart %s has no version that is not a pre-release", name);
    if (versions.count > MOST_VERSIONS_SHOWN)
        versions.count = MOST_VERSIONS_SHOWN;
    return mp_error_help(err, "give --chart-version one of its versions; the newest are %s",
                         mp_text_join(arena, &versions, ", "));
}

int mp_chart_choose(const struct mp_node **out, struct mp_arena *arena, const struct mp_node *index, const char *name,
                    const char *version, struct mp_error *err) {
    const struct mp_node *charts = mp_node_get(index, "entries"), *releases = mp_node_get(charts, name);
    if (!mp_node_is(charts, MP_OBJECT)) {
        mp_error_format(err, MP_ERR_INVALID, "it has no `entries`, so it is no index of a Helm repository");
        return mp_error_help(err, "give --repo the URL that `helm repo add` takes");
    }
    if (!mp_node_count(releases)) {
        struct mp_nearest nearest = {.word = name};
        MP_FOR_EACH (chart, charts)
            mp_nearest_offer(&nearest, chart->key);
        mp_error_format(err, MP_ERR_USAGE, "it lists no chart called %s", name);
        if (nearest.best)
            return mp_error_help(err, "did you mean %s?", nearest.best);
        return mp_error_help(err, "with --repo, give --from the chart's name, as `helm search repo` lists it");
    }
    struct mp_strings versions = {0};
    MP_FOR_EACH (release, releases)
        MP_PUSH(arena, &versions, mp_node_string(release, "version"));
    if (choose_version(&version, arena, versions, name, version, err) < 0)
        return -1;
    *out = releases->first;
    while (!mp_text_equal(mp_node_string(*out, "version"), version))
        *out = (*out)->next;
    return 0;
}

/* `helm push` tags a chart with its version, in which _ stands for +, and never with `latest`. */
static int fetch_from_registry(struct mp_fetched *out, struct mp_arena *arena, const char *source, const char *version,
                               const struct mp_source_options *options, struct mp_error *err) {
    struct mp_reference reference;
    if (mp_reference_parse(&reference, arena, source, err) < 0)
        return -1;
    char *tag = version ? mp_arena_strdup(arena, version) : NULL;
    if (tag && strchr(tag, '+'))
        *strchr(tag, '+') = '_';
    if (tag && reference.tag && !mp_text_equal(tag, reference.tag)) {
        mp_error_format(err, MP_ERR_USAGE, "%s names another version than --chart-version", source);
        return mp_error_help(err, "give only one of the two");
    }
    if (!reference.tag && !reference.digest.text[0]) {
        struct mp_remote_options remote = mp_source_remote_options(options);
        struct mp_strings tags = mp_remote_tags(arena, &reference, &remote);
        reference.tag = tag;
        bool has_choice = tags.count && (tag || !mp_strings_contain(&tags, "latest"));
        if (has_choice && choose_version(&reference.tag, arena, tags, source, tag, err) < 0 && !tag)
            return -1;
        /* The list may be only a first page, so the registry has the last word on a tag. */
        if (tag && !mp_text_equal(without_v(reference.tag), without_v(tag)))
            reference.tag = tag;
    }
    return mp_source_fetch(out, mp_reference_text(arena, &reference), options, err);
}

static int check_digest(const struct mp_fetched *chart, const struct mp_node *release, struct mp_findings *findings,
                        struct mp_error *err) {
    const struct mp_node *digest = mp_node_get(release, "digest");
    if (mp_node_is_blank(digest)) {
        mp_findings_add(findings, &mp_rule_chart_unverified, mp_at_name(chart->display),
                        "the repository's index lists no digest for this chart");
        mp_findings_help(findings, "`helm repo index` writes one");
        return 0;
    }
    const char *listed = digest->plain ? digest->plain : digest->text;
    struct mp_digest found = mp_digest_of(mp_buffer_text(&chart->bytes), chart->bytes.len);
    if (mp_text_equal_nocase(listed, mp_digest_hex(&found)) || mp_text_equal_nocase(listed, found.text))
        return 0;
    mp_error_format(err, MP_ERR_INVALID, "wrong digest: %s has the digest %s, but the index lists %.80s",
                    chart->display, mp_digest_hex(&found), listed);
    return mp_error_help(err, "the download or the repository is damaged; try again, or tell its owners");
}

static int fetch_release(struct mp_fetched *out, struct mp_arena *arena, const char *index_url,
                         const struct mp_node *release, const struct mp_source_options *options,
                         struct mp_findings *findings, struct mp_error *err) {
    const char *listed = mp_node_text(mp_node_first(mp_node_get(release, "urls")), "");
    if (mp_text_starts_with(listed, "oci://")) {
        /* The user's password is not for a registry that the index chose. */
        struct mp_source_options anonymous = *options;
        anonymous.username = NULL;
        anonymous.password = NULL;
        if (fetch_from_registry(out, arena, listed, mp_node_string(release, "version"), &anonymous, err) < 0)
            return -1;
        /* Its digest is that of the chart's layer. */
        const struct mp_image *image = out->archive.image;
        struct mp_fetched layer = {.display = out->display};
        if (image)
            layer.bytes = (struct mp_buffer){(char *)image->layers.items[0].data, image->layers.items[0].size};
        return check_digest(&layer, release, findings, err);
    }
    const char *url = *listed ? mp_url_resolve(arena, index_url, listed) : NULL;
    if (!url)
        return mp_error_set(err, MP_ERR_INVALID, "%s lists no http or https URL for this version",
                            mp_url_display(arena, index_url));
    return mp_source_fetch(out, url, options, err) < 0 ? -1 : check_digest(out, release, findings, err);
}

static int fetch_from_index(struct mp_fetched *out, struct mp_arena *arena, const char *repository, const char *name,
                            const char *version, const struct mp_source_options *options, struct mp_findings *findings,
                            struct mp_error *err) {
    size_t end = strcspn(repository, "?#"), len = end;
    while (repository[len - 1] == '/')
        len--;
    const char *folder = mp_arena_strndup(arena, repository, len);
    const char *url = mp_text_ends_with(folder, "/index.yaml")
                          ? repository
                          : mp_arena_printf(arena, "%s/index.yaml%s", folder, repository + end);
    struct mp_fetched index;
    struct mp_doc *doc = NULL;
    const struct mp_node *release = NULL;
    int rc = mp_source_fetch(&index, url, options, err);
    if (rc == 0) {
        doc = mp_doc_parse_named(NULL, mp_buffer_text(&index.bytes), index.bytes.len);
        if (doc->error.message && !index.is_web_page)
            rc = mp_doc_check(doc, index.display, err);
        else if (mp_chart_choose(&release, arena, mp_doc_root(doc), name, version, err) < 0)
            rc = mp_error_wrap(err, "%s", index.display);
        else
            rc = fetch_release(out, arena, url, release, options, findings, err);
    }
    mp_doc_free(doc);
    mp_fetched_free(&index);
    return rc;
}

int mp_chart_fetch(struct mp_fetched *out, const char *repository, const char *name, const char *version,
                   const struct mp_source_options *options, struct mp_findings *findings, struct mp_error *err) {
    struct mp_arena arena = {0};
    int rc;
    *out = (struct mp_fetched){0};
    if (!repository) {
        rc = fetch_from_registry(out, &arena, name, version, options, err);
    } else if (mp_text_starts_with(repository, "oci://")) {
        rc = fetch_from_registry(out, &arena, mp_path_join(&arena, repository, name), version, options, err);
    } else if (mp_url_is_http(repository)) {
        rc = fetch_from_index(out, &arena, repository, name, version, options, findings, err);
    } else {
        mp_error_format(err, MP_ERR_USAGE, "--repo is no http, https or oci:// URL");
        rc = mp_error_help(err, "give it the URL that `helm repo list` shows");
    }
    mp_arena_adopt(&out->arena, &arena);
    return rc;
}
