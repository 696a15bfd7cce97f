"""What a PDF says about itself, through pypdf. A broken part costs only what it holds."""

from contextlib import suppress
from functools import cached_property
from io import BytesIO
from typing import Any, NamedTuple

from pypdf import PdfReader

_HIDDEN = 0b100010
_PASSWORD, _PUSH_BUTTON = 1 << 13, 1 << 16


class Field(NamedTuple):
    box: tuple[float, float, float, float]
    value: str
    is_tick_box: bool
    description: str


class Bookmark(NamedTuple):
    page: int
    title: str
    level: int


class Catalog:
    def __init__(self, data: bytes) -> None:
        self._reader: Any = None
        with suppress(Exception):
            self._reader = PdfReader(BytesIO(data))  # This tries the empty password.

    def title(self) -> str | None:
        with suppress(Exception):
            if isinstance(title := self._reader.metadata.title, str):
                return title
        return None

    def links(self, number: int) -> list[tuple[tuple[float, ...], str]]:
        """The box and the address of each link on a page, counted from 1."""
        found = []
        for reference in self._reader.pages[number - 1].annotations or []:
            annotation = reference.get_object()
            url = annotation["/A"].get("/URI") if "/A" in annotation else None
            if url and "/Rect" in annotation:
                found.append((tuple(map(float, annotation["/Rect"])), str(url.get_object())))
        return found

    def bookmarks(self) -> list[Bookmark]:
        found = []

        def visit(items: list[Any], level: int) -> None:
            for item in items:
                if isinstance(item, list):
                    visit(item, level + 1)
                elif (index := self._reader.get_destination_page_number(item)) is not None:
                    found.append(Bookmark(index + 1, str(item.title), level))

        with suppress(Exception):
            visit(self._reader.outline, 1)
        return found

    def has_vertical_font(self, index: int) -> bool:
        with suppress(Exception):
            fonts = self._reader.pages[index]["/Resources"]["/Font"]
            return any(str(fonts[name].get("/Encoding")).endswith("-V") for name in fonts)
        return False

    def fields(self, index: int) -> list[Field]:
        found = []
        with suppress(Exception):
            for annotation in self._reader.pages[index]["/Annots"] if self._has_form else ():
                with suppress(Exception):
                    widget = annotation.get_object()
                    if widget["/Subtype"] == "/Widget" and (field := _field(widget)):
                        found.append(field)
        return found

    @cached_property
    def _has_form(self) -> bool:
        # A failure is kept too: pypdf can take a second to fail, and each page asks.
        with suppress(Exception):
            return "/AcroForm" in self._reader.root_object
        return False


def _field(widget: Any) -> Field | None:
    kind, flags = widget.get_inherited("/FT"), widget.get_inherited("/Ff", 0)
    if kind == "/Sig" or flags & (_PASSWORD | _PUSH_BUTTON) or widget.get("/F", 0) & _HIDDEN:
        return None
    x0, y0, x1, y1 = map(float, widget["/Rect"])
    value = widget.get_inherited("/V", "")
    if kind == "/Btn":
        text = "[ ]" if widget.get("/AS", value) in ("/Off", "") else "[x]"
    else:
        # A choice stores a code, and shows the words that are paired with it.
        options = (option.get_object() for option in widget.get_inherited("/Opt", ()))
        shown = {option[0]: option[1] for option in options if isinstance(option, list)}
        values = value if isinstance(value, list) else [value]
        text = ", ".join(shown.get(each, each) for each in values if isinstance(each, str))
    return Field(
        (x0, y0, x1, y1), " ".join(text.split()), kind == "/Btn", str(widget.get_inherited("/TU", ""))
    )
