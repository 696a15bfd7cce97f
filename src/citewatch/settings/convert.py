"""Settings of conversion and splitting."""

from datetime import timedelta

from pydantic import Field

from citewatch.models.units import TimeLimit
from citewatch.settings.section import Section


class ConvertSettings(Section):
    """`[convert]`"""

    timeout: TimeLimit = timedelta(seconds=30)
    """Processor time for one file, and again for each page that OCR reads."""
    ocr_pages: int = Field(default=50, ge=0)
    """The most scanned pages of one file that are read, with the extra `ocr`."""
    passage_size: int = Field(default=600, ge=100, le=4000)
    """The longest passage, in characters; half of it in scripts without spaces."""
