"""Whether the `#/route` of an address names a view that only the page's scripts can show."""

import re
from urllib.parse import unquote

from citewatch.tasks.fetch.sender import Response

_SCRIPT = re.compile(rb"<script\b(?![^>]{0,200}json)", re.IGNORECASE)


def names_a_view(route: str, reply: Response) -> bool:
    """On a page with no scripts, or with an element of that name, it is a fragment like any other."""
    if not (route and reply.is_html and reply.body and _SCRIPT.search(reply.body)):
        return False
    name = re.escape(unquote(route.removeprefix("#")).encode())
    return not re.search(rb"\s(?:id|name)=[\"']?" + name + rb"[\"'\s>]", reply.body)
