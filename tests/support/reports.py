"""Finished results, for tests of what people see."""

import hashlib
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from citewatch.causes import Cause
from citewatch.models.answer import Citation, Claim, Conflict, Gap, NearestText, PartAnswer, Rejected
from citewatch.models.changes import Change, Changes
from citewatch.models.check import CheckedCitation, CheckReport, Sentence, Statement
from citewatch.models.evidence import Passage
from citewatch.models.report import Report, Usage
from citewatch.models.retrieval import Retrieval
from citewatch.models.search import Candidate, Search
from citewatch.report.formats import render, render_check, render_history

START = datetime(2026, 3, 2, 8, 0, tzinfo=UTC)
RUN = "20260302-k7f3"
HOSTILE = (
    '</title></style><script>document.title="owned"</script><img src=x onerror="document.title=1"> '
    "![x](http://127.0.0.1:9/i.png) [x](javascript:alert(1)) www.evil.example http://evil.example/<b> "
    "\x1b[2J\x1b]8;;http://evil.example\x07\x9b31m\u202e [bold red]{{ 7*7 }} | `a`\n# Heading\n\" onclick='x'"
)
PAGES = [
    (
        "https://skarvik.example/about",
        "About the Skarvik wind farm",
        "2025-11-04",
        "Skarvik lies 18 km off the coast, in water up to 35 m deep. The wind farm has 42 turbines. "
        "Together they can deliver 588 MW. Power comes ashore through two buried cables.",
    ),
    (
        "https://news.example/2023/skarvik-approved",
        "Ministry approves Skarvik",
        "2023-06-19",
        "The permit was granted on Monday. Skarvik has 38 turbines. Fishing groups said they would appeal.",
    ),
    (
        "https://denryoku.example/jp/skarvik",
        "スカルヴィク洋上風力発電所の概要",
        None,
        "北海に位置する。スカルヴィク洋上風力発電所の総出力は588 MWで、2025年10月に商業運転を開始し、"
        "約60万世帯に電力を供給している。保守は港から行う。",
    ),
]


def retrieval(number, url, **fields):
    fields = {"outcome": "ok", "http_status": 200, "final_url": url, **fields}
    return Retrieval(retrieval_id=f"{RUN}-r{number}", requested_url=url, retrieved_at=START, **fields)


def candidate(number, url, **fields):
    fields = {"search_id": "search-0", "title": f"Result {number}", **fields}
    return Candidate(candidate_id=f"source-{number}", ordinal=number, url=url, **fields)


def search(number, engine, state="observed", **fields):
    fields = {"query": "Skarvik wind farm turbines", "request": {"q": "Skarvik"}, **fields}
    return Search(search_id=f"search-{number}", engine=engine, state=state, **fields)


def link(url, text):
    return f"{url}#:~:text={quote(text)}"


def citation(number, text, pages=PAGES):
    url, _, _, passage = pages[number]
    start = 100 + passage.index(text)
    ids = {"candidate_id": f"source-{number}", "retrieval_id": f"{RUN}-r{number}"}
    place = {"start": start, "end": start + len(text), "link": link(url, text)}
    return Citation(passage_id=f"{RUN}-r{number}-p0", quote=text, **ids, **place)


def claim(number, text, pages=PAGES):
    return Claim(text=text, citations=[citation(number, text, pages)])


def part(text, claims=(0,), **fields):
    fields = {"question": "How many turbines?", "confidence": 0.9, **fields}
    return PartAnswer(text=text, claims=list(claims), **fields)


def nearest(number, text, context=()):
    place = citation(number, text).model_dump(include={"retrieval_id", "start", "end"})
    return NearestText(text=text, context=list(context), **place)


def report(status="answered", pages=(), **fields):
    """A run that read and cited `pages`, each one passage that starts at offset 100."""
    cited = {"review_state": "relevant", "evidence_state": "cited", "reviewed_by": "auto"}
    read = {"candidates": [], "retrievals": [], "passages": []}
    for number, (url, title, published_at, text) in enumerate(pages):
        digest = hashlib.sha256(text.encode()).hexdigest()
        page = retrieval(number, url, title=title, published_at=published_at, content_sha256=digest)
        ids = {"retrieval_id": page.retrieval_id}
        place = {"start": 100, "end": 100 + len(text)}
        read["retrievals"].append(page)
        read["candidates"].append(candidate(number, url, title=title, **cited, **ids))
        read["passages"].append(Passage(passage_id=f"{RUN}-r{number}-p0", text=text, score=1, **ids, **place))
    times = {"started_at": START, "finished_at": START + timedelta(seconds=2)}
    fields = {"run_id": RUN, "question": "How big is the Skarvik wind farm?", **times, **read, **fields}
    return Report(status=status, **fields)


def revision():
    url = PAGES[0][0]
    before, after = "The wind farm has 40 turbines.", "The wind farm has 42 turbines."
    links = {"before_link": link(url, before), "after_link": link(url, after)}
    return Change(kind="revised", before=before, after=after, url=url, **links)


def full_report():
    """A run with something in every field that the first release had."""
    base = report("conflicting", PAGES)
    dead = retrieval(3, "https://old.example/skarvik", outcome="http_error", http_status=404)
    other = retrieval(4, "https://travel.example/skarvik", title="Ten things to do in Skarvik")
    japanese = PAGES[2][3].split("。")[1] + "。"
    capacity = [citation(0, "Together they can deliver 588 MW."), citation(2, japanese)]
    off_topic = {"review_state": "irrelevant", "review_reason": "No passage is about the question."}
    earlier = japanese.replace("60万", "55万").replace("開始し", "予定し")
    return base.replace(
        searches=[
            search(0, "serper", http_status=200),
            search(
                1,
                "tavily",
                "http_error",
                http_status=429,
                detail="rate limit reached",
                cause=Cause("throttled"),
            ),
            search(2, "scrapeless", "pending", http_status=201, task_id="t-17"),
        ],
        candidates=[
            *base.candidates,
            candidate(3, dead.url, review_state="inaccessible", retrieval_id=dead.retrieval_id),
            candidate(4, other.url, evidence_state="retrieved", retrieval_id=other.retrieval_id, **off_topic),
            candidate(5, PAGES[0][0], review_state="excluded", exclusion_reason="duplicate_exact_url"),
            candidate(
                6, {"not": "a URL"}, title=7, review_state="excluded", exclusion_reason="invalid_web_url"
            ),
            candidate(7, "https://blog.example/wind", cause=Cause.of("outranked", limit=5)),
        ],
        retrievals=[*base.retrievals, dead, other],
        claims=[
            claim(0, "The wind farm has 42 turbines."),
            Claim(text="Its capacity is 588 MW.", scope="since October 2025", citations=capacity),
            claim(1, "Skarvik has 38 turbines."),
        ],
        conflicts=[Conflict(topic="the number of turbines", claims=[0, 2])],
        rejected=[Rejected(text="It cost 2 billion euros.", reason="2 billion is not in the quote")],
        gaps=[Gap(reason="unanswered_part", detail="No source gives the area that the farm covers.")],
        changes=Changes(
            previous_run_id="20260223-a1c9",
            changed=True,
            items=[revision(), Change(kind="revised", before=earlier, after=japanese, url=PAGES[2][0])],
        ),
        usage=Usage(searches=1, fetches=4, cache_hits=1, llm_calls=1, input_tokens=1800, seconds=2.31),
    )


def with_answers():
    """`full_report` with two short answers, the first disputed."""
    base = full_report()
    return base.replace(
        answers=[part("42", confidence=0.6), part("588 MW", [1], question="How much power?", sources=2)],
        conflicts=[base.conflicts[0].replace(answers=["42", "38"])],
    )


def hostile_report(text=HOSTILE):
    """`text` in every field that a page, an engine, a model or a user can fill."""
    pages = [
        ("javascript:alert(1)", text, text, f"{text} {text}"),
        ("https://a.example/\"'<b>)", text, None, text),
    ]
    base = report("conflicting", pages, question=text)
    dead = retrieval(2, text, outcome="wall", detail=text)
    reasons = {"exclusion_reason": text, "review_reason": text, "reviewed_by": text, "selection_reason": text}
    change = Change(
        kind="revised",
        before=text,
        after=f"{text}!",
        url=text,
        after_link="javascript:alert(1)",
        context=[text],
    )
    labelled = citation(0, text, pages).replace(context=[text, text])
    return base.replace(
        searches=[search(0, text, "http_error", query=text, detail=text, task_id=text, request=text)],
        candidates=[*base.candidates, candidate(2, text, title=[text], snippet={text: 1}, **reasons)],
        retrievals=[*base.retrievals, dead],
        passages=[passage.replace(heading=text) for passage in base.passages],
        claims=[Claim(text=f"{text}.", scope=text, citations=[labelled]), claim(1, text, pages)],
        conflicts=[Conflict(topic=text, claims=[0, 1])],
        rejected=[Rejected(text=text, reason=text)],
        gaps=[Gap(reason="other", detail=text)],
        changes=Changes(previous_run_id="earlier", changed=True, items=[change]),
    )


def history():
    """Weekly runs: a baseline, three quiet ones, a failure, a revision and a quiet one."""
    quiet = Changes(previous_run_id="earlier", changed=False)
    old_pages = [(*PAGES[0][:3], PAGES[0][3].replace("42", "40"))]
    old = report(pages=old_pages, claims=[claim(0, revision().before, old_pages)], changes=quiet)
    new = report(pages=PAGES[:1], claims=[claim(0, revision().after)], changes=quiet)
    runs = [
        old.replace(changes=Changes(previous_run_id=None, changed=False)),
        *[old] * 3,
        report("failed", searches=[search(0, "serper", "transport_error")]),
        new.replace(changes=quiet.replace(changed=True, items=[revision()])),
        new,
    ]
    return [
        run.replace(run_id=f"run-{week}", started_at=START + timedelta(weeks=week))
        for week, run in enumerate(runs)
    ]


def check_report():
    """A text with a heading, an uncited sentence and one sentence of each verdict."""
    pages = report(pages=PAGES).retrievals
    dead = retrieval(3, "https://old.example/skarvik", outcome="http_error", http_status=404)
    rows = [
        (
            "Skarvik can deliver 588 MW.",
            "supported",
            pages[0],
            "the quote bears it",
            "Together they can deliver 588 MW.",
        ),
        (
            "It has 45 turbines.",
            "contradicted",
            pages[0],
            "the source says 42",
            "The wind farm has 42 turbines.",
        ),
        ("Fishing groups welcomed it.", "not_found", pages[1], "no passage says this", None),
        ("It cost 2 billion euros.", "inaccessible", dead, "HTTP 404", None),
    ]
    sentences = [
        Sentence(text="Skarvik in brief", block=0, kind="heading"),
        Sentence(text="It is big.", block=1),
    ]
    statements = []
    for index, (text, verdict, page, reason, words) in enumerate(rows):
        found = {"retrieval_id": page.retrieval_id, "quote": words, "link": words and link(page.url, words)}
        cited = CheckedCitation(url=page.url, verdict=verdict, reason=reason, **found)
        statements.append(Statement(text=text, verdict=verdict, citations=[cited], sentence=len(sentences)))
        sentences.append(Sentence(text=text, block=1 + index // 2, urls=[page.url]))
    return CheckReport(
        run_id=RUN,
        started_at=START,
        finished_at=START,
        statements=statements,
        uncited=1,
        sentences=sentences,
        retrievals=[*pages[:2], dead],
        verifier="rules",
    )


def hostile_pages(text=HOSTILE):
    """Each kind of HTML page, with `text` wherever it can go."""
    run = hostile_report(text)
    cited = CheckedCitation(
        url=text, verdict="supported", reason=text, quote=text, link="javascript:alert(1)", context=[text]
    )
    audit = check_report().replace(
        statements=[Statement(text=text, verdict="supported", citations=[cited], sentence=0)],
        sentences=[Sentence(text=text, block=0)] * 2,
        gaps=run.gaps,
    )
    return {
        "report": render(run, "html"),
        "check": render_check(audit, "html"),
        "history": render_history(text, [run.replace(changes=None), run], "html"),
    }
