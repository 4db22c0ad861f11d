"""What `crd` writes, judged by a real kube-apiserver."""

import copy
import json
import random
from collections import Counter

import jsonschema
import pytest
from support.adapter_table import TABLE, TAKEN_BUT_MISREAD
from support.cli import TESTDATA
from support.crds import (
    BUNDLES,
    FREE,
    INTEGER,
    STRING,
    bundle_crds,
    crd,
    from_schema,
    pointers,
    record,
    spec_of,
    stream,
)
from support.kubernetes import api_server, collection
from support.samples import WRITTEN, random_spec
from support.schemas import random_schema, random_value

pytestmark = [pytest.mark.interop, pytest.mark.xdist_group("kubernetes")]


@pytest.fixture(scope="module")
def kubernetes(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("kubernetes")) as server:
        yield server


def complaints(kubernetes, folder):
    """{file: the server's refusal and warnings} of the YAML files in a folder, and how many there are."""
    replies = {path.name: kubernetes.judge(path.read_bytes()) for path in sorted(folder.iterdir())}
    return {name: (r.refusal, r.warnings) for name, r in replies.items() if r.refusal or r.warnings}, len(replies)


def stores(kubernetes, definition, spec):
    reply = kubernetes.submit(definition, "v1", {"spec": spec})
    return reply.accepted and reply.body["spec"] == spec


def test_each_row_of_the_table_is_accepted_and_validates_as_stated(meshpack, work, kubernetes):
    for index, row in enumerate(TABLE.values()):
        from_schema(meshpack, row.document, "--output", "crds/", kind=f"Row{index:03}", group="table.example.com")
    assert complaints(kubernetes, work / "crds") == ({}, len(TABLE))

    installed = kubernetes.install(*(path.read_bytes() for path in sorted((work / "crds").iterdir())))
    wrong = []
    for (name, row), definition in zip(TABLE.items(), installed):
        wrong += [(name, value) for value in row.good if not stores(kubernetes, definition, {"x": value})]
        wrong += [(name, v) for v in row.bad if kubernetes.submit(definition, "v1", {"spec": {"x": v}}).accepted]
    assert wrong == []


def test_only_what_the_server_objects_to_is_adapted(kubernetes):
    replies = {name: kubernetes.judge(crd(spec=record(x=row.source))) for name, row in TABLE.items()}
    taken = {name for name, reply in replies.items() if reply.accepted and not reply.warnings}
    assert taken == {name for name, row in TABLE.items() if row.adapted is None} | TAKEN_BUT_MISREAD


def test_the_server_misreads_these_keywords_as_they_are(kubernetes):
    names = sorted(TAKEN_BUT_MISREAD - {"default-with-repeated-key"})
    rows = [TABLE[name] for name in names]
    spec = record(**{name: row.source for name, row in zip(names, rows)})
    (definition,) = kubernetes.install(crd(group="misread.example.com", spec=spec))
    for name, row in zip(names, rows):
        verdicts = [stores(kubernetes, definition, {name: value}) for value in row.good + row.bad]
        assert verdicts != [True] * len(row.good) + [False] * len(row.bad), name


def test_envelopes_are_accepted(meshpack, work, kubernetes):
    name = record(name={**STRING, "maxLength": 9}, labels={"type": "object"})
    whole = record(["spec", "status"], metadata=name, spec=record(a=STRING), more={"anyOf": [{"required": ["spec"]}]})
    cases = [
        (whole, []),
        (record(a=STRING), ["--version", "v1beta1", "--version", "v2", "--version", "v1", "--scope", "Cluster"]),
        ({"type": "object", "additionalProperties": STRING}, ["--root", "resource"]),
        ({"type": "array"}, []),
        *((path.read_text(), []) for path in sorted((TESTDATA / "schemas").iterdir())),
    ]
    for index, (schema, flags) in enumerate(cases):
        from_schema(meshpack, schema, *flags, "--output", "crds/", kind=f"Case{index}")
    from_schema(meshpack, whole, "--api-approved", "unapproved", "--output", "crds/", group="acme.k8s.io")
    assert complaints(kubernetes, work / "crds") == ({}, len(cases) + 1)


def test_a_status_is_kept_and_does_not_raise_the_generation(meshpack, kubernetes):
    (definition,) = kubernetes.install(*from_schema(meshpack, record(size=INTEGER), group="status.example.com")["crds"])
    created = kubernetes.submit(definition, "v1", {"spec": {"size": 1}}, dry_run=False).body
    path = collection(definition, "v1") + "/sample/status"
    updated = kubernetes.request("PUT", path, {**created, "status": {"ready": True}}).body
    assert (updated["status"], updated["metadata"]["generation"]) == ({"ready": True}, 1)


def test_random_schemas_keep_their_meaning_unless_a_loosening_is_reported(meshpack, kubernetes):
    rng = random.Random(2)
    schemas = {f"field{index}": random_schema(rng, rng.randint(1, 3)) for index in range(300)}
    report = from_schema(meshpack, record(**schemas), group="random.example.com")
    loosened = {pointer.split("/")[2] for pointer in pointers(report)}
    (definition,) = kubernetes.install(*report["crds"])
    verdicts = Counter()
    for name, schema in schemas.items():
        for value in map(json.loads, sorted({json.dumps(random_value(rng, schema)) for _ in range(6)})):
            valid = jsonschema.Draft202012Validator(schema).is_valid(value)
            if valid or name not in loosened:
                assert stores(kubernetes, definition, {name: value}) == valid, (schema, value)
                verdicts[valid] += 1
    print(f"{verdicts[True]} valid and {verdicts[False]} invalid values")
    assert min(verdicts[True], verdicts[False]) > 150


@pytest.mark.parametrize("bundle", BUNDLES)
def test_every_version_of_every_generated_component_is_accepted(meshpack, work, shared, kubernetes, bundle):
    meshpack("generate", "real", "--all-versions", "--from", shared / "crds" / f"{bundle}.tar.gz")
    meshpack("crd", "real", "--strict", "--output", "crds/")
    assert complaints(kubernetes, work / "crds") == ({}, BUNDLES[bundle])


def test_a_v1beta1_crd_becomes_one_that_is_accepted_and_still_keeps_unknown_fields(meshpack, kubernetes):
    old = crd(group="old.example.com", validation={"openAPIV3Schema": {"properties": {"spec": record(size=INTEGER)}}})
    old["apiVersion"], old["spec"]["versions"] = "apiextensions.k8s.io/v1beta1", [{"name": "v1", "served": True}]
    meshpack("generate", "old", "--from", "-", stdin=stream(old))
    (definition,) = kubernetes.install(*meshpack.json("crd", "old")["crds"])
    assert stores(kubernetes, definition, {"size": 1, "undeclared": {"a": 1}})
    assert not kubernetes.submit(definition, "v1", {"spec": {"size": "large"}}).accepted
    assert spec_of(definition)[FREE]


def test_every_real_component_with_a_schema_is_accepted(meshpack, work, shared, kubernetes):
    flags = {"kubernetes": ["--group", "builtin.example.com"], "aad-pod-identity": ["--api-approved", "unapproved"]}
    total, without_schemas = 0, []
    for archive in sorted((shared / "archives").glob("*.tar")):
        report = meshpack.json(
            "crd", archive, "--output", f"{archive.stem}/", *flags.get(archive.stem, []), status=None
        )
        if report["ok"]:
            assert complaints(kubernetes, work / archive.stem) == ({}, report["summary"]["crds"])
            total += report["summary"]["crds"]
        else:
            assert "no component with a schema" in report["error"]["message"]
            without_schemas.append(archive.stem)
    assert (total, without_schemas) == (658, ["aws", "exoscale-icons", "meshery-shapes"])


def with_one_version(definition, name):
    """Without the other versions, so that the server has no use for a conversion webhook."""
    spec = {key: value for key, value in copy.deepcopy(definition["spec"]).items() if key != "conversion"}
    spec["versions"] = [{**version, "storage": True} for version in spec["versions"] if version["name"] == name]
    annotations = {"api-approved.kubernetes.io": "unapproved"}
    return {
        **definition,
        "metadata": {"name": definition["metadata"]["name"], "annotations": annotations},
        "spec": spec,
    }


@pytest.mark.parametrize("bundle", BUNDLES)
def test_a_round_trip_keeps_the_meaning_of_spec(meshpack, shared, kubernetes, bundle):
    archive = shared / "crds" / f"{bundle}.tar.gz"
    meshpack("generate", "real", "--from", archive)
    written = meshpack.json("crd", "real", "--group", f"{bundle}.example.com")["crds"]
    versions = [definition["spec"]["versions"][0]["name"] for definition in written]
    by_kind = {definition["spec"]["names"]["kind"]: definition for definition in bundle_crds(archive)}
    originals = [with_one_version(by_kind[d["spec"]["names"]["kind"]], v) for d, v in zip(written, versions)]
    installed = kubernetes.install(*originals, *written)

    rng, verdicts = random.Random(1), Counter()
    for original, returned, version in zip(installed, installed[len(originals) :], versions):
        valid, invalid = WRITTEN.get(original["metadata"]["name"], ([], []))
        generated = [random_spec(rng, spec_of(original), oddness) for oddness in [0, 0, 0.1] * 15]
        for spec in valid + invalid + generated:
            before, after = (kubernetes.submit(each, version, {"spec": spec}) for each in (original, returned))
            assert (after.accepted, after.body.get("spec")) == (before.accepted, before.body.get("spec")), spec
            if spec in valid + invalid:
                assert after.accepted == (spec in valid), (spec, after.refusal)
            verdicts[after.accepted] += 1
    print(f"{bundle}: {verdicts[True]} accepted and {verdicts[False]} refused by both")
    assert min(verdicts[True], verdicts[False]) > 5 * len(originals)
