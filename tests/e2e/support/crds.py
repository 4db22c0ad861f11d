"""Small CRDs for tests to bend, and ways to run `crd` and `generate` on them."""

import json
import tarfile

import yaml

FREE = "x-kubernetes-preserve-unknown-fields"
INT_OR_STRING = "x-kubernetes-int-or-string"
LIST_TYPE = "x-kubernetes-list-type"
RULES = "x-kubernetes-validations"
STRING, INTEGER, BOOLEAN = {"type": "string"}, {"type": "integer"}, {"type": "boolean"}
BUNDLES = {"istio": 15, "gateway-api": 10, "cert-manager-v1.5.5": 6}


def record(required=None, more=None, **fields):
    return {"type": "object", "properties": fields, **({"required": required} if required else {}), **(more or {})}


def array(items, **more):
    return {"type": "array", "items": items, **more}


def version(name="v1", spec=None, served=True, storage=False):
    fields = {"apiVersion": STRING, "kind": STRING, "metadata": {"type": "object"}, "status": record(ready=BOOLEAN)}
    schema = record(more={"properties": {**fields, "spec": spec or record(size=INTEGER, target=STRING)}})
    return {"name": name, "served": served, "storage": storage, "schema": {"openAPIV3Schema": schema}}


def crd(kind="Widget", spec=None, group="acme.example.com", versions=None, **overrides):
    plural = kind.lower() + "s"
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "names": {"kind": kind, "plural": plural},
            "scope": "Namespaced",
            "versions": versions or [version(spec=spec, storage=True)],
            **overrides,
        },
    }


def stream(*documents):
    """Without aliases, so that each key has a line of its own."""
    return yaml.safe_dump_all(json.loads(json.dumps(documents)), sort_keys=False)


def load_stream(text):
    return [document for document in yaml.load_all(text, yaml.CSafeLoader) if document]


def bundle_crds(path):
    """The CRDs in an archive, read without the binary."""
    with tarfile.open(path) as archive:
        documents = [found for entry in archive if entry.isfile() for found in load_stream(archive.extractfile(entry))]
    return [document for document in documents if document["kind"] == "CustomResourceDefinition"]


def root_of(definition, index=0):
    return definition["spec"]["versions"][index]["schema"]["openAPIV3Schema"]


def spec_of(definition, index=0):
    return root_of(definition, index)["properties"]["spec"]


def from_schema(meshpack, schema, *flags, kind="Widget", group="example.com", **options):
    """The report of `crd` on a JSON Schema."""
    text = schema if isinstance(schema, str) else json.dumps(schema, indent=1)
    return meshpack.json("crd", "-", "--group", group, "--kind", kind, *flags, stdin=text, **options)


def pointers(report, rule="schema-loosened"):
    return sorted({finding["pointer"] for finding in report["findings"] if finding["rule"] == rule})
