"""Rewrite a part of a document as it is shown, so that only paragraphs, tables and runs of text are left."""

from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from lxml import etree

from citewatch.tasks.convert.word.equations import spelled
from citewatch.tasks.convert.word.styles import ON, query

_REMOVED = query(
    "(.//w:tr[w:trPr/w:del] | .//w:tc[w:tcPr/w:cellDel] | .//w:del[not(parent::w:rPr)]"
    " | .//w:moveFrom[not(parent::w:rPr)] | .//w:rt | .//w:pPrChange | .//w:rPrChange)"
)
_PLACEHOLDERS = query(f".//w:sdt[w:sdtPr/w:showingPlcHdr{ON}]/w:sdtContent//w:r")
_WRAPPERS = [qn(f"w:{name}") for name in ("sdt", "sdtContent", "customXml", "smartTag")]
_SETTINGS = [qn(f"w:{name}") for name in ("sdtPr", "sdtEndPr", "customXmlPr", "smartTagPr")]
_TEXTS = (qn("w:t"), qn("m:t"))
_IS_TICKED = query(f"boolean(w:checked{ON} | w:default{ON}[not(../w:checked)])")
_CHOICE = query("string(w:listEntry[position() = 1 + sum(../w:result/@w:val)]/@w:val)")


def make_plain(root: Any) -> None:
    for element in [*_REMOVED(root), *_PLACEHOLDERS(root)]:
        if (parent := element.getparent()) is not None:
            parent.remove(element)
    etree.strip_elements(root, *_SETTINGS)
    etree.strip_tags(root, *_WRAPPERS)
    _keep_one_drawing(root)
    for box in reversed(list(root.iter(qn("w:txbxContent")))):
        if (paragraph := next(box.iterancestors(qn("w:p")), None)) is not None:
            paragraph.addnext(box)
    for equation in list(root.iter(qn("m:oMath"))):
        run = OxmlElement("w:r")
        is_displayed = equation.getparent().tag == qn("m:oMathPara")
        _write(run, f" {spelled(equation)} " if is_displayed else spelled(equation))
        equation.getparent().replace(equation, run)
    for control in list(root.iter(qn("w:checkBox"), qn("w:ddList"))):
        tick = "[x]" if _IS_TICKED(control) else "[ ]"
        for run in control.iterancestors(qn("w:r")):
            run.addprevious(shown := OxmlElement("w:r"))
            _write(shown, tick if control.tag == qn("w:checkBox") else _CHOICE(control))


def _keep_one_drawing(root: Any) -> None:
    """A text box is saved twice, for new programs and for old ones."""
    for choices in list(root.iter("{*}AlternateContent")):
        with_text = (each for each in choices if next(each.iter(*_TEXTS), None) is not None)
        choices[:] = [next(with_text, choices[0])] if len(choices) else []


def _write(run: Any, text: str) -> None:
    etree.SubElement(run, qn("w:t")).text = text
