"""Sentence boundaries, as offsets."""

import re

_END = re.compile(r"[.!?][\"'”’)\]]*(?=\s+[^\sa-z])|[。！？][」』）”]*|\n")


def sentence_spans(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The sentences of `text[start:end]`, as offsets into `text`, without the space around them."""
    end = len(text) if end is None else end
    spans = []
    for stop in [*(match.end() for match in _END.finditer(text, start, end)), end]:
        piece = text[start:stop]
        if piece.strip():
            spans.append((stop - len(piece.lstrip()), start + len(piece.rstrip())))
        start = stop
    return spans
