"""The Markdown dialect that chatbots and note apps write."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from citewatch import lang
from citewatch.tasks.check.addresses import bare_file

_SCHEME = re.compile(r"(?:https?|file)\Z", re.IGNORECASE)
_IN_URL = r"[^\s\x00<>\"`|\\()\[\]“”‘’«»—…\u3001-\u3004\u3008-\u301f\uff01-\uff0f\uff1a-\uff20\uff3b\uff3d]"
_ESCAPED = r"\\[_&#~*=+%!.$-]"
_REST_OF_URL = re.compile(rf"://(?:\[[\da-fA-F:]+\])?(?:{_IN_URL}|\({_IN_URL}*\)|\[\]|{_ESCAPED})*")
# Japanese runs on without a space: https://example.org/reportによると
_PARTICLE = lang.pattern("[!-~]+(?=<citing.after_address>)")


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """An address stays as its author wrote it."""
        return url

    def validateLink(self, url: str) -> bool:
        """Nothing is rendered, and a `file:` link must not pass for plain words."""
        return True


def parser() -> MarkdownIt:
    markdown = _Parser("commonmark", {"store_labels": True}).enable(["table", "strikethrough"])
    markdown.block.ruler.at("html_block", _long_comment, {"alt": ["paragraph"]})
    markdown.inline.ruler.after("text", "bare_url", _bare_url)
    return markdown.use(footnote_plugin).use(front_matter_plugin)


def _long_comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """No other HTML is a block, so the sentences inside <details> or <div> are read like any others."""
    line = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]]
    return line.startswith("<!--") and "-->" not in line and html_block(state, start, end, silent)


def _bare_url(state: StateInline, silent: bool) -> bool:
    """Takes an address whole, before its underscores can be read as emphasis."""
    if silent or state.linkLevel or not state.src.startswith("://", state.pos):
        return False
    scheme = _SCHEME.search(state.pending[-5:])
    found = scheme and bare_address(scheme[0], state.src, state.pos, state.posMax)
    if not scheme or not found:
        return False
    state.pending = state.pending[: -len(scheme[0])]
    url = scheme[0] + found.replace("\\", "").replace("&amp;", "&")
    state.push("link_open", "a", 1).attrs = {"href": url}
    state.push("text", "", 0).content = url
    state.push("link_close", "a", -1)
    state.pos += len(found)
    return True


def bare_address(scheme: str, text: str, start: int, end: int) -> str | None:
    """The rest of the address whose `://` is at `start`, as it is written."""
    if scheme.lower() == "file":
        return bare_file(text, start, end)
    rest = _REST_OF_URL.match(text, start, end)
    written = rest and (_PARTICLE.match(rest[0]) or rest)[0].rstrip(".,;:!?'*_~\\")
    return None if written == "://" else written
