"""RTF's syntax: groups in braces, of control words and of bytes whose encoding the font decides."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from citewatch.tasks.convert.content import Refusal
from citewatch.tasks.convert.limits import MAX_TAGS

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.DOTALL
)
_DEEPEST = 100
# Pictures and embedded files are most of a large file, and none of its text.
_BINARY = ("pict", "objdata", "themedata", "datastore", "colorschememapping", "fontfile")
_CODE_PAGES = {77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CODE_PAGES |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}


class Word(NamedTuple):
    name: str
    value: int | None = None


class Group(list["Group | Word | bytearray"]):
    @property
    def name(self) -> str:
        """Its first control word."""
        names = (each.name for each in self[:2] if isinstance(each, Word) and each.name != "*")
        return next(names, "")

    @property
    def is_optional(self) -> bool:
        """A reader that does not know it is to skip it."""
        return self[:1] == [Word("*")]

    @property
    def words(self) -> dict[str, int | None]:
        return {each.name: each.value for each in self if isinstance(each, Word)}

    def groups(self, name: str | None = None) -> Iterator["Group"]:
        return (each for each in self if isinstance(each, Group) and name in (None, each.name))


class Font(NamedTuple):
    name: str = ""
    encoding: str | None = None


def parse_rtf(data: bytes) -> Group:
    opened, position, count = [Group()], 0, 0
    while token := _TOKEN.search(data, position):
        name, value, code, sign, brace, text = token.groups()
        position, group = token.end(), opened[-1]
        if brace == b"{":
            opened.append(Group())
            group.append(opened[-1])
        elif brace:
            del opened[max(1, len(opened) - 1) :]
        elif name == b"bin":
            position += max(0, int(value or 0))
        elif name or (sign and sign not in b"\\{}"):
            group.append(Word((name or sign).decode("latin-1"), int(value) if value else None))
            count += 1
        elif group.name not in _BINARY:
            _add_bytes(group, bytes.fromhex(code.decode()) if code else sign or text)
        if count > 5 * MAX_TAGS:
            raise Refusal("too_many_tags", limit=5 * MAX_TAGS)
        if len(opened) > _DEEPEST:
            raise Refusal("damaged", error=f"its groups are nested more than {_DEEPEST} deep")
    return next(opened[0].groups(), Group())


def _add_bytes(group: Group, data: bytes) -> None:
    if group and isinstance(last := group[-1], bytearray):
        last += data
    else:
        group.append(bytearray(data))


def code_page(number: int | None) -> str | None:
    try:
        return codecs.lookup("mac-roman" if number == 10000 else f"cp{number}").name
    except LookupError:
        return None


def read_fonts(table: Group) -> dict[int | None, Font]:
    """Each entry may be a group of its own, or only end in a semicolon."""
    fonts: dict[int | None, Font] = {}
    number = None
    for each in (each for entry in table for each in (entry if isinstance(entry, Group) else [entry])):
        font = fonts.get(number, Font())
        if isinstance(each, bytearray):
            fonts[number] = font._replace(name=(font.name + each.decode("latin-1")).strip("; "))
        elif isinstance(each, Word) and each.name == "f":
            number = each.value
        elif isinstance(each, Word) and each.name == "fcharset":
            fonts[number] = font._replace(encoding=code_page(_CODE_PAGES.get(each.value or 0)))
    return fonts
