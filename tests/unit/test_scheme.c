// SPDX-License-Identifier: Apache-2.0
#include "scheme/scheme.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static const char *packed_as(const char *schema_version, enum mp_target target) {
    const struct mp_scheme_type *type = mp_scheme_find(schema_version);
    assert_non_null(type);
    return mp_scheme_packed_as(type, target)->version;
}

static void test_accepted_versions_stay_and_others_become_the_preferred(void **state) {
    (void)state;
    assert_string_equal(packed_as("relationships.meshery.io/v1alpha3", MP_TARGET_V1), "v1alpha3");
    assert_string_equal(packed_as("relationships.meshery.io/v1beta3", MP_TARGET_V1), "v1beta2");
    assert_string_equal(packed_as("relationships.meshery.io/v1beta2", MP_TARGET_V0_8), "v1alpha3");
    assert_string_equal(packed_as("components.meshery.io/v1beta3", MP_TARGET_V1), "v1beta1");
    assert_string_equal(packed_as("models.meshery.io/v1beta2", MP_TARGET_V1), "v1beta2");
    assert_string_equal(packed_as("models.meshery.io/v1beta2", MP_TARGET_V0_8), "v1beta1");
}

static void test_every_type_is_found_and_has_a_priority_of_its_own(void **state) {
    (void)state;
    size_t count = 0;
    const struct mp_scheme_type *types = mp_scheme_types(&count);
    assert_true(count > 0);
    for (size_t i = 0; i < count; i++) {
        assert_ptr_equal(mp_scheme_find(types[i].schema_version), &types[i]);
        assert_int_equal(mp_scheme_kind_of(types[i].schema_version), types[i].kind);
        for (size_t j = 0; j < i; j++)
            assert_true(types[j].kind != types[i].kind || types[j].priority != types[i].priority);
    }
}

static void test_unknown_version_still_names_its_kind(void **state) {
    (void)state;
    assert_null(mp_scheme_find("relationships.meshery.io/v1beta1"));
    assert_int_equal(mp_scheme_kind_of("relationships.meshery.io/v1beta1"), MP_KIND_RELATIONSHIP);
    assert_int_equal(mp_scheme_kind_of("core.meshery.io/v1alpha2"), MP_KIND_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_accepted_versions_stay_and_others_become_the_preferred),
        cmocka_unit_test(test_every_type_is_found_and_has_a_priority_of_its_own),
        cmocka_unit_test(test_unknown_version_still_names_its_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
