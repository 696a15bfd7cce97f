"""How often a language model's answer is right: the real flow against any server, judged by a model."""

import argparse
import json
import subprocess
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Literal

import citewatch
from benchmarks.haystack_env import haystack_environment, haystack_python
from benchmarks.qa import print_table
from benchmarks.written_data import FOLDER, Asked, questions
from citewatch.llm.chat import Chat
from citewatch.llm.messages import Messages, data_line, or_null, strict_object
from citewatch.models.base import Record
from citewatch.settings import Settings
from citewatch.settings.answer import LlmSettings
from citewatch.settings.load import using

_JUDGING = """\
You grade an answer against the right one. Reply with one JSON object: {"verdict": "right" or "wrong"}. It is right \
if it gives the same figure, allowing for rounding and for how a sign or scale is worded, or reaches the same \
conclusion without a false figure. A missing main part, or inputs without the result, is wrong."""
_BASELINE = """\
Answer the question from the passages alone, calculating where you must. Reply with one JSON object: \
{"answer": string, or null if the passages are not enough}."""


class _Verdict(Record):
    verdict: Literal["right", "wrong"]


class _Plain(Record):
    answer: str | None


def by_citewatch(asked: Asked, settings: Settings) -> dict:
    with using(settings):
        report = citewatch.research(asked.text, files=list(map(str, asked.files)), as_of=asked.as_of)
    told = [
        " ".join(
            [f"{each.text}." if each.text else "", *(report.claims[number].text for number in each.claims)]
        )
        for each in report.answers
    ]
    return {
        "answer": " ".join(told).strip() or None,
        "claims": len(report.claims),
        "rejected": [each.model_dump() for each in report.rejected],
        "gaps": [gap.reason for gap in report.gaps],
        "calls": report.usage.llm_calls,
        "tokens": report.usage.input_tokens,
        "run_id": report.run_id,
    }


def by_haystack(listed: Sequence[Asked], llm: LlmSettings) -> Callable[[Asked], dict]:
    """The same model, given Haystack's ten best passages once. Nothing checks its answer."""
    given = json.dumps([(each.text, list(map(str, each.files))) for each in listed])
    command = [haystack_python(), "-P", Path(__file__).with_name("written_haystack.py")]
    found = subprocess.check_output(command, input=given, text=True, env=haystack_environment())
    passages = {asked.id: own for asked, own in zip(listed, json.loads(found), strict=True)}

    def answer(asked: Asked) -> dict:
        user = "\n".join(
            [*(data_line(passage=text) for text in passages[asked.id]), f"Question: {asked.text}"]
        )
        with Chat(llm) as chat:
            schema = strict_object(answer=or_null({"type": "string"}))
            reply = chat.ask(Messages(_BASELINE, user), "plain", schema, _Plain)
            return {"answer": reply.answer, "calls": chat.calls, "tokens": chat.input_tokens}

    return answer


def verdict(asked: Asked, answer: str | None, judge: LlmSettings) -> str:
    if asked.answer is None:
        return "answered without grounds" if answer else "rightly withheld"
    if answer is None:
        return "withheld"
    user = data_line(question=asked.text, right_answer=asked.answer, answer=answer)
    with Chat(judge) as chat:
        schema = strict_object(verdict={"type": "string", "enum": ["right", "wrong"]})
        return chat.ask(Messages(_JUDGING, user), "verdict", schema, _Verdict).verdict


def print_results(rows: Sequence[dict]) -> None:
    counts = Counter(row["verdict"] for row in rows)
    figures = {
        "Questions": len(rows),
        **dict(sorted(counts.items())),
        "Claims that stand": sum(row.get("claims", 0) for row in rows),
        "Rejected": sum(len(row.get("rejected", ())) for row in rows),
        "Median calls": median(row["calls"] for row in rows),
        "Median input tokens": median(row["tokens"] for row in rows),
    }
    print_table(list(figures), [list(map(str, figures.values()))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=["filings", "tatqa", "news", "manuals", "everyday"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--filings", type=Path, help="a copy of FinanceBench, with its pdfs/")
    parser.add_argument("--set", choices=["tuning", "aside"], default="aside")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--system", choices=["citewatch", "no-model", "haystack"], default="citewatch")
    parser.add_argument("--base-url", required=True)
    parser.add_argument("--model", default="any")
    parser.add_argument("--judge-url", help="by default, the same server")
    parser.add_argument("--at-once", type=int, default=12)
    parser.add_argument("--max-input-tokens", type=int, default=LlmSettings().max_input_tokens)
    parser.add_argument("--max-output-tokens", type=int, default=LlmSettings().max_output_tokens)
    parser.add_argument("--temperature", type=float)
    parser.add_argument("--tokens", type=int, default=Settings().limits.tokens)
    parser.add_argument("--looks", type=int, default=Settings().limits.looks)
    options = parser.parse_args()
    listed = questions(options.name, options.data, options.filings, aside=options.set == "aside")[
        : options.count
    ]
    llm = LlmSettings(
        model=options.model,
        base_url=options.base_url,
        timeout="1h",
        max_input_tokens=options.max_input_tokens,
        max_output_tokens=options.max_output_tokens,
        temperature=options.temperature,
    )
    judge = llm.model_copy(update={"base_url": options.judge_url or options.base_url})
    settings = Settings(
        home=FOLDER / "home",
        llm=llm if options.system == "citewatch" else {},
        limits={"time": "3h", "looks": options.looks, "tokens": options.tokens},
    )
    answer = (
        by_haystack(listed, llm) if options.system == "haystack" else lambda it: by_citewatch(it, settings)
    )
    path = FOLDER / f"{options.name}-{options.set}-{options.system}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(options.at_once) as pool:
        rows = list(pool.map(answer, listed))
    with ThreadPoolExecutor(len(listed)) as pool:
        verdicts = pool.map(lambda asked, row: verdict(asked, row["answer"], judge), listed, rows)
        rows = [
            {"question": asked.text, "right": asked.answer, "verdict": judged, **row}
            for asked, row, judged in zip(listed, rows, verdicts, strict=True)
        ]
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    print_results(rows)
    print(f"Each answer is in {path}")


if __name__ == "__main__":
    main()
