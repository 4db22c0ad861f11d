"""Connection definitions for tests."""

ICON = '<svg xmlns="http://www.w3.org/2000/svg"/>'


def connection(name="Link", **overrides):
    return {
        "schemaVersion": "connections.meshery.io/v1beta3",
        "name": name,
        "kind": name.lower(),
        "type": "telemetry",
        "subType": "metrics",
        "status": "registered",
        "connectionSchema": {"type": "object", "properties": {"url": {"type": "string"}}},
        "transitionMap": {"registered": [{"nextState": "connected"}], "refs": []},
        "styles": {"svgColor": ICON},
        **overrides,
    }


def files(*connections):
    return {f"connections/{each['name']}.json": each for each in connections}


LINK, OTHER, EDITED = connection(), connection("Other"), connection(url="https://example.com")


def held(server):
    return sorted(server.sql("SELECT name, coalesce(url, '') FROM connection_definition_dbs"))
