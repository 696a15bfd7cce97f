"""All the settings together."""

from datetime import timedelta
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field

from citewatch.models.units import Duration
from citewatch.settings.answer import LlmSettings, VerifySettings
from citewatch.settings.convert import ConvertSettings
from citewatch.settings.fetch import FetchSettings
from citewatch.settings.rank import RankSettings
from citewatch.settings.search import EngineSettings, SearchSettings
from citewatch.settings.section import Section
from citewatch.version import VERSION


class CacheSettings(Section):
    """`[cache]`"""

    max_age: Duration = timedelta(hours=24)
    search_max_age: Duration = timedelta(hours=1)


class Settings(Section):
    home: Path = Field(default_factory=lambda: user_data_path("citewatch"))
    engines: list[str] = []
    contact: str | None = None
    engine: dict[str, EngineSettings] = {}
    search: SearchSettings = SearchSettings()
    fetch: FetchSettings = FetchSettings()
    cache: CacheSettings = CacheSettings()
    convert: ConvertSettings = ConvertSettings()
    rank: RankSettings = RankSettings()
    verify: VerifySettings = VerifySettings()
    llm: LlmSettings = LlmSettings()

    @property
    def user_agent(self) -> str:
        return f"citewatch/{VERSION}" + (f" ({self.contact})" if self.contact else "")
