"""Settings of the language model and of the check on what it says."""

from datetime import timedelta

from pydantic import Field, SecretStr

from citewatch.models.units import Duration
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
    timeout: Duration = timedelta(seconds=180)
    """For one reply, retries included."""
    max_input_tokens: int = Field(default=3000, ge=1000)
    """The size of a prompt. The default fits Ollama's context, past which it cuts prompts silently."""
    max_output_tokens: int = Field(default=4000, ge=100)
    """The size of a reply, the model's thinking included."""
