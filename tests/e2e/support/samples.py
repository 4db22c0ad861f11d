"""Sample specs for real CRDs: written ones with a known verdict, and random ones made from a structural schema."""

from .crds import FREE, INT_OR_STRING

ROUTE = {"destination": {"host": "reviews", "subset": "v2"}, "weight": 10}
LISTENER = {"name": "web", "port": 80, "protocol": "HTTP"}
CERTIFICATE = {"secretName": "tls", "issuerRef": {"name": "ca"}, "dnsNames": ["example.com"]}
ACME = {"server": "https://acme.example.com", "privateKeySecretRef": {"name": "key"}}
WEBHOOK = {"groupName": "acme.example.com", "solverName": "dns", "config": {"any": [{"thing": 1}]}}
PREFIX = {"type": "PathPrefix", "value": "/api"}

# CRD: (valid specs, invalid specs)
WRITTEN = {
    "virtualservices.networking.istio.io": (
        [{"hosts": ["reviews"], "gateways": ["edge"], "http": [{"route": [ROUTE], "timeout": "5s"}]}],
        [
            {"hosts": "reviews"},
            {"http": [{"route": [{"destination": {"subset": "v2"}}]}]},
            {"http": [{"timeout": "1ns"}]},
            {"http": [{"match": [{"uri": {"exact": "/", "prefix": "/"}}]}]},
        ],
    ),
    "destinationrules.networking.istio.io": (
        [{"host": "reviews", "subsets": [{"name": "v2", "labels": {"version": "v2"}}]}],
        [{"subsets": []}, {"host": "reviews", "trafficPolicy": {"tls": {"mode": "SOMETIMES"}}}],
    ),
    "envoyfilters.networking.istio.io": (
        [{"configPatches": [{"patch": {"operation": "MERGE", "value": {"name": "x", "deep": {"list": [1]}}}}]}],
        [{"configPatches": [{"patch": {"value": "text"}}]}],
    ),
    "gateways.gateway.networking.k8s.io": (
        [{"gatewayClassName": "edge", "listeners": [LISTENER]}],
        [
            {"gatewayClassName": "edge", "listeners": []},
            {"gatewayClassName": "edge", "listeners": [LISTENER, LISTENER]},
            {"gatewayClassName": "edge", "listeners": [{**LISTENER, "port": 65536}]},
        ],
    ),
    "httproutes.gateway.networking.k8s.io": (
        [{"hostnames": ["*.example.com"], "rules": [{"matches": [{"path": PREFIX}]}]}, {}],
        [{"hostnames": ["Not A Host"]}, {"rules": [{"matches": [{"path": {**PREFIX, "value": "api"}}]}]}],
    ),
    "certificates.cert-manager.io": (
        [CERTIFICATE],
        [{"secretName": "tls"}, {**CERTIFICATE, "usages": ["anything"]}, {**CERTIFICATE, "isCA": "yes"}],
    ),
    "issuers.cert-manager.io": (
        [{"acme": {**ACME, "solvers": [{"dns01": {"webhook": WEBHOOK}}]}}],
        [{"acme": {"server": "https://acme.example.com"}}],
    ),
}

TEXTS = ["a", "web", "example.com", "5s", "/", "HTTP", "YQ==", "Not Valid!", ""]
ODD_VALUES = ["a", 1, -1, 2**40, 0.5, True, None, [], {}, {"unknown": 1}]


def random_spec(rng, schema, oddness):
    """Each value is, with the probability `oddness`, one that ignores its schema."""
    if rng.random() < oddness:
        return rng.choice(ODD_VALUES)
    if "enum" in schema:
        return rng.choice(schema["enum"])
    if schema.get(INT_OR_STRING):
        return rng.choice([1, "1"])
    if schema.get("type") == "array":
        return [random_spec(rng, schema["items"], oddness) for _ in range(rng.choice([1, 1, 1, 2]))]
    if schema.get("properties"):
        fields = schema["properties"]
        names = {*schema.get("required", []), *rng.sample(list(fields), min(len(fields), rng.randint(1, 2)))}
        return {name: random_spec(rng, fields[name], oddness) for name in sorted(names)}
    if isinstance(schema.get("additionalProperties"), dict):
        return {"key": random_spec(rng, schema["additionalProperties"], oddness)}
    if schema.get(FREE) or schema["type"] == "object":
        return {"free": [1]}
    if schema["type"] == "string":
        return rng.choice(TEXTS[:2] if rng.random() < 0.6 else TEXTS)
    return True if schema["type"] == "boolean" else schema.get(rng.choice(["minimum", "maximum"]), 1)
