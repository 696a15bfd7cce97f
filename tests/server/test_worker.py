import shutil
import subprocess
from pathlib import Path

import pytest

import citewatch
from tests.support.bridge import QUESTION, bridge_page, length, quotes
from tests.support.project import COMMAND, ROOT, eventually

PREFECT = str(Path(COMMAND).with_name("prefect"))


@pytest.mark.heavy
def test_prefect_yaml_deploys_to_a_pool_that_a_real_worker_serves(project, site, prefect_api):
    site["/page"] = bridge_page()
    shutil.copy(ROOT / "prefect.yaml", project.folder)
    project.env = {"PREFECT_API_URL": prefect_api.url, "PREFECT_WORKER_QUERY_SECONDS": "1"}
    project.env["PREFECT_API_AUTH_STRING"] = prefect_api.password
    project.env["CITEWATCH_CONFIG"] = str(project.folder / "citewatch.toml")
    project.run("work-pool", "create", "citewatch", "--type", "process", command=PREFECT)
    project.run("--no-prompt", "deploy", "--all", command=PREFECT)
    with prefect_api.named():
        with pytest.raises(citewatch.ServerError, match="Nothing is serving"):
            citewatch.trigger(QUESTION)
        project.start(
            "worker",
            "start",
            "--pool",
            "citewatch",
            command=PREFECT,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        eventually(lambda: prefect_api.deployments()["research/default"]["status"] == "READY")
        assert quotes(citewatch.trigger(QUESTION, urls=[site.url("/page")], wait=False).result(120)) == [
            length()
        ]
    deployments = prefect_api.deployments()
    assert {"rows", "urls"} <= deployments["table/default"]["parameter_openapi_schema"]["properties"].keys()
    for name in ("research/default", "table/default"):
        prefect_api.delete(f"/deployments/{deployments[name]['id']}")
