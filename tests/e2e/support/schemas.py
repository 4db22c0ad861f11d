"""Random JSON Schemas, and values that fit a schema or nearly do."""

NAMES = ["a", "b", "c"]
SCALARS = [0, 1, 7, -3, 2.5, "", "a", "ab", "zzz", True, False]
LEAVES = [
    {},
    {"type": "string"},
    {"type": "string", "minLength": 2},
    {"type": "string", "pattern": "^a"},
    {"type": ["string", "null"], "maxLength": 1},
    {"type": "integer"},
    {"type": "integer", "minimum": 1},
    {"type": "number", "exclusiveMaximum": 7},
    {"type": "number", "multipleOf": 7},
    {"type": ["integer", "string"]},
    {"type": "boolean"},
    {"type": "null"},
    {"const": "a"},
    {"const": 7},
    {"enum": ["a", "ab"]},
    {"enum": [1, "zzz", None]},
    {"type": ["string", "null"], "enum": ["a", None]},
    {"type": "string", "not": {"const": "a"}},
]


def random_object(rng, depth, closed):
    names = rng.sample(NAMES, rng.randint(1, 3))
    conditions = [
        {"oneOf": [{"required": [name]} for name in names]},
        {"dependentRequired": {names[0]: names[1:]}},
        {"if": {"properties": {names[0]: {"const": "a"}}}, "then": {"required": names[-1:]}},
        {},
        {},
    ]
    others = [{"additionalProperties": False}] if closed else [{}, {}, {"additionalProperties": rng.choice(LEAVES)}]
    return {
        "type": "object",
        "properties": {name: random_schema(rng, depth - 1, closed) for name in names},
        "required": names[: rng.randint(0, 2)],
        **rng.choice(conditions),
        **rng.choice(others),
    }


def random_schema(rng, depth, closed=False):
    """Alternatives are closed: once they are merged, a field that one of them describes is checked in all."""
    shape = rng.choice(["leaf", "object", "array", "tuple", "anyOf", "oneOf", *([] if closed else ["map", "allOf"])])
    if depth <= 0 or shape == "leaf":
        return rng.choice(LEAVES[1:] if closed else LEAVES)
    if shape == "object":
        return random_object(rng, depth, closed)
    if shape == "map":
        return {"type": "object", "additionalProperties": random_schema(rng, depth - 1)}
    if shape == "array":
        return {"type": "array", "items": random_schema(rng, depth - 1, closed), "uniqueItems": rng.random() < 0.3}
    member = rng.choice([random_object, random_schema])
    members = [member(rng, depth - 1, shape != "allOf") for _ in range(2)]
    return {"type": "array", "prefixItems": members, "items": False} if shape == "tuple" else {shape: members}


def random_value(rng, schema):
    """It has the schema's shape most of the time, and no field that the schema does not describe."""
    if rng.random() < 0.08:
        return rng.choice([*SCALARS, [], {}])
    for junctor in ("allOf", "anyOf", "oneOf"):
        if junctor in schema and "type" not in schema:
            return random_value(rng, rng.choice(schema[junctor]))
    if "properties" in schema:
        return {name: random_value(rng, field) for name, field in schema["properties"].items() if rng.random() < 0.75}
    if "additionalProperties" in schema:
        return {"k": random_value(rng, schema["additionalProperties"])}
    if "prefixItems" in schema:
        return [random_value(rng, position) for position in schema["prefixItems"]]
    if "items" in schema:
        return [random_value(rng, schema["items"]) for _ in range(rng.randint(0, 2))]
    kinds = {"string": [str], "integer": [int], "number": [int, float], "boolean": [bool], "null": [type(None)]}
    names = schema.get("type", ["string", "number", "boolean"])
    wanted = [kind for name in ([names] if isinstance(names, str) else names) for kind in kinds[name]]
    listed = schema.get("enum", [schema["const"]] if "const" in schema else [])
    return rng.choice([value for value in [*SCALARS, None] if type(value) in wanted] + listed * 10)
