"""A paper's landing page has little but its abstract, and may link to the whole text."""

import re

from citewatch import lang
from citewatch.models.document import Source
from citewatch.models.urls import host_in, hostname, page_url, web_url

_PAPER_HOSTS = ("doi.org", "arxiv.org", "pubmed.ncbi.nlm.nih.gov")
_TO_FULL_TEXT = lang.pattern(r"\W*<citing.full_text>(?: ?[(（\[][^()]{1,20}[)）\]])?\W*", re.IGNORECASE)
# The converter puts a page's `citation_pdf_url` first, under this name.
_DECLARED = "PDF"


def is_landing_page(source: Source) -> bool:
    if "html" not in source.document.media_type:
        return False
    hosts = (hostname(url) or "" for url in (source.retrieval.requested_url, source.retrieval.url))
    is_declared = any(link.text == _DECLARED for link in source.document.links[:1])
    return is_declared or any(host_in(host, _PAPER_HOSTS) for host in hosts)


def full_text_address(source: Source) -> str | None:
    """None unless it is a landing page that links to one."""
    for link in source.document.links if is_landing_page(source) else ():
        target = _TO_FULL_TEXT.fullmatch(link.text) and web_url(link.href, source.retrieval.url)
        if target and page_url(target.href) != page_url(source.retrieval.url):
            return page_url(target.href)
    return None
