import hashlib

import pytest

from benchmarks.runs import load_models, one_round
from citewatch.models.answer import Answer, Claim, PartAnswer
from citewatch.models.base import now
from citewatch.models.changes import Baseline
from citewatch.models.document import Source
from citewatch.models.parts import Block
from citewatch.models.report import Report
from citewatch.tasks.cite import cite
from citewatch.tasks.compare.compare import compare
from citewatch.tasks.compare.versions import Versions
from citewatch.tasks.split import split
from citewatch.text.questions import read_question
from tests.support.sources import source


def page(text, number):
    """Lines that start with `# ` or `## ` are headings."""
    blocks = [Block(line.lstrip("# "), len(line) - len(line.lstrip("#"))) for line in text.split("\n")]
    read = source("\n".join(block.text for block in blocks), number)
    document_id = hashlib.sha256(text.encode()).hexdigest()[:32]
    return read.replace(
        document=read.document.replace(spans=split(blocks, 600), document_id=document_id),
        retrieval=read.retrieval.replace(document_id=document_id),
    )


class Watch:
    """Keeps what the store would keep between runs."""

    def __init__(self, question):
        self.question, self.baseline, self.documents, self.runs = question, None, {}, 0
        self.bodies = {}

    def run(self, *pages, quote=None, status="answered", reconverted=None):
        """A page is its text, or None if it was not read. The answer is the loop's, or a model's `quote`."""
        self.runs += 1
        sources = [
            each if isinstance(each, Source) else page(each, n) for n, each in enumerate(pages) if each
        ]
        self.documents |= {each.document.document_id: each.document for each in sources}
        report = Report(
            run_id=f"run{self.runs}",
            question=self.question,
            started_at=now(),
            finished_at=now(),
            status=status,
            retrievals=[each.retrieval for each in sources],
            **dict(self._found(sources) if quote is None else self._written(sources, quote)),
        )
        versions = Versions(self.baseline, report.retrievals, self.documents.get, (), self.bodies.get)
        anew = {url: page(text, 0).document for url, text in (reconverted or {}).items()}
        versions.take_reconverted({url: anew[url] for url in versions.edited if url in anew})
        self.changes, baseline = compare(report, versions)
        self.baseline = Baseline.model_validate_json(baseline.model_dump_json())
        return [(item.kind, item.before, item.after) for item in self.changes.items]

    def _found(self, sources):
        models = load_models(self.question, "none", reads=False)
        return one_round(read_question(self.question), sources, *models)[1]

    def _written(self, sources, quotes):
        claims = []
        for each in sources:
            for words in quotes:
                if words in each.document.text:
                    # Lines before the last only say where it stands.
                    end = each.document.text.index(words) + len(words)
                    citation = cite(each, end - len(words.rpartition("\n")[2]), end)
                    claims.append(Claim(text=f"Wording of run {self.runs}.", citations=[citation]))
        answer = PartAnswer(question=self.question, confidence=0.5, claims=list(range(len(claims))))
        return Answer(claims=claims, answers=[answer] if claims else [])


@pytest.fixture
def new_watch():
    return Watch


@pytest.fixture
def watch():
    return Watch("How long is the Kanda Bridge?")
