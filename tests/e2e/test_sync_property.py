"""Random catalogs, edits and removals under `sync`, with connections cut and the client killed."""

import os
import random

import pytest

from support import models
from support.relay import Saboteur
from support.syncing import (
    FORCE,
    contents,
    expected_contents,
    icon,
    registered,
    rows_of,
    served_icons,
    with_icon,
    write_catalog,
)

pytest_plugins = ["support.importing"]

STEPS = 5
SEEDS = int(os.environ.get("MESHPACK_TEST_SEEDS", 3))
NAMES = ["team-a", "team-b", "team-ab"]
VERSIONS = ["v1.0.0", "v2.0.0", "v10.0.0"]  # from the oldest to the newest
OUTSIDE = ["Team-a", "team", "my-team-a"]  # they share the catalog's registrant


def edit(rng, catalog):
    catalog = {key: dict(files) for key, files in catalog.items()}
    for _ in range(rng.randrange(1, 4)):
        move, mark, kind = rng.randrange(7), f"mark{rng.randrange(1000)}", rng.choice("AB")
        if move < 2 or not catalog:
            catalog.setdefault((rng.choice(NAMES), rng.choice(VERSIONS)), with_icon(mark))
            continue
        key = rng.choice(sorted(catalog))
        files = catalog[key]
        if move == 2 and len(catalog) > 1:
            del catalog[key]
        elif move == 3:
            files |= with_icon(mark)
        elif move == 4 and len(files) > 1:
            del files[rng.choice(sorted(set(files) - {"components/Widget.json"}))]
        elif move == 5:
            sink = models.selector("Widget", key[0], sink=f"configuration.spec.{mark}")
            files[f"relationships/{kind}.json"] = models.relationship(kind, sink, key[0])
        else:
            files[f"components/{kind}.json"] = models.component(kind, {mark: {"type": "string"}})
    return catalog


def is_in_step(registry, catalog, names):
    """Whether the registry's models of these names are the catalog's, with the icon of each name's newest version."""
    ids = registered(registry)
    if {key: rows for key, rows in contents(registry).items() if key[0] in names} != expected_contents(catalog):
        return False
    newest = {name: (name, version) for version in VERSIONS for name in NAMES if (name, version) in catalog}
    return all(
        served_icons(registry, ids[key])["Widget"] == catalog[key]["components/Widget.json"]["styles"]["svgColor"]
        for key in newest.values()
    )


def converge(meshpack, work, relay, seed):
    rng, registry, catalog = random.Random(seed), relay.registry, {}
    for name in OUTSIDE:
        registry.upload_raw(models.tar_gz(models.model_files(name) | with_icon(name)))
    saboteur = Saboteur(relay, seed, command="sync")
    for step in range(STEPS):
        catalog = edit(rng, catalog)
        source, scope = write_catalog(work, catalog), rng.choice([[], ["--scope", "team-*"]])
        names = NAMES if scope else {name for name, _ in catalog}
        outside = [id_ for (name, _), id_ in registered(registry).items() if name not in names]
        outside_rows, all_rows = rows_of(registry, outside), rows_of(registry)

        status, output = saboteur.run(meshpack, source, *scope, "--check", faults=0)
        assert status == (0 if is_in_step(registry, catalog, names) else 1), (step, output)
        status, output = saboteur.run(meshpack, source, *scope, *rng.choice([[], FORCE[:1], FORCE[1:]]), faults=0)
        assert is_in_step(registry, catalog, names) if status == 0 else rows_of(registry) == all_rows, (step, output)

        for faults in (3, 1, 0):
            status, output = saboteur.run(meshpack, source, *scope, *FORCE, faults=faults)
            assert status in (0, 3, -9) and rows_of(registry, outside) == outside_rows, (step, output)
            if status == 0:
                break
        assert status == 0 and is_in_step(registry, catalog, names), (step, output)
        assert relay.pending == [] and registry.counts()["orphans"] == 0
    ids = registered(registry)
    assert all(served_icons(registry, ids[name, "v1.0.0"]) == {"Widget": icon(name)} for name in OUTSIDE)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_syncs_converge_and_success_is_always_true(meshpack, work, relay, seed):
    converge(meshpack, work, relay, seed)


@pytest.mark.parametrize("seed", range(max(SEEDS // 3, 1)))
def test_syncs_converge_on_a_server_that_merges_repeats(meshpack, work, start_embedded, start_relay, seed):
    converge(meshpack, work, start_relay(start_embedded("--emulate", "next")), 100 + seed)
