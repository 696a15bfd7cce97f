"""The names of a claim that its source leaves unsaid."""

import re

from citewatch import lang
from citewatch.judge.naming import is_plain, matches
from citewatch.judge.owner import is_owner
from citewatch.judge.sections import PAGE_TOP
from citewatch.judge.support.overlap import is_translated
from citewatch.judge.support.premise import Objection, Premise
from citewatch.judge.support.row_names import words_of
from citewatch.judge.support.stated import stated_figures
from citewatch.models.document import Source
from citewatch.text.clauses import states_one_fact
from citewatch.text.facts import Version, missing_names, read_names, read_values, without_values
from citewatch.text.grammar import subject_span
from citewatch.text.languages import language_of
from citewatch.text.names import Name, is_name_on
from citewatch.text.scripts import HIRAGANA
from citewatch.text.terms import is_unspaced
from citewatch.values.periods import period_in

_LONGEST_EXCERPT = 2000
_LONGEST_OWNER = 6
_NAME_WORD = re.compile(rf"[^\W{HIRAGANA}]+|&")
_POSSESSIVE = re.compile(r"['’]s?(?!\w)")
_OF = lang.pattern(r"\b<stating.before_owner> $")


def lacking_names(claim: str, premise: Premise) -> list[tuple[str, Objection]]:
    """A doubt for each name that is not in the sentences, over them or just before them."""
    near, source = f"{premise.context}\n{premise.text}", premise.sentences[0].source
    if source.document.subject:
        claim = without_owner(claim, source)
    return [
        (
            "unnamed_subject" if _is_unnamed_subject(name, claim, premise) else "name_lacking",
            Objection(f"The source does not name {name.text} in this.", lacking=name.text),
        )
        for name in missing_names(claim, near)
        if not (source.document.subject and period_in(name.text) and stated_figures(claim))
        and _must_match(name, claim, premise)
        and not _is_shortened(name, near, premise.page)
        and not _is_the_titles_product(name, claim, source)
    ]


def understood_names(claim: str, premise: Premise) -> list[str]:
    """Those that a page leaves unsaid because all of it is about them, as a manual does its program's."""
    source = premise.sentences[0].source
    if source.document.subject and (spans := owner_spans(claim, source)):
        return [name for start, end in spans[:1] if (name := claim[start:end]) not in premise.labelled_text]
    unsaid = missing_names(claim, premise.labelled_text) if premise.labels and states_one_fact(claim) else []
    return [
        name.text for name in unsaid if is_name_on(name, premise.page) and _runs_through(name, premise.page)
    ]


def owner_spans(claim: str, source: Source) -> list[tuple[int, int]]:
    """Where the claim names the document's owner, each time by as many words as do so."""
    words, spans = list(_NAME_WORD.finditer(claim)), list[tuple[int, int]]()
    for first, word in enumerate(words):
        if word[0].islower() or word[0] == "&" or (spans and word.start() < spans[-1][1]):
            continue
        ends = (
            last.end() for last in reversed(words[first : first + _LONGEST_OWNER]) if not last[0].islower()
        )
        if end := next((end for end in ends if is_owner(claim[word.start() : end], source)), None):
            spans.append((word.start(), end))
    return spans


def without_owner(claim: str, source: Source) -> str:
    """With the owner's name blanked, at the same offsets."""
    for start, end in owner_spans(claim, source):
        claim = claim[:start] + " " * (end - start) + claim[end:]
    return claim


def stranger_in(claim: str, source: Source, around: str) -> str | None:
    """Someone else whom the claim gives its figure to. `claim` has the owner blanked, and `around` may name others."""
    page, known = source.document.text, words_of(around.replace("\n", " "))
    for name in missing_names(claim, around):
        own = words_of(name.text)
        if all(fit or is_plain(word) for word, fit in zip(own, matches(own, known)[0], strict=True)):
            continue
        is_alone = len(words_of(without_values(claim))) <= len(own)
        opens = not claim[: name.start].strip() and not claim.startswith(" ")
        is_placed = (opens and not is_alone) or _OF.search(claim, 0, name.start)
        is_a_word = is_unspaced(name.text) or all(word.concept or word.text in page for word in own)
        if _POSSESSIVE.match(claim, name.end) or (is_placed and not is_a_word):
            return name.text
    return None


def _is_the_titles_product(name: Name, claim: str, source: Source) -> bool:
    """A page that is titled `Release 15`, and opens with `Acme 15`, is all about Acme 15."""
    document = source.document
    titled = {value.parts for value in read_values(document.title or "") if isinstance(value, Version)}

    def products(text: str) -> set[str]:
        return {it.product for it in read_values(text) if isinstance(it, Version) and it.parts in titled}

    return name.text in products(claim) and name.text in products(document.text[:PAGE_TOP])


def _runs_through(name: Name, page: str) -> bool:
    first, last = page.find(name.text), page.rfind(name.text)
    return first < last and (first < PAGE_TOP or last - first > len(page) / 2)


def _is_unnamed_subject(name: Name, claim: str, premise: Premise) -> bool:
    """An excerpt may say `he` or `the film`, and nowhere before it who or which. Whoever cites it says that."""
    nearest = premise.sentences[0]
    mine, theirs = subject_span(claim), subject_span(nearest.text)
    if not mine or name.start >= mine[1] or nearest.start > _LONGEST_EXCERPT:
        return False
    before = [premise.labels, premise.page[: nearest.start], nearest.text[slice(*theirs or (0, None))]]
    return not any(is_name_on(other, premise.page) for other in missing_names("\n".join(before), claim))


def _must_match(name: Name, claim: str, premise: Premise) -> bool:
    if is_translated(claim, premise):
        # A translation spells names its own way, unless it leaves Latin letters within another script.
        return name.sure and name.text.isascii() and is_unspaced(claim)
    is_german_noun = len(name.words) == 1 and name.text.istitle() and language_of(claim) == "german"
    return is_name_on(name, premise.page) and not is_german_noun


def _is_shortened(name: Name, near: str, page: str) -> bool:
    """`Curie` stands for `Marie Curie` if its page has the full name, or no other Curie is near."""
    words = set(name.words)
    alike = [set(other.words) for other in read_names(near) if words.intersection(other.words)]
    if name.text in page:
        return bool(alike)
    return any(name.words[-1] in other for other in alike) and all(other <= words for other in alike)
