"""A user's folder: a settings file, a store, and the real command."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

COMMAND = str(Path(sys.executable).with_name("citewatch"))
ROOT = Path(__file__).parents[2]


def eventually(condition, seconds=90):
    """The first true value of `condition()`. The limit only keeps a broken test from hanging."""
    until = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < until, "it never happened"
        time.sleep(0.1)
    return value


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "home"
        self.env = {}
        self._started = []
        self._settings = {
            "fetch": {"allow_networks": ["127.0.0.0/8"]},
            "rank": {"model": "none"},
            "verify": {"model": "none"},
            "prefect": {"keep_server": "0s"},
        }
        self.configure()

    def configure(self, **tables):
        for name, value in tables.items():
            self._settings[name] = self._settings.get(name, {}) | value if isinstance(value, dict) else value
        lines = [f"{name} = {_toml(value)}\n" for name, value in self._settings.items()]
        (self.folder / "citewatch.toml").write_text("".join(lines), encoding="utf-8")

    def use(self, *engines):
        self.configure(
            engines=[each.name for each in engines], engine={each.name: each.settings for each in engines}
        )

    def start(self, *arguments, command=COMMAND, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
        env = os.environ | {"CITEWATCH_HOME": str(self.home)} | self.env
        if "preexec_fn" in options:  # Under a limit on file size, Python would leave its caches cut short.
            env["PYTHONDONTWRITEBYTECODE"] = "1"
        self._started.append(
            subprocess.Popen([command, *map(str, arguments)], cwd=self.folder, env=env, **options)
        )
        return self._started[-1]

    def run(self, *arguments, code=0, input="", **options):
        """Runs a command, and checks its exit code and that it printed no traceback."""
        process = self.start(*arguments, stdin=subprocess.PIPE, **options)
        stdout, stderr = process.communicate(input, timeout=300)
        assert "Traceback" not in stderr, stderr
        assert code is None or process.returncode == code, stdout + stderr
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--format", "json", **options).stdout)

    def sql(self, statement, *parameters):
        from citewatch.storage.database import Store

        with Store(self.home).writing() as db:
            return db.rows(statement, *parameters)

    def close(self):
        for process in self._started:
            if process.poll() is None:
                for each in [*psutil.Process(process.pid).children(recursive=True), process]:
                    with suppress(psutil.NoSuchProcess):
                        each.kill()
            process.wait()


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
