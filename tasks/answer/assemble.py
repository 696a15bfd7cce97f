"""The quotes chosen for each part of a question, as one answer with numbered claims."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citewatch.judge.fact import says_all_of
from citewatch.models.answer import Answer, Claim, Conflict, Gap, NearestText, PartAnswer
from citewatch.models.document import Source
from citewatch.tasks.answer.figures.value import ShortAnswer
from citewatch.tasks.answer.independent import count_sources
from citewatch.tasks.answer.quotes import Quote
from citewatch.tasks.cite import cite
from citewatch.text.lists import resumed_from
from citewatch.text.questions import Question
from citewatch.text.scope import scope_of

# For each part of the question.
MOST_CLAIMS = 3
MOST_LISTED = 50
MOST_HIGHLIGHTS = 12
MOST_CITATIONS = 5
MOST_NEAREST = 3
# No side of a dispute has much more than an even chance. Below this, a cell would be left empty.
_MOST_IN_DISPUTE = 0.55


class PartResult(NamedTuple):
    part: Question
    quotes: Sequence[Quote] = ()
    """The best one, or all the rows or highlights that make up the answer. Empty if there is no answer."""
    short: ShortAnswer = ShortAnswer()
    confidence: float = 0.0
    agreeing: Sequence[Quote] = ()
    """They give the same short answer."""
    vaguer: Sequence[Quote] = ()
    """They fit it without giving it, as `over 2 km` does `2,340 m`."""
    beside: Sequence[Quote] = ()
    """They answer nearly as well, with something else."""
    rivals: Sequence[tuple[Quote, str | None]] = ()
    has_every_word: bool = False
    nearest: Sequence[Quote] = ()
    too_old: Sequence[Quote] = ()
    """They would answer, were the question not about now."""
    needs_calculation: bool = False


def assemble(results: Sequence[PartResult]) -> Answer:
    claims: list[Claim] = []
    answers, conflicts, gaps = [], [], []
    is_partial = any(result.quotes for result in results)
    for result in results:
        question = result.part.text
        if not result.quotes:
            gaps += _why_unanswered(result, is_partial=is_partial)
            continue
        listed = result.quotes[: MOST_HIGHLIGHTS if result.part.shape == "overview" else MOST_LISTED]
        numbers = list(dict.fromkeys(_claim_for(quote, claims) for quote in listed))
        confirming = _add_support(result, numbers, claims)
        cut = _what_was_cut(result, listed)
        gaps += cut
        answers.append(
            PartAnswer(
                question=question,
                **result.short._asdict(),
                confidence=round(result.confidence, 3),
                claims=numbers,
                complete=not cut,
                sources=count_sources(
                    (each.source.retrieval.url, each.sentence) for each in [listed[0], *confirming]
                ),
            )
        )
        if result.rivals:
            sides = [numbers[0], *(_claim_for(quote, claims) for quote, _ in result.rivals)]
            shorts = [short for short in (result.short.text, *(short for _, short in result.rivals)) if short]
            conflicts.append(
                Conflict(topic=question, claims=sorted(set(sides)), answers=list(dict.fromkeys(shorts)))
            )
    nearest = nearest_texts(
        (each.source, each.start, each.end) for result in results for each in result.nearest
    )
    return without_winners(
        Answer(answers=answers, nearest=nearest, claims=claims, conflicts=conflicts, gaps=gaps)
    )


def without_winners(found: Answer) -> Answer:
    """An answer that sources dispute gives none of their figures or words as its own, and is never sure."""
    disputed = {number for conflict in found.conflicts for number in conflict.claims}

    def undecided(answer: PartAnswer) -> PartAnswer:
        confidence = answer.confidence and min(answer.confidence, _MOST_IN_DISPUTE)
        return answer.replace(text=None, value=None, span=None, confidence=confidence, sources=1)

    return found.replace(
        answers=[each if disputed.isdisjoint(each.claims) else undecided(each) for each in found.answers]
    )


def nearest_texts(spans: Iterable[tuple[Source, int, int]]) -> list[NearestText]:
    """The first few that do not overlap."""
    found: list[NearestText] = []
    for source, start, end in spans:
        retrieval_id, document = source.retrieval.retrieval_id, source.document
        if not any(
            each.retrieval_id == retrieval_id and each.start < end and start < each.end for each in found
        ):
            text, context = document.text[start:end], document.context_at(start)
            found.append(
                NearestText(retrieval_id=retrieval_id, start=start, end=end, text=text, context=context)
            )
        if len(found) == MOST_NEAREST:
            break
    return found


def _add_support(result: PartResult, numbers: list[int], claims: list[Claim]) -> list[Quote]:
    """Adds further claims and citations, and returns the quotes that confirm the first claim."""
    confirming, room = list(result.agreeing), MOST_CLAIMS - 1
    pages = {result.quotes[0].passage.retrieval_id}
    fitting = [*result.agreeing, *result.vaguer]
    for quote in [*fitting, *result.beside]:
        page, is_agreeing = quote.passage.retrieval_id, any(quote is each for each in fitting)
        if is_agreeing and page in pages:
            continue
        pages.add(page)
        repeated = next(
            (each for each in numbers if says_all_of(quote.text, claims[each].text, result.part)), None
        )
        if repeated is not None:
            claims[repeated] = _also_cited(claims[repeated], quote)
            # Beside a short answer, a quote may have all its words and yet answer with something else.
            if repeated == numbers[0] and not result.short.text:
                confirming.append(quote)
        elif room and _covering(quote, claims, partly=True) is None:
            room -= 1
            number = _claim_for(quote, claims)
            numbers += [number] * (is_agreeing or not result.short.text)
    return confirming


def _also_cited(claim: Claim, quote: Quote) -> Claim:
    cited = {each.retrieval_id for each in claim.citations}
    if quote.passage.retrieval_id in cited or len(cited) >= MOST_CITATIONS:
        return claim
    return claim.replace(citations=[*claim.citations, cite(quote.source, quote.start, quote.end)])


def _claim_for(quote: Quote, claims: list[Claim]) -> int:
    """The number of the claim that holds `quote`. It is added to `claims` if none does."""
    if (number := _covering(quote, claims)) is not None:
        return number
    start, text = resumed_from(quote.source.document, quote.start), quote.source.document.text
    # If another claim has the sentence that names its subject, this one follows that.
    for cited in (claim.citations[0] for claim in claims):
        if cited.retrieval_id == quote.passage.retrieval_id and start < cited.end <= quote.sentence_start:
            start = quote.end - len(text[cited.end : quote.end].lstrip())
    citation = cite(quote.source, start, quote.end)
    claims.append(Claim(text=citation.quote, scope=scope_of(quote.sentence), citations=[citation]))
    return len(claims) - 1


def _covering(quote: Quote, claims: Sequence[Claim], *, partly: bool = False) -> int | None:
    low, high = (quote.end, quote.sentence_start + 1) if partly else (quote.sentence_start + 1, quote.end)
    for number, claim in enumerate(claims):
        cited = claim.citations[0]
        if cited.retrieval_id == quote.passage.retrieval_id and cited.start < low and high <= cited.end:
            return number
    return None


def _what_was_cut(result: PartResult, listed: Sequence[Quote]) -> list[Gap]:
    unit = "sections" if result.part.shape == "overview" else "rows"
    counts = {unit: len(result.quotes) - len(listed), "lines": sum(each.lines_cut for each in listed)}
    left_out = " and ".join(
        f"{count} more {name if count > 1 else name[:-1]}" for name, count in counts.items() if count
    )
    return [Gap.of("answer_cut", rest=left_out, url=listed[0].source.retrieval.url)] if left_out else []


def _why_unanswered(result: PartResult, *, is_partial: bool) -> list[Gap]:
    as_of, days = (
        str(result.part.timing.as_of),
        (quote.source.document.published_at for quote in result.too_old),
    )
    gaps = [Gap.of("only_old_pages", as_of=as_of, day=str(day)) for day in days]
    if result.needs_calculation:
        gaps.append(Gap.of("needs_calculation"))
    return [*gaps, Gap.of("unanswered_part", part=result.part.text)] if is_partial else gaps
