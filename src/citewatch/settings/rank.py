"""Settings of ranking."""

from citewatch.settings.section import Section


class RankSettings(Section):
    """`[rank]`"""

    model: str = "auto"
    """`auto`, `none` (BM25 alone), a hub name or a folder."""
    embedder: str = "auto"
    """Likewise, the model that tells which words mean the same. `auto` means none unless `model` is `auto`."""
