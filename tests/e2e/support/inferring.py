"""Small models with references, and manifests for them."""

import yaml
from support.crds import STRING, record
from support.designs import outcome_of
from support.models import component, model, write_files

NAMED = record(name=STRING)
KEYED = record(name=STRING, key=STRING)


def write_kinds(folder, kinds, name="acme", version="v1.0.0"):
    """`kinds` has the fields of each kind's spec, or None."""
    files = {f"components/{kind}.json": component(kind, spec, f"{name}.example.com/v1") for kind, spec in kinds.items()}
    return write_files(folder / name / version, {"model.json": model(name, version), **files})


def infer(meshpack, *flags, folder="acme", **options):
    return meshpack.json("relationship", "infer", folder, *flags, **options)


def states(report):
    return {(row["path"], row["target"]): row["state"] for row in report["references"]}


def manifest(kind, name, /, api_version="acme.example.com/v1", **spec):
    is_core = kind in ("Secret", "ConfigMap")
    return {"apiVersion": "v1" if is_core else api_version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def write_samples(folder, *manifests):
    (folder / "samples.yaml").write_text(yaml.safe_dump_all(manifests))
    return "samples.yaml"


def linked(meshpack, *manifests, folder="acme"):
    """Such as "Secret/db>web". The two engines must agree."""
    samples = write_samples(meshpack.cwd, *manifests)
    found = []
    for engine in ("rego", "go"):
        rows = outcome_of(meshpack, "evaluate", samples, "--with", folder, "--engine", engine).report["relationships"]
        ends = [(row["from"][0], row["to"][0]) for row in rows if row["status"] == "approved"]
        found.append(sorted(f"{source['kind']}/{source['displayName']}>{to['displayName']}" for source, to in ends))
    assert found[0] == found[1]
    return found[0]
