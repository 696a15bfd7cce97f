import pytest

from citewatch.models.answer import Claim
from citewatch.models.base import now
from citewatch.models.changes import Baseline
from citewatch.models.document import Source
from citewatch.models.parts import Block
from citewatch.models.report import Report
from citewatch.tasks.cite import cite
from citewatch.tasks.compare.compare import compare
from citewatch.tasks.split import split
from tests.support.sources import source


def page(text, number):
    """Lines that start with `# ` or `## ` are headings."""
    blocks = [Block(line.lstrip("# "), len(line) - len(line.lstrip("#"))) for line in text.split("\n")]
    read = source("\n".join(block.text for block in blocks), number)
    return read.replace(document=read.document.replace(spans=split(blocks, 600)))


class Watch:
    """Keeps what the store would keep between runs."""

    def __init__(self, question):
        self.question, self.baseline, self.documents, self.runs = question, None, {}, 0
        self.bodies = {}

    def run(self, *pages, quote=None, status="answered", reconverted=None):
        """A page is its text, or None if it was not read. The answer is `quote`, else each first line."""
        self.runs += 1
        sources = [
            each if isinstance(each, Source) else page(each, n) for n, each in enumerate(pages) if each
        ]
        self.documents |= {each.document.document_id: each.document for each in sources}
        reconverted = {url: page(text, 0).document for url, text in (reconverted or {}).items()}
        claims = []
        for each in sources:
            text = each.document.text
            for words in [text.split("\n")[0]] if quote is None else quote:
                if words in text:
                    # Lines before the last only say where it stands.
                    end = text.index(words) + len(words)
                    citation = cite(each, end - len(words.rpartition("\n")[2]), end)
                    claims.append(Claim(text=f"Wording of run {self.runs}.", citations=[citation]))
        report = Report(
            run_id=f"run{self.runs}",
            question=self.question,
            started_at=now(),
            finished_at=now(),
            status=status,
            retrievals=[each.retrieval for each in sources],
            claims=claims,
        )
        pages = self.baseline.pages if self.baseline else {}
        earlier = {url: self.documents[document] for url, document in pages.items()}
        self.changes, baseline = compare(
            self.question, self.baseline, earlier, report, sources, self.bodies.get, reconverted
        )
        self.baseline = Baseline.model_validate_json(baseline.model_dump_json())
        return [(item.kind, item.before, item.after) for item in self.changes.items]


@pytest.fixture
def new_watch():
    return Watch


@pytest.fixture
def watch():
    return Watch("How long is the Kanda Bridge?")
