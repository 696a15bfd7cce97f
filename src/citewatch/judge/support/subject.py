"""Claims that give one thing what their source says of another."""

import re

from citewatch.judge.support.labels import wrong_label
from citewatch.judge.support.premise import Objection, Premise, SourceSpan
from citewatch.text.facts import missing_names, missing_values, read_names, read_values
from citewatch.text.grammar import subject_span
from citewatch.text.languages import PRONOUN
from citewatch.text.names import Mentions, Name, are_namesakes
from citewatch.text.numerals import plain

_BEFORE_SUBJECT = re.compile(r"(?:(?:The|An?) (?:[a-z-]+ )?)?")
_LONGEST_EXCERPT = 2000


def wrong_subject(claim: str, premise: Premise) -> Objection | None:
    """The title or some other sentence names the claim's subject, but the one with the fact means another."""
    if mislabelled := wrong_label(claim, premise):
        return mislabelled
    subject = _subject(claim, premise)
    if subject is None or is_unnamed_subject(subject, claim, premise):
        return None
    giving = [
        [each for each in premise.sentences if value not in missing_values(claim, each.text)]
        for value in read_values(claim)
    ]
    for sentences in [each for each in giving if each] or [list(premise.sentences[:1])]:
        if not any(_may_speak_of(subject, claim, each, premise) for each in sentences):
            return Objection(f"The source says this of something other than {subject.text}.")
    return None


def is_name(name: Name, premise: Premise) -> bool:
    """Any word has a capital when it opens a sentence. Its page shows whether it has one elsewhere too."""
    if name.sure or not name.text.istitle():
        return name.sure
    page = premise.sentences[0].source.document.text
    word = re.escape(name.text)
    return bool(re.search(rf"{word}\b(?<=[a-z,] {word})", page)) and name.text.lower() not in page


def is_unnamed_subject(name: Name, claim: str, premise: Premise) -> bool:
    """An excerpt may say `he` or `the film`, and nowhere before it who or which. Whoever cites it says that."""
    nearest = premise.sentences[0]
    mine, theirs = subject_span(claim), subject_span(nearest.text)
    if not mine or name.start >= mine[1] or nearest.start > _LONGEST_EXCERPT:
        return False
    document = nearest.source.document
    before = [document.title or "", document.text[: nearest.start], nearest.text[slice(*theirs or (0, None))]]
    return not any(is_name(each, premise) for each in missing_names("\n".join(before), claim))


def _may_speak_of(subject: Name, claim: str, sentence: SourceSpan, premise: Premise) -> bool:
    own = _subject(sentence.text, premise)
    if own and are_namesakes(own.words, subject.words) and not _mentions_whole(claim, own):
        return _mentions_whole(sentence.text, subject)
    if _mentions(sentence.text, subject):
        return True
    if PRONOUN.match(sentence.text):
        # It points back, so a name that comes only later is not meant.
        earlier = [
            it.text for it in premise.sentences if it.source is sentence.source and it.end <= sentence.start
        ]
        return _mentions("\n".join([*sentence.labels, *earlier, sentence.lead_in]), subject)
    return not own or _mentions(claim, own) or bool(PRONOUN.search(sentence.text))


def _subject(sentence: str, premise: Premise) -> Name | None:
    """The name with which a sentence opens."""
    first = next(iter(read_names(sentence)), None)
    opens = first and _BEFORE_SUBJECT.fullmatch(sentence, 0, first.start)
    return first if first and opens and is_name(first, premise) else None


def _mentions(text: str, name: Name) -> bool:
    return _mentions_whole(text, name) or any(map(Mentions(plain(text)).has_word, name.words))


def _mentions_whole(text: str, name: Name) -> bool:
    return Mentions(plain(text)).has(name)
