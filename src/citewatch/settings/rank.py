"""Settings of ranking."""

from citewatch.settings.section import Section


class RankSettings(Section):
    """`[rank]`"""

    model: str = "auto"
    """`auto`, `none` (BM25 alone), a hub name or a folder."""
