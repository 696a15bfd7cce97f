"""Settings of the language model and of the check on what it says."""

from pydantic import SecretStr

from citewatch.settings.section import Section


class VerifySettings(Section):
    """`[verify]`"""

    model: str = "auto"
    """`auto`, `none` (rules alone), a hub name or a folder."""


class LlmSettings(Section):
    """`[llm]`. Without `model`, no language model is used."""

    model: str | None = None
    base_url: str = "https://api.openai.com/v1"
    api_key: SecretStr | None = None
