"""Taking the sources off the command line. Cyclopts needs quadratic time: seconds for 2,000 URLs."""

import os
from collections.abc import Sequence
from itertools import pairwise

_COMMANDS = ("ask", "check", "table")
_FLAGS = ("--url", "--file")
_WITHOUT_VALUE = ("-v", "--verbose", "--dry-run")


def take_sources(arguments: Sequence[str]) -> tuple[list[str], dict[str, list[str]]]:
    """The other arguments, and each option's values. Whatever is doubtful is left for the parser to judge.

    The shell turns `--file *.md` into several words, so the paths that follow a file belong to it.
    """
    if not arguments or arguments[0] not in _COMMANDS or "--" in arguments:
        return list(arguments), {}
    flags = ("--file",) if arguments[0] == "check" else _FLAGS
    rest: list[str] = []
    taken: list[tuple[str, list[str]]] = []
    follows_file = False
    for argument in arguments:
        flag, equals, value = argument.partition("=")
        if rest and rest[-1] in flags and not argument.startswith("-"):
            flag = rest.pop()
            taken.append((flag, [argument]))
        elif equals and flag in flags:
            taken.append((flag, [value]))
        elif follows_file and not argument.startswith("-") and os.path.lexists(argument):
            flag = "--file"
            taken[-1][1].append(argument)
        else:
            rest.append(argument)
        follows_file = flag == "--file" and rest[-1] != flag
    if any(flag in rest for flag in flags):
        return list(arguments), {}
    if (globs := [words for _, words in taken if len(words) > 1]) and not _has_positional(rest):
        rest.insert(1, globs[-1].pop())
    sources: dict[str, list[str]] = {}
    for flag, words in taken:
        sources.setdefault(flag.removeprefix("--"), []).extend(_screened(words) if len(words) > 1 else words)
    return rest, sources


def _has_positional(arguments: Sequence[str]) -> bool:
    """The word after `check --llm` may be the text, so there no file is taken for it."""
    if arguments[0] == "check" and ("-" in arguments or _follows_llm(arguments)):
        return True
    return any(
        not word.startswith("-") and (not before.startswith("-") or "=" in before or before in _WITHOUT_VALUE)
        for before, word in pairwise(arguments)
    )


def _follows_llm(arguments: Sequence[str]) -> bool:
    return any(before == "--llm" and not word.startswith("-") for before, word in pairwise(arguments))


def _screened(words: Sequence[str]) -> list[str]:
    from citewatch.cli.output import tell
    from citewatch.tasks.fetch.folders import screen_matches

    listing = screen_matches(words)
    if listing.left_out:
        tell(f"Files and folders skipped: {listing.left_out}.", "yellow")
    return list(map(str, listing.paths))
