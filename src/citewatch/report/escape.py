"""Keeping text from pages, engines, models and users from acting as anything but text."""

import json
import re

from citewatch.models.urls import web_url

BESIDE = "file:./"
"""Starts the address of a local file in a document to hand on, which links to it as if it lay beside it."""

# Controls, bidirectional overrides and isolates, the invisible tag letters, and halves of surrogate pairs.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]"
)
_SPACE = re.compile(r"[ \t\n\v\f\r\x85\u2028\u2029]+")
_MARKDOWN = re.compile(
    r"""[\\`*\[\]|~$@]
    | (?<![^\W_])_ | _(?![^\W_])    # within a word, an underscore means nothing
    | &(?=\#?\w+;)
    | :(?=//) | (?<=www)\.          # GitHub's dialect makes links of bare addresses
    | ^[-+=>\#] | \#$ | !$          # a final ! would turn a link that follows into an image
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def plain(value: object) -> str:
    """Any JSON value as one line, with nothing in it that a terminal would obey."""
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return _SPACE.sub(" ", visible(_SPACE.sub(" ", text))).strip()


def visible(text: str) -> str:
    """`text` without control characters, its lines and spaces kept."""
    return _UNSAFE.sub("", text)


def kept_lines(text: str) -> str:
    """Like `plain`, but the lines of a list or of code stay apart, and keep their indents."""
    lines = [visible(line).expandtabs(4).rstrip() for line in text.splitlines()]
    return "\n".join(lines).strip("\n") if sum(map(bool, lines)) > 1 else plain(text)


def clip(value: object, length: int) -> str:
    text = plain(value)
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def href(url: object) -> str | None:
    """`url` as a browser reads it, if it is http or https. Nothing else ever becomes a link."""
    parsed = web_url(url)
    return parsed.href if parsed else None


def source_href(url: object) -> str | None:
    """Like `href`, for a source that was read. That may be a file beside the document."""
    return url.removeprefix("file:") if isinstance(url, str) and url.startswith(BESIDE) else href(url)


def markdown_text(value: object) -> str:
    """Safe in a paragraph, heading, list item, table cell or link text."""
    text = _LIST_NUMBER.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", plain(value)))
    return text.replace("<", "&lt;")


def markdown_link(text: object, url: object, *, is_source: bool = False) -> str:
    """A link, or just the text if `url` is no web address. The address stands in for an empty text."""
    label = markdown_text(text) or markdown_text(url)
    address = source_href(url) if is_source else href(url)
    if address is None:
        return label
    address = re.sub(r"[\\()`|]|&(?=#?\w+;)", r"\\\g<0>", address)
    return f"[{label}]({address})"


def json_text(value: object) -> str:
    """Readable JSON, with the characters that a terminal would obey written as escapes."""
    text = json.dumps(value, ensure_ascii=False, indent=2)
    return _UNSAFE.sub(lambda match: json.dumps(match[0])[1:-1].replace("\x7f", r"\u007f"), text) + "\n"


def inert(text: str) -> str:
    """For a place that one of Prefect's two UIs reads as Markdown, and where the other would show each escape."""
    line = " ".join(text.split())
    has_markup = re.search(r"[\\`*<\[~]|\b_|&#?\w+;|^[-+#>]|^\d+[.)](?: |$)", line)
    return "`" + line.replace("`", "'") + "`" if has_markup else line
