// SPDX-License-Identifier: Apache-2.0
/* Knows the formats that the API server checks. */
#include "base/pattern.h"
#include "base/text.h"
#include "crd/adapter/adapter.h"

#define OCTET "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
#define IPV4 "(" OCTET "\\.){3}" OCTET
#define GROUPS(count) "([0-9a-f]{1,4}(:[0-9a-f]{1,4}){0," count "})?"
#define IPV6 "(([0-9a-f]{1,4}:){7}[0-9a-f]{1,4}|" GROUPS("3") "::" GROUPS("2") ")"
#define LABEL "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
#define ANY_CASE_LABEL "[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?"
#define PATH "/([!-$&-~]|%[0-9a-f]{2})*"
#define QUERY "\\?[!-$&-~]*"
#define DAY "((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
#define DATE "([0-9]{4}-" DAY "|([0-9]{2}(0[48]|[2468][048]|[13579][26])|2000)-02-29)"
#define TIME "T([01][0-9]|2[0-3])(:[0-5][0-9]){2}(\\.[0-9]+)?(Z|[+-][01][0-9]:[0-5][0-9])"
#define UUID(version, variant)                                                                                         \
    "(?i)^[0-9a-f]{8}-[0-9a-f]{4}-" version "[0-9a-f]{3}-" variant "[0-9a-f]{3}-[0-9a-f]{12}$"

const char mp_format_hostname_pattern[] = "^" ANY_CASE_LABEL "(\\." ANY_CASE_LABEL ")*\\.?$";

/* The formats that the API server knows. Each expression matches only text that it accepts, though not all of it. */
static const struct format {
    const char *name;
    unsigned types;
    const char *expression;
} formats[] = {
    {"int32", MP_TYPE_INTEGER, "^-?([0-9]{1,9}|1[0-9]{9}|2147483647)$"},
    {"int64", MP_TYPE_INTEGER, "^-?([0-9]{1,18}|[1-8][0-9]{18}|9223372036854775807)$"},
    {"float", MP_TYPE_NUMBER, ""},
    {"double", MP_TYPE_NUMBER, ""},
    {"bsonobjectid", MP_TYPE_STRING, "(?i)^[0-9a-f]{24}$"},
    {"byte", MP_TYPE_STRING, "^([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}(==|[A-Za-z0-9+/][A-Za-z0-9+/=])$"},
    {"cidr", MP_TYPE_STRING, "(?i)^(" IPV4 "/(3[0-2]|[12]?[0-9])|" IPV6 "/(12[0-8]|1[01][0-9]|[1-9]?[0-9]))$"},
    {"creditcard", MP_TYPE_STRING, NULL},
    {"date", MP_TYPE_STRING, "^" DATE "$"},
    {"date-time", MP_TYPE_STRING, "^" DATE TIME "$"},
    {"datetime", MP_TYPE_STRING, "^" DATE TIME "$"},
    {"duration", MP_TYPE_STRING, "^([0-9]+(\\.[0-9]+)?(ns|us|ms|s|m|h))+$"},
    {"email", MP_TYPE_STRING, "(?i)^[a-z0-9_+-]+(\\.[a-z0-9_+-]+)*@[a-z0-9-]+(\\.[a-z0-9-]+)*$"},
    {"hexcolor", MP_TYPE_STRING, "(?i)^#?([0-9a-f]{3}){1,2}$"},
    {"hostname", MP_TYPE_STRING, "(?i)^([a-z0-9]{1,63}|(" LABEL "\\.)+[a-z]{2,63})$"},
    {"ipv4", MP_TYPE_STRING, "^" IPV4 "$"},
    {"ipv6", MP_TYPE_STRING, "(?i)^" IPV6 "$"},
    {"isbn", MP_TYPE_STRING, NULL},
    {"isbn10", MP_TYPE_STRING, NULL},
    {"isbn13", MP_TYPE_STRING, NULL},
    {"k8s-long-name", MP_TYPE_STRING, "^" LABEL "(\\." LABEL "){0,2}$"},
    {"k8s-short-name", MP_TYPE_STRING, "^" LABEL "$"},
    {"mac", MP_TYPE_STRING, "(?i)^([0-9a-f]{2}:){5}[0-9a-f]{2}$"},
    {"password", MP_TYPE_STRING, ""},
    {"rgbcolor", MP_TYPE_STRING, "^rgb\\(" OCTET "(, ?" OCTET "){2}\\)$"},
    {"ssn", MP_TYPE_STRING, "^[0-9]{3}-[0-9]{2}-[0-9]{4}$"},
    {"uri", MP_TYPE_STRING, "(?i)^([a-z][a-z0-9+.-]*://[a-z0-9.-]+(:[0-9]+)?(" PATH "|" QUERY ")?|" PATH ")$"},
    {"uuid", MP_TYPE_STRING, UUID("[0-9a-f]", "[0-9a-f]")},
    {"uuid3", MP_TYPE_STRING, UUID("3", "[0-9a-f]")},
    {"uuid4", MP_TYPE_STRING, UUID("4", "[89ab]")},
    {"uuid5", MP_TYPE_STRING, UUID("5", "[89ab]")},
};

static const struct format *find(const char *name) {
    for (size_t i = 0; i < MP_COUNT(formats); i++)
        if (mp_text_equal(name, formats[i].name))
            return &formats[i];
    return NULL;
}

bool mp_format_is_known(const char *format, unsigned types) {
    const struct format *row = find(format);
    /* Where no type is stated, as in a junctor, a numeric format makes the server refuse every number. */
    return row && row->types == (types == MP_TYPE_ANY ? MP_TYPE_STRING : types & ~MP_TYPE_NULL);
}

bool mp_format_accepts(const char *format, const char *text) {
    const struct format *row = find(format);
    return row && row->expression && mp_pattern_search(row->expression, text);
}
