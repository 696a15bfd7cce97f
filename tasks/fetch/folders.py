"""The files that a folder or a glob stands for, and a count of those that it leaves out."""

# Unlike those of Path, the functions of os.path never raise, whatever the name or the link.
# ruff: noqa: PTH112, PTH113

import os
import re
import stat
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from os.path import isdir, isfile, lexists, realpath
from pathlib import Path
from unicodedata import normalize

from citewatch.errors import InputError
from citewatch.tasks.convert.ocr.allowance import has_ocr
from citewatch.tasks.convert.route import PICTURES, type_by_suffix

MOST_FILES = 20_000
MOST_ENTRIES = 500_000
"""Files and folders looked at, of any type."""
_MOST_ALTERNATIVES = 100
_WILDCARD = re.compile(r"[*?\[]|\{.*,.*\}")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_NARROW = "Name a smaller folder, or a glob such as 'reports/**/*.pdf'."
_UNOPENED = "that cannot be opened"

Pattern = tuple[str, ...]
"""What is left of a glob, a name for each level. Once it is empty, it takes all that lies below."""


class FileListing:
    def __init__(self) -> None:
        self.paths: list[Path] = []
        self.skipped: Counter[str] = Counter()
        """By cause."""
        self._other_types: Counter[str] = Counter()
        self._entries = 0

    @property
    def left_out(self) -> str:
        """In words; empty if nothing was."""
        causes = [f"{number:,} {cause}" for cause, number in sorted(self.skipped.items())]
        if others := self._other_types:
            suffixes = ", ".join(suffix for suffix, _ in others.most_common(5)) + " and more" * (
                len(others) > 5
            )
            causes.insert(0, f"{others.total():,} of another type ({suffixes})")
        return ", ".join(causes)

    def add(self, path: Path) -> None:
        """A file that is named is taken as it is."""
        try:
            if isdir(path):
                self._add_folder(path, {()})
            elif lexists(path) or not self._add_glob(path):
                # Opening a named pipe would take its writer's one chance to be read.
                if not stat.S_ISFIFO(path.stat().st_mode):
                    path.open("rb").close()
                self._keep(path)
        except OSError as error:
            raise InputError(f"Cannot read {path} ({error.strerror}). Check the path.") from None

    def add_match(self, path: Path, real_root: Path, suffixes: Collection[str]) -> None:
        """One that was found and not named. `suffixes` were asked for, and are tried whatever their type."""
        suffix, media_type = path.suffix.lower(), type_by_suffix(path.as_uri())
        if cause := _why_skipped(path, real_root):
            self.skipped[cause] += 1
        elif (suffix and suffix in suffixes) or isdir(path):
            self._keep(path)
        elif media_type in PICTURES and not has_ocr():
            self.skipped["with pictures, for which citewatch needs its extra ocr"] += 1
        elif media_type:
            self._keep(path)
        else:
            self._other_types[printable(suffix)[:12] or "no suffix"] += 1

    def require_some(self, where: Path) -> None:
        if not self.paths:
            skipped = f" Skipped: {self.left_out}." if self.left_out else ""
            raise InputError(
                f"There is no file to read in {where}.{skipped} "
                "Give a folder or a glob with HTML, PDF, Office, e-mail, Markdown, text, CSV or JSON files."
            )

    def _add_glob(self, glob: Path) -> bool:
        """False if it is none."""
        # The deepest folder that exists, so that brackets in its own name are no pattern.
        root = next(filter(isdir, glob.parents))
        pattern = _folded(glob.relative_to(root).as_posix())
        if not _WILDCARD.search(pattern):
            return False
        if not self._add_folder(root, {tuple(each.split("/")) for each in _alternatives(pattern)}):
            raise InputError(f"No file matches {glob}. Check the path; ** stands for any folders between.")
        return True

    def _add_folder(self, root: Path, patterns: set[Pattern]) -> bool:
        """Whether anything matched."""
        suffixes = {Path(pattern[-1]).suffix for pattern in patterns if pattern}
        real_root, waiting, has_matched = root.resolve(), [(root, patterns)], False
        while waiting:
            folder, patterns = waiting.pop()
            below = []
            for entry in self._entries_of(folder, is_named=folder == root):
                name = _folded(entry.name)
                left = {rest for pattern in patterns for rest in _after(pattern, name)}
                has_matched |= () in left
                if left and entry.is_dir(follow_symlinks=False) and not _is_hidden(folder / entry.name):
                    below.append((folder / entry.name, left))
                elif () in left or (left and isdir(entry)):
                    self.add_match(folder / entry.name, real_root, suffixes)
            waiting += reversed(below)
        return has_matched

    def _entries_of(self, folder: Path, *, is_named: bool) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except OSError:
            if is_named:
                raise
            self.skipped[_UNOPENED] += 1
            return []
        self._entries += len(entries)
        if self._entries > MOST_ENTRIES:
            raise InputError(f"There are more than {MOST_ENTRIES:,} files and folders to look at. {_NARROW}")
        return entries

    def _keep(self, path: Path) -> None:
        self.paths.append(path)
        if len(self.paths) > MOST_FILES:
            raise InputError(f"There are more than {MOST_FILES:,} files to read. {_NARROW}")


def list_files(given: Sequence[Path]) -> FileListing:
    """Of absolute paths. Raises InputError for one that cannot be read, or if there is no file at all."""
    listing = FileListing()
    for path in given:
        listing.add(path)
    listing.paths = list(dict.fromkeys(listing.paths))
    if given:
        listing.require_some(given[0])
    return listing


def screen_matches(words: Sequence[str]) -> FileListing:
    """What the shell made of a glob, under the rules for one that it left alone. Folders stay folders."""
    paths = [Path(word).absolute() for word in words]
    root = Path(os.path.commonpath([path.parent for path in paths]))
    suffixes = {path.suffix.lower() for path in paths}
    listing, real_root = FileListing(), root.resolve()
    for path in paths:
        listing.add_match(path, real_root, suffixes if len(suffixes) == 1 else ())
    listing.require_some(root)
    return listing


def printable(name: str) -> str:
    """A file's name may be any bytes."""
    return os.fsencode(name).decode(errors="replace")


def _why_skipped(path: Path, real_root: Path) -> str | None:
    target, is_folder = Path(realpath(path)), isdir(path)
    if _is_hidden(path):
        return "hidden"
    if not target.is_relative_to(real_root):
        return "linked from outside the folder"
    if not (is_folder or isfile(path)):
        return _UNOPENED
    if not path.is_symlink():
        return None
    if any(part.startswith(".") for part in target.relative_to(real_root).parts):
        return "hidden"
    return "linked to another folder inside" if is_folder else None


def _is_hidden(path: Path) -> bool:
    """Office keeps a `~$` file beside each one that is open."""
    attributes = getattr(path.lstat(), "st_file_attributes", 0) if os.name == "nt" else 0
    return path.name.startswith((".", "~$")) or bool(attributes & stat.FILE_ATTRIBUTE_HIDDEN)


def _after(pattern: Pattern, name: str) -> Iterator[Pattern]:
    """What may be left of `pattern` once `name` has matched its start."""
    if not pattern or pattern == ("**",):
        yield ()
    elif pattern[0] == "**":
        yield pattern
        yield from _after(pattern[1:], name)
    elif fnmatchcase(name, pattern[0]):
        yield pattern[1:]


def _alternatives(glob: str) -> list[str]:
    """`*.{md,pdf}` is two."""
    done, waiting = [], [glob]
    while waiting:
        each = waiting.pop()
        if braces := _BRACES.search(each):
            waiting += [each[: braces.start()] + one + each[braces.end() :] for one in braces[1].split(",")]
        else:
            done.append(each)
        if len(done) > _MOST_ALTERNATIVES:
            raise InputError(f"A glob has more than {_MOST_ALTERNATIVES} alternatives. Write a simpler one.")
    return done


def _folded(name: str) -> str:
    """Scanners write REPORT.PDF, and macOS stores an accent apart from its letter."""
    return normalize("NFC", name).lower()
