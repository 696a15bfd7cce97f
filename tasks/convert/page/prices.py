"""Tell a line that gives a price."""

import re

from citewatch import lang
from citewatch.tasks.convert.page.lines import PRICE

_OTHER_AMOUNT = lang.pattern("<shop.other_amounts>", re.IGNORECASE)
_SENTENCE_BREAK = re.compile(r"[.!;]\s|[。,，]\s|。")
_NUMBER = re.compile(r"\d[\d.,]*")
_NO_CENTS = re.compile(r"[.,]0{1,2}$")
_ONE_DECIMAL = re.compile(r"[.,]\d$")


def gives_price(text: str) -> bool:
    """A threshold for free delivery, or a discount, is not the price."""
    if not PRICE.search(text):
        return False
    return any(PRICE.search(part) and not _OTHER_AMOUNT.search(part) for part in _SENTENCE_BREAK.split(text))


def amounts(text: str) -> set[str]:
    """Its numbers, in a form that is the same for `1,299.00`, `1.299,00` and `1299`."""
    numbers = (_NO_CENTS.sub("", number.rstrip(".,")) for number in _NUMBER.findall(text))
    return {re.sub(r"\D", "", each + "0" if _ONE_DECIMAL.search(each) else each) for each in numbers}
