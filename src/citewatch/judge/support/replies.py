"""What a mail only quotes from an earlier message is not its word, if it gives another value itself."""

import re
from collections.abc import Sequence

from citewatch import lang
from citewatch.judge.support.figures import alternatives_to, could_replace, unsupported_values
from citewatch.judge.support.premise import Judgement, SourceSpan
from citewatch.text.concepts import key_terms
from citewatch.text.facts import Value, read_names, read_values, without_values
from citewatch.text.labels import quoted_message
from citewatch.text.languages import PRONOUN
from citewatch.values.quantities import Quantity

_ATTRIBUTES = lang.pattern("<whole mail.attributing>", re.IGNORECASE)
_SAME_SUBJECT = 0.5


def overruled(claim: str, supporting: Sequence[SourceSpan], near: Sequence[SourceSpan]) -> Judgement | None:
    """The reply's denial, if `supporting` has a value only by quoting. `near` is what its pages say of the claim."""
    values = read_values(claim)
    # Beside a figure, a date says which one is meant.
    figures: list[Value] = [value for value in values if isinstance(value, Quantity)]
    stated = figures or list(values)
    settings = [value for value in values if value not in stated]
    for value in stated:
        giving = [each for each in supporting if _gives(each, value, claim)]
        origins = [_origin(each) for each in giving]
        if not giving or any(origin is None or _attributes(claim, origin) for origin in origins):
            continue
        own = [
            each
            for each in near
            if each.source.candidate_id == giving[0].source.candidate_id
            and _origin(each) is None
            and _speaks_of(claim, each)
            and not any(
                alternatives_to(it, claim, each.text) and not _gives(each, it, claim) for it in settings
            )
        ]
        rivals = [(each, other) for each in own if (other := _instead(value, claim, each.text))]
        is_confirmed = any(
            _gives(each, value, claim) and not _instead(value, claim, each.text) for each in own
        )
        if rivals and not is_confirmed:
            sentence, other = rivals[0]
            reason = (
                f"The mail only quotes {value.text} from an earlier message, and itself gives {other.text}."
            )
            return Judgement("contradicted", reason, [sentence], lacking=value.text)
    return None


def _origin(sentence: SourceSpan) -> str | None:
    return quoted_message(sentence.source.document.context_at(sentence.start))


def _gives(sentence: SourceSpan, value: Value, claim: str) -> bool:
    return value not in unsupported_values(claim, sentence.text)


def _instead(value: Value, claim: str, text: str) -> Value | None:
    others = alternatives_to(value, claim, text)
    return next((other for other in others if could_replace(value, claim, other, text)), None)


def _attributes(claim: str, origin: str) -> bool:
    """It names the writer, or says that the thing was said, and not by someone else."""
    writer = {word for name in read_names(origin) for word in name.words}
    names = read_names(claim)
    if any(writer.intersection(name.words) for name in names):
        return True
    verb = _ATTRIBUTES.search(claim)
    return verb is not None and not (writer and any(name.end + 1 == verb.start() for name in names))


def _speaks_of(claim: str, sentence: SourceSpan) -> bool:
    """In the claim's words or, as a reply may, by an `it` with hardly another word."""
    wanted, said = (key_terms(without_values(text)) for text in (claim, sentence.text))
    if sentence.is_in_row or sentence.is_label or not wanted:
        return False
    is_elliptic = bool(PRONOUN.search(sentence.text)) and len(said - wanted) <= 1
    return is_elliptic or len(wanted & said) >= _SAME_SUBJECT * len(wanted)
