"""Which quotes answer a question at all, and how well."""

from typing import NamedTuple

from citewatch.tasks.answer.weigh import Match
from citewatch.tasks.rank.reranker import Reranker, in_context
from citewatch.tasks.rank.scale import as_odds

SENTENCES_READ = 16

# The least that a sentence needs, with a model and without. Both were set on the QA benchmark.
ENOUGH_BY_MODEL = 4.7
ENOUGH_BY_WORDS = 0.3
# A cross-encoder likes any sentence on the right subject. Only from here is it trusted against the words.
SURE = 7.5


class Scored(NamedTuple):
    merit: float
    """One more is about three times as likely to be the answer."""
    match: Match


def answers_among(
    question: str, matches: list[Match], model: Reranker | None, *, whole: bool
) -> list[Scored]:
    """Those that answer, best first. `whole` tells whether the passages were ranked for this very question."""
    scored = [Scored(_by_words(each, whole=whole), each) for each in matches]
    scored.sort(key=lambda each: -each.merit)
    if model is None:
        return [each for each in scored if _words_suffice(each.match)]
    read = [each.match for each in scored[:SENTENCES_READ]]
    texts = [in_context(m.quote.source.document.title, m.quote.passage.heading, m.quote.text) for m in read]
    kept = []
    for match, own in zip(read, model.odds(question, texts), strict=True):
        odds = 0.6 * as_odds(match.quote.passage.score) + 0.4 * own if whole else own
        if _odds_suffice(match, odds):
            kept.append(Scored(0.7 * odds + 1.4 * match.words + 1.7 * match.point + 2 * match.value, match))
    return sorted(kept, key=lambda each: -each.merit)


def _by_words(match: Match, *, whole: bool) -> float:
    passage = as_odds(match.quote.passage.score) * (0.4 if whole else 0.1)
    wording = 2.9 * match.words + 1.2 * match.meaning + 2 * match.near + 1.3 * match.point
    return passage + wording + 3 * match.value + 2 * match.on_subject


def _words_suffice(match: Match) -> bool:
    if not match.on_subject or _lacks_the_figure(match) or _misses_the_point(match):
        return False
    return (match.words + match.near) / 2 >= (0.42 if _is_exact(match) else ENOUGH_BY_WORDS)


def _odds_suffice(match: Match, odds: float) -> bool:
    if not match.on_subject or ((_lacks_the_figure(match) or _misses_the_point(match)) and odds < SURE):
        return False
    return odds + 9 * max(match.words, match.meaning) - 1.5 * (not match.point) >= ENOUGH_BY_MODEL


def _lacks_the_figure(match: Match) -> bool:
    return match.statement.asked.form == "value" and not match.value


def _misses_the_point(match: Match) -> bool:
    """The sentence speaks of the subject, and of nothing that is asked about it."""
    return _is_exact(match) and not match.point


def _is_exact(match: Match) -> bool:
    """Whether one fact is asked for. An explanation may well be given in other words than the question's."""
    asked = match.statement.asked
    if asked.form == "any" or asked.text.lower().startswith("where"):
        return bool(asked.names)
    return asked.form != "open"
