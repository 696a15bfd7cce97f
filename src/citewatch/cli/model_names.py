"""The models that the settings may call for."""

from citewatch.settings import Settings


def rerankers(settings: Settings) -> list[str]:
    from citewatch.tasks.rank.reranker import ENGLISH, MULTILINGUAL

    return _names(settings.rank.model, ENGLISH, MULTILINGUAL)


def judges(settings: Settings) -> list[str]:
    from citewatch.tasks.rank.reranker import JUDGE

    return [JUDGE] if settings.rank.model == "auto" and embedders(settings) else []


def embedders(settings: Settings) -> list[str]:
    from citewatch.inference.embedder import ENGLISH, MULTILINGUAL

    is_off = settings.rank.embedder == "auto" and settings.rank.model != "auto"
    return [] if is_off else _names(settings.rank.embedder, ENGLISH, MULTILINGUAL)


def readers(settings: Settings) -> list[str]:
    from citewatch.tasks.answer.reader import ENGLISH

    is_off = settings.answer.model == "auto" and settings.rank.model == "none"
    return [] if is_off else _names(settings.answer.model, ENGLISH)


def verifiers(settings: Settings) -> list[str]:
    from citewatch.judge.support.entailment import ENGLISH, MULTILINGUAL

    return _names(settings.verify.model, ENGLISH, MULTILINGUAL)


def _names(setting: str, *automatic: str) -> list[str]:
    """The one for English comes first."""
    return {"none": [], "auto": list(automatic)}.get(setting, [setting])
