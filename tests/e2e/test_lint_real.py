"""The warnings on real relationships: known faults are found, and so is every misspelling that a schema can show."""

import json
import os
import re
import tarfile
from random import Random

import pytest

from support.cli import findings
from support.models import layer_files, write_files

SEED = os.environ.get("MESHPACK_TEST_SEED", "0")
MARK = "@@misspelt@@"


@pytest.fixture(scope="module")
def real(shared, tmp_path_factory):
    """A catalog of every real model that has relationships. The upstream examples count as one more kubernetes."""
    root = tmp_path_factory.mktemp("real")
    for archive in sorted((shared / "archives").glob("*.tar")):
        files = layer_files(archive)
        if any("relationships/" in path for path in files):
            write_files(root / "exports" / archive.stem, files)
    with tarfile.open(shared / "catalog-2024.tar.gz") as archive:
        write_files(
            root / "2024", {entry.name: archive.extractfile(entry).read() for entry in archive if entry.isfile()}
        )
    latest = shared / "definitions-2026"
    files = {f"relationships/{path.name}": path.read_bytes() for path in latest.rglob("*-*.json")}
    write_files(
        root / "2026/kubernetes/v1.37.0", {**files, "model.json": next(latest.rglob("model.json")).read_bytes()}
    )
    return root


def schemas_by_kind(folder):
    schemas = {}
    for path in sorted(folder.glob("components/*.json")):
        component = json.loads(path.read_text())["component"]
        schemas.setdefault(component["kind"], []).append(json.loads(component.get("schema") or "{}"))
    return schemas


def paths_of(definition):
    """Each path with its pointer, and the item whose component it is read in (for an alias's source, the parent)."""
    for number, selector in enumerate(definition.get("selectors") or []):
        for side, items in selector["allow"].items():
            for index, item in enumerate(items or []):
                at, match = f"/selectors/{number}/allow/{side}/{index}", item.get("match") or {}
                holders = [(f"{at}/patch", item.get("patch") or {}, item), (f"{at}/match", match, item)]
                for key in ("from", "to"):
                    for place, entry in enumerate(match.get(key) or []):
                        reader = item if entry["kind"] == "self" else {**item, "kind": entry["kind"]}
                        holders.append((f"{at}/match/{key}/{place}", entry, reader))
                is_alias = (definition["type"], definition["subType"], side) == ("parent", "alias", "from")
                for pointer, holder, reader in holders:
                    for key in ("mutatorRef", "mutatedRef", "refs"):
                        read_in = selector["allow"]["to"][0] if is_alias and key == "mutatorRef" else reader
                        for place, path in enumerate(holder.get(key) or []):
                            yield f"{pointer}/{key}/{place}", path, read_in


def declared_segments(schema, path):
    """The index of each segment that names a property of a closed node, with all of that node's property names."""
    if path[:1] != ["configuration"] or path[1:2] == ["metadata"]:
        return
    for index, segment in enumerate(path[1:], 1):
        while len(schema.get("allOf", [])) == 1:
            schema = schema["allOf"][0]
        properties = schema.get("properties") or {}
        if segment in properties:
            is_open = schema.get("additionalProperties") or schema.get("x-kubernetes-preserve-unknown-fields")
            if not is_open and schema.get("format") != "textarea":
                yield index, set(properties)
            schema = properties[segment]
        elif "items" in schema and (segment == "_" or segment.isdigit()):
            schema = schema["items"]
        else:
            return


def misspelt(random, word, taken):
    while True:
        at, letter = random.randrange(len(word)), random.choice("abcdefghijklmnopqrstuvwxyz")
        head, here, tail = word[:at], word[at], word[at + 1 :]
        typo = head + random.choice(
            [tail, letter + tail, here + letter + tail, tail[:1] + here + tail[1:], here.swapcase() + tail]
        )
        if typo and typo not in taken and typo != "metadata":
            return typo


def misspellings(random, folder, models):
    """For each declared segment in the folder's relationships: the text with it misspelt, its line and its pointer."""
    for file in sorted(folder.glob("relationships/*.json")):
        definition = json.loads(file.read_text())
        for pointer, path, reader in paths_of(definition):
            schemas = models.get((reader.get("model") or {}).get("name"), {}).get(reader.get("kind"), [])
            declared = {}
            for schema in schemas:
                for index, names in declared_segments(schema, path):
                    declared.setdefault(index, set()).update(names)
            for index, names in declared.items():
                word, path[index] = path[index], MARK
                text = json.dumps(definition, indent=1)
                path[index] = word
                line = text.count("\n", 0, text.index(MARK)) + 1
                yield text.replace(MARK, misspelt(random, word, names)), line, f"{pointer}/{index}"


def test_every_misspelt_segment_of_a_real_path_is_found_at_its_line(meshpack, work, real):
    random = Random(SEED)
    others = [next(real.glob("exports/kubernetes/*/*")), next(real.glob("2024/**/meshery-core/0.7.2/*"))]
    others += [next(real.glob("exports/istio-base/*/*"))]
    loaded = {json.loads((folder / "model.json").read_text())["name"]: schemas_by_kind(folder) for folder in others}
    total = 0
    for number, folder in enumerate(sorted({path.parent for path in real.rglob("relationships")})):
        name = json.loads((folder / "model.json").read_text())["name"]
        models = {**loaded, name: {**loaded.get(name, {}), **schemas_by_kind(folder)}}
        files = {str(path.relative_to(folder)): path.read_bytes() for path in folder.glob("components/*")}
        files["model.json"] = (folder / "model.json").read_bytes()
        expected = set()
        for text, line, pointer in misspellings(random, folder, models):
            files[f"relationships/{len(expected)}.json"] = text
            expected.add((f"{number}/relationships/{len(expected)}.json", line, pointer))
        if expected:
            write_files(work / str(number), files)
            report = meshpack.json("validate", number, *(f"--with={other}" for other in others), status=None)
            found = {(each["file"], each["line"], each["pointer"]) for each in findings(report, "unknown-path")}
            assert expected - found == set(), folder
        total += len(expected)
    print(total, "misspellings")
    assert total > 1000


@pytest.mark.parametrize(
    "source, rule, words",
    [
        ("exports/kubernetes", "unknown-path", "Ingress, .*`serviceName` use .*backend.service.name"),
        ("exports/kubernetes", "unknown-path", "CronJob, .*`template` .* configuration.spec.jobTemplate.spec.template"),
        ("exports/kubernetes", "type-mismatch", "configuration.spec.ingress is of type array"),
        ("exports/istio-base", "unknown-path", "WasmPlugin, .* add `spec`"),
        ("exports/aws-rds-controller", "path-root", "use configuration.spec.dbSubnetGroupName"),
        ("exports/argo-cd", "unknown-component", "`AppProject`"),
        ("exports/apisix", "duplicate-definition", "repeats"),
        ("2026", "unknown-path", "RoleBinding, .* drop `spec`: use configuration.roleRef.name"),
    ],
)
def test_known_faults_of_published_relationships_are_found(meshpack, real, source, rule, words):
    report = meshpack.json("validate", real / source, "--with", real / "exports/kubernetes")
    assert any(re.search(words, f"{each['message']} {each['help']}") for each in findings(report, rule))


def test_what_is_said_never_to_match_fails_in_both_engines(meshpack, real):
    source = real / "exports/kubernetes"
    warnings = findings(meshpack.json("validate", source), "never-matches")
    condemned = {warning["file"] for warning in warnings if warning["message"].startswith("neither engine")}
    proofs = meshpack.json("relationship", "prove", source, status=1)["proofs"]
    verdicts = [
        each["verdict"] for proof in proofs if proof["file"] in condemned for each in proof["verdicts"].values()
    ]
    assert len(condemned) > 10 and verdicts == ["failed"] * 2 * len(condemned)
