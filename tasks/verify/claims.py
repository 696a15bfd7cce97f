"""From a claim that a language model made to one with receipts, or to the reason why it has none."""

from collections.abc import Sequence

from citewatch.judge.support.index import SentenceIndex
from citewatch.judge.support.overlap import coverage
from citewatch.judge.support.premise import Judgement, Premise, SourceSpan, sentences_in
from citewatch.judge.support.verifier import Verifier
from citewatch.models.answer import Claim, Rejected
from citewatch.tasks.cite import cite
from citewatch.text.concepts import key_terms
from citewatch.text.facts import missing_facts, missing_values
from citewatch.text.negation import is_negated
from citewatch.text.scope import differ_in_scope, stated_limits

_LONGEST_SCOPE = 120
_LONGEST_REACH = 600
_SPEAKS_FOR_ITSELF = 0.5


def verify_claim(text: str, scope: str, quotes: Sequence[SourceSpan], verifier: Verifier) -> Claim | Rejected:
    """Keeps each quote that supports the claim alone or, if none does, those that do so together."""
    judgements = [_judge(text, [quote], verifier) for quote in quotes]
    if len(quotes) > 1 and not any(each.verdict == "supported" for each in judgements):
        judgements.append(_judge(text, quotes, verifier))
    supporting = [Premise(each.sentences) for each in judgements if each.verdict == "supported"]
    if not supporting:
        return Rejected(text=text, reason=judgements[-1].reason)
    receipts = {
        (receipt.source.candidate_id, receipt.start, receipt.end): receipt
        for premise in supporting
        for quote in quotes
        if (used := _receipt(text, quote, premise))
        for receipt in _with_introduction(used)
    }
    citations = [cite(*receipt) for receipt in receipts.values()]
    return Claim(text=text, scope=_scope(scope, text, supporting[0]), citations=citations)


def _judge(text: str, quotes: Sequence[SourceSpan], verifier: Verifier) -> Judgement:
    sentences = {
        (each.source.candidate_id, each.start): each for quote in quotes for each in sentences_in(quote)
    }
    return verifier.judge(text, SentenceIndex(list(sentences.values())))


def _receipt(text: str, quote: SourceSpan, premise: Premise) -> SourceSpan | None:
    """The quote if it was used; its whole sentences if it is clipped too close to show a reader why."""
    used = [sentence for sentence in premise.sentences if sentence.overlaps(quote)]
    if not used:
        return None
    whole = quote._replace(
        start=min(each.start for each in [quote, *used]), end=max(each.end for each in [quote, *used])
    )
    # A row's first words show no figure, or another column's.
    shows_why = not quote.source.document.row_at(quote.start) and (
        coverage(text, quote.text) >= _SPEAKS_FOR_ITSELF
        and missing_values(text, quote.text) == missing_values(text, whole.text)
        and is_negated(quote.text) == is_negated(whole.text)
    )
    return quote if shows_why else whole


def _with_introduction(quote: SourceSpan) -> list[SourceSpan]:
    """An item is quoted from the line that it goes on from or, far down a list, beside that line."""
    item = quote.item
    if not item.needs_them:
        return [quote]
    if quote.start - item.introductions[0].start <= _LONGEST_REACH:
        return [quote._replace(start=item.introductions[0].start)]
    return [*(SourceSpan(quote.source, each.start, each.end) for each in item.introductions), quote]


def _scope(proposed: str, claim: str, premise: Premise) -> str | None:
    """The model's scope if the source has it, and each limit of the source that the model left out."""
    stated = [limit for sentence in premise.sentences for limit in stated_limits(sentence.text, claim)]
    near = f"{premise.context}\n{premise.text}"
    is_supported = (
        0 < len(proposed) <= _LONGEST_SCOPE
        and key_terms(proposed)
        and coverage(proposed, near) == 1
        and not missing_facts(proposed, near)
        and not differ_in_scope(proposed, premise.text)
    )
    if not is_supported:
        return "; ".join(dict.fromkeys(stated)) or None
    left_out = [limit for limit in stated if not key_terms(limit) <= key_terms(proposed)]
    adds = not key_terms(proposed) <= key_terms("; ".join(left_out))
    return "; ".join(dict.fromkeys([*left_out, *([proposed] if adds else [])]))
