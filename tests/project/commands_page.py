"""Writes docs/commands.md from the command line's own help: python -m tests.project.commands_page"""

from collections import Counter
from typing import NamedTuple

from citewatch.cli.app import app
from tests.support.project import ROOT

PAGE = ROOT / "docs" / "commands.md"
OPENING = """# Commands

In a clone, `./run ARGS` is `citewatch ARGS`. Results go to stdout, and all else to stderr. `RUN` is a run's id, the
start of one, or `last`. `--output` takes `.txt`, `.json`, `.md`, `.html`, `.docx`, `.csv` or `.xlsx`, where the
command has that format. It replaces a file that is there, but never one that the command reads.

| Exit code | Meaning |
|---|---|
| 0 | There is an answer, even a disputed one. For a table, at least one cell has one. |
| 1 | There is no answer, or `check` or `verify` found a fault. |
| 2 | The usage, input or settings are bad. No search was paid for. |
| 3 | No search or page could be read, or the run lost its store or its Prefect server. |
| 4 | Pages wait for [review](review.md). |
| 130 | The command was interrupted. |

For completion, add `source <(citewatch completion bash)` to `~/.bashrc`. For zsh, save the script as
`_citewatch` in a folder on `fpath`; for fish, as `~/.config/fish/completions/citewatch.fish`.
"""
EXPLAINED_ABOVE = ("RUN",)


class Argument(NamedTuple):
    names: tuple[str, ...]
    meaning: str
    choices: str


def commands():
    found = {name: app[name] for name in app if name[0] != "-" and name != "watch"}
    return found | {f"watch {name}": app["watch"][name] for name in app["watch"] if name[0] != "-"}


def arguments(command):
    for found in command.assemble_argument_collection(default_parameter=app.default_parameter):
        choices, default = quoted(found.get_choices() or ()), found.field_info.default
        words = [found.parameter.help, choices and f"One of {choices}."]
        words.append(not found.required and default and f"Default: `{default}`")
        yield Argument(tuple(found.names), " ".join(filter(None, words)), choices)


def page():
    taken = {name: list(arguments(command)) for name, command in commands().items()}
    uses = Counter(argument for own in taken.values() for argument in own if is_option(argument))
    shared = [argument for argument in uses if uses[argument] > 2 and argument.names != ("--format",)]
    sections = (section(name, command.help, taken[name], shared) for name, command in commands().items())
    return f"{OPENING}\n## Shared options\n{bullets(shared)}{''.join(sections)}"


def section(name, purpose, taken, shared):
    usage = " ".join([name, *(argument.names[0] for argument in taken if not is_option(argument))])
    sentences, own = [purpose], []
    if flags := [argument.names[0] for argument in taken if argument in shared]:
        sentences.append(f"It takes {'every shared option' if len(flags) == len(shared) else quoted(flags)}.")
    for argument in taken:
        if argument.names == ("--format",):
            sentences.append(f"`--format` is one of {argument.choices}.")
        elif argument not in shared and argument.names[0] not in EXPLAINED_ABOVE:
            own.append(argument)
    return f"\n## {usage}\n\n{' '.join(sentences)}\n{bullets(own)}"


def is_option(argument):
    return argument.names[0].startswith("-")


def bullets(listed):
    lines = "".join(f"- {quoted(argument.names)}: {argument.meaning}\n" for argument in listed)
    return f"\n{lines}" if lines else ""


def quoted(names):
    return ", ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
