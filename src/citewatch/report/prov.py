"""A report as W3C PROV-JSON: claim, quote, passage, retrieval, candidate, capture, and who made each."""

from collections import defaultdict
from datetime import date
from urllib.parse import quote

from citewatch.models.answer import Claim, PartAnswer
from citewatch.models.base import Record
from citewatch.models.parts import LABEL_SEPARATOR
from citewatch.models.report import Report
from citewatch.models.retrieval import Retrieval
from citewatch.models.search import Candidate, Search
from citewatch.report.escape import plain
from citewatch.report.sources import shown_answers
from citewatch.report.wording import sure_word

_PRODUCT = "cw:citewatch"
_MODEL = "run:model"
_RUN = "run:research"
_ANSWERING = "run:answer"
_ENDS = {
    "used": ("activity", "entity"),
    "wasGeneratedBy": ("entity", "activity"),
    "wasDerivedFrom": ("generatedEntity", "usedEntity"),
    "wasAssociatedWith": ("activity", "agent"),
    "wasInformedBy": ("informed", "informant"),
}


def provenance(report: Report) -> dict[str, object]:
    graph = _Graph()
    graph.node("agent", _PRODUCT, "prov:SoftwareAgent")
    times = {"prov:startTime": report.started_at, "prov:endTime": report.finished_at}
    run = _fields(report, "run_id", "question", "status", "as_of")
    graph.node("activity", _RUN, "cw:Research", times | run)
    graph.link("wasAssociatedWith", _RUN, _PRODUCT)
    graph.step(_ANSWERING, "cw:Answering", _PRODUCT)
    for index, answer in enumerate(shown_answers(report)):
        _answer(graph, index, answer, sure_word(answer, report))
    for index, nearest in enumerate(report.nearest):
        name, place = _name("nearest", index), _fields(nearest, "start", "end")
        place["cw:context"] = LABEL_SEPARATOR.join(nearest.context) or None
        graph.node("entity", name, "cw:NearestText", {"prov:value": nearest.text, **place})
        graph.link("wasDerivedFrom", name, _name("retrieval", nearest.retrieval_id), "prov:Quotation")
    for search in report.searches:
        _search(graph, search)
    for retrieval in report.retrievals:
        _retrieval(graph, retrieval)
    for candidate in report.candidates:
        _candidate(graph, candidate)
    for passage in report.passages:
        name = _name("passage", passage.passage_id)
        place = _fields(passage, "start", "end", "page", "heading", "score")
        graph.node("entity", name, "cw:Passage", {"prov:value": passage.text, **place})
        graph.link("wasDerivedFrom", name, _name("retrieval", passage.retrieval_id))
    for index, claim in enumerate(report.claims):
        _claim(graph, index, claim)
    _looks(graph, report)
    for index, conflict in enumerate(report.conflicts):
        dispute = _fields(conflict, "topic") | {"cw:answers": conflict.answers or None}
        graph.node("entity", _name("conflict", index), "cw:Conflict", dispute)
        for side in conflict.claims:
            graph.link("wasDerivedFrom", _name("conflict", index), _name("claim", side))
    prefixes = {"cw": "urn:citewatch:", "run": f"urn:citewatch:run:{quote(report.run_id, safe='')}:"}
    return {"prefix": prefixes, **graph.records}


class _Graph:
    def __init__(self) -> None:
        self.records: defaultdict[str, dict[str, object]] = defaultdict(dict)

    def node(self, kind: str, name: str, type_: str, attributes: dict[str, object] | None = None) -> None:
        values = {key: _literal(value) for key, value in (attributes or {}).items() if value is not None}
        self.records[kind][name] = {"prov:type": _qualified(type_), **values}

    def link(self, relation: str, subject: str, object_: str, type_: str | None = None) -> None:
        first, second = _ENDS[relation]
        typed = {"prov:type": _qualified(type_)} if type_ else {}
        links = self.records[relation]
        links[f"_:{relation}{len(links)}"] = {f"prov:{first}": subject, f"prov:{second}": object_, **typed}

    def step(self, name: str, type_: str, agent: str, attributes: dict[str, object] | None = None) -> None:
        self.node("activity", name, type_, attributes)
        self.link("wasAssociatedWith", name, agent)
        self.link("wasInformedBy", name, _RUN)


def _search(graph: _Graph, search: Search) -> None:
    engine, step = _name("engine", search.engine), _name("search", search.search_id)
    capture = _name("capture", search.search_id)
    graph.node("agent", engine, "prov:SoftwareAgent", {"prov:label": search.engine})
    graph.step(step, "cw:Search", engine, _fields(search, "query", "cached", "led_by"))
    ending = _fields(search, "request", "state", "http_status", "task_id", "detail")
    graph.node("entity", capture, "cw:Capture", ending)
    graph.link("wasGeneratedBy", capture, step)


def _retrieval(graph: _Graph, retrieval: Retrieval) -> None:
    name, step = _name("retrieval", retrieval.retrieval_id), _name("fetch", retrieval.retrieval_id)
    graph.step(step, "cw:Fetch", _PRODUCT, _fields(retrieval, "requested_url", "redirects", "cache"))
    page = _fields(retrieval, "title", "published_at", "retrieved_at", "media_type", "content_sha256")
    ending = _fields(retrieval, "outcome", "http_status", "detail")
    graph.node("entity", name, "cw:Retrieval", {"prov:location": retrieval.url, **page, **ending})
    graph.link("wasGeneratedBy", name, step)


def _candidate(graph: _Graph, candidate: Candidate) -> None:
    name = _name("candidate", candidate.candidate_id)
    lead = _fields(candidate, "url", "title", "position", "found_via", "selection_reason")
    state = _fields(candidate, "review_state", "exclusion_reason", "evidence_state")
    graph.node("entity", name, "cw:Candidate", lead | state)
    if candidate.search_id:
        graph.link("wasDerivedFrom", name, _name("capture", candidate.search_id))
    if candidate.led_by:
        graph.link("wasDerivedFrom", name, _name("candidate", candidate.led_by))
    if candidate.retrieval_id:
        graph.link("used", _name("fetch", candidate.retrieval_id), name)
        graph.link("wasDerivedFrom", _name("retrieval", candidate.retrieval_id), name)
    if candidate.retrieval_id and candidate.reviewed_by:
        reviewer, step = _name("reviewer", candidate.reviewed_by), _name("review", candidate.candidate_id)
        graph.node("agent", reviewer, "cw:Reviewer", {"prov:label": candidate.reviewed_by})
        decision = _fields(candidate, "review_state", "review_reason", "reviewed_at")
        graph.step(step, "cw:Review", reviewer, decision)
        graph.link("used", step, _name("retrieval", candidate.retrieval_id))
        graph.link("wasInformedBy", _ANSWERING, step)


def _answer(graph: _Graph, index: int, answer: PartAnswer, sure: str) -> None:
    name, told = _name("answer", index), _fields(answer, "question", "confidence", "sources", "complete")
    told["cw:sure"] = sure
    graph.node("entity", name, "cw:Answer", {"prov:value": answer.text, **told})
    graph.link("wasGeneratedBy", name, _ANSWERING)
    for claim in answer.claims:
        graph.link("wasDerivedFrom", name, _name("claim", claim))


def _claim(graph: _Graph, index: int, claim: Claim) -> None:
    name = _name("claim", index)
    graph.node("entity", name, "cw:Claim", {"prov:value": claim.text, **_fields(claim, "scope", "kind")})
    if claim.premises:
        _working(graph, index, claim)
        return
    graph.link("wasGeneratedBy", name, _ANSWERING)
    for number, citation in enumerate(claim.citations):
        quoted, passage = _name("quote", f"{index}-{number}"), _name("passage", citation.passage_id)
        place = _fields(citation, "start", "end", "link")
        place["cw:context"] = LABEL_SEPARATOR.join(citation.context) or None
        graph.node("entity", quoted, "cw:Quote", {"prov:value": citation.quote, **place})
        graph.link("wasDerivedFrom", quoted, passage, "prov:Quotation")
        graph.link("wasDerivedFrom", name, quoted)
        graph.link("wasDerivedFrom", name, passage)
        graph.link("used", _ANSWERING, passage)


def _looks(graph: _Graph, report: Report) -> None:
    for index, step in enumerate(report.steps):
        graph.step(_name("look", index), "cw:Look", _MODEL, _fields(step, "tool", "text"))
        graph.link("wasInformedBy", _ANSWERING, _name("look", index))
        if step.retrieval_id:
            graph.link("used", _name("look", index), _name("retrieval", step.retrieval_id))
    if report.steps or any(claim.kind == "concluded" for claim in report.claims):
        graph.node("agent", _MODEL, "prov:SoftwareAgent", {"prov:label": "language model"})


def _working(graph: _Graph, index: int, claim: Claim) -> None:
    """It leads to its quotes through its premises."""
    name, step, calculation = _name("claim", index), _name("working", index), claim.calculation
    if calculation:
        graph.step(step, "cw:Calculation", _PRODUCT, _fields(calculation, "formula", "result"))
    else:
        graph.step(step, "cw:Conclusion", _MODEL)
    graph.link("wasGeneratedBy", name, step)
    graph.link("wasInformedBy", _ANSWERING, step)
    for number, given in enumerate(calculation.inputs if calculation else []):
        entity = _name("input", f"{index}-{number}")
        graph.node(
            "entity", entity, "cw:Input", {"prov:value": given.number, **_fields(given, "name", "unit")}
        )
        graph.link("used", step, entity)
        graph.link("wasDerivedFrom", entity, _name("claim", given.claim))
    for premise in claim.premises:
        graph.link("used", step, _name("claim", premise))
        graph.link("wasDerivedFrom", name, _name("claim", premise))


def _name(kind: str, key: str | int) -> str:
    return f"run:{kind}/{quote(str(key), safe='')}"


def _fields(record: Record, *names: str) -> dict[str, object]:
    return {f"cw:{name}": getattr(record, name) for name in names}


def _qualified(name: str) -> dict[str, str]:
    return {"$": name, "type": "xsd:QName"}


def _literal(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    # PROV-JSON would read an engine's object as a typed literal, and its list as several values.
    return value if isinstance(value, str | int | float) else plain(value)
