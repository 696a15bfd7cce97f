"""Judging each cited sentence, as a Prefect task."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, get_args

from citewatch.judge.support.verifier import Verifier
from citewatch.models.answer import Gap
from citewatch.models.check import CheckedCitation, CheckVerdict, Sentence, Statement
from citewatch.models.document import Source
from citewatch.models.retrieval import Retrieval
from citewatch.models.urls import page_url
from citewatch.orchestration.task import task
from citewatch.tasks.check.claim import is_publisher, without_attribution
from citewatch.tasks.check.implied import covering_sentences
from citewatch.tasks.check.local_files import NOT_NAMED
from citewatch.tasks.check.own_quotes import supported_by_quotes
from citewatch.tasks.check.papers import full_text_address, is_landing_page
from citewatch.tasks.check.redirects import front_page_reason
from citewatch.tasks.verify.audit import Audit, audit_each
from citewatch.text.clauses import parts_of

if TYPE_CHECKING:
    from citewatch.llm.chat import Chat

Pages = Mapping[str, Source | Retrieval]
"""By URL, the page if it was read, else the record of why not."""


class Verdicts(NamedTuple):
    statements: list[Statement]
    implied: list[Statement]
    gaps: list[Gap]


def full_texts_wanted(sentences: Sequence[Sentence], pages: Pages, verifier: Verifier) -> list[str]:
    """The addresses of the papers whose landing pages do not support all that they are cited for."""
    cited = _cited(sentences, _citing(sentences), pages).values()
    papers = [(claim, page) for claim, page in cited if full_text_address(page)]
    audited = zip(papers, audit_each(papers, verifier), strict=True)
    lacking = (page for (_, page), audit in audited if audit.citation.verdict != "supported")
    return list(dict.fromkeys(filter(None, map(full_text_address, lacking))))


def judge(sentences: Sequence[Sentence], pages: Pages, verifier: Verifier, chat: "Chat | None") -> Verdicts:
    citing = _citing(sentences)
    cited = _cited(sentences, citing, pages)
    audits = _audits(sentences, citing, cited, verifier)
    full_texts = {
        key: (claim, paper)
        for key, (claim, page) in cited.items()
        if audits[key].citation.verdict != "supported"
        and isinstance(paper := pages.get(full_text_address(page) or ""), Source)
    }
    for key, audit in _audits(sentences, citing, full_texts, verifier).items():
        # What an abstract denies stays denied if the whole text is silent.
        if (audits[key].citation.verdict, audit.citation.verdict) != ("contradicted", "not_found"):
            cited[key], audits[key] = full_texts[key], audit
    gaps = list[Gap]()
    if chat:
        from citewatch.tasks.check.second_opinion import second_opinions

        found, gaps = second_opinions(list(cited.values()), list(audits.values()), verifier, chat)
        audits = dict(zip(cited, found, strict=True))

    def statement(index: int) -> Statement:
        marked = citing[index]
        of_each = [_of_link(url, pages, audits.get((index, page_url(url)))) for url in marked.urls]
        of_each += [_unread(link, NOT_NAMED) for link in marked.local_links]
        of_each += [_unread(mark, "The text gives no address for it.") for mark in marked.unresolved]
        return _statement(index, sentences[index], of_each)

    marked_ones = [statement(index) for index in citing if sentences[index].cites]
    return Verdicts(marked_ones, [statement(index) for index in citing if not sentences[index].cites], gaps)


def _audits(
    sentences: Sequence[Sentence],
    citing: Mapping[int, Sentence],
    cited: Mapping[tuple[int, str], tuple[str, Source]],
    verifier: Verifier,
) -> dict[tuple[int, str], Audit]:
    """For each of `cited`, in order: by what its note quotes if that supports it, else by the whole page."""
    found: dict[tuple[int, str], Audit] = {}
    for index, marked in citing.items():
        own = {key: cited[key][1] for url in marked.urls if (key := (index, page_url(url))) in cited}
        claim = sentences[index].claim or sentences[index].text
        borne = supported_by_quotes(claim, marked.quotes, list(own.values()), verifier)
        found |= {
            key: audit for key, page in own.items() if (audit := borne.get(page.retrieval.retrieval_id))
        }
    rest = [key for key in cited if key not in found]
    found.update(zip(rest, audit_each([cited[key] for key in rest], verifier), strict=True))
    return {key: found[key] for key in cited}


def _citing(sentences: Sequence[Sentence]) -> dict[int, Sentence]:
    """By each sentence's index, the one whose marks it is judged by."""
    # A language model's budget goes first to the sentences that have their own marks.
    return {index: each for index, each in enumerate(sentences) if each.cites} | covering_sentences(sentences)


def _cited(
    sentences: Sequence[Sentence], citing: Mapping[int, Sentence], pages: Pages
) -> dict[tuple[int, str], tuple[str, Source]]:
    """By a sentence's index and a page's URL, its claim and that page, if it was read."""
    return {
        (index, page_url(url)): (_claim(sentences[index], page), page)
        for index, marked in citing.items()
        for url in marked.urls
        if isinstance(page := pages[page_url(url)], Source)
    }


def _unread(url: str, reason: str) -> Audit:
    return Audit(CheckedCitation(url=url, verdict="inaccessible", reason=reason))


def _claim(sentence: Sentence, page: Source) -> str:
    return without_attribution(sentence.claim or sentence.text, lambda who: is_publisher(who, page))


def _of_link(url: str, pages: Pages, audit: Audit | None) -> Audit:
    page = pages[page_url(url)]
    retrieval = page.retrieval if isinstance(page, Source) else page
    reason = front_page_reason(retrieval, is_supported=bool(audit and audit.citation.verdict == "supported"))
    if audit and not reason and isinstance(page, Source):
        return audit._replace(citation=_saying_what_was_read(audit.citation, page, pages).replace(url=url))
    reason = reason or retrieval.detail or retrieval.outcome
    return Audit(
        CheckedCitation(url=url, verdict="inaccessible", reason=reason, retrieval_id=retrieval.retrieval_id)
    )


def _saying_what_was_read(citation: CheckedCitation, page: Source, pages: Pages) -> CheckedCitation:
    address = full_text_address(page)
    if citation.retrieval_id != page.retrieval.retrieval_id:
        return citation.replace(
            full_text=address, reason=f"{citation.reason} Judged on the paper's full text."
        )
    if citation.verdict == "supported" or not is_landing_page(page):
        return citation
    paper = pages.get(address or "")
    if isinstance(paper, Source):
        return citation
    why = (
        f"Its full text could not be read: {paper.detail or paper.outcome}"
        if paper
        else "It links to no full text"
    )
    told = f"Only the paper's landing page was read, which may have just the abstract. {why.rstrip('.')}."
    return citation.replace(reason=f"{citation.reason} {told}")


def _statement(index: int, sentence: Sentence, audits: Sequence[Audit]) -> Statement:
    """One source that supports a sentence is enough, and so are several that each support a part."""
    verdicts = [each.citation.verdict for each in audits]
    parts = set(parts_of(sentence.claim or sentence.text))
    supported = [each.supported_parts for each in audits]
    is_shared = parts and parts <= frozenset().union(*supported) and not any(map(parts.issubset, supported))
    verdict = "supported" if is_shared else min(verdicts, key=get_args(CheckVerdict).index)
    return Statement(
        text=sentence.text,
        verdict=verdict,
        citations=[each.citation for each in audits],
        sentence=index,
        disputed=verdict == "supported" and "contradicted" in verdicts,
    )


judge_statements = task("judge statements")(judge)
