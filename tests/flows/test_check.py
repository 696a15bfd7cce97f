import json

import pytest

import citewatch
from tests.support import pdfs
from tests.support.bridge import FILLER, bridge_page, length
from tests.support.chat import ChatServer
from tests.support.web import Reply, article


def test_each_cited_sentence_gets_its_verdict(project, site, prefect_api):
    site["/page"] = bridge_page()
    text = (
        f"{length()}[1] This sentence cites nothing. {length('3,000')}[1]\r\n\r\n"
        "The mayor keeps bees on the roof of the town hall [1]. Tolls rose last year [2]. Ships pass below [9].\r\n\r\n"
        f"`{site.url('/code')}`\r\n\r\n[1] {site.url('/page')}\r\n[2] {site.url('/gone')}\r\n"
    )
    (project.folder / "draft.md").write_bytes(text.encode("utf-8-sig"))
    report = project.json("check", "draft.md", code=1)
    verdicts = [each["verdict"] for each in report["statements"]]
    assert verdicts == ["supported", "contradicted", "not_found", "inaccessible", "inaccessible"]
    assert [each["citations"][0]["quote"] for each in report["statements"][:2]] == [length()] * 2
    assert (report["uncited"] >= 1, site.hits("/page"), site.hits("/code")) == (True, 1, 0)
    flow_run = prefect_api.latest_run("check draft.md")
    recorded = json.dumps([flow_run, prefect_api.artifacts(flow_run)])
    assert ("not_found" in recorded, "mayor" in recorded) == (True, False)
    assert project.json("show", report["run_id"]) == report
    project.run("verify", report["run_id"])


def test_a_supported_text_passes_from_stdin_and_from_python(project, site):
    site["/page"] = bridge_page()
    text = f"{FILLER} ([source]({site.url('/page')}))"
    assert "<html" in project.run("check", "-", "--format", "html", input=text).stdout
    report = citewatch.check(text)
    assert ([each.verdict for each in report.statements], report.retrievals[0].cache) == (
        ["supported"],
        "hit",
    )
    site["/rival"] = bridge_page("1,280")
    disputed = f"{length()}[1][2]\n\n[1] {site.url('/page')}\n[2] {site.url('/rival')}"
    assert project.run("check", "-", input=disputed, code=1).stdout.startswith("Audit failed")


def test_a_page_is_checked_by_its_address_and_implied_sentences_count_on_request(project, site):
    site["/page"] = bridge_page()
    site["/report"] = f'<html><p>Tolls rose last year. {length()} (<a href="/page">source</a>)</p></html>'
    report = project.json("check", site.url("/report"))
    assert (report["name"], report["implied"][0]["verdict"]) == (site.url("/report"), "not_found")
    server = ChatServer(site, {"verdict": "not_found", "quotes": []})
    project.configure(llm={"base_url": server.base_url, "model": "scripted"})
    done = project.run("check", site.url("/report"), "--llm", "--scope", "paragraph", code=1)
    assert ("scripted agrees" in " ".join(done.stdout.split()), len(server.requests)) == (True, 1)
    assert "APILogWorker" not in done.stderr


def test_a_text_with_no_citations_says_so(offline_project):
    with pytest.raises(citewatch.InputError, match="no citations"):
        citewatch.check("Nothing here is cited.")


def test_local_files_are_read_only_if_named_and_a_text_may_follow_llm(project, site):
    (project.folder / "docs").mkdir()
    for name in ("docs/bridge.html", "private.html"):
        (project.folder / name).write_text(bridge_page())
    text = f"{length()} ([x](docs/bridge.html)) {FILLER} ([x](private.html))"
    (project.folder / "draft.md").write_text(text)
    project.configure(llm={"base_url": ChatServer(site, {}).base_url, "model": "scripted"})
    report = project.json("check", "--file", "docs", "--llm", "draft.md", code=1)
    read, refused = (each["citations"][0] for each in report["statements"])
    assert (read["quote"], refused["verdict"], refused["url"]) == (length(), "inaccessible", "private.html")
    assert "--file" in refused["reason"]
    assert [each["requested_url"] for each in report["retrievals"]] == [
        (project.folder / "docs/bridge.html").as_uri()
    ]


@pytest.mark.heavy
def test_a_papers_full_text_is_fetched_when_its_landing_page_falls_short(project, site):
    declared = '<meta name="citation_pdf_url" content="/paper.pdf"><title>'
    site["/paper"] = article("Bridges of the strait", FILLER).replace("<title>", declared)
    site["/paper.pdf"] = Reply(pdfs.pdf(length()), type="application/pdf")
    assert citewatch.check(f"{FILLER} ([Roe]({site.url('/paper')}))").passed
    assert site.hits("/paper.pdf") == 0
    shown = project.run("check", "-", input=f"{length()} ([Roe]({site.url('/paper')}))").stdout
    assert "Judged on the paper's full text." in shown
