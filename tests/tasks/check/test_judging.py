"""From sentences and their pages to statements, as an editor reads them."""

import json

import pytest
from lxml import html

from citewatch.errors import InputError
from citewatch.flows.steps.check import with_second_opinion
from citewatch.judge.support.verifier import load_verifier
from citewatch.llm.chat import Chat
from citewatch.mcp.results import audit
from citewatch.report.formats import render_check
from citewatch.settings import Settings
from citewatch.tasks.check.markdown import read_sentences
from citewatch.tasks.check.task import judge
from tests.support.chat import ChatServer, error, prompt_text
from tests.support.reports import check_report
from tests.support.sources import source

FERRY = source(
    "The Skarvoy ferry carries 340 passengers.\nThe crossing takes 35 minutes.\nThe Orlen ferry is red.",
    url="https://coast-courier.example/news/ferry",
)
OLD = source("The Skarvoy ferry carries 300 passengers.", 1)
HISTORY = source("The Skarvoy ferry entered service in 2004.", 2)
LIST = "\n\n" + "\n".join(f"[{n}] {each.retrieval.url}" for n, each in enumerate([FERRY, OLD, HISTORY], 1))


def audited(text, chat=None, pages=(FERRY, OLD, HISTORY)):
    sentences, rules = read_sentences(text + LIST), load_verifier(Settings(verify={"model": "none"}), "")
    found = judge(sentences, {each.retrieval.requested_url: each for each in pages}, rules, chat)
    uncited = len(sentences) - len(found.statements)
    return check_report().replace(**found._asdict(), sentences=sentences, uncited=uncited, name="draft.md")


def only(text, *more):
    return audited(text, *more).statements[0]


def test_sentences_before_a_mark_are_implied():
    report = audited("The crossing takes 50 minutes. The Skarvoy ferry carries 340 passengers.[1] Nice.")
    assert [(each.sentence, each.verdict) for each in report.implied] == [(0, "contradicted")]
    assert [(each.sentence, each.verdict) for each in report.statements] == [(1, "supported")]
    assert all("Contradicted (implied)" in render_check(report, each) for each in ("text", "html"))


def test_a_sentence_that_one_source_contradicts_is_never_green():
    report = audited("The Skarvoy ferry carries 340 passengers.[1][2]")
    assert (report.statements[0].verdict, report.statements[0].disputed) == ("supported", True)
    assert render_check(report, "text").startswith(
        "Audit failed: 0 of 1 cited sentence supported\n1 disputed."
    )
    assert all("Audit failed" in render_check(report, format) for format in ("markdown", "html"))
    assert (report.passed, json.loads(render_check(report, "json"))["passed"]) == (False, False)
    assert (audit(report).passed, audit(report).verdicts) == (False, {"disputed": 1})
    assert audited("The Skarvoy ferry carries 340 passengers.[1]").passed
    assert not html.fromstring(render_check(report, "html")).xpath("//body//*[contains(@class, 'good')]")


def test_the_part_that_lacks_support_is_marked_beside_the_nearest_text():
    report = audited("The Skarvoy ferry carries 340 passengers and has a restaurant.[1]")
    citation = report.statements[0].citations[0]
    assert (citation.verdict, citation.unsupported) == ("not_found", ["has a restaurant"])
    nearest = citation.nearest
    assert (
        nearest.text == FERRY.document.text[nearest.start : nearest.end] == FERRY.document.text.split("\n")[0]
    )
    page = html.fromstring(render_check(report, "html"))
    assert page.xpath("//*[@id='finding-1']//mark/text()") == ["has a restaurant"]
    assert nearest.link in page.xpath("//@href")
    assert all(nearest.text[:-1] in render_check(report, each) for each in ("text", "markdown", "html"))


def test_several_sources_may_each_bear_out_a_part():
    text = "The Skarvoy ferry carries 340 passengers[1] and entered service in {}[3]."
    assert [only(text.format(year)).verdict for year in (2004, 2005)] == ["supported", "contradicted"]


@pytest.mark.parametrize(("ferry", "verdict"), [("Orlen", "supported"), ("Skarvoy", "not_found")])
def test_it_is_judged_as_the_subject_before_it(ferry, verdict):
    assert only(f"The {ferry} ferry sails daily. It is red.[1]").verdict == verdict


@pytest.mark.parametrize(
    ("who", "verdict"),
    [(FERRY.retrieval.url, "supported"), ("the Coast Courier", "supported"), ("the Daily Post", "not_found")],
)
def test_a_page_need_not_name_itself(who, verdict):
    assert only(f"According to {who}, the crossing takes 35 minutes.[1]").verdict == verdict


@pytest.mark.parametrize(
    ("reached", "if_said", "if_not"),
    [
        ("https://coast-courier.example/", "inaccessible", "inaccessible"),
        ("https://www.coast-courier.example/en-gb/index.html?utm_source=old", "inaccessible", "inaccessible"),
        ("https://coast-courier.example/news/", "supported", "inaccessible"),
        ("https://ferry.example/", "supported", "inaccessible"),
        ("https://coast-courier.example/?p=12", "supported", "not_found"),
        ("https://coast-courier.example/news/ferry/", "supported", "not_found"),
        ("https://coast-courier.example/archive/ferry", "supported", "not_found"),
    ],
)
def test_a_link_that_now_leads_to_a_front_page(reached, if_said, if_not):
    moved = FERRY.replace(retrieval=FERRY.retrieval.replace(final_url=reached))
    said, unsaid = audited("The crossing takes 35 minutes.[1] Fares rose.[1]", pages=[moved]).statements
    assert (said.verdict, unsaid.verdict) == (if_said, if_not)
    assert ("front page" in unsaid.citations[0].reason) == (if_not == "inaccessible")


def test_the_page_opens_with_its_problems_and_leads_from_each_to_the_next():
    text = "The crossing takes 50 minutes.[1] The crossing takes 35 minutes.[1] Fares rose.[1]"
    page = html.fromstring(render_check(audited(text), "html"))
    assert page.xpath("//h1/text()") == ["draft.md"]
    assert page.xpath("//main/*[1]//a/@href") == ["#finding-1", "#finding-3"]
    assert "#finding-3" in page.xpath("//*[@id='finding-1']//@href")
    assert page.xpath("//*[@id='text']//small/b/text()") == ["1", "2", "3"]


LOOSE = "Getting over lasts 35 minutes.[1]"
QUOTE = "The crossing takes 35 minutes."


@pytest.mark.parametrize(
    ("text", "reply", "verdict", "judge"),
    [
        (LOOSE, {"verdict": "supported", "quotes": ["the crossing takes 35"]}, "supported", "scripted"),
        (LOOSE, {"verdict": "supported", "quotes": [QUOTE, "It lasts 35 minutes."]}, "not_found", None),
        (LOOSE, {"verdict": "supported", "quotes": []}, "not_found", None),
        ("Getting over lasts 50 minutes.[1]", {"verdict": "supported", "quotes": [QUOTE]}, "not_found", None),
        (
            "Getting over lasts all day.[1]",
            {"verdict": "contradicted", "quotes": [QUOTE]},
            "contradicted",
            "scripted",
        ),
    ],
)
def test_a_second_opinion_needs_exact_quotes_with_the_right_figures(site, text, reply, verdict, judge):
    server = ChatServer(site, reply)
    with Chat(server.settings()) as chat:
        report = audited(f"{text} The Orlen ferry is red.[1]", chat)
    citation = report.statements[0].citations[0]
    assert (citation.verdict, citation.judged_by, citation.quote) == (verdict, judge, judge and QUOTE)
    assert "scripted" in render_check(report, "text")
    assert [text[:-3] in prompt_text(each) for each in server.requests] == [True]


def test_a_second_opinion_with_no_quote_leaves_a_wrong_figure_contradicted(site):
    with Chat(ChatServer(site, {"verdict": "not_found", "quotes": []}).settings()) as chat:
        (citation,) = only("The Skarvoy ferry carries 500 passengers.[1]", chat).citations
    assert (citation.verdict, "scripted disagrees" in citation.reason) == ("contradicted", True)


def test_a_language_model_that_fails_costs_no_verdict(site):
    server = ChatServer(site, error(401, "Bad key"))
    with Chat(server.settings()) as chat:
        report = audited(f"{LOOSE} Fares rose.[1]", chat)
    assert ([each.verdict for each in report.statements], len(server.requests)) == (["not_found"] * 2, 1)
    assert [each.detail.endswith("second opinion: 2.") for each in report.gaps] == [True]


def test_a_model_in_the_settings_is_asked_only_on_request():
    settings = Settings(llm={"model": "set", "base_url": "http://127.0.0.1:9/v1"})
    chosen = [with_second_opinion(settings, each).llm.model for each in (None, False, "none", True, "other")]
    assert chosen == [None, None, None, "set", "other"]
    with pytest.raises(InputError, match="No language model is set"):
        with_second_opinion(Settings(), True)


def test_a_notes_quote_is_shown_before_another_sentence_that_supports_it():
    said, quoted = (
        "The ferry carries 340 passengers.",
        "In summer and winter, the ferry carries 340 passengers.",
    )
    page = source(f"{said}\n{quoted}", 3)
    text = f"{said}[^a]\n\n[^a]: “{quoted}” Ferries. {page.retrieval.url}"
    assert audited(text, pages=[page]).statements[0].citations[0].quote == quoted
