"""The command `evaluate`: what it reads, what it prints, and the server."""

import json

import pytest
import yaml
from support import models
from support.designs import (
    ADMIN,
    ANN,
    APP,
    BINDING,
    CHILD,
    CONTAINERS,
    DB,
    EDGE,
    ENGINES,
    GRANT,
    HIERARCHY,
    IN_PROD,
    INVENTORY,
    PROD,
    REFERENCE,
    SIBLINGS,
    SPACE,
    WEB,
    Evaluator,
    definition,
    design,
    instance,
    item,
    outcome_of,
    part,
    write_demo,
)

EVERYTHING = [EDGE, BINDING, HIERARCHY, CONTAINERS, SIBLINGS]
KINDS = ["Secret", "App", "Role", "User", "Grant", "Space", "Pod", "Container"]
LABELLED = {"metadata": {"labels": {"app": "x"}}}
BUSY = design(
    [
        *(DB, IN_PROD, ADMIN, ANN, GRANT),
        part("Pod", "p", {"spec": {"containers": [{"name": "a"}]}, **LABELLED}),
        part("App", "api", {"secretName": "db", **LABELLED}),
    ],
    [instance(EDGE, "db", "web", "pending")],
)


def write_design(work, content, name="design.json"):
    return models.write_files(work, {name: content}) / name


def test_it_prints_what_is_approved_added_and_copied(meshpack, work):
    write_demo(work, EVERYTHING, KINDS)
    before = write_design(work, BUSY).read_bytes()
    done = meshpack("evaluate", "design.json", "--with", "demo")
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert sorted(lines[1:7]) == [
        'approved edge/binding/permission Role "admin" -> User "ann" via Grant "g" role, subjects.0.name',
        'approved edge/non-binding/reference Secret "db" -> App "api" secretName',
        'approved hierarchical/parent/alias Container "containers.0" -> Pod "p" spec.containers.0',
        'approved hierarchical/parent/inventory App "web" -> Space "prod" metadata.namespace',
        'approved hierarchical/sibling/matchlabels label app: Pod "p", App "api"',
        'pending edge/non-binding/reference Secret "db" -> App "web" secretName',
    ]
    assert lines[7:] == [
        'Added Space "prod"',
        'Added Container "containers.0"',
        'Copied "db" from Secret "db" displayName to App "web" configuration.secretName',
        "Evaluated 7 components as the rego engine: 5 relationships approved, 2 components added, 1 value copied.",
    ]
    assert done.stderr == "" and (work / "design.json").read_bytes() == before


def test_long_values_and_groups_are_cut_unless_verbose(meshpack, work):
    edge = definition(REFERENCE, item("Secret", src="cfg.v"), APP)
    parts = [part("Secret", "db", {"v": "é" * 100}), WEB, *(part("Job", f"j{n}", LABELLED) for n in range(9))]
    command = Evaluator(meshpack, "go").arguments([edge, SIBLINGS], parts, [instance(edge, "db", "web", "pending")])
    short, whole = meshpack(*command).stdout, meshpack(*command, "--verbose").stdout
    assert "é... from" in short and 'Job "j4", and 4 more' in short
    assert "é" * 100 in whole and 'Job "j8"' in whole


def test_it_says_what_a_deleted_instance_takes_back(meshpack):
    edge = definition(
        REFERENCE, item("Secret", src="displayName displayName"), item("App", dst="cfg.spec.a cfg.spec.b")
    )
    parts = [DB, part("App", "web", {"spec": {"a": "db", "b": "db"}})]
    schemas = {"App": {"b": {"type": "string", "default": "none"}}}
    command = Evaluator(meshpack, "go").arguments(edge, parts, [instance(edge, "db", "web", "deleted")], schemas)
    said = meshpack(*command).stdout
    assert 'Cleared App "web" configuration.spec.a\n' in said
    assert 'Reset App "web" configuration.spec.b to its default, "none"\n' in said


def test_names_stay_text(meshpack):
    name = "db\x1b[2J\n%s"
    parts = [part("Secret", name), part("App", "web", {"secretName": name})]
    said = meshpack(*Evaluator(meshpack, "rego").arguments(EDGE, parts)).stdout
    assert "\x1b" not in said and len(said.splitlines()) == 3 and "%s" in said


def test_yaml_standard_input_archives_and_lone_files(meshpack, work):
    write_demo(work, [EDGE])
    meshpack("build", "demo", "--output", "demo.tar")
    text = yaml.safe_dump(design([DB, WEB]))
    write_design(work, text, "design.yml")
    assert outcome_of(meshpack, "evaluate", "design.yml", "--with", "demo.tar").approved == ["db>web"]
    meshpack("evaluate", "-", "--with", "demo/relationships/r0.json", "--output", "out/done.yaml", stdin=text)
    written = (work / "out/done.yaml").read_text()
    assert not written.startswith("{") and [r["status"] for r in yaml.safe_load(written)["relationships"]] == [
        "approved"
    ]


def test_of_a_catalog_it_reads_the_models_that_matter(meshpack, work):
    write_demo(work / "catalog", [definition(INVENTORY, CHILD, {**SPACE, "model": {"name": "infra"}})])
    models.write_model(work / "catalog", "infra", files={"components/Space.json": models.component("Space")})
    models.write_model(work / "catalog", "unused", files={"relationships/broken.json": "{"})
    write_design(work, design([IN_PROD]))
    outcome = outcome_of(meshpack, "evaluate", "design.json", "--with", "catalog")
    assert outcome.component("prod")["modelReference"]["model"] == {"version": "v1.0.0"}
    assert meshpack("evaluate", "design.json", "--with", "catalog").stderr == ""


@pytest.mark.parametrize(
    "files, note",
    [
        ({"model.json": models.model("demo", status="ignored")}, 'its status is "ignored"'),
        ({"relationships/r0.json": {**EDGE, "id": "first"}}, "r0.json is left out: "),
        ({"relationships/r0.json": "{"}, "r0.json is left out: "),
        ({"model.json": "{"}, "demo is left out: demo/model.json: "),
        ({"model.json": models.model("demo", id="first")}, "demo is left out: demo/model.json: "),
        ({"model.json": models.model("other")}, "name them with --with"),
    ],
)
def test_it_says_what_a_server_would_leave_out(meshpack, work, files, note):
    models.write_files(write_demo(work, [EDGE]), files)
    write_design(work, design([DB, WEB]))
    done = meshpack("evaluate", "design.json", "--with", "demo")
    assert note in done.stderr and "0 relationships approved" in done.stdout


def test_it_says_when_rego_sees_no_model(meshpack):
    parts = [{key: value for key, value in each.items() if key != "model"} for each in (DB, WEB)]
    command = Evaluator(meshpack, "rego").arguments(EDGE, parts, components=["Secret"])
    assert "sees no model on 1 component;" in meshpack(*command).stderr


def test_a_camel_case_matrix_counts_once_it_is_built(meshpack, work):
    guarded = definition(REFERENCE, item("Secret", src="cfg.typo", matchStrategyMatrix=[["not_null"]]), APP)
    write_demo(work, [{**guarded, "schemaVersion": "relationships.meshery.io/v1beta2"}])
    write_design(work, design([DB, part("App", "web")]))
    meshpack("build", "demo", "--output", "demo.tar")
    as_written, built = (meshpack("evaluate", "design.json", "--with", source) for source in ("demo", "demo.tar"))
    assert "1 relationship approved" in as_written.stdout and "matchStrategyMatrix is ignored" in as_written.stderr
    assert "0 relationships approved" in built.stdout and built.stderr == ""


def test_it_says_when_a_servers_limits_cut_the_work_short(meshpack):
    evaluator = Evaluator(meshpack, "rego")
    many = [DB, *(part("App", f"a{n}", {"secretName": "db"}) for n in range(103))]
    assert "3 left as `identified`" in meshpack(*evaluator.arguments(EDGE, many)).stderr
    dotted = definition(REFERENCE, item("Secret", src="displayName"), item("App", dst=[["configuration", "a.b"]]))
    command = evaluator.arguments(dotted, [DB, WEB], [instance(dotted, "db", "web", "pending")])
    assert "still changing after 5 passes" in meshpack(*command).stderr


@pytest.mark.parametrize(
    "text, message",
    [
        ("components: [", "design.yml:"),
        ("", "it has no `components`"),
        ("- 1", "it has no `components`"),
        ("services: {}", "old form"),
        ("components: []\n---\ncomponents: []", "several documents"),
        ("components: {}", "design.yml:1:13: /components is an object"),
        ("components:\n- id: first", "design.yml:2:7: /components/0/id is not a UUID"),
        ("components:\n- displayName: a", "design.yml:2:3: /components/0 has no id"),
        (json.dumps({"components": [{**DB, "configuration": []}]}), "/components/0/configuration is an array"),
        (
            "components: []\nrelationships: [{selectors: [{allow: {from: [{patch: {mutatorRef: [a]}}]}}]}]",
            "/relationships/0/selectors/0/allow/from/0/patch/mutatorRef/0 is a string",
        ),
    ],
)
def test_a_bad_design_is_refused_with_its_place(meshpack, work, text, message):
    write_design(work, text, "design.yml")
    done = meshpack("evaluate", "design.yml", "--output", "out.json", "--format", "json", status=1)
    assert message in done.stderr and not json.loads(done.stdout)["ok"] and not (work / "out.json").exists()


@pytest.mark.parametrize("engine", ENGINES)
def test_nulls_and_empty_instances_pass(meshpack, work, engine):
    write_demo(work, EVERYTHING)
    hollow = [None, {}, {**EDGE, "selectors": None}, {**CONTAINERS, "status": "pending", "selectors": [{}]}]
    bare = {"id": PROD["id"], "configuration": None, "component": None}
    write_design(work, design([DB, WEB, bare], hollow, metadata=None))
    assert outcome_of(meshpack, "evaluate", "design.json", "--with", "demo", "--engine", engine).approved == ["db>web"]


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["absent.json"], "absent.json"),
        (["design.json", "--with", "absent"], "--with: "),
        (["design.json", "--engine", "opa"], "rego"),
        (["design.json", "--remote", "--with", "demo"], "`meshpack import`"),
        (["design.json", "--remote", "--engine", "go"], "--engine does not go with --remote"),
        (["design.json", "--context", "local"], "--context needs --remote"),
    ],
)
def test_wrong_usage(meshpack, work, arguments, message):
    write_design(work, design([DB]))
    assert message in meshpack("evaluate", *arguments, status=2).stderr


@pytest.mark.parametrize("engine", ENGINES)
def test_the_server_answers_as_the_offline_engine(meshpack, work, start_embedded, engine):
    server = start_embedded("--engine", engine)
    meshpack("import", write_demo(work, EVERYTHING, KINDS))
    write_design(work, BUSY)
    offline = outcome_of(meshpack, "evaluate", "design.json", "--with", "demo", "--engine", engine)
    remote = outcome_of(meshpack, "evaluate", "design.json", "--remote")
    assert len(remote.approved) == 5 and remote.report["server"] == server.url and remote.design["id"] == BUSY["id"]
    assert (remote.approved, remote.added, remote.copies) == (offline.approved, offline.added, offline.copies)
    assert f"on {server.url}: 5 relationships approved" in meshpack("evaluate", "design.json", "--remote").stdout


@pytest.mark.parametrize("engine, actions, added", [("rego", [], 0), ("go", ["add_component", "add_relationship"], 1)])
def test_the_route_reports_additions_as_that_engine_does(meshpack, work, start_embedded, engine, actions, added):
    server = start_embedded("--engine", engine)
    meshpack("import", write_demo(work, [HIERARCHY], KINDS))
    reply = server.request("/api/meshmodels/relationships/evaluate", {"design": design([IN_PROD])})
    assert [action["op"] for action in reply["actions"]] == actions
    assert (len(reply["trace"]["componentsAdded"]), len(reply["trace"]["relationshipsAdded"])) == (1, added)


def test_a_server_that_fails_or_is_away_is_exit_3(meshpack, work, start_embedded):
    write_design(work, design([IN_PROD, PROD]))
    assert meshpack.env["MESHPACK_SERVER"] in meshpack("evaluate", "design.json", "--remote", status=3).stderr
    start_embedded()
    meshpack("import", write_demo(work, [definition(INVENTORY, item("App", src="displayName"), SPACE)], KINDS))
    error = meshpack("evaluate", "design.json", "--remote", status=3).stderr
    assert "500" in error and "relationship prove" in error


def test_a_server_that_wants_a_token_is_exit_4(meshpack, work, start_embedded):
    start_embedded("--token", models.write_files(work, {"token": "sesame"}) / "token")
    write_design(work, design([DB]))
    meshpack("evaluate", "design.json", "--remote", status=4)
    meshpack("evaluate", "design.json", "--remote", env={"MESHPACK_TOKEN": "sesame"})


def test_the_table_keeps_like_relationships_together(meshpack, work):
    write_demo(work, EVERYTHING, KINDS)
    write_design(work, BUSY)
    lines = meshpack("evaluate", "design.json", "--with", "demo").stdout.splitlines()
    rows = [line.split(maxsplit=2) for line in lines if line.startswith("approved")]
    assert len({row[1] for row in rows}) > 3 and rows == sorted(rows)
