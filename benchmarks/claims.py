"""How many unsupported claims the verifier lets through, and how many supported ones it keeps."""

import argparse
from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.model_cache import cache_model_outputs
from benchmarks.qa_data import read_rows
from citewatch.judge.support.premise import SourceSpan
from citewatch.judge.support.verifier import Verifier, load_verifier
from citewatch.models.answer import Claim
from citewatch.models.base import now
from citewatch.models.document import Source
from citewatch.models.parts import Body
from citewatch.models.retrieval import Retrieval
from citewatch.settings import Settings
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.converter import convert
from citewatch.tasks.verify.audit import audit
from citewatch.tasks.verify.claims import verify_claim

SETS = ("fever", "factcheck", "wice", "jnli")
CHATBOTS = "expertqa"
TUNING, UNSEEN = "claims", "claims-unseen"


class Case(NamedTuple):
    id: str
    claim: str
    evidence: str
    label: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["claims", "check"])
    parser.add_argument("--data", type=Path, required=True, help="the folder with claims/ and pages/")
    parser.add_argument("--model", default="auto", help='as verify.model; "none" is rules alone')
    parser.add_argument("--folder", choices=[TUNING, UNSEEN], default=UNSEEN)
    parser.add_argument("--sets", nargs="+", choices=[*SETS, CHATBOTS], default=SETS)
    options = parser.parse_args()
    cache_model_outputs()
    verifier = load_verifier(Settings.model_validate({"verify": {"model": options.model}}), "")
    sets = {name: read_cases(options.data, name, options.folder) for name in options.sets}
    if options.part == "claims":
        print_rates({name: {case: is_kept(case, verifier) for case in cases} for name, cases in sets.items()})
    else:
        check(options.data, sets, verifier)
    print(verifier.notice or f"Judged by {verifier.name}")


def is_kept(case: Case, verifier: Verifier) -> bool:
    """As a language model's claim, with all of its evidence as the quote."""
    source = as_source(case.id, case.evidence.splitlines())
    quotes = [SourceSpan(source, 0, len(source.document.text))]
    return isinstance(verify_claim(case.claim, "", quotes, verifier), Claim)


def check(data: Path, sets: dict[str, list[Case]], verifier: Verifier) -> None:
    """Each claim as a cited statement, with its evidence in the middle of an article on something else."""
    articles = [row["text"].splitlines() for row in read_rows(data / "pages" / "articles.jsonl")]
    verdicts = {
        name: {
            case: audit(case.claim, within(article, [case]), verifier).citation.verdict
            for case, article in zip(cases, cycle(articles))
        }
        for name, cases in sets.items()
    }
    print_rates({name: {case: said == "supported" for case, said in verdicts[name].items()} for name in sets})
    for label in ("supported", "contradicted", "not_supported"):
        counts = Counter(
            said for own in verdicts.values() for case, said in own.items() if case.label == label
        )
        print(f"{label:<15}{dict(sorted(counts.items()))}")


def print_rates(kept: dict[str, dict[Case, bool]]) -> None:
    """Unsupported claims let through, then supported ones kept."""
    rates = {name: rates_of(own) for name, own in kept.items()}
    rates["mean"] = (mean(each[0] for each in rates.values()), mean(each[1] for each in rates.values()))
    print("   ".join(f"{name} {through:.1%} / {held:.1%}" for name, (through, held) in rates.items()))


def rates_of(kept: dict[Case, bool]) -> tuple[float, float]:
    return (
        mean(it for case, it in kept.items() if case.label != "supported"),
        mean(it for case, it in kept.items() if case.label == "supported"),
    )


def read_cases(data: Path, name: str, folder: str = TUNING) -> list[Case]:
    rows = read_rows(data / folder / f"{name}.jsonl")
    return [Case(*(row[field] for field in Case._fields)) for row in rows]


def within(article: list[str], cases: Sequence[Case]) -> Source:
    middle = len(article) // 2
    evidence = [line for case in cases for line in case.evidence.splitlines()]
    return as_source(cases[0].id, [*article[:middle], *evidence, *article[middle:]])


def as_source(name: str, paragraphs: Sequence[str]) -> Source:
    return converted(name, "\n\n".join(paragraphs), "text/plain")


def converted(name: str, text: str, media_type: str) -> Source:
    url = f"https://pages.example/{name}"
    body = Body(data=text.encode(), content_type=f"{media_type}; charset=utf-8", url=url)
    conversion = convert(body, ConvertSettings())
    if conversion.document is None:
        raise SystemExit(f"{name} cannot be read: {conversion.detail}")
    retrieval = Retrieval(retrieval_id=name, requested_url=url, retrieved_at=now(), outcome="ok")
    return Source(candidate_id=name, retrieval=retrieval, document=conversion.document)


if __name__ == "__main__":
    main()
