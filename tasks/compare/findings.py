"""What the loop found, as a watch follows it: in whole sentences, lists and tables of the pages."""

from collections.abc import Sequence
from typing import NamedTuple

from citewatch.judge.fact import is_qualified
from citewatch.models.answer import Citation, NearestText, PartAnswer
from citewatch.models.changes import Side, StandingAnswer, sides_of
from citewatch.models.report import Report
from citewatch.tasks.compare.answers import Found
from citewatch.tasks.compare.claims import TrackedClaim, track
from citewatch.tasks.compare.entries import asks_for_news
from citewatch.tasks.compare.lists import WatchedList
from citewatch.tasks.compare.noise import is_in_advert
from citewatch.tasks.compare.page import PageVersion
from citewatch.tasks.compare.versions import Versions
from citewatch.text.concepts import key_terms
from citewatch.text.patterns import Pattern
from citewatch.text.questions import Question
from citewatch.text.statements import whole_sentences
from citewatch.text.terms import fold
from citewatch.text.wording import wording

_MOST_OF_THE_QUESTION = 0.66
_SHORTEST_LIST = 3
_LONGEST_LEAD_IN = 400
_UNRELEASED = Pattern(r"unreleased|upcoming|planned|in development|\btbd\b")
_SEVERAL = Pattern(
    r"^\W*(?:what|who|which) are\b|\blist of\b|^\W*(?:\w+ )?which (?:\S+ ){0,2}?(?!does )\w{2,}[^su\W]s (?!of\b)"
)


class Findings(NamedTuple):
    claims: list[TrackedClaim]
    answers: dict[str, Found]
    """By the part of the question."""
    lists: list[WatchedList]


def findings_of(report: Report, parts: Sequence[Question], versions: Versions) -> Findings:
    """Claims that stand beside an answer, and neither give it nor dispute it, are not followed."""
    found = Findings([], {}, [])
    for answer in report.answers:
        own = [part for part in parts if part.text == answer.question] or parts
        conflicts = [conflict for conflict in report.conflicts if set(conflict.claims) & set(answer.claims)]
        rivals = [number for conflict in conflicts for number in conflict.claims]
        for number in dict.fromkeys([*answer.claims, *rivals]):
            for citation in report.claims[number].citations:
                sentences = _sentences(citation, answer.text, own, versions)
                _take(found, answer, citation, sentences, versions, is_disputed=bool(rivals))
        sides = _in_sentences(sides_of(conflicts, report.claims, versions.urls), found.claims)
        if len(sides) > 1 and (best := found.answers.get(answer.question)):
            disputed = best.answer.replace(text=None, claim=sides[0].claim, sides=sides)
            first = next(tracked for tracked in found.claims if tracked.claim == disputed.claim)
            found.answers[answer.question] = Found(disputed, first, is_disputed=True)
    # `In stock` is too short for a model to be sure of. The nearest text is then watched, with a doubt.
    for part in parts:
        doubtful = PartAnswer(question=part.text, confidence=0, claims=[])
        for nearest in () if part.text in found.answers else report.nearest:
            sentences = _sentences(nearest, None, [part], versions)
            near = [tracked for tracked in sentences if _is_near(tracked, versions)]
            _take(found, doubtful, nearest, near, versions, is_disputed=False)
        found.lists.extend(_lists_beside(part, found, report, versions))
    return found


def _take(
    found: Findings,
    answer: PartAnswer,
    cited: Citation | NearestText,
    sentences: list[TrackedClaim],
    versions: Versions,
    *,
    is_disputed: bool,
) -> None:
    if not sentences:
        return
    if listed := _list_at(cited, answer, sentences, versions):
        found.lists.append(listed)
    else:
        found.claims.extend(sentences)
    best = _giving(answer.text, sentences)
    held = StandingAnswer(
        question=answer.question,
        text=answer.text,
        lead=best.claim.lead_to(answer.span),
        confidence=answer.confidence,
        claim=best.claim,
    )
    found.answers.setdefault(answer.question, Found(held, best, is_disputed))


def _in_sentences(sides: Sequence[Side], claims: Sequence[TrackedClaim]) -> tuple[Side, ...]:
    """Each with the sentence that is followed for it. One that has none, such as an advert, is no side."""
    found = []
    for side in sides:
        url, start, end = side.claim.url, side.claim.start, side.claim.start + len(side.claim.quote)
        own = [
            it for it in claims if it.claim.url == url and it.sentence.start < end and start < it.sentence.end
        ]
        if own:
            found.append(side.replace(claim=_giving(side.text, own).claim))
    return tuple(found)


def _giving(short: str | None, sentences: Sequence[TrackedClaim]) -> TrackedClaim:
    return max(sentences, key=lambda one: (bool(short and short in one.claim.quote), one.statement.coverage))


def _sentences(
    cited: Citation | NearestText, short: str | None, parts: Sequence[Question], versions: Versions
) -> list[TrackedClaim]:
    """Those of a quote that count."""
    url = versions.urls.get(cited.retrieval_id)
    if url is None:
        return []
    page, text = versions.now[url], versions.now[url].document.text
    found = [
        track(url, page, span, parts, versions) for span in whole_sentences(text, cited.start, cited.end)
    ]
    # Beside the sentence with the value, the rest only say what `it` is.
    valued = [tracked.statement.asked for tracked in found if tracked.statement.gives_a_value]
    found = [
        tracked
        for tracked in found
        if (said := tracked.statement).gives_a_value or said.asked not in valued or is_qualified(said)
        if (said.terms or said.values) and not asks_for_news(said.asked)
        if not (said.asked.wants_latest_version and _UNRELEASED.search(fold(said.text)))
        if not is_in_advert(text, tracked.claim.start)
    ]
    if not found or "\n" not in text[cited.start : cited.end]:
        return found
    # A short list is quoted whole for one fact, and its other lines are about other things.
    best = _giving(short, found)
    if short and short in best.claim.quote:
        return [best]
    if best.statement.asked.shape == "fact" and (line := _only_line_asked_for(found, page)):
        return [line]
    is_yes_or_no = best.statement.asked.form == "yes_no"
    return [one for one in found if not is_yes_or_no or one.statement.coverage == best.statement.coverage]


def _only_line_asked_for(sentences: Sequence[TrackedClaim], page: PageVersion) -> TrackedClaim | None:
    """Of a list or table, the one row that the question names, or the one line with most of its words."""

    def fit(line: TrackedClaim) -> tuple[bool, int]:
        name = page.row_name(line.claim.start)
        return bool(name and name in wording(line.statement.asked.text)), len(line.statement.matched)

    lines = [tracked for tracked in sentences if page.document.group_at(tracked.claim.start)]
    most = max(map(fit, lines), default=None)
    best = [line for line in lines if fit(line) == most]
    return best[0] if len(best) == 1 else None


def _is_near(tracked: TrackedClaim, versions: Versions) -> bool:
    said = tracked.statement
    return tracked.claim.url in versions.given and (
        (said.asked.wants_latest_version and said.gives_a_value)
        or (
            said.coverage >= _MOST_OF_THE_QUESTION
            and said.asked.subject.terms & said.asked.topic <= said.covered
            and bool(said.matched and (said.answers or not said.asked.wants_figure))
        )
    )


def _list_at(
    cited: Citation | NearestText, answer: PartAnswer, sentences: Sequence[TrackedClaim], versions: Versions
) -> WatchedList | None:
    """The list or table that the quote ends in, if that is the answer."""
    last = sentences[-1]
    url, asked = last.claim.url, last.statement.asked
    page = versions.now[url]
    group = page.document.group_at(cited.end - 1)
    if group is None or group.kind == "code":
        return None
    lines = page.document.text.count("\n", cited.start, cited.end) + 1
    if asked.shape == "list":
        return WatchedList(url, group, asked, is_filtered=group.kind == "table" and lines == 1)
    # `What are the rate limits?` is about a whole table, and `What are the limits of the Pro plan?` about one row.
    row = page.row_name(last.claim.start)
    is_of_several = _SEVERAL.search(fold(asked.text)) and not (row and row in wording(asked.text))
    is_quoted_whole = min(lines, len(sentences)) >= _SHORTEST_LIST and not (answer.text or asked.wants_figure)
    is_the_answer = is_of_several or (is_quoted_whole and asked.shape not in ("steps", "yes_no"))
    return WatchedList(url, group, asked) if is_the_answer else None


def _lists_beside(part: Question, found: Findings, report: Report, versions: Versions) -> list[WatchedList]:
    """An answer often quotes only the sentence that announces a list, or one list of several.

    These are the lists of its page whose labels, opening line and headers have most of the question's words.
    """
    own = found.answers.get(part.text)
    is_settled = (own and own.answer.is_likely) or any(listed.asked == part for listed in found.lists)
    if asks_for_news(part) or not (
        part.shape == "list" or (_SEVERAL.search(fold(part.text)) and not is_settled)
    ):
        return []
    best = (versions.urls.get(passage.retrieval_id) for passage in report.passages[:1])
    url = own.answer.claim.url if own else next(best, None)
    if url is None or not (own or url in versions.given):
        return []
    document, fits = versions.now[url].document, {}
    # Words of the page's title or address are true of all its lists, so they choose none over another.
    choosing = part.topic - key_terms(f"{document.title or ''} {url}", part.language)
    for group in (group for group in document.groups if group.kind != "code"):
        above = (
            document.text[max(0, group.start - _LONGEST_LEAD_IN) : group.start].rstrip().rpartition("\n")[2]
        )
        headers = (header for cell in document.row_at(group.start) for header in cell.headers)
        named = key_terms(
            "\n".join([*versions.now[url].labels_at(group.start), above, *headers]), part.language
        )
        if named & part.topic:
            fits[group] = len(named & choosing)
    return [WatchedList(url, group, part) for group, fit in fits.items() if fit == max(fits.values())]
