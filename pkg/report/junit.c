// SPDX-License-Identifier: Apache-2.0
/* Writes JUnit XML: a suite for each model and a case for each thing checked, so that CI shows what passed too. */
#include "base/map.h"
#include "base/text.h"
#include "report/report.h"

struct findings {
    const struct mp_finding **items;
    size_t count;
    bool has_case;
};

/* The lines at which the cases of one file start. */
struct starts {
    size_t *items;
    size_t count;
    bool sorted;
};

struct test_case {
    const char *name, *file;
    const struct findings *findings;
    const struct mp_error *error;
};

struct suite {
    const char *name;
    MP_VEC(struct test_case) cases;
    size_t failures, errors;
};

struct suites {
    struct mp_arena arena;
    const struct mp_report *report;
    MP_VEC(struct suite *) list;
    struct mp_map by_name, findings_by_case;
    struct mp_map starts_by_file;
    size_t tests, failures, errors;
};

static const struct mp_finding *first_failing(const struct mp_report *report, const struct findings *findings) {
    for (size_t i = 0; findings && i < findings->count; i++)
        if (findings->items[i]->severity == MP_SEVERITY_ERROR ||
            (report->strict && findings->items[i]->severity == MP_SEVERITY_WARNING))
            return findings->items[i];
    return NULL;
}

static int by_line(const void *left, const void *right) {
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

/* The line of the case that a line of the file belongs to. */
static size_t start_of(struct suites *suites, const char *file, size_t line) {
    struct starts *starts = mp_map_get(&suites->starts_by_file, file);
    if (!starts)
        return 0;
    if (!starts->sorted)
        mp_sort(starts->items, starts->count, sizeof *starts->items, by_line);
    starts->sorted = true;
    size_t low = 0, high = starts->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (starts->items[middle] <= line)
            low = middle;
        else
            high = middle;
    }
    return starts->items[low];
}

static struct findings *findings_of(struct suites *suites, const char *file, size_t line) {
    const char *key = mp_arena_printf(&suites->arena, "%zu:%s", start_of(suites, file, line), file);
    return mp_map_ensure(&suites->arena, &suites->findings_by_case, key, sizeof(struct findings));
}

static void add_case(struct suites *suites, const char *suite_name, struct test_case test) {
    struct suite *suite = mp_map_get(&suites->by_name, suite_name);
    if (!suite) {
        suite = mp_arena_alloc(&suites->arena, 1, sizeof *suite);
        suite->name = suite_name;
        mp_map_put(&suites->arena, &suites->by_name, suite_name, suite);
        MP_PUSH(&suites->arena, &suites->list, suite);
    }
    MP_PUSH(&suites->arena, &suite->cases, test);
    suites->tests++;
    if (first_failing(suites->report, test.findings)) {
        suite->failures++;
        suites->failures++;
    }
    if (test.error) {
        suite->errors++;
        suites->errors++;
    }
}

static void add_file_case(struct suites *suites, struct mp_report_case test) {
    struct findings *findings = findings_of(suites, test.file, test.line);
    findings->has_case = true;
    add_case(suites, test.suite, (struct test_case){.name = test.name, .file = test.file, .findings = findings});
}

/* A finding about no listed case gets a case of its own, and so does a run that failed otherwise. */
static void gather(struct suites *suites) {
    static const struct mp_error failed = {MP_ERR_INVALID, "the check failed", ""};
    const struct mp_report *report = suites->report;
    for (size_t i = 0; i < report->case_count; i++) {
        struct starts *starts =
            mp_map_ensure(&suites->arena, &suites->starts_by_file, report->cases[i].file, sizeof *starts);
        MP_PUSH(&suites->arena, starts, report->cases[i].line);
    }
    for (size_t i = 0; i < report->finding_count; i++) {
        struct findings *findings = findings_of(suites, report->findings[i]->file, report->findings[i]->line);
        MP_PUSH(&suites->arena, findings, report->findings[i]);
    }
    for (size_t i = 0; i < report->case_count; i++)
        add_file_case(suites, report->cases[i]);
    for (size_t i = 0; i < report->finding_count; i++) {
        const char *file = report->findings[i]->file;
        if (!findings_of(suites, file, report->findings[i]->line)->has_case)
            add_file_case(suites, (struct mp_report_case){"meshpack", *file ? file : report->command, file});
    }
    const struct mp_error *error = report->failure;
    if (!error && !report->ok && !suites->failures)
        error = &failed;
    if (error || !suites->tests)
        add_case(suites, "meshpack", (struct test_case){.name = report->command, .file = "", .error = error});
}

static void write_attribute(struct mp_buffer *out, const char *name, const char *value) {
    mp_buffer_printf(out, " %s=\"", name);
    mp_text_add_xml(out, value);
    mp_buffer_putc(out, '"');
}

static void write_findings(struct mp_buffer *out, const struct findings *findings, const struct mp_finding *failing) {
    struct mp_buffer text = {0};
    mp_report_text(&text, &(struct mp_report){.findings = findings->items, .finding_count = findings->count});
    mp_buffer_puts(out, failing ? "<failure" : "<system-out");
    if (failing) {
        write_attribute(out, "type", failing->rule->id);
        write_attribute(out, "message", failing->message);
    }
    mp_buffer_putc(out, '>');
    mp_text_add_xml(out, mp_buffer_text(&text));
    mp_buffer_puts(out, failing ? "</failure>" : "</system-out>");
    mp_buffer_free(&text);
}

static void write_case(struct mp_buffer *out, const struct mp_report *report, const struct suite *suite,
                       const struct test_case *test) {
    mp_buffer_puts(out, "    <testcase");
    write_attribute(out, "classname", suite->name);
    write_attribute(out, "name", test->name);
    if (*test->file)
        write_attribute(out, "file", test->file);
    mp_buffer_putc(out, '>');
    if (test->error) {
        mp_buffer_puts(out, "<error");
        write_attribute(out, "message", test->error->message);
        mp_buffer_putc(out, '>');
        mp_text_add_xml(out, test->error->help);
        mp_buffer_puts(out, "</error>");
    }
    if (test->findings && test->findings->count)
        write_findings(out, test->findings, first_failing(report, test->findings));
    mp_buffer_puts(out, "</testcase>\n");
}

static void open_element(struct mp_buffer *out, const char *start, const char *name, size_t tests, size_t failures,
                         size_t errors) {
    mp_buffer_puts(out, start);
    write_attribute(out, "name", name);
    mp_buffer_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", tests, failures, errors);
}

void mp_report_junit(struct mp_buffer *out, const struct mp_report *report) {
    struct suites suites = {.report = report};
    gather(&suites);
    mp_buffer_puts(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    open_element(out, "<testsuites", mp_arena_printf(&suites.arena, "meshpack %s", report->command), suites.tests,
                 suites.failures, suites.errors);
    for (size_t i = 0; i < suites.list.count; i++) {
        const struct suite *suite = suites.list.items[i];
        open_element(out, "  <testsuite", suite->name, suite->cases.count, suite->failures, suite->errors);
        for (size_t j = 0; j < suite->cases.count; j++)
            write_case(out, report, suite, &suite->cases.items[j]);
        mp_buffer_puts(out, "  </testsuite>\n");
    }
    mp_buffer_puts(out, "</testsuites>\n");
    mp_arena_free(&suites.arena);
}
