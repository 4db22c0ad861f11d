// SPDX-License-Identifier: Apache-2.0
/* Finds the kind that a field's description points to. */
#include "base/text.h"
#include "references/candidate.h"

#include <string.h>

enum {
    MAX_KIND_WORDS = 5, /* that prose takes to spell one kind */
    LEAD_REACH = 5,     /* words from a lead such as "name of" to the kind */
};

/* A kind in a text. */
struct mention {
    const struct mp_referent *kind;
    size_t words;
    bool is_exact; /* spelt as the kind is, or as its plural */
};

static struct mention mention_at(const struct mp_candidate *candidate, const struct mp_strings *words, size_t at) {
    for (size_t count = words->count - at < MAX_KIND_WORDS ? words->count - at : MAX_KIND_WORDS; count; count--) {
        const char *key = mp_words_key(candidate->arena, words, at, count);
        const struct mp_referent *kind =
            mp_candidate_choose(candidate, mp_referents_at(candidate->arena, &candidate->referents->by_name, key));
        if (kind)
            return (struct mention){kind, count, !strncmp(words->items[at], kind->kind, strlen(kind->kind) - 1)};
    }
    return (struct mention){0};
}

static const char *word_at(const struct mp_candidate *candidate, const struct mp_strings *words, size_t at) {
    return at < words->count ? mp_text_lower(candidate->arena, words->items[at]) : "";
}

/* Prose in lower case means a kind only where nothing else has that name, or where it takes several words. */
static bool is_sure_of(const struct mp_candidate *candidate, struct mention mention, const char *next) {
    const struct mp_built_in_convention *built_in = mp_built_in_convention(mention.kind);
    bool is_itself = !strcmp(mention.kind->kind, candidate->holder);
    bool is_one_word = mp_words_of_name(candidate->arena, mention.kind->kind).count == 1;
    if (candidate->form == MP_FIELD_NAMED)
        return mention.is_exact && (built_in ? built_in->is_distinct : !is_itself && !is_one_word);
    if ((built_in && built_in->is_distinct) || mp_text_in(next, mp_conventions.object_nouns))
        return candidate->form != MP_FIELD_TEXT || mention.is_exact || built_in;
    if (is_itself && candidate->form != MP_FIELD_STATED)
        return false;
    if (candidate->form == MP_FIELD_STATED)
        return mention.is_exact || mention.words > 1 || !strcmp(mention.kind->group, candidate->group);
    return mention.is_exact && (candidate->form != MP_FIELD_TEXT || !is_one_word);
}

static struct mp_judgement after_lead(const struct mp_candidate *candidate, const char *text, size_t lead_words) {
    struct mp_strings words = mp_words_of_text(candidate->arena, text);
    for (size_t at = lead_words; at < words.count && at < lead_words + LEAD_REACH; at++) {
        const char *word = word_at(candidate, &words, at), *next = word_at(candidate, &words, at + 1);
        /* "A reference to a key in a Secret" goes on; "the name of the key in the Secret" names the key. */
        if (candidate->has_key && !strcmp(word, "key") && mp_text_in(next, mp_conventions.lead_breaks)) {
            lead_words = ++at;
            continue;
        }
        if (mp_text_in(word, mp_conventions.lead_breaks))
            break;
        struct mention mention = mention_at(candidate, &words, at);
        next = word_at(candidate, &words, at + mention.words);
        if (!mention.kind || (mp_text_in(next, mp_conventions.part_nouns) && !candidate->has_key))
            continue;
        /* Of two kinds in a row, the first only describes the second. */
        if (mention_at(candidate, &words, at + mention.words).kind && !mp_text_in(next, mp_conventions.object_nouns) &&
            !candidate->has_key)
            continue;
        bool is_sure = is_sure_of(candidate, mention, next);
        /* "The name of the Widget", in a Widget, is its title. */
        if (!is_sure && !candidate->is_object && !strcmp(mention.kind->kind, candidate->holder))
            break;
        return mp_judgement_of(candidate, mention.kind, "description", is_sure);
    }
    return (struct mp_judgement){0};
}

struct mp_judgement mp_judgement_by_sentence(const struct mp_candidate *candidate, const char *sentence) {
    struct mp_judgement verdict = {0};
    const char *first = mp_find_phrase(sentence, mp_conventions.leads);
    for (const char *const *lead = mp_conventions.leads; first && *lead && !verdict.is_sure; lead++) {
        /* A later lead in a string's description is about something else. */
        const char *at = strcasestr(sentence, *lead);
        if (!at || (at != first && !candidate->is_object))
            continue;
        struct mp_judgement found = after_lead(candidate, at, mp_words_of_text(candidate->arena, *lead).count);
        if (found.is_sure || !verdict.evidence)
            verdict = found;
    }
    if (candidate->form != MP_FIELD_STATED && mp_find_phrase(sentence, mp_conventions.foreign_phrases))
        verdict.is_sure = false;
    return verdict;
}

/* The kind of exactly that name, in a group whose first label is `label` if that is given. */
static const struct mp_referent *stated_kind(const struct mp_candidate *candidate, const char *kind,
                                             const char *label) {
    const char *key = mp_text_lower(candidate->arena, mp_arena_printf(candidate->arena, "%s%s", label, kind));
    struct mp_referent_list kinds = mp_referents_at(candidate->arena, &candidate->referents->by_name, key), exact = {0};
    for (size_t i = 0; i < kinds.count; i++)
        if (!strcmp(kinds.items[i]->kind, kind))
            MP_PUSH(candidate->arena, &exact, kinds.items[i]);
    return mp_candidate_choose(candidate, exact);
}

static bool is_capitalised(const char *word) {
    return *word >= 'A' && *word <= 'Z';
}

struct mp_judgement mp_judgement_by_statement(const struct mp_candidate *candidate, const char *text) {
    if (!strstr(text, "populate") && !strpbrk(text, "`/"))
        return (struct mp_judgement){0};
    struct mp_strings words = mp_words_of_text(candidate->arena, text);
    for (size_t i = 0; i + 1 < words.count; i++) {
        const char *kind = words.items[i], *next = words.items[i + 1];
        if (!is_capitalised(kind))
            continue;
        /* "Reference to a KIND in GROUP to populate FIELD." */
        if (i + 4 < words.count && !strcmp(next, "in") && !strcmp(words.items[i + 4], "populate"))
            return mp_judgement_of(candidate, stated_kind(candidate, kind, words.items[i + 2]), "description", true);
        /* "a `KIND` resource" and "a GROUP/KIND resource" */
        if (strcmp(next, "resource") != 0)
            continue;
        if (strstr(text, mp_arena_printf(candidate->arena, "`%s`", kind)) ||
            strstr(text, mp_arena_printf(candidate->arena, "/%s", kind)))
            return mp_judgement_of(candidate, stated_kind(candidate, kind, ""), "description", true);
    }
    return (struct mp_judgement){0};
}

struct mp_referent_list mp_kinds_spelt_in(const struct mp_candidate *candidate, const char *text) {
    const char *examples = mp_find_phrase(text, mp_conventions.example_leads);
    if (examples)
        text = mp_arena_strndup(candidate->arena, text, (size_t)(examples - text));
    struct mp_strings words = mp_words_of_text(candidate->arena, text);
    struct mp_referent_list kinds = {0};
    for (size_t i = 0; i < words.count; i++) {
        struct mp_strings word = {&words.items[i], 1};
        struct mention mention = is_capitalised(*word.items) ? mention_at(candidate, &word, 0) : (struct mention){0};
        if (mention.is_exact && strcmp(mention.kind->kind, candidate->holder) != 0)
            mp_referent_list_add(candidate->arena, &kinds, mention.kind);
    }
    return kinds;
}
