"""The folders that the user named with `--folder`, which hold every file that an agent can reach."""

# Unlike those of Path, the functions of os.path never raise, whatever the name or the link.
# ruff: noqa: PTH112

from collections.abc import Sequence
from os.path import isdir, lexists, realpath
from pathlib import Path

from citewatch.errors import InputError
from citewatch.flows.steps.stored_files import file_path
from citewatch.models.paths import expanded
from citewatch.tasks.fetch.folders import FileListing, list_files, printable


class Folders:
    def __init__(self, named: Sequence[Path] = (), store: Path | None = None) -> None:
        """`store` is closed even inside one of them, since it has copies of the user's other files."""
        self._roots = [Path(realpath(expanded(folder))) for folder in named]
        self._store = Path(realpath(store)) if store else None
        for folder, root in zip(named, self._roots, strict=True):
            if not isdir(root):
                raise InputError(f"--folder {printable(str(folder))} is not a folder. Give its full path.")

    @property
    def rule(self) -> str:
        """In words, for the agent."""
        if not self._roots:
            return (
                "No local file can be opened: the user has named no folder with `citewatch mcp --folder DIR`."
            )
        names = ", ".join(printable(str(root)) for root in self._roots)
        return f"Only files in these folders can be opened, and no hidden ones: {names}"

    def holds(self, path: Path) -> bool:
        """`path` is a real one, with no link or `..` in it."""
        if self._store and path.is_relative_to(self._store):
            return False
        inside = (path.relative_to(root) for root in self._roots if path.is_relative_to(root))
        return any(not any(part.startswith(".") for part in rest.parts) for rest in inside)

    def files(self, name: str) -> tuple[list[Path], str]:
        """The real paths of what a path, folder or glob stands for, and in words what it leaves out.

        Raises InputError if there is none: outside the folders, the same whether or not anything is there.
        """
        try:
            given = file_path(name) or expanded(name)
            places = dict.fromkeys(Path(realpath(root / given)) for root in self._roots)
        except ValueError:
            raise InputError(self.rule) from None
        listings, faults = [], []
        for place in filter(self.holds, places):
            try:
                listings.append(_listing(place))
            except InputError as fault:
                faults.append(fault)
        found = (Path(realpath(path)) for listing in listings for path in listing.paths)
        if not (paths := list(filter(self.holds, found))):
            raise faults[0] if faults else InputError(self.rule)
        return paths, ", ".join(listing.left_out for listing in listings if listing.left_out)


def _listing(path: Path) -> FileListing:
    if isdir(path) or not lexists(path):
        return list_files([path])
    # By the rules for a folder's files, since `--file` reads whatever it is given: a pipe, or settings with keys.
    listing = FileListing()
    listing.add_match(path, path.parent, ())
    listing.require_some(path)
    return listing
