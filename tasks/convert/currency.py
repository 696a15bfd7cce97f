"""The signs of currencies, which tell a sum from other text."""

from unicodedata import category

from citewatch.values.units import currency_prefixes

_WIDE_YEN = "￥"  # Running text is narrowed before it is read for sums, and a page's is not.

SIGNS = "".join(sorted({name[-1] for name in currency_prefixes() if category(name[-1]) == "Sc"})) + _WIDE_YEN
"""Fit to stand in a pattern's character class."""
