"""The passage that answers a question in other words than the page's, where no one sentence stood out.

`python -m benchmarks.fit_reworded` writes the weights.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from citewatch import lang
from citewatch.judge.sections import sections_by_page
from citewatch.judge.uncovered import is_uncovered
from citewatch.models.document import Document, Source
from citewatch.tasks.answer.assemble import PartResult
from citewatch.tasks.answer.evidence import Evidence
from citewatch.tasks.answer.extent import completed, introduced
from citewatch.tasks.answer.quotes import Quote, quote_at
from citewatch.tasks.answer.score import Weights, chance, fitted_weights, weighed
from citewatch.tasks.rank.bm25 import bm25
from citewatch.tasks.rank.meaning import Place, passage_in_context
from citewatch.tasks.rank.order import with_unmatched
from citewatch.tasks.rank.ranker import Ranker
from citewatch.tasks.rank.reranker import JUDGE
from citewatch.tasks.rank.scale import as_log_odds
from citewatch.tasks.rank.surroundings import is_in_notes
from citewatch.text.languages import is_english
from citewatch.text.questions import Question
from citewatch.text.terms import fold

BY_MEANING = 12
BY_RANK = 6
OF_THE_QUESTION = ("asks_steps", "asks_yes_no", "asks_figure", "asks_event", "best_ranked")
_OWN_NEED = lang.pattern("<whole asks.own_need>")
_ASKS_WHAT = lang.pattern(r"<whole asks.anything>|[?]")
_LONGEST_LINE = 400
_SHORTEST_LINE = 25
# Among fewer passages, to lead says little.
_FEWEST_RIVALS = 5
# No word of the page bears such an answer out, so it is never called sure.
_MOST_SURE = 0.75


class NearPassage(NamedTuple):
    quote: Quote
    features: dict[str, float]


def by_meaning(unanswered: PartResult, evidence: Evidence, ranker: Ranker) -> PartResult:
    """The passage that leads clearly. If none does, the nearest text is at least in a better order."""
    part, weights = unanswered.part, fitted_weights("reworded")
    if not (ranker.model and evidence.passages and may_be_reworded(part, evidence.sources.values())):
        return unanswered
    ordered = in_order(near_passages(part, evidence, ranker), weights)
    if not ordered:
        return unanswered
    confidence = chance(weighed(confidence_features(ordered, weights), weights.confidence))
    if confidence < weights.floor or len(ordered) < _FEWEST_RIVALS:
        return unanswered._replace(nearest=[passage.quote for passage in ordered])
    return PartResult(part, [ordered[0].quote], confidence=min(confidence, _MOST_SURE))


def may_be_reworded(part: Question, sources: Collection[Source]) -> bool:
    """It tells of a need. A question for a plain fact that found no sentence would only get a look-alike."""
    text = fold(part.text)
    is_a_phrase = part.form == "any" and not _ASKS_WHAT.search(text)
    is_timely = part.timing.window is not None or part.timing.wants_latest
    if part.is_cell or part.subject.is_given or is_timely or not (is_a_phrase or _OWN_NEED.search(text)):
        return False
    return not (is_uncovered(part.subject, sources) or _knows_the_term(part, sources))


def _knows_the_term(part: Question, sources: Collection[Source]) -> bool:
    """It names a setting, or something with an entry of its own. What that entry lacks, the pages lack."""
    if any(name.is_code for name in part.subject.names):
        return True
    found = sections_by_page(part.subject, sources) if part.subject.names else {}
    return any(sections.how == "entry" for sections in found.values())


def near_passages(part: Question, evidence: Evidence, ranker: Ranker) -> list[NearPassage]:
    """The nearest in meaning and the best ranked, in no order. Empty without the models, or without time."""
    sources = list(evidence.sources.values())
    hits = with_unmatched(bm25(part.query, sources), sources, 0)
    near = ranker.nearness(part.text, hits, sources)
    embedder, judge = ranker.embedder_for(part.text), near and ranker.judge()
    if not (embedder and judge and ranker.model):
        return []
    numbers = {page: number for number, page in enumerate(evidence.sources)}
    ranked = [
        (
            numbers[passage.retrieval_id],
            evidence.sources[passage.retrieval_id].document.span_index(passage.start),
        )
        for passage in evidence.passages[:BY_RANK]
    ]
    by_words = {hit[:2]: hit.score for hit in hits}
    places = [
        (number, span)
        for number, span in dict.fromkeys([*nlargest(BY_MEANING, near, near.__getitem__), *ranked])
        if (number, span) in near and _is_content(sources[number].document, span)
    ]
    lines: dict[Place, tuple[float, int, int]] = {}
    for number, span in places:
        document = sources[number].document
        own = list(_lines(document, span))
        cosines = embedder.similarities(part.text, [_after_its_label(document, *line) for line in own])
        lines[number, span] = max((cosine, *line) for cosine, line in zip(cosines, own, strict=True))
    closely = judge.log_odds(
        part.text, [_after_its_label(sources[place[0]].document, *lines[place][1:]) for place in places]
    )
    wholly = ranker.model.log_odds(
        part.text, [passage_in_context(sources[number], span) or "" for number, span in places]
    )
    asked = {
        "asks_steps": float(part.shape == "steps"),
        "asks_yes_no": float(part.shape == "yes_no"),
        "asks_figure": float(part.wants_figure),
        "asks_event": float(part.timing.is_event and is_english(part.text)),
        "best_ranked": as_log_odds(evidence.passages[0].score) / 3,
    }
    found = []
    for place, close, whole in zip(places, closely, wholly, strict=True):
        source, (cosine, start, end) = sources[place[0]], lines[place]
        group = source.document.group_at(start)
        features = {
            "meaning": 10 * near[place],
            "line_meaning": 10 * cosine,
            "judged" if judge.name == JUDGE else "judged_foreign": close,
            "reranked": whole / 3,
            "words": by_words.get(place, 0.0),
            "code": float(bool(group and group.kind == "code")),
            "length": math.log(max(end - start, _SHORTEST_LINE) / 120),
        }
        found.append(NearPassage(_quote(source, place[1], start, end), features | asked))
    return found


def in_order(passages: Sequence[NearPassage], weights: Weights) -> list[NearPassage]:
    return sorted(passages, key=lambda passage: -weighed(passage.features, weights.choice))


def confidence_features(ordered: Sequence[NearPassage], weights: Weights) -> dict[str, float]:
    """The first one's lead over all the others and over no answer, and what is known of the question."""
    first, *others = (weighed(passage.features, weights.choice) for passage in ordered)
    rivals = sum(math.exp(score - first) for score in [*others, weighed(nothing(ordered), weights.choice)])
    asked = {name: ordered[0].features[name] for name in OF_THE_QUESTION}
    return asked | {"constant": 1.0, "lead": -math.log(rivals)}


def nothing(passages: Sequence[NearPassage]) -> dict[str, float]:
    """The features of giving no answer. Without this rival, some passage of a short page would always lead."""
    return {"nothing": 10.0, "nothing_foreign": 10.0 * ("judged_foreign" in passages[0].features)}


def _is_content(document: Document, index: int) -> bool:
    """No list of references, and no bar of signs such as `[ < ] [ Up ] [ > ]`, which is near to nothing and all."""
    span = document.spans[index]
    text = document.text[span.start : span.end]
    return not is_in_notes(span.labels) and 2 * sum(map(str.isalpha, text)) > len(text)


def _lines(document: Document, index: int) -> Iterator[tuple[int, int]]:
    """A passage's paragraphs and rows. Code and a scrap belong to the line before them."""
    span = document.spans[index]
    first, last = span.start, span.start
    for start, end in document.lines(span.start, span.end):
        group = document.group_at(start)
        if start > first and end - start >= _SHORTEST_LINE and not (group and group.kind == "code"):
            yield first, last
            first = start
        last = end
    yield first, last


def _after_its_label(document: Document, start: int, end: int) -> str:
    """With no title, which would bring every line of a manual near to every question about its program."""
    return ": ".join([*document.context_at(start)[-1:], document.text[start:end][:_LONGEST_LINE]])


def _quote(source: Source, index: int, start: int, end: int) -> Quote:
    """A row stands alone. Any other line is read with the rest of its passage."""
    if len(source.document.row_at(start)) < 2:
        start, end = source.document.spans[index][:2]
    quote = quote_at(source, start, end, score=0.5)
    return completed(quote, "fact") if quote.text.endswith((":", "：")) else introduced(quote)
