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


def judge(sentences: Sequence[Sentence], pages: Pages, verifier: Verifier, chat: "Chat | None") -> Verdicts:
    own = {index: each for index, each in enumerate(sentences) if each.urls or each.unresolved}
    covered = covering_sentences(sentences)
    # A language model's budget goes first to the sentences that have their own marks.
    citing = own | covered
    cited = {
        (index, page_url(url)): (_claim(sentences[index], page), page)
        for index, marked in citing.items()
        for url in marked.urls
        if isinstance(page := pages[page_url(url)], Source)
    }
    found, gaps = audit_each(list(cited.values()), verifier), list[Gap]()
    if chat:
        from citewatch.tasks.check.second_opinion import second_opinions

        found, gaps = second_opinions(list(cited.values()), found, verifier, chat)
    audits = dict(zip(cited, found, strict=True))

    def statement(index: int) -> Statement:
        marked = citing[index]
        of_each = [
            _of_link(url, pages[page_url(url)], audits.get((index, page_url(url)))) for url in marked.urls
        ]
        of_each += [
            Audit(
                CheckedCitation(url=mark, verdict="inaccessible", reason="The text gives no address for it.")
            )
            for mark in marked.unresolved
        ]
        return _statement(index, sentences[index], of_each)

    return Verdicts(list(map(statement, own)), list(map(statement, covered)), gaps)


def _claim(sentence: Sentence, page: Source) -> str:
    return without_attribution(sentence.claim or sentence.text, lambda who: is_publisher(who, page))


def _of_link(url: str, page: Source | Retrieval, audit: Audit | None) -> Audit:
    retrieval = page.retrieval if isinstance(page, Source) else page
    reason = front_page_reason(retrieval, is_supported=bool(audit and audit.citation.verdict == "supported"))
    if audit and not reason:
        return audit._replace(citation=audit.citation.replace(url=url))
    reason = reason or retrieval.detail or retrieval.outcome
    return Audit(
        CheckedCitation(url=url, verdict="inaccessible", reason=reason, retrieval_id=retrieval.retrieval_id)
    )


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
