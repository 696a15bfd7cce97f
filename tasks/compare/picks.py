"""What a run gives a watch to follow: the sentences and lists of its answer, or what comes nearest to one."""

from collections.abc import Container, Iterator, Sequence
from itertools import compress, islice
from typing import NamedTuple

from citewatch.models.answer import Citation, PartAnswer
from citewatch.models.changes import StandingAnswer
from citewatch.models.report import Report
from citewatch.tasks.compare.entries import asks_for_news
from citewatch.tasks.compare.lists import WatchedList, lists_asked_for
from citewatch.tasks.compare.meaning import answering
from citewatch.tasks.compare.noise import is_in_advert, wording
from citewatch.tasks.compare.page import PageSentence, PageVersion
from citewatch.tasks.compare.rows import row_name, row_name_at
from citewatch.tasks.compare.short_answers import Lead, is_unreleased
from citewatch.tasks.compare.standing import TrackedClaim, track
from citewatch.tasks.compare.versions import Versions
from citewatch.text.concepts import key_terms
from citewatch.text.facts import agree
from citewatch.text.patterns import Pattern
from citewatch.text.questions import Question
from citewatch.text.sentences import sentence_spans
from citewatch.text.statements import whole_sentences
from citewatch.text.terms import fold

_PASSAGES_SEARCHED = 20
_MOST_MENTIONS = 3
_MOST_OF_THE_QUESTION = 0.66
_SHORTEST_LIST = 3
_SEVERAL = Pattern(
    r"^\W*(?:what|who|which) are\b|\blist of\b|^\W*(?:\w+ )?which (?:\S+ ){0,2}?\w{2,}[^su\W]s (?!of\b)"
)


class Picks(NamedTuple):
    claims: list[TrackedClaim]
    leads: dict[str, Lead]
    """By the part of the question."""
    lists: list[WatchedList]


def pick(report: Report, versions: Versions, parts: Sequence[Question], settled: Container[str]) -> Picks:
    """In whole sentences of the pages. The `settled` parts have an answer, and need nothing in its place."""
    picks = Picks([], {}, [])
    for answer in report.answers:
        _take(answer, report, versions, parts, picks)
    if not report.answers:
        for citation in (citation for claim in report.claims for citation in claim.citations):
            picks.claims.extend(_sentences(citation, None, versions, parts))
    for asked in (each for each in parts if not asks_for_news(each)):
        lead = next((each for each in picks.leads.values() if each.tracked.statement.asked == asked), None)
        is_open = asked.text not in settled and not (lead and lead.answer.is_likely)
        if asked.shape == "list":
            picks.lists.extend(_lists_nearby(asked, lead, report, versions))
        elif lists := _lists_of_several(asked, lead, report, versions, is_open=is_open):
            picks.lists.extend(lists)
        elif asked.form == "yes_no" or is_open:
            found = list(islice(_mentions(asked, report, versions), _MOST_MENTIONS))
            picks.claims.extend(found)
            if found and not lead:
                picks.leads[asked.text] = Lead(
                    StandingAnswer(question=asked.text, confidence=0, claim=found[0].claim), found[0]
                )
    return picks


def _take(
    answer: PartAnswer, report: Report, versions: Versions, parts: Sequence[Question], picks: Picks
) -> None:
    """Claims that stand beside the answer and neither give it nor dispute it are not followed."""
    rivals = [
        number for each in report.conflicts if set(each.claims) & set(answer.claims) for number in each.claims
    ]
    for number in dict.fromkeys([*answer.claims, *rivals]):
        for citation in report.claims[number].citations:
            found = _sentences(citation, answer.text, versions, parts)
            if not found:
                continue
            if listed := _list_in(citation, answer, found[-1], versions):
                picks.lists.append(listed)
            else:
                picks.claims.extend(found)
            if answer.question not in picks.leads:
                best = max(
                    found,
                    key=lambda each: (
                        bool(answer.text and answer.text in each.claim.quote),
                        each.statement.coverage,
                    ),
                )
                standing = StandingAnswer(
                    question=answer.question, text=answer.text, confidence=answer.confidence, claim=best.claim
                )
                picks.leads[answer.question] = Lead(standing, best, bool(rivals))


def _sentences(
    citation: Citation, short: str | None, versions: Versions, parts: Sequence[Question]
) -> list[TrackedClaim]:
    url = versions.url_of_retrieval(citation.retrieval_id)
    if url is None:
        return []
    source, page = versions.sources[url], versions.now[url]
    spans = whole_sentences(source.document.text, citation.start, citation.end)
    found = [track(url, source, page, page.sentence(*span), parts) for span in spans]
    if len(found) == 1 and (row := _row_asked_for(found[0], short, page)):
        found = [track(url, source, page, row, parts)]
    found = [
        each
        for each in compress(found, answering([each.statement for each in found]))
        if _can_stand(each, versions)
    ]
    if "\n" not in citation.quote or not found:
        return found
    # A short list is quoted whole for one fact, and its other lines are about other things.
    if short and (giving := [each for each in found if short in each.claim.quote]):
        return [max(giving, key=lambda each: each.statement.coverage)]
    best = max(each.statement.coverage for each in found)
    return [
        each for each in found if each.statement.asked.form != "yes_no" or each.statement.coverage == best
    ]


def _row_asked_for(quoted: TrackedClaim, short: str | None, page: PageVersion) -> PageSentence | None:
    """The answer may be quoted from any row that has it. The one to follow is that which the question names."""
    group = page.document.group_at(quoted.claim.start)
    if not (short and group and group.kind == "table"):
        return None
    question = wording(quoted.statement.asked.text)
    named = [
        row for row in page.lines(group) if (name := row_name(page.text_of(row))).strip() and name in question
    ]
    return named[0] if len(named) == 1 and short in page.text_of(named[0]) else None


def _can_stand(tracked: TrackedClaim, versions: Versions) -> bool:
    claim, statement = tracked
    asked = statement.asked
    if (
        asks_for_news(asked)
        or is_unreleased(tracked)
        or is_in_advert(versions.now[claim.url].document.text, claim.start)
    ):
        return False
    # `Does it use Acme?` is not settled by a sentence on a page that never speaks of Acme.
    absent = asked.names - statement.covered if asked.form == "yes_no" else frozenset()
    if absent and not absent <= versions.terms_on(claim.url, asked.language):
        return False
    return bool(statement.terms or statement.values)


def _list_in(
    citation: Citation, answer: PartAnswer, last: TrackedClaim, versions: Versions
) -> WatchedList | None:
    url, asked = last.claim.url, last.statement.asked
    group = versions.now[url].document.group_at(citation.end - 1)
    if group is None or group.kind == "code":
        return None
    lines = citation.quote.count("\n") + 1
    if asked.shape == "list":
        return WatchedList(url, group, asked, is_filtered=group.kind == "table" and lines == 1)
    is_the_answer = (
        lines >= _SHORTEST_LIST and not answer.text and asked.form != "yes_no" and not asked.wants_figure
    )
    return WatchedList(url, group, asked) if is_the_answer and asked.shape != "steps" else None


def _lists_nearby(
    asked: Question, lead: Lead | None, report: Report, versions: Versions
) -> list[WatchedList]:
    """An answer often quotes only the sentence that announces a list, or one list of several."""
    best = (versions.url_of_retrieval(passage.retrieval_id) for passage in report.passages[:1])
    url = lead.answer.claim.url if lead else next(best, None)
    if url is None or not (lead or url in versions.given):
        return []
    return lists_asked_for(asked, url, versions.now[url])


def _lists_of_several(
    asked: Question, lead: Lead | None, report: Report, versions: Versions, *, is_open: bool
) -> list[WatchedList]:
    """`What are the rate limits?` gets one figure for an answer, and is about the whole table."""
    if not _SEVERAL.search(fold(asked.text)):
        return []
    if lead:
        url, start = lead.answer.claim.url, lead.answer.claim.start
        group = versions.now[url].document.group_at(start)
        # `What are the limits of the Pro plan?` is about one row.
        if (row := row_name_at(versions.now[url].document, start)) and row in wording(asked.text):
            return []
        if group and group.kind != "code":
            return [WatchedList(url, group, asked)]
    return _lists_nearby(asked, lead, report, versions) if is_open else []


def _mentions(asked: Question, report: Report, versions: Versions) -> Iterator[TrackedClaim]:
    """Sentences with the question's words. `In stock` is too short for a model to be sure of."""
    for passage in report.passages[:_PASSAGES_SEARCHED]:
        url = versions.url_of_retrieval(passage.retrieval_id)
        if url is None or url not in versions.given:
            continue
        source, page = versions.sources[url], versions.now[url]
        own = asked.topic - key_terms(page.document.title or "", asked.language)
        for span in sentence_spans(source.document.text, passage.start, passage.end):
            sentence = page.sentence(*span)
            statement = page.statement(sentence, asked)
            if (
                statement.matched & own
                and statement.coverage >= _MOST_OF_THE_QUESTION
                and asked.names <= statement.covered
                and (statement.answers or not asked.wants_figure)
                and all(any(agree(given, value) for value in statement.values) for given in asked.given)
                and _can_stand(tracked := track(url, source, page, sentence, [asked]), versions)
            ):
                yield tracked
