// SPDX-License-Identifier: Apache-2.0
/* Decides which version of a model each of its icon files belongs to. */
#include "import/shared_icons.h"

#include "base/text.h"
#include "base/version.h"
#include "meshery/icons.h"

struct claim {
    const char *version;
    const char *text;
};

static const char *keep_text(struct mp_shared_icons *icons, struct mp_arena *arena, const char *text) {
    const char *kept = mp_map_get(&icons->texts, text);
    if (!kept) {
        kept = mp_arena_strdup(arena, text);
        mp_map_put(arena, &icons->texts, kept, kept);
    }
    return kept;
}

void mp_shared_icons_add(struct mp_shared_icons *icons, struct mp_arena *arena, const struct mp_package *package) {
    struct mp_arena scratch = {0};
    struct mp_package_icons own = mp_icons_list(&scratch, package);
    const char *version = mp_arena_strdup(arena, package->version);
    for (size_t i = 0; i < own.count; i++) {
        struct claim *claim = mp_map_get(&icons->files, own.items[i].file);
        if (!claim) {
            claim = mp_arena_alloc(arena, 1, sizeof *claim);
            mp_map_put(arena, &icons->files, mp_arena_strdup(arena, own.items[i].file), claim);
        }
        if (!claim->version || mp_semver_compare(version, claim->version) > 0)
            *claim = (struct claim){version, keep_text(icons, arena, own.items[i].value->text)};
    }
    mp_arena_free(&scratch);
}

bool mp_shared_icons_owns(const struct mp_shared_icons *icons, const char *file, const char *version) {
    const struct claim *claim = mp_map_get(&icons->files, file);
    return !claim || mp_text_equal(claim->version, version);
}

void mp_shared_icons_update(const struct mp_shared_icons *icons, struct mp_package *package) {
    struct mp_package_icons own = mp_icons_list(&package->arena, package);
    for (size_t i = 0; i < own.count; i++) {
        const struct mp_package_icon *icon = &own.items[i];
        const struct claim *claim = mp_map_get(&icons->files, icon->file);
        if (mp_shared_icons_owns(icons, icon->file, package->version) || mp_text_equal(claim->text, icon->value->text))
            continue;
        mp_node_assign(icon->value, mp_node_new_string(&package->arena, claim->text));
        icon->owner->rewrite = true;
    }
}
