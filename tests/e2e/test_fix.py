"""`validate --fix` makes the repairs that have one right answer, and leaves every other byte alone."""

import os

import pytest

from support.cli import findings, rules
from support.models import as_bytes, component, read_files, relationship, tar_gz, model_files, write_model

LINK = "relationships/edge-non-binding-reference-target"

# In these texts «old|new» stands for what a repair replaces.
JSON_RELATIONSHIP = """{
\t"schemaVersion": "relationships.meshery.io/v1alpha3",
\t"kind" : "edge", "type":"non-binding",   "subType": "reference",
\t"metadata": {"description": "caf\\u00e9 é 😀", "weight": 1.10«,|»},
\t"evaluationQuery": "«edge_reference|»",
\t"selector«|s»": [{"allow": {
\t\t"from": [{"kind": "Gadget", "model": {"name": "acme"}, "patch": {"mutatorRef": «|[»["displayName"]«|]»}}],
\t\t"to": [{"kind": "Widget", "model": {"name": "acme"}, "patch": {"mutatedRef": «|[»[
«|\t\t\t"configuration",\n»\t\t\t"spec",
\t\t\t"«Target|target»"
\t\t]«|]»}}]
\t}}«,|»]
}"""

YAML_RELATIONSHIP = """# Café ☕
schemaVersion: relationships.meshery.io/v1alpha3
kind: edge  # stays
type: non-binding
subType: reference
selector«|s»:
  - allow:
      from:
        - kind: Gadget
          model: &acme {name: acme}
          patch: {mutatorRef: «|[»[displayName]«|]»}
      to:
        - kind: Widget
          model: *acme
          patch:
            mutatedRef:
            «|- - configuration\n              »- spec  # the root is missing

«|  »            - '«TARGET|target»'
# the end
"""

YAML_ONE_SET = """schemaVersion: relationships.meshery.io/v1alpha3
kind: edge
type: non-binding
subType: reference
"selector«|s»":
  «|- »allow:
«|  »    from: [{kind: Gadget, model: {name: acme}, patch: {mutatorRef: [[displayName]]}}]
«|  »    to: [{kind: Widget, model: {name: acme}, patch: {mutatedRef: [[«|configuration, »spec, target]]}}]
status: enabled
"""

TYPE = '{"kind":"Gizmo","version":"v1","schema":"{}"}'
VERSION = "components.meshery.io/v1beta1"
CASES = {
    "json": (LINK + ".json", JSON_RELATIONSHIP),
    "yaml": (LINK + ".yaml", YAML_RELATIONSHIP),
    "one set": (LINK + ".yaml", YAML_ONE_SET),
    "status": (
        "components/Gizmo.json",
        f'{{\n  "schemaVersion": "{VERSION}",\n«|  "status": "enabled",\n»  "component": {TYPE}\n}}\n',
    ),
    "minified": ("components/Gizmo.json", f'{{"schemaVersion":"{VERSION}",«|"status":"enabled",»"component":{TYPE}}}'),
    "version last": (
        "components/Gizmo.json",
        f'{{"component": {TYPE}, «|"status": "enabled", »"schemaVersion": "{VERSION}"}}',
    ),
    "null": ("components/Gizmo.json", f'{{"schemaVersion":"{VERSION}","status":«null|"enabled"»,"component":{TYPE}}}'),
    "empty": ("components/Gizmo.yaml", f"schemaVersion: {VERSION}\nstatus:«| enabled»\ncomponent: {TYPE}\n"),
    "documents": (
        "components/Two.yml",
        f"schemaVersion: {VERSION}\n«|status: enabled\n»component: {TYPE}\n---\n"
        f"schemaVersion: {VERSION}\n«|status: enabled\n»component: {TYPE.replace('Gizmo', 'Gismo')}\n",
    ),
}


def version_of(text, side):
    head, *repairs = text.split("«")
    return head + "".join(repair.split("»")[0].split("|")[side] + repair.split("»")[1] for repair in repairs)


SAVED_AS = {
    "utf-8": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("case", CASES)
def test_repairs_change_only_their_own_bytes_and_only_once(meshpack, case, saved_as):
    path, text = CASES[case]
    before, after = (SAVED_AS[saved_as](version_of(text, side)) for side in (0, 1))
    folder = write_model(meshpack.cwd, files={LINK + ".json": None, path: before})
    expected = {**read_files(folder), path: after}
    meshpack("validate", folder, status=1)

    meshpack("validate", folder, "--fix")
    assert read_files(folder) == expected
    inode = (folder / path).stat().st_ino
    meshpack("validate", folder, "--fix")
    assert (folder / path).stat().st_ino == inode


def with_sink(paths):
    return relationship(sink={"kind": "Widget", "model": {"name": "acme"}, "patch": {"mutatedRef": paths}})


@pytest.mark.parametrize(
    "path, definition",
    [
        (LINK + ".json", with_sink(["configuration.spec.target", "displayName"])),
        (LINK + ".json", with_sink(["configuration", ["displayName"]])),
        (LINK + ".json", relationship(selector=relationship()["selectors"])),
        (
            "components/Widget.json",
            as_bytes(component("Widget")).replace(b'"status": "enabled"', b'"staus": "ignored"'),
        ),
    ],
    ids=["dotted paths", "half flat", "selector and selectors", "misspelt status"],
)
def test_fault_with_several_readings_is_left_for_its_author(meshpack, path, definition):
    folder = write_model(meshpack.cwd, files={path: definition})
    before = read_files(folder)
    assert rules(meshpack.json("validate", folder, "--fix", status=1), "error")
    assert read_files(folder) == before


def test_fault_in_an_anchor_is_repaired_there_once(meshpack):
    text = version_of(YAML_ONE_SET, 1).replace("[[displayName]]}}]", "&p [displayName]}}, {patch: {mutatorRef: *p}}]")
    folder = write_model(meshpack.cwd, files={LINK + ".json": None, LINK + ".yaml": text})
    assert len(findings(meshpack.json("validate", folder, status=1), "flat-path")) == 2
    meshpack("validate", folder, "--fix")
    assert (folder / (LINK + ".yaml")).read_text() == text.replace("&p [displayName]", "&p [[displayName]]")


def test_repair_keeps_the_mode_and_a_link_to_the_file(meshpack):
    folder = write_model(meshpack.cwd, files={"components/Widget.json": component("Widget", status=None)})
    (folder / "components/Widget.json").chmod(0o640)
    os.symlink("Widget.json", folder / "components/Alias.json")
    meshpack("validate", folder, "--fix")
    assert (folder / "components/Alias.json").is_symlink()
    assert (folder / "components/Widget.json").read_bytes() == as_bytes(component("Widget"))
    assert (folder / "components/Widget.json").stat().st_mode & 0o777 == 0o640


def test_archive_is_never_rewritten(meshpack, work):
    archive = tar_gz({**model_files(), "components/Widget.json": component("Widget", status=None)})
    (work / "acme.tar.gz").write_bytes(archive)
    assert "--fix cannot edit the archive acme.tar.gz" in meshpack("validate", "acme.tar.gz", "--fix", status=2).stderr
    assert (work / "acme.tar.gz").read_bytes() == archive
