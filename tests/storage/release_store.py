"""Writes this version's sample store, once, at a release: python -m tests.storage.release_store"""

import json
import tarfile
import tempfile
from pathlib import Path

from citewatch import __version__
from tests.flows.test_brief import TOPIC, limits, model, tolls
from tests.flows.test_watch_worked import accounts, margin
from tests.support.annual_report import MARGIN
from tests.support.bridge import QUESTION, bridge_page, length, other_page
from tests.support.chat import ChatServer
from tests.support.engines import FakeEngine, Hit
from tests.support.project import Project
from tests.support.web import Reply, Site, article

RELEASED = Path(__file__).with_name("released")
JAPANESE = "ヴァルデ橋の全長は1,210メートルである。歩行者と自転車は無料で渡ることができる。"


def fill_with_a_model(project, site):
    """A watch on a calculated answer, whose replies are kept, and a brief."""
    site["/aster"], site["/tolls"], site["/rules"] = accounts(), tolls(), limits()
    server = ChatServer(site, margin())
    aster = {"name": "aster", "question": MARGIN, "urls": [site.url("/aster")]}
    project.configure(llm={"base_url": server.base_url, "model": "scripted"}, watch=[aster])
    project.run("watch", "run", "aster")
    server.replies = [model]
    project.run("brief", TOPIC, "--url", site.url("/tolls"), "--url", site.url("/rules"))


def fill(project, site):
    """A row in every table, and a run of every kind."""
    site["/page"], site["/bread"], site["/ja"] = bridge_page(), other_page(), article("ヴァルデ橋", JAPANESE)
    site["/robots.txt"], site["/told"] = (
        Reply("User-agent: *\nDisallow: /private", type="text/plain"),
        Reply("Down", 500),
    )
    project.use(FakeEngine(site, "serper", [Hit(site.url(path)) for path in ("/page", "/bread", "/gone")]))
    project.configure(
        watch=[{"name": "varde", "question": QUESTION, "notify": [site.url("/told").replace("http", "json")]}]
    )
    project.run("watch", "run", "varde")
    site["/page"] = bridge_page("1,280")
    project.run("watch", "run", "varde")
    project.run("watch", "run", "varde")  # With no change, so that it is packed.
    (project.folder / "rows.csv").write_text("bridge\nVarde Bridge\n")
    project.run(
        "table", "rows.csv", "--column", "Length=How long is the {bridge}?", "--url", site.url("/page")
    )
    audit = project.json("check", "-", input=f"{length('1,280')} ({site.url('/page')})")
    project.run("ask", "ヴァルデ橋の全長は？", "--url", site.url("/ja"), "--review", "manual", code=4)
    project.run("review", "last", "source-0", "relevant", "--reason", "a sample", "--by", "desk")
    return [audit, *(project.json("show", run["run_id"]) for run in project.json("runs"))]


def main():
    with tempfile.TemporaryDirectory() as folder:
        site = Site()
        fill_with_a_model(Project(Path(folder)), site)
        project = Project(Path(folder))
        reports = fill(project, site)
        (project.home / "reports.json").write_text(json.dumps(reports))
        with tarfile.open(RELEASED / f"{__version__}.tar.xz", "x:xz") as archive:
            for name in ("citewatch.duckdb", "bodies", "reports.json"):
                archive.add(
                    project.home / name,
                    name,
                    filter=lambda entry: entry.replace(uname="", gname="", deep=False),
                )


if __name__ == "__main__":
    main()
