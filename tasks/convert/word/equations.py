"""Word's equations on one line, spelled as those of a web page are."""

from typing import Any

from docx.oxml.ns import qn
from lxml import etree

from citewatch.tasks.convert.page.formulas import from_mathml

# Each of Word's elements with that of MathML, and its parts in MathML's order.
_AS_MATHML = {
    "f": ("mfrac", ("num", "den")),
    "sSup": ("msup", ("e", "sup")),
    "sSub": ("msub", ("e", "sub")),
    "sSubSup": ("msubsup", ("e", "sub", "sup")),
    "limLow": ("munder", ("e", "lim")),
    "limUpp": ("mover", ("e", "lim")),
}
_ROWS = {"m": "mtable", "eqArr": "mtable", "mr": "mtr"}


def spelled(equation: Any) -> str:
    return from_mathml(_mathml(equation))


def _mathml(element: Any) -> Any:
    name = "" if element is None else etree.QName(element).localname
    if name in ("", "t"):
        return _made("mn", text=name and element.text)
    if name in _AS_MATHML:
        tag, parts = _AS_MATHML[name]
        return _made(tag, *(_part(element, part) for part in parts))
    if name == "rad":
        degree = [_part(element, "deg")] if _has(element, "deg") else []
        return _made("mroot" if degree else "msqrt", _part(element, "e"), *degree)
    if name == "nary":
        sign = _made("mo", text=_setting(element, "chr", "∫"))
        for tag, limit in (("msub", "sub"), ("msup", "sup")):
            sign = _made(tag, sign, _part(element, limit)) if _has(element, limit) else sign
        return _made("mrow", sign, _made("mspace"), _part(element, "e"))
    if name == "func":
        return _made("mrow", _part(element, "fName"), _made("mspace"), _part(element, "e"))
    inner = [_mathml(child) for child in element if not child.tag.endswith("Pr")]
    made = _made("mfenced" if name == "d" else _ROWS.get(name, "mrow"), *inner)
    if name == "d":
        for ours, theirs, usual in (
            ("open", "begChr", "("),
            ("close", "endChr", ")"),
            ("separators", "sepChr", "|"),
        ):
            made.set(ours, _setting(element, theirs, usual))
    return made


def _part(element: Any, name: str) -> Any:
    return _mathml(element.find(qn(f"m:{name}")))


def _has(element: Any, name: str) -> bool:
    return element.find(f"{qn(f'm:{name}')}//{qn('m:t')}") is not None


def _setting(element: Any, name: str, usual: str) -> str:
    found = element.find(f"*/{qn(f'm:{name}')}")
    return usual if found is None else str(found.get(qn("m:val"), usual))


def _made(tag: str, *children: Any, text: str | None = None) -> Any:
    made = etree.Element(tag)
    made.text = text
    made.extend(children)
    return made
