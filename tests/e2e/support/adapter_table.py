"""What the adapter makes of a schema, and which values the API server then takes. Each row is the schema of spec.x."""

from typing import NamedTuple

from .crds import BOOLEAN, FREE, INT_OR_STRING, INTEGER, LIST_TYPE, RULES, STRING, array, record

ANY = {FREE: True}
OPEN = {"type": "object", FREE: True}


class Row(NamedTuple):
    source: object
    adapted: dict = None  # None if it is kept as it is, which the server must then take unadapted too
    good: list = []  # stored unchanged
    bad: list = []  # refused
    loosened: list = []  # pointers, from the row's schema

    @property
    def document(self):
        return record(
            x=self.source, more={"$defs": DEFINITIONS, "$schema": "https://json-schema.org/draft/2020-12/schema"}
        )


def one_of(*values):
    return {"type": "string", "enum": list(values)}


def either(*constraints):
    return {"anyOf": list(constraints)}


def needs(*names):
    return {"required": list(names)}


DEFINITIONS = {
    "port": {"type": "integer", "minimum": 1},
    "a/b c": BOOLEAN,
    "anchored": {"$anchor": "name", "type": "string", "maxLength": 3},
    "identified": {"$id": "Flag", "type": "boolean"},
}
PORT = DEFINITIONS["port"]
CIRCLE = record(["shape", "radius"], shape={"const": "circle"}, radius={"type": "number", "exclusiveMinimum": 0})
SQUARE = record(["shape", "side"], shape={"const": "square"}, side=INTEGER)
NAMED = record(["name"], name=STRING)
KEYED = {LIST_TYPE: "map", "x-kubernetes-list-map-keys": ["name"]}
LABEL = "[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?"
NUMBER = {"type": "number"}
EMBEDDED = {"x-kubernetes-embedded-resource": True}

# fmt: off
TABLE = {
    "annotations": Row({**STRING, "$schema": "x", "examples": ["a"], "readOnly": True, "x-order": 1}, STRING, ["a"],
                       [1]),
    "unknown-keyword": Row({**STRING, "shiny": True}, STRING, ["a"], [1], ["/shiny"]),
    "contains": Row(array(STRING, contains={"const": "a"}), array(STRING), [["b"]], [[1]], ["/contains"]),
    "labels": Row({**STRING, "title": "T", "description": "D"}, None, ["a"], [1]),

    "ref": Row({"$ref": "#/$defs/port"}, PORT, [1], [0, "1"]),
    "ref-with-siblings": Row({"$ref": "#/$defs/port", "maximum": 9}, {**PORT, "maximum": 9}, [9], [0, 10]),
    "ref-escaped": Row({"$ref": "#/$defs/a~1b%20c"}, BOOLEAN, [True], [1]),
    "ref-anchor": Row({"$ref": "#name"}, {**STRING, "maxLength": 3}, ["abc"], ["abcd"]),
    "ref-id": Row({"$ref": "Flag"}, BOOLEAN, [True], [1]),
    "ref-into-list": Row(record(a={"allOf": [PORT]}, b={"$ref": "#/properties/x/properties/a/allOf/0"}),
                         record(a=PORT, b=PORT), [{"b": 1}], [{"b": 0}]),
    "ref-cycle": Row(record(name=STRING, up={"$ref": "#"}), record(name=STRING, up=OPEN),
                     [{"up": {"x": {"name": "a"}}}], [{"name": 1}, {"up": 1}], ["/properties/up/$ref"]),
    "ref-remote": Row({"$ref": "https://example.com/a.json"}, ANY, [1, {"a": [1]}], [], ["/$ref"]),

    "all-of": Row({"allOf": [record(["a"], a=STRING), record(["b"], a={"minLength": 2}, b=INTEGER)]},
                  record(["a", "b"], a={**STRING, "minLength": 2}, b=INTEGER),
                  [{"a": "xy", "b": 1}], [{"a": "x", "b": 1}, {"a": "xy"}]),
    "all-of-bounds": Row({"allOf": [{"type": "number", "minimum": 1, "maximum": 9}, {**INTEGER, "exclusiveMinimum": 1},
                                    {"maximum": 20}]},
                         {**INTEGER, "minimum": 1, "exclusiveMinimum": True, "maximum": 9}, [2, 9], [1, 10, 2.5]),
    "all-of-patterns": Row({"allOf": [{**STRING, "pattern": "^a"}, {**STRING, "pattern": "z$"}]},
                           {**STRING, "pattern": "^a", "allOf": [{"pattern": "z$"}]}, ["az"], ["a", "z"]),
    "all-of-enums": Row({"allOf": [one_of("a", "b"), one_of("b", "c")]}, one_of("b"), ["b"], ["a", "c"]),
    "all-of-contradiction": Row(record(a={"allOf": [STRING, INTEGER]}, b=STRING), record(b=STRING), [{"b": "b"}], [],
                                ["/properties/a"]),
    "union-of-types": Row(either(STRING, BOOLEAN), ANY, ["a", True], [], [""]),
    "union-of-shapes": Row({"oneOf": [STRING, NAMED]}, {**ANY, **needs("name")}, ["a", {"name": "n"}], [{}],
                           ["/oneOf"]),
    "union-of-constants": Row(either({**STRING, "const": "a"}, {**STRING, "const": "b"}), one_of("a", "b"), ["b"],
                              ["c"]),
    "union-of-strings": Row(either({**STRING, "maxLength": 1}, {**STRING, "format": "uuid"}),
                            {**STRING, **either({"maxLength": 1}, {"format": "uuid"})},
                            ["a", "7b0f6c1e-52a4-4c0d-9a55-0d3c1f6e8a01"], ["ab"]),
    "union-of-numbers": Row(either(INTEGER, {"type": "number", "maximum": 1}),
                            {"type": "number", **either({"multipleOf": 1}, {"maximum": 1})}, [2, 0.5], [2.5]),
    "union-of-arrays": Row(either(array(one_of("a")), array(one_of("b"))),
                           array(one_of("a", "b"), **either({"items": {"enum": ["a"]}}, {"items": {"enum": ["b"]}})),
                           [["a", "a"], ["b"]], [["a", "b"]], ["/anyOf"]),
    "union-with-null": Row(either(NAMED, {"type": "null"}), {**NAMED, "nullable": True}, [None, {"name": "n"}], [{}]),
    "discriminated-union": Row(
        {"oneOf": [CIRCLE, SQUARE]},
        record(["shape"], shape=one_of("circle", "square"), side=INTEGER,
               radius={"type": "number", "minimum": 0, "exclusiveMinimum": True},
               more=either({**needs("shape", "radius"), "properties": {"shape": {"enum": ["circle"]}}},
                           {**needs("shape", "side"), "properties": {"shape": {"enum": ["square"]}}})),
        [{"shape": "circle", "radius": 0.5}, {"shape": "square", "side": 2}],
        [{"shape": "circle", "side": 2}, {"shape": "oval", "side": 2}, {"shape": "circle", "radius": 0}], ["/oneOf"]),
    "union-with-a-default": Row(
        either(record(["a", "b"], a=STRING, b={**INTEGER, "default": 1}), record(["c"], c=STRING)),
        record(a=STRING, b=INTEGER, c=STRING, more=either(needs("a"), needs("c"))),
        [{"a": "a"}, {"c": "c"}], [{"b": 1}], ["/anyOf"]),
    "one-of-constraints": Row(record(a=STRING, b=STRING, more={"oneOf": [needs("a"), needs("b")]}), None,
                              [{"a": "a"}], [{}, {"a": "a", "b": "b"}]),
    "any-of-constraints": Row(record(a=STRING, b=STRING, more=either(needs("a"), needs("b"))), None,
                              [{"a": "a", "b": "b"}], [{}]),
    "not": Row({**STRING, "not": {"enum": ["root"]}}, None, ["user"], ["root"]),
    "not-with-type": Row(record(a=STRING, more={"not": record(a=INTEGER)}), record(a=STRING), [{"a": "a"}], [],
                         ["/not"]),
    "if-then-else": Row(
        record(tls=BOOLEAN, key=STRING, more={"if": needs("tls"), "then": needs("key"), "else": {"maxProperties": 0}}),
        record(tls=BOOLEAN, key=STRING, more={**either({"not": needs("tls")}, needs("key")),
                                              "allOf": [either(needs("tls"), {"maxProperties": 0})]}),
        [{}, {"tls": True, "key": "k"}], [{"tls": True}, {"key": "k"}]),
    "if-declaring-fields": Row(record(a=STRING, more={"if": needs("a"), "then": record(b=INTEGER)}),
                               record(a=STRING, more=ANY), [{"a": "a", "b": 1}], [], ["/if"]),
    "dependent-required": Row(record(a=STRING, b=STRING, more={"dependentRequired": {"a": ["b"]}}),
                              record(a=STRING, b=STRING, more=either({"not": needs("a")}, needs("b"))),
                              [{"b": "b"}, {"a": "a", "b": "b"}], [{"a": "a"}]),

    "int-or-string": Row({INT_OR_STRING: True}, None, [1, "1%"], [True]),
    "int-or-string-union": Row(either(INTEGER, STRING), {INT_OR_STRING: True}, [1, "1%"], [True, {}]),
    "int-or-string-types": Row({"type": ["string", "integer"]}, {INT_OR_STRING: True}, [1, "1%"], [1.5]),
    "int-or-string-bounded": Row(either(PORT, {**STRING, "pattern": "%$"}),
                                 {INT_OR_STRING: True, "minimum": 1, "pattern": "%$"}, [1, "1%"], [0, "1"]),

    "tuple-alike": Row(array([STRING, STRING], additionalItems=False), array(STRING, maxItems=2),
                       [["a", "b"]], [["a", 1], ["a", "b", "c"]]),
    "tuple-mixed": Row(array([STRING, BOOLEAN]), array(ANY), [["a", True]], ["a"], ["/items"]),
    "tuple-2020": Row(array(False, prefixItems=[one_of("a"), one_of("b")]), array(one_of("a", "b"), maxItems=2),
                      [["a", "b"]], [["c"]], ["/prefixItems"]),
    "tuple-with-open-end": Row(array([STRING]), array(STRING), [["a", "b"]], [[1]]),
    "tuple-of-fixed-length": Row(array([STRING], maxItems=1), array(STRING, maxItems=1), [["a"]], [[1]]),
    "array-without-items": Row({"type": "array"}, array(ANY), [[1, {"a": 1}]], [{}]),
    "unique-scalars": Row(array(STRING, uniqueItems=True), array(STRING, **{LIST_TYPE: "set"}), [["a", "b"]],
                          [["a", "a"]]),
    "unique-objects": Row(array(NAMED, uniqueItems=True),
                          array({**NAMED, "x-kubernetes-map-type": "atomic"}, **{LIST_TYPE: "set"}),
                          [[{"name": "a"}, {"name": "b"}]], [[{"name": "a"}, {"name": "a"}]]),
    "unique-nullable": Row(array({"type": ["string", "null"]}, uniqueItems=True), array({**STRING, "nullable": True}),
                           [["a", None]], [], ["/uniqueItems"]),

    "format-email": Row({**STRING, "format": "email"}, None, ["a@example.com"], ["a"]),
    "format-uuid": Row({**STRING, "format": "uuid"}, None, ["7b0f6c1e-52a4-4c0d-9a55-0d3c1f6e8a01"], ["7b0f"]),
    "format-int64": Row({**INTEGER, "format": "int64"}, None, [2**63 - 1], [1.5]),
    "format-hostname": Row({**STRING, "format": "hostname"}, {**STRING, "pattern": rf"^{LABEL}(\.{LABEL})*\.?$"},
                           ["my-host", "DB.example.com."], ["-a", "a..b", "a b"]),
    "format-duration": Row({**STRING, "format": "duration"}, STRING, ["P1Y"], [1], ["/format"]),
    "format-beside-its-pattern": Row({**STRING, "format": "starts_with", "pattern": "^a"}, {**STRING, "pattern": "^a"},
                                     ["ab"], ["b"]),
    "format-unknown": Row({**STRING, "format": "emoji"}, STRING, ["a"], [1], ["/format"]),

    "closed-object": Row({**NAMED, "additionalProperties": False}, NAMED, [{"name": "n"}], [{}]),
    "fields-and-map": Row({**NAMED, "additionalProperties": INTEGER}, {**NAMED, **ANY}, [{"name": "n", "a": 1}], [{}],
                          ["/additionalProperties"]),
    "open-object": Row({**NAMED, "additionalProperties": True}, {**NAMED, **ANY}, [{"name": "n", "a": {"b": 1}}], [{}]),
    "map": Row({"type": "object", "additionalProperties": INTEGER}, None, [{"a": 1}], [{"a": "a"}]),
    "map-with-key-rule": Row({"type": "object", "propertyNames": {"maxLength": 1}, "additionalProperties": INTEGER},
                             {"type": "object", "additionalProperties": INTEGER}, [{"a": 1}], [{"a": "a"}],
                             ["/propertyNames"]),
    "pattern-properties": Row({"type": "object", "patternProperties": {"^x-": STRING}, "additionalProperties": False},
                              {"type": "object", "additionalProperties": STRING}, [{"x-a": "a"}], [{"x-a": 1}],
                              ["/patternProperties/^x-"]),
    "pattern-properties-for-any-key": Row({"type": "object", "patternProperties": {"^(.*)$": STRING}},
                                          {"type": "object", "additionalProperties": STRING}, [{"a": "a"}], [{"a": 1}]),
    "required-but-undeclared": Row(record(["b"], a=STRING), record(["b"], a=STRING, b=ANY), [{"b": 1}], [{"a": "a"}]),

    "empty": Row({}, ANY, [1, {"a": {"b": 1}}]),
    "true": Row(True, ANY, ["a"]),
    "no-schema": Row("string", ANY, [1], [], [""]),
    "unknown-type": Row({"type": "text"}, ANY, [1], [], ["/type"]),
    "enum-without-type": Row({"enum": ["a", "b"]}, one_of("a", "b"), ["a"], ["c"]),
    "enum-of-numbers": Row({"enum": [1, 2.5]}, {"type": "number", "enum": [1, 2.5]}, [2.5, 1], [2]),
    "enum-of-mixed-types": Row({"enum": ["a", True]}, {**ANY, "enum": ["a", True]}, ["a", True], [False]),
    "nullable": Row({"type": ["string", "null"]}, {**STRING, "nullable": True}, [None, "a"], [1]),
    "nullable-enum": Row(either(one_of("a"), {"type": "null"}),
                         {**STRING, "nullable": True, "allOf": [{"enum": ["a"]}]},
                         [None, "a"], ["b"]),
    "enum-without-null": Row({"type": ["string", "null"], "enum": ["a"]}, one_of("a"), ["a"], ["b"]),
    "null-constant": Row({"const": None}, {**ANY, "nullable": True, "allOf": [{"not": {}}]}, [None], ["a", 0]),
    "null-in-two-members": Row({"oneOf": [{"type": ["string", "null"]}, {"type": "null"}]},
                               {**STRING, "nullable": True},
                               ["a"], [1], ["/oneOf"]),
    "overlapping-types": Row({"oneOf": [INTEGER, {"type": "number"}]}, {"type": "number"}, [0.5], ["a"], ["/oneOf"]),
    "null": Row({"type": "null"}, {**ANY, "nullable": True}, [None], [], [""]),
    "const": Row({"const": "a"}, one_of("a"), ["a"], ["b"]),
    "exclusive-bounds": Row({"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
                            {"type": "number", "minimum": 0, "exclusiveMinimum": True, "maximum": 1,
                             "exclusiveMaximum": True}, [0.5], [0, 1]),
    "exclusive-flag": Row({**INTEGER, "minimum": 0, "exclusiveMinimum": True}, None, [1], [0]),
    "multiple": Row({**INTEGER, "multipleOf": 5}, None, [10], [11]),
    "multiple-of-a-fraction": Row({**NUMBER, "multipleOf": 0.25},
                                  {**NUMBER, **either({"multipleOf": 1}, {"multipleOf": 0.25})}, [0, 3, 0.75], [0.3]),
    "multiple-of-an-odd-fraction": Row({**NUMBER, "multipleOf": 2.5}, NUMBER, [5, 2.5], ["a"], ["/multipleOf"]),
    "bound-past-64-bits": Row({**INTEGER, "minimum": -2**63, "maximum": 2**63 - 1}, {**INTEGER, "minimum": -2**63},
                              [0, -1], [0.5], ["/maximum"]),
    "bounds-of-a-float": Row({**NUMBER, "minimum": -3.4e38, "maximum": 3.4e38}, NUMBER, [1, 0.5], ["a"],
                             ["/maximum", "/minimum"]),
    "fractions-on-integers": Row({**INTEGER, "minimum": 0.5, "exclusiveMaximum": 2.5, "multipleOf": 0.5},
                                 {**INTEGER, "minimum": 0, "exclusiveMinimum": True, "maximum": 2}, [1, 2], [0, 3]),
    "fractions-included": Row({**NUMBER, "minimum": 0.5, "maximum": 2.5},
                              {**NUMBER, "minimum": 0.5, "maximum": 2.5,
                               "allOf": [{"minimum": 0, "exclusiveMinimum": True}]}, [0.5, 1, 2, 2.5], [0, 0.4, 3]),
    "fractions-excluded": Row({**NUMBER, "exclusiveMinimum": 0.5, "exclusiveMaximum": 2.5},
                              {**NUMBER, "minimum": 0.5, "exclusiveMinimum": True,
                               **either({"maximum": 2.5, "exclusiveMaximum": True}, {"maximum": 2})},
                              [1, 2, 2.4], [0, 0.5, 2.5, 3]),
    "malformed-keywords": Row({"type": "number", "minimum": "1", "multipleOf": 0, "enum": [], "anyOf": {}},
                              {"type": "number"}, [0], [], ["/anyOf", "/enum", "/minimum", "/multipleOf"]),
    "pattern": Row({**STRING, "pattern": "^[a-z]+$"}, None, ["a"], ["A"]),
    "pattern-with-lookahead": Row({**STRING, "pattern": "^(?!x)"}, STRING, ["a"], [1], ["/pattern"]),
    "pattern-with-code-points": Row({**STRING, "pattern": r"^[\u00e0-\u00ff]\u{1F600}\ud83d\ude00\\u0041$"},
                                    {**STRING, "pattern": r"^[\x{e0}-\x{ff}]\x{1F600}\x{1f600}\\u0041$"},
                                    ["\xe9\U0001f600\U0001f600\\u0041"], ["e\U0001f600\U0001f600\\u0041"]),
    "pattern-with-half-a-pair": Row({**STRING, "pattern": r"[\ud800-\udbff]"}, STRING, ["a"], [1], ["/pattern"]),
    "pattern-with-script": Row({**STRING, "pattern": r"^\p{Script=Latin}\P{gc=Lu}[^]$"},
                               {**STRING, "pattern": r"^\p{Latin}\P{Lu}[\s\S]$"}, ["aa\n"], ["1a\n", "aA\n"]),
    "pattern-with-emoji": Row({**STRING, "pattern": r"^\p{Extended_Pictographic}$"}, STRING, ["a"], [1], ["/pattern"]),
    "pattern-with-nested-counts": Row({**STRING, "pattern": "^([a-z]{1,63}[.]){1,127}$"}, STRING, ["a."], [1],
                                      ["/pattern"]),

    "default": Row({**PORT, "default": 80}, None, [1], [0]),
    "default-object": Row({**record(["a"], a=array({**STRING, "format": "date"})), "default": {"a": ["2024-01-31"]}},
                          None, [{"a": []}], [{}]),
    "default-leap-day": Row({**STRING, "format": "date", "default": "2024-02-29"}, None, ["2024-01-01"], ["a"]),
    "default-url-with-query": Row({**STRING, "format": "uri", "default": "https://example.com?a=1"}, None, ["/a"],
                                  ["a"]),
    "default-out-of-range": Row({**PORT, "default": 0}, PORT, [1], [0], ["/default"]),
    "default-of-wrong-type": Row({**STRING, "default": 1}, STRING, ["a"], [1], ["/default"]),
    "default-of-wrong-format": Row({**STRING, "format": "ipv4", "default": "a"}, {**STRING, "format": "ipv4"},
                                   ["192.0.2.1"], ["a"], ["/default"]),
    "default-with-unknown-field": Row({**NAMED, "default": {"name": "n", "a": 1}}, NAMED, [], [{}], ["/default"]),
    "default-with-repeated-key": Row(array(NAMED, **KEYED, default=[{"name": "n"}, {"name": "n"}]),
                                     array(NAMED, **KEYED),
                                     [[{"name": "n"}]], [[{"name": "n"}, {"name": "n"}]], ["/default"]),

    "cel-rule": Row({**INTEGER, RULES: [{"rule": "self % 2 == 0"}]}, None, [2], [1]),
    "cel-rule-on-free-form": Row(record(a={}, more={RULES: [{"rule": "self.a == 1"}]}), record(a=ANY), [{"a": 2}], [],
                                 [""]),
    "list-map-without-key": Row(array(record(name=STRING), **KEYED), array(record(name=STRING)), [[{}]], [], [""]),
    "embedded-resource": Row({**OPEN, **EMBEDDED}, None, [{"apiVersion": "v1", "kind": "Pod"}], [{"a": 1}]),
    "embedded-non-resource": Row(record(kind=INTEGER, more=EMBEDDED), record(kind=INTEGER), [{"kind": 1}], [], [""]),
}
# fmt: on

# The server takes these as they are too, but would then prune or refuse what the schema allows.
TAKEN_BUT_MISREAD = {
    "multiple-of-a-fraction",
    "multiple-of-an-odd-fraction",
    "bound-past-64-bits",
    "bounds-of-a-float",
    "fractions-included",
    "format-hostname",
    "format-duration",
    "open-object",
    "required-but-undeclared",
    "default-with-repeated-key",
}
