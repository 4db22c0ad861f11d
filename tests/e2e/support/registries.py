"""A running registry, and ways to look into it that do not go through the client under test."""

import base64
import json
import sqlite3
import subprocess
import urllib.request
from contextlib import closing

from .cli import SANITIZER_STATUS


class Registry:
    def __init__(self, command, db, env):
        self.db = db
        self.process = subprocess.Popen(
            [*map(str, command), "--listen", "127.0.0.1:0", "--db", str(db)], env=env, stdout=subprocess.PIPE, text=True
        )
        self.url = self.process.stdout.readline().strip()
        assert self.url.startswith("http://127.0.0.1:"), f"{command} did not start"

    def stop(self):
        self.process.terminate()
        self.process.stdout.close()
        assert self.process.wait(timeout=60) != SANITIZER_STATUS

    def request(self, path, body=None, method=None):
        """The decoded reply, or None for an empty one."""
        data = None if body is None else json.dumps(body).encode()
        headers = {"Cookie": "token=; meshery-provider=None"}
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=300) as reply:
            return json.loads(reply.read() or "null")

    def upload_raw(self, archive):
        """Uploads a file or bytes unread, as mesheryctl does."""
        content = archive if isinstance(archive, bytes) else archive.read_bytes()
        upload = {"file_name": "model.tar", "model_file": base64.b64encode(content).decode()}
        return self.request("/api/meshmodels/register", {"uploadType": "file", "register": True, "importBody": upload})

    def sql(self, query, *parameters):
        with closing(sqlite3.connect(self.db, timeout=30)) as db, db:
            return db.execute(query, parameters).fetchall()

    def counts(self):
        """Rows of the database; `relationships` are the attached ones."""
        attached = "FROM relationship_definition_dbs WHERE model_id IN (SELECT id FROM model_dbs)"
        relationships = self.sql(f"SELECT count(*) {attached}")[0][0]
        return {
            "models": self.sql("SELECT count(*) FROM model_dbs")[0][0],
            "components": self.sql("SELECT count(*) FROM component_definition_dbs")[0][0],
            "relationships": relationships,
            "orphans": self.sql("SELECT count(*) FROM relationship_definition_dbs")[0][0] - relationships,
        }
