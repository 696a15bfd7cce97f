"""The URLs and files that hold a row's placeholders. A row's value is only ever text in them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from fnmatch import translate
from os.path import isdir, lexists
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import quote

from citewatch.errors import InputError
from citewatch.models.rows import header_key
from citewatch.models.table import value_under
from citewatch.tasks.fetch.folders import list_files

# `{md,pdf}` is a glob's choice, and `{"id": 1}` part of an address.
_PLACEHOLDER = re.compile(r'\{([^{}/,"]+)\}')
_GLOB_PART = re.compile(r"\{[^{}]*\}|(?<![^/])\*\*/|\[!?[^\]\\]+\]|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:.*/)?", "*": "[^/]*", "?": "[^/]"}

RowValues = Mapping[str, str]


class FileTemplate(NamedTuple):
    root: Path
    """The deepest folder that exists. Nothing outside it is read."""
    glob: str

    def __str__(self) -> str:
        return str(self.root / self.glob)


class OwnDocuments(NamedTuple):
    urls: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    sought: tuple[str, ...] = ()
    """Its globs, as a person would write them."""


def headers_in(template: str) -> list[str]:
    return _PLACEHOLDER.findall(template)


def file_template(path: Path) -> FileTemplate | None:
    """None if the absolute `path` has no placeholder. Braces in the name of something that exists are none."""
    if lexists(path):
        return None
    root = next(filter(isdir, path.parents))
    glob = path.relative_to(root).as_posix()
    return FileTemplate(root, glob) if headers_in(glob) else None


def files_fitting(template: FileTemplate, read_before: Sequence[Path]) -> list[Path]:
    """Those that some row might take. With files that an earlier attempt read, the rest may be gone."""
    wide = template._replace(glob=_PLACEHOLDER.sub("*", template.glob))
    if not read_before:
        return list_files([wide.root / wide.glob]).paths
    pattern = _pattern(wide.glob, {})
    paths = [path for path in read_before if pattern.fullmatch(_folded(_name(path, wide.root)))]
    with suppress(InputError):
        paths += list_files([wide.root / wide.glob]).paths
    return list(dict.fromkeys(paths))


def own_documents(
    rows: Sequence[RowValues], urls: Sequence[str], files: Mapping[FileTemplate, Sequence[Path]]
) -> list[OwnDocuments]:
    """For each row. `files` has those that fit each template."""
    taken = [_files_of_rows(template, paths, rows) for template, paths in files.items()]
    return [
        OwnDocuments(
            tuple(_address(url, row) for url in urls),
            tuple(dict.fromkeys(path for paths in taken for path in paths[number])),
            tuple(_filled(template.glob, row) for template in files),
        )
        for number, row in enumerate(rows)
    ]


def _address(template: str, row: RowValues) -> str:
    """Empty if a value is only dots, which no quoting keeps from leading up the path."""
    if any(value_under(header, row) in (".", "..") for header in headers_in(template)):
        return ""
    return _PLACEHOLDER.sub(lambda match: quote(value_under(match[1], row), safe=""), template)


def _files_of_rows(
    template: FileTemplate, paths: Iterable[Path], rows: Sequence[RowValues]
) -> list[list[Path]]:
    by_name = {_name(path, template.root): path for path in paths}
    folded = {_folded(name): name for name in by_name}
    headers = headers_in(template.glob)
    keys = [tuple(_value(header, row) for header in headers) for row in rows]
    takers: dict[str, list[tuple[str, ...]]] = defaultdict(list)
    for values, row in dict(zip(keys, rows, strict=True)).items():
        if (exact := _filled(template.glob, row)) in by_name:
            takers[exact].append(values)
        elif all(values):
            longest = _folded(max(values, key=len))
            likely = [name for name in folded if longest in name]
            for name in filter(_pattern(template.glob, row).fullmatch, likely):
                takers[folded[name]].append(values)
    found: dict[tuple[str, ...], list[Path]] = defaultdict(list)
    for name, rivals in takers.items():
        for values in rivals:
            if not _yields(values, rivals):
                found[values].append(by_name[name])
    return [found[values] for values in keys]


def _yields(values: tuple[str, ...], rivals: Collection[tuple[str, ...]]) -> bool:
    """`{ticker}*` fits `BAC.pdf` for the row `BA` too, but it belongs to the row `BAC`."""
    return any(
        len("".join(other)) > len("".join(values))
        and all(_folded(mine) in _folded(theirs) for mine, theirs in zip(values, other, strict=True))
        for other in rivals
    )


def _pattern(glob: str, row: RowValues) -> re.Pattern[str]:
    """A folder that fits it brings all that lies below."""
    return re.compile(f"{_translated(glob, row)}(?:/.*)?", re.DOTALL)


def _translated(glob: str, row: RowValues) -> str:
    def translated(part: str) -> str:
        if _PLACEHOLDER.fullmatch(part):
            return re.escape(_folded(_value(part[1:-1], row)))
        if part.startswith("{") and "," in part:
            return f"(?:{'|'.join(_translated(choice, row) for choice in part[1:-1].split(','))})"
        if part.startswith("[") and len(part) > 2:
            return translate(_folded(part)).removesuffix(r"\Z")
        return _WILDCARDS.get(part) or re.escape(_folded(part))

    return "".join(map(translated, _GLOB_PART.findall(normalize("NFC", glob))))


def _filled(glob: str, row: RowValues) -> str:
    return _PLACEHOLDER.sub(lambda match: _value(match[1], row), glob)


def _value(header: str, row: RowValues) -> str:
    """With its spaces as they are, since a file's name may have two together."""
    return next((value for name, value in row.items() if header_key(name) == header_key(header)), "")


def _name(path: Path, root: Path) -> str:
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else ""


def _folded(name: str) -> str:
    return normalize("NFC", name).lower()
