"""`relationship infer` on real operators, against the references that their authors declared or that are labelled."""

import tarfile
from xml.etree import ElementTree

import pytest
from support.cli import ROOT
from support.inferring import infer, linked, manifest

CRDS = {"aws": "*/crds", "keycloak": "crds", "flux": "crds", "cloudnative-pg": "config/crd"}


@pytest.fixture
def operator(meshpack, work, shared):
    """Makes the model, and gives the rows of the operator's lists."""

    def generate(name, *flags):
        with tarfile.open(shared / "operators" / f"{name}.tar.gz") as archive:
            archive.extractall(work / "source")
        source = work / "source" / name
        meshpack("generate", name, *(f"--from={folder}" for folder in sorted(source.glob(CRDS[name]))), *flags)
        return {tuple(line.split("\t")) for file in source.rglob("*.tsv") for line in file.read_text().splitlines()}

    return generate


def to_write(meshpack, name):
    rows = infer(meshpack, folder=name)["references"]
    return [row for row in rows if (row["state"], row["confidence"]) == ("new", "sure")]


@pytest.mark.parametrize(
    "name, missed", [("aws", {("VPCEndpoint", "VPCEndpointServiceConfiguration")}), ("keycloak", set())]
)
def test_the_declared_pairs_are_found_and_no_others(meshpack, operator, name, missed):
    declared = operator(name)
    # The lists leave out Secrets and provider configurations.
    unlisted = ("kubernetes/Secret", "ProviderConfig")
    found = {(row["kind"], row["target"]) for row in to_write(meshpack, name) if row["target"] not in unlisted}
    assert found == declared - missed


@pytest.mark.parametrize("name", ["cloudnative-pg", "flux"])
def test_the_labelled_fields_are_found(meshpack, operator, name):
    labelled = {(kind, target, path.replace("._", "[]")) for kind, target, path in operator(name)}
    assert labelled and labelled <= {(row["kind"], row["target"], row["path"]) for row in to_write(meshpack, name)}


def test_a_database_cluster_links_the_secret_of_its_second_role(meshpack, operator):
    operator("cloudnative-pg", "--infer")
    sample = "source/cloudnative-pg/samples/cluster-example-with-roles.yaml"
    said = meshpack("evaluate", sample, "--with", "cloudnative-pg", "--strict").stdout
    assert 'Secret "cluster-example-dante" -> Cluster "cluster-example-with-roles"' in said


def test_the_guide_gives_a_checked_model_and_its_picture(meshpack, operator, registry):
    operator("flux", "--infer")
    meshpack("validate", "flux", "--strict")
    meshpack("relationship", "prove", "flux")
    meshpack("import", "flux")
    meshpack("verify", "flux")

    sources = [manifest(kind, "repo", "source.toolkit.fluxcd.io/v1") for kind in ("GitRepository", "Bucket")]
    spec = {"sourceRef": {"kind": "GitRepository", "name": "repo"}, "dependsOn": [{"name": name} for name in "abc"]}
    steps = {**dict.fromkeys("abc", {}), "apps": spec}
    steps = [manifest("Kustomization", name, "kustomize.toolkit.fluxcd.io/v1", **steps[name]) for name in steps]
    expected = ["GitRepository/repo>apps", *(f"Kustomization/{name}>apps" for name in "abc")]
    assert linked(meshpack, *sources, *steps, folder="flux") == expected

    pictures = meshpack("graph", "flux", "--format", "svg").stdout, (ROOT / "docs/images/flux.svg").read_text()
    drawn, shown = [sorted(text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")) for svg in pictures]
    assert drawn == shown
