"""Claims that name someone or something that their source does not."""

import re

from citewatch.judge.support.overlap import is_translated
from citewatch.judge.support.premise import Objection, Premise
from citewatch.judge.support.subject import is_name, is_unnamed_subject
from citewatch.models.document import Source
from citewatch.models.urls import hostname
from citewatch.text.clauses import states_one_fact
from citewatch.text.facts import missing_names, read_names
from citewatch.text.languages import language_of
from citewatch.text.names import Mentions, Name, are_namesakes
from citewatch.text.numerals import plain
from citewatch.text.terms import is_unspaced

_LONGEST_PUBLISHER = 8


def wrong_names(claim: str, premise: Premise) -> list[Objection]:
    near = f"{premise.context}\n{premise.text}"
    return [
        Objection(f"The source does not name {name.text} in this.", doubt=_doubt(name, claim, near, premise))
        for name in missing_names(claim, near)
        if _must_match(name, claim, premise) and not _is_shortened(name, near, premise)
    ]


def is_publisher(words: str, source: Source) -> bool:
    """Whether `words` name the site itself, as `the Coast Courier` does coastcourier.example."""
    labels = (hostname(source.retrieval.url) or "").replace("-", "").split(".")[:-1]
    spelled = ["".join(name.words) for name in read_names(words)]
    return len(words.split()) <= _LONGEST_PUBLISHER and any({it, f"the{it}"} & {*labels} for it in spelled)


def _doubt(name: Name, claim: str, near: str, premise: Premise) -> str | None:
    """Why the source may mean the name all the same. The Birch Bridge is never the Aster Bridge."""
    words = set(name.words)
    if any(are_namesakes(words, other.words) for other in missing_names(near, claim)):
        return None
    # `Sackler Galleries` may be `the Sackler`.
    if 2 * sum(map(Mentions(plain(near)).has_word, words)) >= len(words):
        return "name_in_part"
    if is_unnamed_subject(name, claim, premise):
        return "unnamed_subject"
    is_on_page = any(name.text in each.source.document.text for each in premise.sentences)
    return "name_elsewhere" if is_on_page and not states_one_fact(claim) else None


def _must_match(name: Name, claim: str, premise: Premise) -> bool:
    if is_translated(claim, premise):
        # A translation spells names its own way, unless it leaves Latin letters within another script.
        return name.sure and name.text.isascii() and is_unspaced(claim)
    is_german_noun = len(name.words) == 1 and name.text.istitle() and language_of(claim) == "german"
    return is_name(name, premise) and not is_german_noun


def _is_shortened(name: Name, near: str, premise: Premise) -> bool:
    """`Curie` stands for `Marie Curie` if its page has the full name, or knows no other Curie."""
    mentions = Mentions(plain(near))
    pages = [sentence.source.document.text for sentence in premise.sentences]
    if any(map(mentions.has_word, name.words)) and any(name.text in page for page in pages):
        return True
    last = name.text.split()[-1]
    others = re.compile(rf"(?<=\w )(?={re.escape(last)}\b)")
    places = [
        page[max(0, at.start() - 30) : at.start()] + last for page in pages for at in others.finditer(page)
    ]
    namesakes = (other for place in places[:50] for other in read_names(place)[-1:])
    return mentions.has_word(name.words[-1]) and all(
        set(other.words) <= set(name.words) for other in namesakes
    )
