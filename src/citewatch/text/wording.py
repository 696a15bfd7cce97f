"""A text's words, whatever its case, spacing and punctuation."""

from citewatch.text.patterns import Pattern
from citewatch.text.scripts import FROM_THAI_ON
from citewatch.text.terms import fold
from citewatch.values.numerals import plain

# A number keeps its sign, point and unit marks: -1.5% is not 15.
_TOKEN = Pattern(rf"(?:(?<![\w)])-(?=\d))?\d+(?:[.,]\d+)*|[^\W\d_{FROM_THAI_ON}]+|[^\W_]|[%$€£¥<>≤≥+#✓✔✗✘×○]")


def wording(text: str) -> str:
    """The words and figures of `text`, each between spaces."""
    return f" {' '.join(_TOKEN.findall(fold(plain(text))))} "
