"""Addresses as people read them. A link keeps the encoded form."""

import re
import unicodedata
from urllib.parse import unquote

from ada_url import idna_to_unicode

from citewatch.report.escape import BESIDE, plain

_ADDRESS = re.compile(r"(?:https?|file)://\S+")
_FILE_NAME = re.compile(rf"{re.escape(BESIDE)}(\S+)")
_HOST = re.compile(r"(?<=://)[a-z0-9.-]*xn--[a-z0-9.-]+(?=[:/?#]|$)")
# One character of UTF-8. Escaped ASCII, such as %2F and %20, stays: decoded, it would be another address.
_CHARACTER = re.compile(r"%[c-f][0-9a-f](?:%[89ab][0-9a-f]){1,3}", re.IGNORECASE)
_BLANK_LETTERS = ("FILLER", "VARIATION SELECTOR", "JOINER", "BLANK")
_LOOK_ALIKES = ("LATIN", "CYRILLIC", "GREEK", "ARMENIAN", "CHEROKEE")
_LAST_ACCENTED = "\u017f"


def readable(text: str) -> str:
    """`text` with each address in it decoded, as far as that leaves it the same address."""
    text = _ADDRESS.sub(lambda address: _decoded(address[0]), text)
    return _FILE_NAME.sub(lambda name: plain(unquote(name[1])), text)


def readable_host(host: str) -> str:
    """A name that could pass for one in ASCII, as a Cyrillic `apple.com` does, stays encoded."""
    name = idna_to_unicode(host) if "xn--" in host else host
    may_deceive = name.rpartition(".")[2].isascii() and any(
        each > _LAST_ACCENTED and unicodedata.name(each, "").startswith(_LOOK_ALIKES) for each in name
    )
    return host if may_deceive else name


def _decoded(address: str) -> str:
    scheme, _, rest = address.partition("://")
    host = _HOST.match(address, len(scheme) + len("://"))
    rest = readable_host(host[0]) + address[host.end() :] if host else rest
    return f"{scheme}://{_CHARACTER.sub(_if_visible, rest)}"


def _if_visible(escaped: re.Match[str]) -> str:
    character = unquote(escaped[0])
    is_visible = (
        len(character) == 1
        and character != "\ufffd"
        and character.isprintable()
        and not any(word in unicodedata.name(character, "") for word in _BLANK_LETTERS)
    )
    return character if is_visible else escaped[0]
