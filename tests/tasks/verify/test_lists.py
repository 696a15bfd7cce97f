"""An item of a list is judged, and quoted, with the line that introduces it."""

import pytest

from citewatch.judge.support.premise import SourceSpan
from citewatch.models.answer import Claim, Rejected
from citewatch.tasks.answer.extent import completed
from citewatch.tasks.answer.quotes import quote_at
from citewatch.tasks.verify.audit import audit
from citewatch.tasks.verify.claims import verify_claim
from citewatch.text.lists import item_at
from tests.support.sources import source
from tests.tasks.convert.reading import document, page


def read(made):
    return source(made.text).replace(document=made)


def span(cited, words):
    start = cited.document.text.index(words)
    return SourceSpan(cited, start, start + len(words))


OPENING, ONE, TWO = "The Carrier shall not:", "sublet the trucks;", "open any sealed crate."
AFTER = "The Carrier may park outdoors."
CONTRACTS = {
    "word": source(f"4.1 {OPENING}\n(a) {ONE}\n(b) {TWO}\n4.2 {AFTER}"),
    "pdf": source(f"4.1{OPENING}\n(a){ONE}\n(b){TWO}\n4.2{AFTER}"),
    "unnumbered": source(f"{OPENING}\n{ONE}\n{TWO}\n{AFTER}"),
    "one line": source(f"{OPENING} (a) {ONE} (b) {TWO}\n{AFTER}"),
    "nested": source(
        f"4.1 {OPENING}\n(a) while on the road:\n(i) {ONE}\n(ii) smoke;\n(b) {TWO}\n4.2 {AFTER}"
    ),
    "html": read(
        document(page(f"<main><ol><li>{OPENING}<ol><li>{ONE}<li>{TWO}</ol><li>{AFTER}</ol></main>"))
    ),
    "markdown": read(
        document(f"{OPENING}\n\n- Sublet the trucks.\n- Open any sealed crate.\n\n{AFTER}", "text/markdown")
    ),
}
each_contract = pytest.mark.parametrize("contract", CONTRACTS.values(), ids=CONTRACTS)


@each_contract
@pytest.mark.parametrize("act", ["sublet the trucks", "open any sealed crate"])
def test_what_is_forbidden_is_not_allowed(rules, contract, act):
    citation = audit(f"The Carrier may {act}.", contract, rules).citation
    assert citation.verdict == "contradicted"
    assert OPENING in citation.quote


@each_contract
def test_the_list_ends(rules, contract):
    citation = audit(AFTER, contract, rules).citation
    assert citation.verdict == "supported"
    assert OPENING not in citation.quote


@each_contract
def test_a_models_claim_is_quoted_from_the_introduction(rules, contract):
    quote = [span(contract, "any sealed crate")]
    assert isinstance(verify_claim("Open any sealed crate.", "", quote, rules), Rejected)
    claim = verify_claim("The Carrier shall not open any sealed crate.", "", quote, rules)
    assert isinstance(claim, Claim)
    assert OPENING in claim.citations[0].quote


@pytest.mark.parametrize("name", ["word", "pdf", "unnumbered", "nested"])
def test_an_answer_never_shows_the_item_bare(name):
    quote = quote_at(*span(CONTRACTS[name], TWO), score=1.0)
    assert OPENING in completed(quote, "fact").text


@pytest.mark.parametrize(
    "markers", [("(1) ", "(2) "), ("一　", "二　"), ("①", "②"), ("・", "・"), ("ア　", "イ　")]
)
def test_japanese(rules, markers):
    opening = "乙は、次の各号に掲げる行為をしてはならない。"
    contract = source(
        f"{opening}\n{markers[0]}車両を転貸すること\n{markers[1]}貨物を開封すること\n2 乙は、屋外に駐車できる。"
    )
    allowed = audit("乙は貨物を開封することができる。", contract, rules).citation
    assert (allowed.verdict, allowed.quote[: len(opening)]) == ("contradicted", opening)
    assert audit("乙は貨物を開封してはならない。", contract, rules).citation.verdict == "supported"
    assert audit("乙は、屋外に駐車できる。", contract, rules).citation.verdict == "supported"


@pytest.mark.parametrize(
    ("opening", "is_denied"),
    [
        ("Neither party shall:", True),
        ("The Carrier shall not, without consent:", True),
        ("Unless agreed, no driver may:", True),
        ("The following acts are prohibited.", True),
        ("The Carrier may, without consent:", False),
        ("If the depot is not open, the Carrier shall:", False),
        ("Its duties include, but are not limited to:", False),
        ("Do not leave until you:", False),
    ],
)
def test_only_a_denial_of_the_items_counts(opening, is_denied):
    made = source(f"{opening}\n(a) {TWO}").document
    assert item_at(made, made.text.index(TWO)).is_denied == is_denied


@pytest.mark.parametrize(
    ("item", "act"),
    [
        ("remove the seals", "remove the seals"),
        ("carry goods that are not insured", "carry goods that are not insured"),
        ("sublet the trucks", "sublet the trucks without consent"),
    ],
)
def test_another_denial_is_not_the_introductions(rules, item, act):
    contract = source(f"{OPENING}\n(a) smoke;\n(b) {item}.")
    assert audit(f"The Carrier may {act}.", contract, rules).citation.verdict == "contradicted"
    assert audit(f"The Carrier shall not {item}.", contract, rules).citation.verdict == "supported"
