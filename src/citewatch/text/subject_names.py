"""Finding a subject's name in a text, and telling it from its look-alikes: `X200` is not `X200 Pro` or `X300`."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from citewatch import lang
from citewatch.text.identifiers import identifiers
from citewatch.text.terms import fold, is_unspaced

_WORD = re.compile(r"\w+(?:[.+#]\w+)*[+#]*")
_COMPANY_FORM = lang.pattern(
    r",? <spaced names.company_forms>\.?$|^the |<unspaced names.company_forms>", re.IGNORECASE
)
_REMARK = re.compile(r"(?<=\S) ?\([^()]*\)$")
_PIECE = re.compile(r"\d+|[^\s\d-]+")
_STARTS = r"(?<![a-z0-9_])(?<![a-z0-9][.-])(?<!--)"
_ENDS = r"(?![a-z0-9_+#])(?![.-][a-z0-9])"
# Words that make the name of another model, edition or place out of a name.
_VARIANT_AFTER = re.compile(
    r" ?(?:pro|max|plus|mini|ultra|lite|air|slim|se|xl|xs|fe|ii|iii|iv|jr|mk ?\w+|mark [\div]+|gen ?\d|v\d)(?![a-z0-9])"
)
_VARIANT_BEFORE = re.compile(r"\b(?:New|Old|Upper|Lower|Greater|Little|(?:North|South|East|West)(?:ern)?) \Z")
_MAKER_BEFORE = re.compile(r"\b(?!(?:The|An?|Our|Your|This|New|With|For|In) )[A-Z]\w+ \Z")
_MARKS = str.maketrans("", "", "™®©")
_DASHES = re.compile("[‐‑‒–]")


def matchable(text: str) -> str:
    """`text` as names are looked for in it."""
    return fold(text) if text.isascii() else _DASHES.sub("-", fold(text.translate(_MARKS)))


def _plain(name: str) -> str:
    """Without what pages seldom repeat: `Inc.`, or a remark in brackets."""
    return _COMPANY_FORM.sub("", _REMARK.sub("", name)).strip() or name


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(matchable(text)))


class KnownNames:
    """All the values under one header. Each is something that the other rows are not about."""

    def __init__(self, values: Iterable[str]) -> None:
        self._names = {words for value in values if (words := _words(_plain(value)))}
        self._lengths = sorted({len(words) for words in self._names})
        self._unspaced = {words[0] for words in self._names if len(words) == 1 and is_unspaced(words[0])}

    def __len__(self) -> int:
        return len(self._names)

    def found_in(self, text: str) -> set[tuple[str, ...]]:
        words = _words(text)
        runs = (words[at : at + length] for length in self._lengths for at in range(len(words) - length + 1))
        found = self._names.intersection(runs)
        if self._unspaced and is_unspaced(text):
            found.update((name,) for name in self._unspaced if any(name in word for word in words))
        return found


class SubjectName:
    """A name in a question or claim, or one row's value under one header."""

    def __init__(self, text: str, others: KnownNames) -> None:
        self.text, self._others = text, others
        self._plain = _plain(text)

    @cached_property
    def is_code(self) -> bool:
        """A term of a manual, such as `work_mem` or `--depth`."""
        return identifiers(self._plain) == [self._plain] and not re.fullmatch(r"[A-Za-z]+\d\w*", self._plain)

    @property
    def is_term(self) -> bool:
        """Such a term, or a plain word that may be one, such as `port`."""
        return self.is_code or (self._plain.islower() and " " not in self._plain)

    @cached_property
    def pieces(self) -> list[str]:
        """A page that lacks any of these does not have the name."""
        return _PIECE.findall(matchable(self._plain))

    def is_in(self, text: str) -> bool:
        return next(self._mentions(text), None) is not None

    def opens(self, text: str) -> bool:
        return any(match.start() == 0 for match in self._mentions(text))

    def is_all_of(self, text: str) -> bool:
        return any(
            not any(map(str.isalnum, each.string.replace(each[0], "", 1))) for each in self._mentions(text)
        )

    def is_spelt_in(self, text: str) -> bool:
        """With its own capitals."""
        return self._plain in text

    def has_rival_in(self, text: str) -> bool:
        """Whether `text` names another row's subject, or a look-alike of this one."""
        own = {match.span() for match in self._mentions(text)}
        if any(match.span() not in own for match in self._family.finditer(matchable(text))):
            return True
        mine = " ".join(self._words)
        # `Virginia` is found in every `West Virginia`.
        return any(not (own and " ".join(each) in mine) for each in self._others.found_in(text))

    def has_another_row_in(self, text: str) -> bool:
        return bool(self._others.found_in(text) - {self._words})

    def _mentions(self, text: str) -> Iterator[re.Match[str]]:
        folded = matchable(text)
        if len(self._plain) <= 2 and self._plain.isascii() and self._plain not in text:
            return  # `-a` is not `-A`.
        matches = [each for each in self._pattern.finditer(folded) if not self._is_variant(each, text)]
        if not matches:
            return
        mine = " ".join(self._words)
        longer = [name for each in self._others.found_in(text) if mine in (name := " ".join(each)) != mine]
        taken = [each.span() for name in longer for each in re.finditer(_spelling(name), folded)]
        yield from (each for each in matches if not any(low <= each.start() < high for low, high in taken))

    def _is_variant(self, match: re.Match[str], text: str) -> bool:
        if self.is_code:
            return False
        folded, (start, end) = match.string, match.span()
        # Folding seldom moves a character, and only the original has the capitals.
        is_aligned = len(folded) == len(text)
        if (
            is_aligned
            and self._plain[0].isupper()
            and _VARIANT_BEFORE.search(text, max(0, start - 12), start)
        ):
            return True
        is_without_maker = not match[0].startswith(self.pieces[0])
        if is_aligned and is_without_maker and _MAKER_BEFORE.search(text, max(0, start - 30), start):
            return True
        after = _VARIANT_AFTER.match(folded, end)
        return bool(after and not (is_aligned and text[end : after.end()].islower() and after[0] != " mini"))

    @cached_property
    def _words(self) -> tuple[str, ...]:
        return _words(self._plain)

    @cached_property
    def _forms(self) -> list[str]:
        """A model's code does without its maker: `WH-1000XM5` for `Sony WH-1000XM5`."""
        name = matchable(self._plain)
        rest = name.partition(" ")[2]
        is_shared = (*_words(rest),) in self._others.found_in(rest)
        return [name, rest] if re.search(r"[a-z]-?\d|[a-z]{3} \d", rest) and not is_shared else [name]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        spellings = [re.escape(each) if self.is_code else _spelling(each) for each in self._forms]
        return self._bounded("|".join(spellings))

    @cached_property
    def _family(self) -> re.Pattern[str]:
        """The name with any numbers in place of its own."""
        if self.is_code or not any(map(str.isalpha, self._plain)):
            return self._pattern
        return self._bounded("|".join(re.sub(r"\d+", r"\\d+[a-z]?", _spelling(each)) for each in self._forms))

    def _bounded(self, spellings: str) -> re.Pattern[str]:
        starts = r"(?<![\w-])" if self._plain.startswith("-") else _STARTS
        return re.compile(f"{starts}(?:{spellings}){_ENDS}")


def _spelling(name: str) -> str:
    """`X200`, `X-200` and `X 200` are one name."""
    return r"[\s-]?".join(map(re.escape, _PIECE.findall(name)))
