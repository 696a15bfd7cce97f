"""Settings of discovery."""

from datetime import timedelta

from pydantic import SecretStr

from citewatch.models.units import Duration
from citewatch.settings.section import Section


class EngineSettings(Section):
    """`[engine.NAME]`"""

    api_key: SecretStr | None = None
    base_url: str | None = None
    cx: str | None = None


class SearchSettings(Section):
    """`[search]`"""

    timeout: Duration = timedelta(seconds=60)
    """For one search: its pages, retries, throttling and polling."""
