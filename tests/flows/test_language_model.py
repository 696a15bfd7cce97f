import citewatch
from tests.support import chat
from tests.support.bridge import QUESTION, bridge_page, length, other_page, quotes
from tests.support.engines import FakeEngine, Hit


def with_model(project, site, *replies):
    server = chat.ChatServer(site, *replies)
    project.configure(llm={"base_url": server.base_url})
    site["/page"], site["/bread"] = bridge_page(), other_page()
    project.use(
        FakeEngine(site, "tavily", [Hit(site.url(path), "Title", "SNIPPET") for path in ("/page", "/bread")])
    )
    return server


def test_only_reviewed_passages_go_in_and_only_borne_claims_come_out(project, site):
    server = with_model(
        project,
        site,
        chat.answer(
            chat.claim(length()), chat.claim(length("2,000"), length()), answers=[chat.short("1,210")]
        ),
    )
    report = citewatch.research(QUESTION, llm="scripted")
    assert [claim.text for claim in report.claims] == [length()]
    assert [each.text for each in report.rejected] == [length("2,000")]
    assert [(each.text, each.confidence) for each in report.answers] == [("1,210 metres", None)]
    prompt = chat.prompt_text(server.requests[0])
    assert (length() in prompt, "SNIPPET" in prompt, "Rye dough" in prompt) == (True, False, False)
    assert (report.usage.llm_calls, report.usage.input_tokens, report.usage.verifier) == (2, 200, "rules")


def test_picked_sentences_stand_in_for_a_model_that_fails(project, site):
    with_model(project, site, chat.error(401, "Bad key"))
    report = citewatch.research(QUESTION, llm="scripted")
    assert (quotes(report), [gap.reason for gap in report.gaps]) == ([length()], ["llm_failed"])


def test_with_no_evidence_the_model_is_not_called(project, site):
    server = with_model(project, site, chat.answer(chat.claim("It is 5 m.")))
    site["/page"] = other_page(1)
    report = citewatch.research(QUESTION, llm="scripted")
    assert (report.status, server.requests) == ("no_evidence", [])
