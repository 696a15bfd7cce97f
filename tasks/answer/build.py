"""The answer that is left of a language model's draft once everything in it has been checked."""

import re
from collections.abc import Iterator, Sequence

from citewatch import lang
from citewatch.judge.support.premise import SourceSpan
from citewatch.judge.support.quotes import find_quote
from citewatch.judge.support.verifier import Verifier
from citewatch.models.answer import Answer, Claim, Conflict, Gap, PartAnswer, Rejected
from citewatch.models.evidence import Evidence
from citewatch.tasks.answer.assemble import nearest_texts
from citewatch.tasks.answer.gaps import parts_answered
from citewatch.tasks.answer.generate import Draft, DraftAnswer, DraftCitation, DraftClaim
from citewatch.tasks.answer.prompt import Prompt
from citewatch.tasks.answer.short import MOST_WORDS
from citewatch.tasks.verify.claims import verify_claim
from citewatch.text.facts import missing_facts, read_values
from citewatch.text.marks import find_whole
from citewatch.text.questions import Question
from citewatch.text.reference_marks import without_marks

MAX_CLAIMS = 30
MAX_CITATIONS = 8
_MAX_GAPS = 8
_LONGEST_NOTE = 240
_LONGEST_SHORT_ANSWER = 100
# Models write this where they should leave the list empty.
_NO_GAP = lang.pattern("<answers.no_gap>[.。]?", re.IGNORECASE)


def build_answer(
    question: Question, draft: Draft, prompt: Prompt, evidence: Evidence, verifier: Verifier
) -> Answer:
    """Its answers have yet to be given their confidence and sources, by `score_answers`."""
    parts = question.parts
    drafts = [_drafted_for(index, len(parts), draft) for index in range(len(parts))]
    members: list[list[int]] = [[] for _ in parts]
    outdated: dict[int, Claim] = {}
    claims: list[Claim] = []
    rejected: list[Rejected] = []
    places: dict[int, int] = {}
    for number, drafted in enumerate(draft.claims):
        if number < MAX_CLAIMS:
            outcome = _checked(drafted, prompt, evidence, verifier)
        else:
            reason = f"Only a reply's first {MAX_CLAIMS} claims are checked."
            outcome = Rejected(text=without_marks(drafted.text), reason=reason)
        own: list[int] = []
        if isinstance(outcome, Claim):
            own = [index for index, each in enumerate(drafts) if number in each.claims]
            if not own:
                own = parts_answered(question, outcome)
            judged = own or range(len(parts))
            stale = [index for index in judged if _is_outdated(outcome, parts[index], evidence)]
            outdated = dict.fromkeys(stale, outcome) | outdated
            own = [index for index in own if index not in stale]
            if len(stale) == len(judged):
                outcome = Rejected(
                    text=outcome.text, reason=_why_outdated(outcome, question, evidence).detail
                )
        if isinstance(outcome, Claim):
            places[number] = _add(claims, outcome)
            for index in own:
                members[index].append(places[number])
        elif outcome not in rejected:
            rejected.append(outcome)
    known = "\n".join([question.text, *(f"{claim.text} {claim.scope or ''}" for claim in claims)])
    answers = []
    for part, stated, own in zip(parts, drafts, members, strict=True):
        named = [places[number] for number in stated.claims if places.get(number) in own]
        if own:
            answers.append(_part_answer(part.text, stated, named, own, claims))
    if claims and not answers:
        # Claims in another language than the question's match no part by their words.
        answers = [PartAnswer(question=question.text, confidence=0.0, claims=list(range(len(claims))))]
    too_old = [claim for index, claim in outdated.items() if not members[index]]
    cited = (claim.citations[0] for claim in too_old)
    outdated_gaps = dict.fromkeys(_why_outdated(claim, question, evidence) for claim in too_old)
    return Answer(
        answers=answers,
        nearest=nearest_texts((evidence.sources[each.retrieval_id], each.start, each.end) for each in cited),
        claims=claims,
        rejected=rejected,
        conflicts=list(_conflicts(question.text, draft, places, known)),
        gaps=[*outdated_gaps, *_gaps(draft, known)],
    )


def _drafted_for(index: int, parts: int, draft: Draft) -> DraftAnswer:
    own = (each for each in draft.answers or [] if parts == 1 or str(each.part) == str(index + 1))
    return next(own, DraftAnswer())


def _part_answer(
    question: str, drafted: DraftAnswer, named: Sequence[int], own: Sequence[int], claims: Sequence[Claim]
) -> PartAnswer:
    """`own` are the verified claims about this part, and `named` those of them that the model gave for it."""
    for place in [*named, *own]:
        if text := _short_answer(drafted, claims[place]):
            numbers = list(dict.fromkeys([place, *(named or own)]))
            return PartAnswer(question=question, text=text, confidence=0.0, claims=numbers)
    return PartAnswer(question=question, confidence=0.0, claims=list(dict.fromkeys(named or own)))


def _short_answer(drafted: DraftAnswer, claim: Claim) -> str | None:
    """In the claim's own characters, if it stands there as whole words."""
    words = "" if drafted.text is None else str(drafted.text).strip().rstrip(".。").strip("`")
    found = find_whole(words, claim.text) or find_quote(words, claim.text)
    text = claim.text[slice(*found)] if found else ""
    is_short = len(text.split()) <= MOST_WORDS and len(text) <= _LONGEST_SHORT_ANSWER
    return text if is_short and _has_words(text) and find_whole(text, claim.text) else None


def _is_outdated(claim: Claim, part: Question, evidence: Evidence) -> bool:
    ages = (
        part.timing.age(evidence.sources[each.retrieval_id].document, tuple(read_values(each.quote)))
        for each in claim.citations
    )
    return all(map(part.timing.is_too_old, ages))


def _why_outdated(claim: Claim, question: Question, evidence: Evidence) -> Gap:
    newest = max(evidence.sources[each.retrieval_id].document.published_at or "" for each in claim.citations)
    return Gap.of("only_old_pages", as_of=str(question.timing.as_of), day=newest)


def _checked(drafted: DraftClaim, prompt: Prompt, evidence: Evidence, verifier: Verifier) -> Claim | Rejected:
    text = without_marks(drafted.text)
    if not _has_words(text):
        return Rejected(text=text, reason="It has no words, apart from any links and reference marks.")
    if not drafted.citations:
        return Rejected(text=text, reason="It cites nothing.")
    quotes = [
        quote for each in drafted.citations[:MAX_CITATIONS] if (quote := _locate(each, prompt, evidence))
    ]
    if not quotes:
        return Rejected(text=text, reason="Its quote is in none of the passages that the model was given.")
    return verify_claim(text, without_marks(drafted.scope or ""), quotes, verifier)


def _locate(citation: DraftCitation, prompt: Prompt, evidence: Evidence) -> SourceSpan | None:
    """In the passage that the model named, else in another that it was sent."""
    numbered = enumerate(prompt.passages, 1)
    for _, passage in sorted(numbered, key=lambda each: str(each[0]) != str(citation.passage)):
        if found := find_quote(citation.quote, passage.text):
            return SourceSpan(evidence.sources[passage.retrieval_id], *(passage.start + at for at in found))
    return None


def _add(claims: list[Claim], new: Claim) -> int:
    """The place of `new` in `claims`. A repeat only adds its citations."""
    for place, claim in enumerate(claims):
        if (claim.text, claim.scope) == (new.text, new.scope):
            further = [citation for citation in new.citations if citation not in claim.citations]
            claims[place] = claim.replace(citations=claim.citations + further)
            return place
    claims.append(new)
    return len(claims) - 1


def _conflicts(question: str, draft: Draft, places: dict[int, int], known: str) -> Iterator[Conflict]:
    seen = []
    for conflict in draft.conflicts:
        sides = sorted({places[number] for number in conflict.claims if number in places})
        if len(sides) > 1 and sides not in seen:
            seen.append(sides)
            yield Conflict(topic=_note(conflict.topic, known) or question, claims=sides)


def _gaps(draft: Draft, known: str) -> list[Gap]:
    stated = [gap for gap in draft.gaps[:_MAX_GAPS] if _has_words(gap) and not _NO_GAP.fullmatch(gap.strip())]
    notes = [_note(gap, known) or "a part of the question." for gap in stated]
    return [Gap.of("unanswered_by_model", part=note) for note in dict.fromkeys(notes)]


def _note(text: str, known: str) -> str | None:
    """A gap or topic has no quote, so it may bring in no figure or name of its own."""
    note = without_marks(text.replace("`", ""))
    return (
        note if _has_words(note) and len(note) <= _LONGEST_NOTE and not missing_facts(note, known) else None
    )


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))
