"""Telling a link that only names a source from one whose words belong to the sentence."""

import re

from citewatch import lang
from citewatch.tasks.check.inline import PLACEHOLDER, InlineSpan, InlineSpans
from citewatch.tasks.check.marks import MARK
from citewatch.text.scripts import HIRAGANA, KATAKANA_TO_HAN

_SOURCE = "<citing.source_labels>"
_BETWEEN = r"(?:[\s,;、，・/|&+]|and )"
_LEAD_IN = lang.pattern(rf"[\s—–-]*{_SOURCE}\s*[:：]?\s*(?=\x00)", re.IGNORECASE)
_ONLY_SEPARATORS = re.compile(rf"(?:{_BETWEEN}|[.。()（）\[\]])*")
_RUN = rf"{PLACEHOLDER}(?:{_BETWEEN}{{0,5}}{PLACEHOLDER}){{0,50}}"
_CITING = lang.pattern(
    # (Reuters), （出典：日経） and (Source: Reuters, 2024)
    rf"[(（\[【] ?(?:{_SOURCE} ?[:：]? ?)?{_RUN}(?:, (?:\d{{4}}|pp?\. ?\d+))? ?[)）\]】]"
    rf"|[(（]{_SOURCE}[:：][^\x00()（）]{{1,80}}{_RUN} ?[)）]"
    # After a sentence has ended, and before the next begins.
    rf"|(?:(?<=[.!?。！？])|(?<=[.!?。！？][\"”)」）])|(?<=\x01))\s{{0,3}}(?:[—–-] )?"
    rf"(?:{_SOURCE}(?: ?[:：])? ?{_RUN}(?:[.。]|(?=\s|\Z))"
    rf"|(?<!\x01)(?<!\x01 ){_RUN}(?=[.。]?[^\S\n]*(?:\Z|\r|\n(?-i:(?![a-z])))|\s(?-i:[A-Z{KATAKANA_TO_HAN}])))"
    # After a dash that ends the line.
    rf"| [—–] {_RUN}(?=\.?(?:\Z|\r))",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"https?://\S+|(?:[a-z\d-]+\.)+[a-z]{2,}(?:/\S*)?(?: ?\+\d+)?")
_BARE_LABEL = lang.pattern(rf"{_SOURCE}(?: ?\d+)?|[↗🔗†*]?", re.IGNORECASE)
_NEEDS_AN_OBJECT = re.compile(
    r"\b(?:to|at|on|in|by|from|per|of|for|with|is|are|as|the|an?|this|its|open|see|visit|and|or) \Z",
    re.IGNORECASE,
)
_RUNS_ON = re.compile(f" [a-z]| ?[{HIRAGANA}]")


def only_cites(text: str, spans: InlineSpans) -> bool:
    """Whether `text` is links and nothing else, but for a word such as "Source:"."""
    lead_in = _LEAD_IN.match(text)
    parts = spans.split(text[lead_in.end() if lead_in else 0 :])
    return len(parts) > 1 and all(
        _ONLY_SEPARATORS.fullmatch(part) if isinstance(part, str) else part.cites for part in parts
    )


def names_its_source(text: str) -> bool:
    return bool(_LEAD_IN.match(text))


def silenced(text: str, spans: InlineSpans) -> str:
    """The citations in `text`, with no words."""
    return "".join(spans.hold(span._replace(text="")) for span in spans.within(text))


def without_labels(text: str, spans: InlineSpans) -> str:
    """`text` with each link that is a mere label reduced to its citation."""

    def silence(match: re.Match[str]) -> str:
        within = spans.within(match[0])
        is_sentence = any(span.text.endswith((".", "。")) and len(span.text) > 20 for span in within)
        return (
            silenced(match[0], spans) if all(span.cites for span in within) and not is_sentence else match[0]
        )

    parts = spans.split(_CITING.sub(silence, text))
    kept = []
    for index, part in enumerate(parts):
        if isinstance(part, str):
            kept.append(part)
        else:
            label = part.cites and _is_label(part, str(parts[index - 1]), str(parts[index + 1]))
            kept.append(spans.hold(part._replace(text="") if label else part))
    return "".join(kept)


def _is_label(link: InlineSpan, before: str, after: str) -> bool:
    if _NEEDS_AN_OBJECT.search(before[-10:]):
        return False
    if MARK.fullmatch(link.text) or MARK.fullmatch(f"[{link.text}]"):
        # A linked figure, as in "has [42](…) turbines", is part of the sentence.
        return not (link.text.isdecimal() and before.endswith(" ") and _RUNS_ON.match(after))
    if _ADDRESS.fullmatch(link.text):
        is_own_address = link.text.partition(" ")[0].partition("+")[0] in link.urls[0]
        return is_own_address and not _RUNS_ON.match(after)
    return bool(_BARE_LABEL.fullmatch(link.text)) and not (link.text and _RUNS_ON.match(after))
