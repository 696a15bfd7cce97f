"""What a Prefect server has recorded, as its UI would ask for it."""

import os
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx

from tests.support.project import eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def copy_of_prefect_home(folder):
    """A home for another server, with the test run's database, which spares it the migrations."""
    folder.mkdir()
    source = Path(os.environ["PREFECT_HOME"], "prefect.db")
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(folder / "prefect.db")) as new:
        old.backup(new)
    return str(folder)


class PrefectApi:
    def __init__(self, url, password=None):
        self.url, self.password = url, password
        self._client = httpx.Client(base_url=url, timeout=60, auth=password and tuple(password.split(":", 1)))

    def named(self):
        """Inside, Prefect's settings name this server, as a user's own would."""
        from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings

        return temporary_settings({PREFECT_API_URL: self.url, PREFECT_API_AUTH_STRING: self.password})

    def get(self, path):
        return self._client.get(path).raise_for_status().json()

    def post(self, path, **body):
        def accepted():  # A 503 means that its SQLite file is busy.
            reply = self._client.post(path, json=body)
            return reply.status_code != 503 and reply

        return eventually(accepted).raise_for_status().json()

    def delete(self, path):
        self._client.delete(path).raise_for_status()

    def flow_runs(self, **criteria):
        """Latest first."""
        return self.post("/flow_runs/filter", flow_runs=criteria, sort="EXPECTED_START_TIME_DESC")

    def latest_run(self, name):
        """With or without the outcome that follows its name once it ends."""
        return next(
            each
            for each in self.flow_runs(name={"like_": name[:12]})
            if name in (each["name"], each["name"].partition(" — ")[0], each["parameters"].get("question"))
        )

    def task_names(self, flow_run):
        return [
            each["name"]
            for each in self.post("/task_runs/filter", flow_runs={"id": {"any_": [flow_run["id"]]}})
        ]

    def artifacts(self, flow_run):
        found = self.post("/artifacts/filter", artifacts={"flow_run_id": {"any_": [flow_run["id"]]}})
        return {each["key"] or each["type"]: each["data"] for each in found}

    def deployments(self):
        return {
            f"{self.get('/flows/' + each['flow_id'])['name']}/{each['name']}": each
            for each in self.post("/deployments/filter")
        }
