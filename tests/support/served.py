"""The real `serve` command, with a Prefect database of its own."""

import signal

import psutil

from citewatch.server.serving import server_on
from tests.support.prefect_api import PrefectApi
from tests.support.project import is_alive


class Served:
    """A running `citewatch serve`."""

    def __init__(self, project, port):
        self.process = project.start("serve", "--port", port)
        self.origin = f"http://127.0.0.1:{port}"
        self.said = self.process.stdout.readline() + self.process.stdout.readline()
        assert "Serving" in self.said, self.process.stderr.read()
        self.link = self.said.split()[2]
        password = project.env.get("PREFECT_SERVER_API_AUTH_STRING") or server_on(port, project.home).password
        self.api = PrefectApi(f"{self.origin}/api", password)

    def stop(self, how=signal.SIGTERM):
        """Returns the processes that it left behind."""
        family = psutil.Process(self.process.pid).children(recursive=True)
        self.process.send_signal(how)
        stdout, stderr = self.process.communicate(timeout=120)
        self.said += stdout
        assert (self.process.returncode, "Traceback" in stderr) == (0, False), stderr
        return [each.cmdline() for each in family if is_alive(each)]
