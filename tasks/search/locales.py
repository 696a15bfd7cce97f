"""What engines share in turning a country or a language into their own codes."""

from citewatch.models.search import Query

_TRADITIONAL_CHINESE = ("zh-hant", "zh-tw", "zh-hk", "zh-mo")


def codes(text: str) -> frozenset[str]:
    return frozenset(text.split())


def nearest_language(code: str | None, known: frozenset[str], names: dict[str, str]) -> str | None:
    """`code` among the `known`, else its bare language. `names` has those that the engine spells otherwise."""
    if code is None:
        return None
    language = "zh-hant" if code in _TRADITIONAL_CHINESE else code.partition("-")[0]
    return next((name for each in (code, language) if (name := names.get(each, each)) in known), None)


def unsent(query: Query, **sent: object) -> list[str]:
    """The options that were asked for, and for which the engine has no value."""
    return [option for option, value in sent.items() if getattr(query, option) and not value]
