"""Whose a document is: the company or product that its `we` and its tables' figures mean."""

import re
from urllib.parse import unquote

from citewatch import lang
from citewatch.models.document import Source
from citewatch.text.terms import content_terms

_LEGAL_FORMS = frozenset(content_terms(" ".join(lang.words("figures.legal_forms"))))


def is_owner(name: str, source: Source) -> bool:
    """By its subject, its title or its file's name."""
    terms = set(content_terms(name)) - _LEGAL_FORMS
    return bool(terms) and any(terms <= set(content_terms(text)) for text in _names_of(source))


def _names_of(source: Source) -> list[str]:
    url, document = source.retrieval.url, source.document
    file_name = re.sub(r"[._-]+", " ", unquote(url).rpartition("/")[2]) if url.startswith("file:") else ""
    return [document.subject or "", document.title or "", file_name]
