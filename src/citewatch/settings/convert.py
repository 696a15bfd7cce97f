"""Settings of conversion and splitting."""

from datetime import timedelta

from pydantic import Field

from citewatch.models.units import TimeLimit
from citewatch.settings.section import Section


class ConvertSettings(Section):
    """`[convert]`"""

    timeout: TimeLimit = timedelta(seconds=30)
    """Processor time for one file."""
    passage_size: int = Field(default=600, ge=100, le=4000)
    """The longest passage, in characters; half of it in scripts without spaces."""
