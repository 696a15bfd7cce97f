"""From a claim that a language model made to one with receipts, or to the reason why it has none."""

from collections.abc import Sequence

from citewatch.judge.support.index import SentenceIndex
from citewatch.judge.support.overlap import coverage
from citewatch.judge.support.premise import Judgement, Premise, SourceSpan, sentences_in
from citewatch.judge.support.verifier import Verifier
from citewatch.models.answer import Claim, Rejected
from citewatch.tasks.cite import cite
from citewatch.tasks.verify.receipts import receipts_for
from citewatch.text.concepts import key_terms
from citewatch.text.facts import missing_facts
from citewatch.text.scope import differ_in_scope, stated_limits

_LONGEST_SCOPE = 120


def verify_claim(text: str, scope: str, quotes: Sequence[SourceSpan], verifier: Verifier) -> Claim | Rejected:
    """It stands if a quote supports it alone or, failing that, they all do together."""
    judgements = [_judge(text, [quote], verifier) for quote in quotes]
    if len(quotes) > 1 and not any(each.verdict == "supported" for each in judgements):
        judgements.append(_judge(text, quotes, verifier))
    supporting = [Premise(each.sentences) for each in judgements if each.verdict == "supported"]
    if not supporting:
        return Rejected(text=text, reason=judgements[-1].reason)
    bearing = [sentence for premise in supporting for sentence in premise.sentences]
    used = [quote for quote in quotes if any(map(quote.overlaps, bearing))]
    spare = [
        quote
        for quote, alone in zip(quotes, judgements, strict=False)
        if alone.verdict == "not_found" and not any(map(quote.overlaps, bearing))
    ]
    citations = [cite(*receipt) for receipt in receipts_for(text, used, spare)]
    return Claim(text=text, scope=_scope(scope, text, supporting[0]), citations=citations)


def _judge(text: str, quotes: Sequence[SourceSpan], verifier: Verifier) -> Judgement:
    sentences = {
        (each.source.candidate_id, each.start): each for quote in quotes for each in sentences_in(quote)
    }
    return verifier.judge(text, SentenceIndex(list(sentences.values())))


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
