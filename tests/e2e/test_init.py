"""The scaffold works as it is, and never overwrites."""

import json

import pytest
import yaml

from support.models import read_files


@pytest.mark.parametrize("syntax", ["json", "yaml"])
def test_unedited_scaffold_goes_all_the_way(meshpack, work, registry, syntax):
    made = meshpack.json("init", "demo", "-o", syntax)
    assert sorted(made["files"]) == [f"demo/v0.1.0/{path}" for path in read_files(work / "demo/v0.1.0")]
    assert all(path.endswith(syntax) for path in made["files"])
    meshpack("validate", "demo", "--strict")
    assert meshpack.json("build", "demo/v0.1.0", "--strict")["file"] == "demo-v0-1-0.tar"
    meshpack("import", "demo-v0-1-0.tar")
    meshpack("verify", "demo/v0.1.0")
    assert registry.counts() == {"models": 1, "components": 2, "relationships": 1, "orphans": 0}


def test_scaffold_has_the_name_the_version_and_the_versions_that_servers_accept(meshpack, work):
    meshpack("init", "my-app2", "--version", "v1.2.3-rc.1", "-p", "models")
    files = {path: json.loads(text) for path, text in read_files(work / "models/my-app2/v1.2.3-rc.1").items()}
    assert (files["model.json"]["name"], files["model.json"]["model"]["version"]) == ("my-app2", "v1.2.3-rc.1")
    assert sorted(definition["schemaVersion"] for definition in files.values()) == [
        "components.meshery.io/v1beta1",
        "components.meshery.io/v1beta1",
        "models.meshery.io/v1beta1",
        "relationships.meshery.io/v1beta2",
    ]


@pytest.mark.parametrize("name", ["demo", "no", "123", "1e3"])
def test_yaml_scaffold_means_what_the_json_one_does(meshpack, work, name):
    meshpack("init", name, "-p", "json")
    meshpack("init", name, "-p", "yaml", "-o", "yaml")
    as_json, as_yaml = (read_files(work / syntax).values() for syntax in ("json", "yaml"))
    assert list(map(json.loads, as_json)) == list(map(yaml.safe_load, as_yaml))


@pytest.mark.parametrize("name", ["", "Demo", "my_app", "a b", "../up", "a/b", "café"])
def test_bad_name_is_refused(meshpack, work, name):
    assert "name" in meshpack("init", name, status=2).stderr
    assert list(work.iterdir()) == []


@pytest.mark.parametrize("version", ["", "latest", "v1", "v1.2", "v01.2.3", "v1.2.3.4", "v1.2.3-", "../v1.2.3"])
def test_version_that_is_not_semver_is_refused(meshpack, work, version):
    assert "semver" in meshpack("init", "demo", f"--version={version}", status=2).stderr
    assert list(work.iterdir()) == []


def test_existing_version_is_kept_and_another_goes_beside_it(meshpack, work):
    meshpack("init", "demo")
    (work / "demo/v0.1.0/model.json").write_text("mine")
    before = read_files(work)
    assert "already exists" in meshpack("init", "demo", "-o", "yaml", status=1).stderr
    assert read_files(work) == before
    meshpack("init", "demo", "--version", "v0.2.0")
    assert sorted(path.name for path in (work / "demo").iterdir()) == ["v0.1.0", "v0.2.0"]


def test_path_that_is_a_file_is_named(meshpack, work):
    (work / "taken").write_text("")
    assert "taken" in meshpack("init", "demo", "-p", "taken", status=3).stderr
