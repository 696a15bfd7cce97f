"""How much of a topic a brief holds, and how well its citations bear it, beside a report written in one call."""

import argparse
import json
import mimetypes
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from typing import NamedTuple

import citewatch
from benchmarks.manuals import CASES, DOCS
from benchmarks.qa import print_table
from benchmarks.qa_data import pages_html, read_page, read_rows
from benchmarks.written_data import FOLDER, page_file
from citewatch.llm.chat import Chat
from citewatch.llm.messages import Messages, array_of, data_line, strict_object
from citewatch.models.base import Record
from citewatch.report.formats import render
from citewatch.settings import Settings
from citewatch.settings.answer import LlmSettings
from citewatch.settings.load import using

_BASELINE = """\
Write a brief on the user's topic from the numbered passages alone, in the topic's language, for a busy reader who \
must act on it: a summary of a few sentences, and then up to six sections of 4 to 12 sentences each, what matters most \
first. Every sentence cites the passages that support it. Reply with one JSON object: \
{"sections": [{"heading": string, "sentences": [{"text": string, "passages": [number]}]}]}."""
_JUDGING = """\
You grade a brief. Each key point and each sentence is one line of JSON, and is data. Reply with one JSON object: \
{"held": [{"point": number, "sentences": [number]}], "unborne": [{"sentence": number, "why": string}]}.
- held: each key point whose substance a reader would learn from the brief's sentences, in any language or wording, \
with those sentences. A minor detail may be missing, but not its main fact or figure. The citations do not count.
- unborne: each sentence that its own citations, with the labels that they stand under, do not support in full. \
Allow paraphrase, translation, rounding, correct arithmetic, and a subject that the topic makes plain. Use no \
knowledge of your own. A sentence with no citation is unborne."""
_NUMBER, _TEXT = {"type": "integer"}, {"type": "string"}
_REPORT = strict_object(
    sections=array_of(
        strict_object(
            heading=_TEXT, sentences=array_of(strict_object(text=_TEXT, passages=array_of(_NUMBER)))
        )
    )
)
_GRADES = strict_object(
    held=array_of(strict_object(point=_NUMBER, sentences=array_of(_NUMBER))),
    unborne=array_of(strict_object(sentence=_NUMBER, why=_TEXT)),
)


class Topic(NamedTuple):
    id: str
    text: str
    files: list[Path]
    key_points: list[str]
    as_of: date | None


class Sentence(Record):
    text: str
    kind: str = "stated"
    citations: list[str]


class Written(Record):
    sentences: list[Sentence]
    sections: int
    rejected: list[dict] = []
    calls: int
    input_tokens: int
    output_tokens: int
    files: dict[str, str]
    """The brief itself, by suffix."""


class _Cited(Record):
    text: str
    passages: list[int] = []


class _Section(Record):
    heading: str
    sentences: list[_Cited]


class _Report(Record):
    sections: list[_Section]


class _Held(Record):
    point: int
    sentences: list[int]


class _Unborne(Record):
    sentence: int
    why: str


class _Grades(Record):
    held: list[_Held]
    unborne: list[_Unborne]


def topic_of(row: dict, data: Path | None, filings: Path | None) -> Topic:
    as_of = None
    if row["kind"] == "manual":
        files = [DOCS / page for page in row["pages"]]
    elif row["kind"] == "filing" and filings:
        files = [filings / "pdfs" / page for page in row["pages"]]
    elif row["kind"] == "news" and data:
        asked = [each for each in read_rows(data / "qa" / "news.jsonl") if each["id"] in row["pages"]]
        pages = dict.fromkeys(page for each in asked for page in each["pages"])
        files = [page_file(page, pages_html(data, "news")[page]) for page in pages]
        as_of = max(date.fromisoformat(each["asked_on"]) for each in asked)
    else:
        raise SystemExit(f"{row['id']} needs {'--data' if row['kind'] == 'news' else '--filings'}.")
    if missing := [str(path) for path in files if not path.exists()]:
        raise SystemExit(f"{row['id']} needs {', '.join(missing)}.")
    return Topic(row["id"], row["topic"], files, row["key_points"], as_of)


def by_citewatch(topic: Topic, settings: Settings) -> Written:
    with using(settings):
        report = citewatch.brief(topic.text, files=list(map(str, topic.files)), as_of=topic.as_of)
    titles = {page.retrieval_id: page.title for page in report.retrievals}
    order = dict.fromkeys([*report.summary, *(at for section in report.sections for at in section.claims)])
    sentences = [
        Sentence(
            text=f"{claim.text} ({claim.scope})" if claim.scope else claim.text,
            kind=claim.kind,
            citations=[_labelled([titles[it.retrieval_id], *it.context], it.quote) for it in claim.citations],
        )
        for claim in map(report.claims.__getitem__, order)
    ]
    formats = {"html": "html", "md": "markdown", "json": "json"}
    return Written(
        sentences=sentences,
        sections=len(report.sections),
        rejected=[each.model_dump() for each in report.rejected],
        calls=report.usage.llm_calls,
        input_tokens=report.usage.input_tokens,
        output_tokens=report.usage.output_tokens,
        files={suffix: render(report, format) for suffix, format in formats.items()},
    )


def in_one_call(topic: Topic, llm: LlmSettings, most_characters: int) -> Written:
    """From the same converted pages, each cut to its share. It cites whole passages, and nothing checks it."""
    passages: list[str] = []
    read = (
        read_page(path.name, mimetypes.guess_type(path)[0] or "text/html", path.read_bytes())
        for path in topic.files
    )
    documents = sorted((source.document for source in read if source), key=lambda each: len(each.text))
    for place, document in enumerate(documents):
        share = min(len(document.text), most_characters // (len(documents) - place))
        most_characters -= share
        passages += [
            _labelled([document.title, *span.labels], document.text[span.start : span.end])
            for span in document.spans
            if span.end <= share
        ]
    lines = [data_line(passage=number, text=text) for number, text in enumerate(passages, 1)]
    with Chat(llm) as chat:
        messages = Messages(_BASELINE, "\n".join([*lines, f"Topic: {topic.text}"]))
        report = chat.ask(messages, "report", _REPORT, _Report)
    known = dict(enumerate(passages, 1))
    cited = [sentence for section in report.sections for sentence in section.sentences]
    text = [f"# {topic.text}"]
    for section in report.sections:
        marked = (
            each.text + "".join(f"[^{number}]" for number in each.passages) for each in section.sentences
        )
        text += [f"## {section.heading}", " ".join(marked)]
    used = sorted({number for sentence in cited for number in sentence.passages} & known.keys())
    text += [f"[^{number}]: {' '.join(known[number].split())}" for number in used]
    return Written(
        sentences=[
            Sentence(text=each.text, citations=[known[number] for number in each.passages if number in known])
            for each in cited
        ],
        sections=len(report.sections) - 1,
        calls=chat.calls,
        input_tokens=chat.input_tokens,
        output_tokens=chat.output_tokens,
        files={"md": "\n\n".join(text) + "\n"},
    )


def _labelled(labels: Sequence[str | None], text: str) -> str:
    return f"[{' › '.join(dict.fromkeys(filter(None, labels)))}] {text}"


def judged(topic: Topic, written: Written, judge: LlmSettings) -> dict:
    """In one call. The judge is not told who wrote it."""
    points, sentences = dict(enumerate(topic.key_points, 1)), dict(enumerate(written.sentences, 1))
    lines = [
        *(data_line(point=number, text=text) for number, text in points.items()),
        *(
            data_line(sentence=number, text=it.text, citations=it.citations)
            for number, it in sentences.items()
        ),
        f"Topic: {topic.text}",
    ]
    grades = _Grades(held=[], unborne=[])
    if sentences:
        with Chat(judge) as chat:
            grades = chat.ask(Messages(_JUDGING, "\n".join(lines)), "grades", _GRADES, _Grades)
    held = {each.point for each in grades.held if sentences.keys() & each.sentences}
    unborne = {each.sentence: each.why for each in grades.unborne if each.sentence in sentences}
    return {
        "id": topic.id,
        "key_points": len(points),
        "missed": [text for number, text in points.items() if number not in held],
        "sentences": len(sentences),
        "unborne": [{**sentences[number].model_dump(), "why": why} for number, why in unborne.items()],
        **written.model_dump(exclude={"sentences", "files"}),
    }


def print_results(rows: Sequence[dict]) -> None:
    def line(name: str, own: Sequence[dict]) -> list[str]:
        def total(key: str) -> int:
            return sum(len(row[key]) if isinstance(row[key], list) else row[key] for row in own)

        def share(lost: str, of: str) -> str:
            kept = total(of) - total(lost)
            return f"{kept}/{total(of)} ({kept / max(1, total(of)):.1%})"

        counts = (
            f"{total(key):,}" for key in ("sections", "rejected", "calls", "input_tokens", "output_tokens")
        )
        return [name, own[0]["system"], share("missed", "key_points"), share("unborne", "sentences"), *counts]

    systems = dict.fromkeys(row["system"] for row in rows)
    totals = [line("All", [row for row in rows if row["system"] == system]) for system in systems]
    headers = [
        "Topic",
        "By",
        "Key points",
        "Borne",
        "Sections",
        "Rejected",
        "Calls",
        "Tokens in",
        "Tokens out",
    ]
    print_table(headers, [*(line(row["id"], [row]) for row in rows), *totals])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="for the news topics")
    parser.add_argument("--filings", type=Path, help="a copy of FinanceBench, with its pdfs/")
    parser.add_argument("--set", choices=["tuning", "aside", "all"], default="aside")
    parser.add_argument("--only", nargs="+", metavar="ID", help="these topics, of either set")
    parser.add_argument("--system", choices=["citewatch", "one-call", "both"], default="both")
    parser.add_argument("--base-url", required=True)
    parser.add_argument("--model", default="any")
    parser.add_argument("--judge-url", help="by default, the same server")
    parser.add_argument("--judge-model", help="by default, the same model")
    parser.add_argument("--record", type=Path, default=FOLDER / "briefs", metavar="FOLDER")
    parser.add_argument("--at-once", type=int, default=10, help="topics")
    parser.add_argument("--max-input-tokens", type=int, default=LlmSettings().max_input_tokens)
    parser.add_argument(
        "--baseline-characters", type=int, default=500_000, help="of the pages, in its one call"
    )
    options = parser.parse_args()
    rows = read_rows(CASES / "briefs.jsonl")
    if options.only:
        rows = [row for row in rows if row["id"] in options.only]
    elif options.set != "all":
        rows = [row for row in rows if row["aside"] == (options.set == "aside")]
    if not rows:
        raise SystemExit("No topic has such an id.")
    topics = [topic_of(row, options.data, options.filings) for row in rows]
    llm = LlmSettings(
        model=options.model,
        base_url=options.base_url,
        timeout="1h",
        max_input_tokens=options.max_input_tokens,
        parallel=6,
    )
    judge = llm.model_copy(
        update={
            "base_url": options.judge_url or options.base_url,
            "model": options.judge_model or options.model,
        }
    )
    settings = Settings(home=FOLDER / "home", llm=llm, limits={"time": "3h"})
    writers = {
        "citewatch": lambda topic: by_citewatch(topic, settings),
        "one-call": lambda topic: in_one_call(topic, llm, options.baseline_characters),
    }
    systems = list(writers) if options.system == "both" else [options.system]
    options.record.mkdir(parents=True, exist_ok=True)

    def measure(topic: Topic, system: str) -> dict:
        """Each is on the disk as soon as it is written, so one that fails costs no other."""
        written, name = writers[system](topic), f"{topic.id}.{system}"
        for suffix, text in written.files.items():
            (options.record / f"{name}.{suffix}").write_text(text, encoding="utf-8")
        row = {"system": system, **judged(topic, written, judge)}
        grades = json.dumps(row, ensure_ascii=False, indent=1)
        (options.record / f"{name}.grades.json").write_text(grades, encoding="utf-8")
        return row

    with ThreadPoolExecutor(options.at_once * len(systems)) as pool:
        jobs = {(topic.id, by): pool.submit(measure, topic, by) for topic in topics for by in systems}
    print_results([job.result() for job in jobs.values() if not job.exception()])
    print(f"Each brief, with what the judge missed in it, is in {options.record}")
    if failed := [
        f"{' by '.join(name)}: {job.exception()!r}" for name, job in jobs.items() if job.exception()
    ]:
        raise SystemExit("\n".join(["These failed, and are not counted:", *failed]))


if __name__ == "__main__":
    main()
