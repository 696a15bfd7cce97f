"""Settings of the reader, of the language model and of the check on what it says."""

from datetime import timedelta

from pydantic import Field, SecretStr

from citewatch.models.units import TimeLimit
from citewatch.settings.section import Section


class AnswerSettings(Section):
    """`[answer]`"""

    model: str = "auto"
    """The reader: `auto`, `none`, a hub name or a folder. With `rank.model = "none"`, `auto` means none."""


class VerifySettings(Section):
    """`[verify]`"""

    model: str = "auto"
    """`auto`, `none` (rules alone), a hub name or a folder."""


class LlmSettings(Section):
    """`[llm]`. Without `model`, no language model is used."""

    model: str | None = None
    base_url: str = "https://api.openai.com/v1"
    api_key: SecretStr | None = None
    timeout: TimeLimit = timedelta(seconds=180)
    """For one reply, retries included."""
    max_input_tokens: int = Field(default=12_000, ge=1000)
    """The most that a prompt may hold. A server that takes less is sent less."""
    max_output_tokens: int = Field(default=16_000, ge=100)
    """The size of a reply, the model's thinking included."""
    parallel: int = Field(default=4, ge=1, le=30)
    """How many of a brief's sections it writes at once."""
    temperature: float | None = Field(default=None, ge=0, le=2)
    """Unset, the server chooses, and Ollama gets 0.6. Thinking models such as Qwen3 can loop at 0."""
    reasoning_effort: str | None = None
    """Such as `low` or `none`. Sent as it is, since each server has its own words."""
