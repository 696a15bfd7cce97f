"""Papers by their ids, notes that point back, and papers' landing pages."""

import pytest

from citewatch.judge.support.verifier import load_verifier
from citewatch.models.parts import Link
from citewatch.settings import Settings
from citewatch.tasks.check.markdown import read_sentences
from citewatch.tasks.check.own_quotes import supported_by_quotes
from citewatch.tasks.check.task import full_texts_wanted, judge
from tests.support.reports import retrieval
from tests.support.sources import source
from tests.tasks.check.test_markdown import A, B, read

DOI, ARXIV = "https://doi.org/10.1000/xyz", "https://arxiv.org/abs/"


@pytest.mark.parametrize(
    ("entry", "address"),
    [
        ("Roe, Title (doi:10.1000/xyz).", DOI),
        ("Roe, Title [doi:10.1000/xyz]", DOI),
        ("山田『橋』doi:10.1000/xyz。", DOI),
        ("山田『橋』（DOI：10.1000/xyz）による", DOI),
        ("Roe, [Title](doi:10.1000/xyz)", DOI),
        ("Roe (doi:10.1016/S0140-6736(20)30183-5).", "https://doi.org/10.1016/S0140-6736(20)30183-5"),
        (
            "Roe. doi:10.1002/(SICI)49:8<693::AID>3.0.CO;2-#.",
            "https://doi.org/10.1002/(SICI)49:8%3C693::AID%3E3.0.CO;2-%23",
        ),
        ("Roe. arXiv:hep-th/9901001.", f"{ARXIV}hep-th/9901001"),
        ("Roe. arXiv:math.GT/0309136v2", f"{ARXIV}math.GT/0309136v2"),
        ("Roe. arXiv preprint arXiv:1706.03762v1 [cs.CL]", f"{ARXIV}1706.03762v1"),
        ("Roe. CoRR, abs/1706.03762, 2017.", f"{ARXIV}1706.03762"),
        ("山田（www.a.example/橋）。", "https://www.a.example/橋"),
    ],
)
@pytest.mark.parametrize("form", ["It is tall.[1]\n\n[1] {}", "It is tall.[^a]\n\n[^a]: {}"])
def test_an_id_ends_where_its_sentence_goes_on(form, entry, address):
    assert read(form.format(entry)) == [("It is tall.", address)]


def test_an_id_in_brackets_cites_in_the_text_too():
    text = "It is tall (doi:10.1000/xyz). It is old [arXiv:1706.03762v1]."
    assert read(text) == [("It is tall.", DOI), ("It is old.", f"{ARXIV}1706.03762v1")]


@pytest.mark.parametrize("back", ["Ibid.", "*Ibid.*, p. 4.", "See id. at 5.", "同上、12頁。", "Ebd., S. 3"])
@pytest.mark.parametrize(("mark", "entry"), [("[^{}]", "[^{}]:"), ("[{}]", "[{}]")])
def test_ibid_is_the_note_before(mark, entry, back):
    notes = [f"Roe, {A}", f"Lee, {B}", back, back, "Roe, op. cit., p. 2.", "An interview.", back]
    text = " ".join(f"It is tall.{mark.format(number)}" for number in range(1, 8))
    text += "\n\nNotes\n\n" + "\n".join(f"{entry.format(n)} {note}" for n, note in enumerate(notes, 1))
    assert [each.urls for each in read_sentences(text)] == [[A], [B], [B], [B], [A], [], []]


def test_ibid_in_the_text_is_the_last_citation():
    text = f"It is new (ibid.). It is tall ([Site]({A})).\n\nIt is old (ibid., p. 4)."
    assert read(text) == [("It is new.", "(ibid.)"), ("It is tall.", A), ("It is old.", A)]


def test_an_address_that_a_note_only_quotes_is_not_its_source():
    assert read(f"It is tall.[^1]\n\n[^1]: “Book at {B} today.” [Site]({A})") == [("It is tall.", A)]


def test_a_mark_ends_a_sentence_after_an_abbreviation():
    text = f"It is run by Acme Inc.[1] Power comes ashore.[2]\n\n[1] {A}\n[2] {B}"
    assert read(text) == [("It is run by Acme Inc.", A), ("Power comes ashore.", B)]


ABSTRACT, BODY = "We study the ferries of Skarvoy.", "The Skarvoy ferry carries 340 passengers."
PDF = "https://doi.org/paper.pdf"


def audited(claim, links, **more):
    page = source(ABSTRACT, url=DOI)
    page = page.replace(document=page.document.replace(links=links, media_type="text/html"))
    sentences, rules = (
        read_sentences(f"{claim}[1]\n\n[1] {DOI}"),
        load_verifier(Settings(verify={"model": "none"}), ""),
    )
    [statement] = judge(sentences, {DOI: page, **more}, rules, None).statements
    return full_texts_wanted(sentences, {DOI: page}, rules), statement.citations[0]


@pytest.mark.parametrize("name", ["PDF", "Download PDF (1.2 MB)", "Full text", "本文PDF"])
def test_a_paper_is_judged_on_the_full_text_that_its_page_links_to(name):
    links, paper = [Link("/paper.pdf", name)], source(BODY, 1, url=PDF)
    wanted, citation = audited(BODY, links, **{PDF: paper})
    assert (wanted, citation.verdict, citation.url, citation.full_text) == ([PDF], "supported", DOI, PDF)
    assert (citation.quote, citation.retrieval_id) == (BODY, paper.retrieval.retrieval_id)
    assert audited(ABSTRACT, links)[0] == []


def test_a_verdict_on_the_landing_page_alone_says_so():
    wanted, citation = audited(BODY, [Link("/terms.pdf", "Terms of use")])
    assert (wanted, citation.verdict) == ([], "not_found")
    assert "landing page was read, which may have just the abstract. It links to no" in citation.reason
    closed = retrieval(1, PDF, outcome="http_error", detail="HTTP 403")
    assert (
        "full text could not be read: HTTP 403"
        in audited(BODY, [Link(PDF, "PDF")], **{PDF: closed})[1].reason
    )


def test_a_notes_own_quotes_are_tried_and_must_be_there_and_support_it():
    rules, claim = load_verifier(Settings(verify={"model": "none"}), ""), "The ferry carries 340 passengers."
    page = source(f"{claim}\nThe ferry is red.", url=A)

    def borne(text, note):
        [sentence] = read_sentences(f"{text}[^1]\n\n[^1]: {note} Ferries. {A}")
        return [
            each.citation.quote for each in supported_by_quotes(text, sentence.quotes, [page], rules).values()
        ]

    assert borne(claim, f"“The ferry is red.” “{claim}”") == [claim]
    assert borne(claim, "“The ferry is red.”") == []
    both = "The ferry is red and carries 340 passengers."
    assert borne(both, f"“The ferry is red.” “{claim}”") == [page.document.text]
    assert borne(claim.replace("340", "300"), f"“{claim}”") == []
    assert borne("The ferry is blue.", "“The ferry is blue.”") == []
