"""What the fitted score knows of each candidate. Each feature is about 1 at its largest."""

import math
from collections.abc import Sequence

from citewatch.judge.fact import same_answer
from citewatch.tasks.answer.candidates import AnswerCandidate
from citewatch.tasks.answer.fields import names_the_attribute
from citewatch.tasks.answer.short import asked_cell
from citewatch.tasks.answer.time_and_version import outdated
from citewatch.tasks.answer.word_features import WordFeatures
from citewatch.tasks.rank.scale import as_log_odds
from citewatch.text.concepts import of_family
from citewatch.text.facts import read_values
from citewatch.text.questions import Question
from citewatch.text.terms import content_terms, fold, is_unspaced
from citewatch.text.timing import FRESH_DAYS
from citewatch.values.units import currencies

Features = dict[str, float]


def features_of(part: Question, candidates: Sequence[AnswerCandidate]) -> list[Features]:
    mentions = _mentions(candidates)
    best_compared = max((each.compared for each in candidates if each.compared is not None), default=None)
    return [
        {
            **each.signs,
            **_models(each),
            **_compared(each, best_compared),
            **_words(part, each),
            "unasked_price": _unasked_price(part, each),
            **_form(part, each),
            **_time(part, each),
            **_agreement(each, candidates),
            **mentions.get(each.short or "", {}),
            **_entry(part, each),
        }
        for each in candidates
    ]


def _models(each: AnswerCandidate) -> Features:
    found = {"passage": as_log_odds(each.quote.passage.score) / 10}
    if each.log_odds:
        found |= {"in_context": each.log_odds[0] / 10, "alone": each.log_odds[1] / 10}
    if each.mark:
        found |= {"read": 1.0, "margin": max(-1.2, each.mark.margin / 10)}
    return found


def _compared(each: AnswerCandidate, best: float | None) -> Features:
    if best is None:
        return {}
    if each.compared is None:
        return {"compared_margin": -1.2, "compared_gap": -1.5}
    return {
        "compared": 1.0,
        "compared_margin": max(-1.2, each.compared / 10),
        "compared_gap": max(-1.5, (each.compared - best) / 10),
        "compared_first": float(each.compared == best),
    }


def _unasked_price(part: Question, each: AnswerCandidate) -> float:
    values = read_values(each.short or each.quote.sentence)
    is_money = bool(values) and all(value.kind in currencies() for value in values)
    is_unasked = is_money and not part.kinds and not part.asks_how_much and not _names_the_sum(part, each)
    # A card's price alone has nothing but its title in its favour.
    return is_unasked * (1.0 if each.words.statement.terms else 2.0)


def _names_the_sum(part: Question, each: AnswerCandidate) -> bool:
    """Whether the question calls the sum what its sentence or row does: a rent, a rate, a cap."""
    statement = each.words.statement
    if statement.is_row:
        return bool(each.short) and asked_cell(statement) == each.short
    asked = part.topic - part.subject.terms
    if "#price" in statement.terms or not asked & statement.matched:
        return False
    lacking = asked - statement.covered
    return not lacking or (len(lacking) == 1 and bool(of_family(statement.matched, "bound")))


def _words(part: Question, each: AnswerCandidate) -> Features:
    words, signs = each.words, each.signs
    is_of_another = (
        words.time != "same"
        or any(signs[sign] for sign in ("unnamed", "namesake", "term_missing"))
        or bool(signs["other_topic"] and not _may_be_of_the_answer(part, words))
    )
    # In a question of a few words each one counts, where a long one is paraphrased.
    brevity = _brevity(part) * (not words.foreign)
    return {
        "words": words.words,
        "near": words.near,
        "predicate": words.predicate,
        "brief_and_doubted": brevity * (is_of_another or _is_doubted(part, words)),
        "brief_and_no_predicate": brevity * (part.shape in ("fact", "yes_no") and not words.predicate),
        "brief_and_not_near": brevity * (1 - words.near),
        "brief_and_lacks_value": brevity * (1 - words.value),
        "brief_and_other_topic": brevity * signs["other_topic"],
        "brief_and_other_subject": brevity * is_of_another,
        "lacks_value": (1 - words.value) * part.wants_figure,
        "lacks_name": (1 - words.value) * (not part.wants_figure),
        "time_unsaid": float(words.time == "unsaid"),
        # In another language, a name is spelt otherwise.
        "absent": signs["absent"] * (not words.foreign),
        "uncovered": signs["uncovered"] * (not words.foreign),
        "namesake": signs["namesake"] * (not words.foreign),
        "foreign": float(words.foreign),
    }


def _may_be_of_the_answer(part: Question, words: WordFeatures) -> bool:
    """Whether the question asks who, and the sentence has just one new name, which is then its subject."""
    statement = words.statement
    new = [name for name in statement.names if name.sure and not statement.terms_of(name.text) <= part.topic]
    return part.form == "name" and len(new) == 1


def _is_doubted(part: Question, words: WordFeatures) -> bool:
    """It lacks the kind of value, or says nothing of what is asked."""
    lacks_predicate = bool(part.subject.terms) and part.shape in ("fact", "yes_no") and words.predicate <= 0.2
    return (part.wants_figure and not words.value) or lacks_predicate


def _brevity(part: Question) -> float:
    """1 for a question of up to four terms, and 0 from nine. A script without spaces has about two to a word."""
    count = len(part.topic) / (2 if is_unspaced(part.text) else 1)
    return min(1.0, max(0.0, (9 - count) / 5))


def _entry(part: Question, each: AnswerCandidate) -> Features:
    """All of an entry is about its subject, so a model finds something there even where the fact is missing."""
    signs, quote = each.signs, each.quote
    is_its_own = signs["in_entry"] or part.subject.is_given
    is_named = (
        quote.labelled or not is_its_own or names_the_attribute(part, f"{quote.passage_label} {quote.text}")
    )
    opens_to_explain = part.shape == "explanation" and _opens_its_section(each)
    return {
        "labelled": float(bool(quote.labelled)),
        "labelled_in_its_own": float(bool(quote.labelled and is_its_own)),
        "attribute_unnamed": float(part.shape == "fact" and not is_named),
        "opens_entry_to_explain": max(signs["in_entry"], signs["label_named"]) * opens_to_explain,
    }


def _form(part: Question, each: AnswerCandidate) -> Features:
    quote, shape = each.quote, part.shape
    group = quote.source.document.group_at(quote.end - 1)
    kind, is_several = group and group.kind, "\n" in quote.text
    values = read_values(each.short or "")
    return {
        "length": math.log(min(max(len(quote.text), 40), 600) / 120),
        "stops_at_colon": float(quote.text.endswith((":", "："))),
        "page_top": 1 / (1 + quote.start / 300),
        "row": float(kind == "table"),
        "list_for_a_list": float(shape == "list" and is_several),
        "steps_for_steps": float(shape == "steps" and is_several),
        "has_short": float(bool(each.short)),
        "short_of_asked_kind": float(part.wants_figure and any(map(part.takes, values))),
    }


def _time(part: Question, each: AnswerCandidate) -> Features:
    """An old page and an undated one are alike here, so a timeless question takes no penalty for age."""
    timing, is_fresh = part.timing, _is_fresh(each)
    return {
        "fresh_for_now": float(is_fresh and timing.window is not None),
        "fresh_for_an_event": float(is_fresh and timing.window is None and timing.is_event),
        "newest": float(each.is_newest),
        "outdated": outdated(each.words.statement),
    }


def _is_fresh(each: AnswerCandidate) -> bool:
    return each.age is not None and each.age <= FRESH_DAYS


def _mentions(candidates: Sequence[AnswerCandidate]) -> dict[str, Features]:
    """For each short answer, how many of the leading pages have it in their titles."""
    titles: dict[str, set[str]] = {}
    for each in candidates:
        titles[each.page] = set(content_terms(each.quote.source.document.title or ""))
    shorts = {each.short: set(content_terms(each.short)) for each in candidates if each.short}
    return {
        short: {
            "in_titles": math.log1p(sum(words <= each for each in titles.values())),
            # `Adrien Brody` is a better answer than `Brody`. `2^64` is another answer than `64`.
            "has_fuller_form": float(
                any(
                    words < own and len(own) <= len(words) + 2 and same_answer(short, other)
                    for other, own in shorts.items()
                )
            ),
        }
        for short, words in shorts.items()
        if words
    }


def _agreement(each: AnswerCandidate, candidates: Sequence[AnswerCandidate]) -> Features:
    """A vote from each other page that gives the same short answer in words of its own."""
    votes: dict[str, float] = {}
    wordings = {fold(each.quote.sentence)}
    for other in candidates:
        if other.page != each.page and agrees(each, other) and fold(other.quote.sentence) not in wordings:
            wordings.add(fold(other.quote.sentence))
            sureness = (1 + math.tanh(other.mark.margin / 8)) / 2 if other.mark else other.words.near
            votes[other.page] = max(votes.get(other.page, 0.0), sureness * other.quote.passage.score)
    return {"agreement": math.log1p(sum(votes.values()))}


def agrees(one: AnswerCandidate, other: AnswerCandidate) -> bool:
    return bool(one.short and other.short and same_answer(one.short, other.short))


def _opens_its_section(each: AnswerCandidate) -> bool:
    document = each.quote.source.document
    index = document.span_index(each.quote.start)
    span = document.spans[index]
    is_first = index == 0 or document.spans[index - 1].heading != span.heading
    return is_first and document.text[span.start : each.quote.start].strip() in ("", *each.quote.labels)
