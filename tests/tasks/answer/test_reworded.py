import pytest

from benchmarks.runs import load_models, one_round, read
from citewatch.inference.errors import ModelError
from citewatch.report.wording import SURE
from citewatch.tasks.rank import ranker as ranking
from citewatch.text.questions import read_question

OPTIONS = {
    "--upload-limit": "Cap the network bandwidth that a transfer may use, in kilobytes per second.",
    "--comment": "Attach a remark to the archive. It is shown in listings.",
    "--dry-run": "Go through the motions, and leave the repository unchanged.",
    "--umask": "The permission mask for files that are created in the repository.",
    "--progress": "Print a running count of the files that were processed.",
}
ENTRIES = "".join(f"<dt>{name}</dt><dd><p>{text}</p></dd>" for name, text in OPTIONS.items())
PAGES = [read(f"<title>Options</title><main><h1>Options</h1><dl>{ENTRIES}</dl></main>", "https://a.example/")]
HOGGING = "how do I stop it using up all my internet bandwidth"


def ask(question):
    ranker, reader = load_models(question, "auto")
    return ranker, one_round(read_question(question), PAGES, ranker, reader)[1]


def test_the_entry_that_means_it_is_the_answer_and_is_not_called_sure():
    _, found = ask(HOGGING)
    assert [claim.text for claim in found.claims] == [OPTIONS["--upload-limit"]]
    assert found.claims[0].citations[0].context[-1] == "--upload-limit"
    assert found.answers[0].confidence < SURE


def test_an_entry_that_barely_leads_is_only_the_nearest_text():
    _, found = ask("stop it hogging my internet connection")
    assert (list(found.claims), found.nearest[0].text) == ([], OPTIONS["--upload-limit"])


@pytest.mark.parametrize("question", ["how do I get a text message when it is finished", "Who wrote it?"])
def test_what_no_entry_means_has_no_answer(question):
    assert not ask(question)[1].claims


def test_without_the_judge_the_nearest_text_stands_and_the_run_says_why(monkeypatch):
    load = ranking.load_reranker

    def all_but_the_judge(name, *rest):
        if name == ranking.JUDGE:
            raise ModelError("It cannot be had.")
        return load(name, *rest)

    monkeypatch.setattr(ranking, "load_reranker", all_but_the_judge)
    ranker, found = ask(HOGGING)
    assert not found.claims
    assert found.nearest[0].text == OPTIONS["--upload-limit"]
    assert ranker.notice.endswith("It cannot be had.")
