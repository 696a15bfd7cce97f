"""Replay real successive versions of pages through a watch, beside a plain text diff."""

import argparse
import subprocess
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.model_cache import cache_model_outputs
from benchmarks.qa import print_table
from benchmarks.runs import load_models, one_round
from citewatch.models.base import now
from citewatch.models.changes import Changes
from citewatch.models.document import Source
from citewatch.models.parts import Body
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.models.search import Candidate
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.compare.compare import compare
from citewatch.tasks.compare.versions import Versions
from citewatch.tasks.convert.converter import convert
from citewatch.text.questions import read_question

CASES = Path(__file__).parent / "cases" / "histories.toml"


class Version(NamedTuple):
    source: Source
    day: date


class Step(NamedTuple):
    page: str
    question: str
    number: int
    concerns: bool
    changes: Changes
    text_differs: bool


def versions_of(data: Path, page: dict[str, Any]) -> list[Version]:
    repository, path = page["repository"], page["path"]
    folder = data / repository.replace("/", "+")
    clone = folder / "repo" if (folder / "repo").is_dir() else folder
    if not clone.is_dir():
        raise SystemExit(f"Run: git clone --bare https://github.com/{repository} {folder}")

    def show(*arguments: str) -> bytes:
        return subprocess.run(
            ["git", "-C", clone, "show", *arguments], capture_output=True, check=True
        ).stdout

    url = f"https://raw.githubusercontent.com/{repository}/HEAD/{path}".replace(" ", "%20")
    content_type = "text/plain" if path.endswith(".rst") else "text/markdown"
    retrieval = Retrieval(retrieval_id="page", requested_url=url, retrieved_at=now(), outcome="ok")
    versions = []
    for commit in page["commits"]:
        body = Body(data=show(f"{commit}:{path}"), content_type=f"{content_type}; charset=utf-8", url=url)
        document = convert(body, ConvertSettings()).document
        source = Source(candidate_id="url-0", retrieval=retrieval, document=document)
        versions.append(
            Version(source, date.fromisoformat(show("-s", "--format=%cs", commit).decode().strip()))
        )
    return versions


def research(question: str, version: Version, model: str) -> Report:
    """What a run with this one URL reports on the day of the commit."""
    source, day = version
    ranker, reader = load_models(question, model, reads=model != "none")
    reviewed, answer = one_round(read_question(question, day), [source], ranker, reader)
    given = Candidate.model_construct(
        candidate_id=source.candidate_id,
        retrieval_id=source.retrieval.retrieval_id,
        found_via="url",
        review_state="relevant" if reviewed.evidence.sources else "irrelevant",
    )
    return Report(
        run_id=source.document.document_id,
        question=question,
        started_at=now(),
        finished_at=now(),
        status="answered" if answer.claims else "no_evidence",
        as_of=day,
        candidates=[given],
        retrievals=[source.retrieval.replace(document_id=source.document.document_id)],
        passages=reviewed.passages,
        **dict(answer),
    )


def replay(data: Path, page: dict[str, Any], model: str) -> Iterator[Step]:
    versions = versions_of(data, page)
    documents = {source.document.document_id: source.document for source, _ in versions}
    for question in page["questions"]:
        text, baseline = question["text"], None
        for number, version in enumerate(versions):
            document = version.source.document
            report = research(text, version, model)
            changes, baseline = compare(
                report, Versions(baseline, report.retrievals, documents.get, report.candidates)
            )
            if number and number not in question.get("unclear", []):
                differs = versions[number - 1].source.document.text != document.text
                yield Step(page["path"], text, number, number in question["concerns"], changes, differs)


def _tally(results: list[bool]) -> str:
    return f"{sum(results)} of {len(results)} ({sum(results) / max(1, len(results)):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds a clone of each, as OWNER+NAME")
    parser.add_argument("--part", choices=("tune", "test"), default="test")
    parser.add_argument("--model", default="auto", help="as rank.model")
    parser.add_argument("--errors", action="store_true", help="print each wrong step")
    options = parser.parse_args()
    cache_model_outputs()
    pages = [page for page in tomllib.loads(CASES.read_text())["page"] if page["part"] == options.part]
    steps: dict[bool, list[Step]] = defaultdict(list)
    for step in (step for page in pages for step in replay(options.data, page, options.model)):
        steps[step.concerns].append(step)
        if options.errors and step.changes.changed != step.concerns:
            print("MISSED" if step.concerns else "ALARM", step.page, step.number, step.question)
            for item in step.changes.items[:3]:
                print(f"    {item.kind}: {item.before!r:.200} -> {item.after!r:.200}")
    rows = [
        ["citewatch", *(_tally([each.changes.changed for each in steps[side]]) for side in (True, False))],
        ["Plain text diff", *(_tally([each.text_differs for each in steps[side]]) for side in (True, False))],
    ]
    print_table(["", "Changes told", "Alarms on other steps"], rows)
    missed = [each for each in steps[True] if not each.changes.changed]
    print(
        f"Misses by a watch that had warned of its answer: {_tally([bool(m.changes.doubt) for m in missed])}"
    )


if __name__ == "__main__":
    main()
