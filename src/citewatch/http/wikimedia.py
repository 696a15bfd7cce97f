"""Wikimedia's sites refuse programs whose User-Agent gives no way to reach whoever runs them."""

from citewatch.models.urls import host_in

_PROJECTS = """wikipedia wikimedia wikidata wiktionary wikibooks wikinews wikiquote wikisource wikiversity
wikivoyage mediawiki"""


def is_wikimedia(host: str) -> bool:
    return host_in(host, [f"{project}.org" for project in _PROJECTS.split()])
