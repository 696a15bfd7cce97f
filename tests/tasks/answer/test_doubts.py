import pytest

from citewatch.report.wording import LIKELY, SURE
from citewatch.tasks.answer.quotes import quote_at, quotes_in
from citewatch.tasks.answer.short import without_note_mark
from citewatch.text.facts import read_values
from citewatch.text.languages import language_of

TOLLS = """<h2>Tolls</h2><table><tr><th>Vehicle<th>Weekday toll<th>Weekend toll<tr><td>Motorcycle<td>$4<td>$4
<tr><td>Car<td>$4<td>$6<sup>a</sup><tr><td>Van<td>$9<td>$9</table>"""
TERMS = """<h2>Trade terms</h2><table><tr><th>Minimum order<td>4,750 units<tr><th>{}<td>{}</table>
<p>The lead time of Selby Castings is 40 days.</p>"""


@pytest.mark.parametrize(("vehicle", "toll"), [("van", "$9"), ("car", "$6")])
def test_the_row_that_is_named_answers_without_its_note_mark(ask, page, vehicle, toll):
    found = ask(f"What is the weekend toll for a {vehicle}?", page("Harlow Viaduct", TOLLS))
    assert found.answers[0].text == toll


@pytest.mark.parametrize(
    ("text", "language"),
    [("Van", "english"), ("Vehicle: Van; Toll: $9", "english"), ("Prijs van kaas", "dutch")],
)
def test_a_cell_that_spells_a_function_word_shows_no_language(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("written", "short", "amount"),
    [
        ("$300^2", "$300", 300),
        ("$6^a", "$6", 6),
        ("412 metres^b", "412 metres", 412),
        ("$19^99", "$19^99", 19.99),
        ("2^10", "2^10", 1024),
        ("10^6", "10^6", 1e6),
        ("3 × 10^8", "3 × 10^8", 3e8),
        ("1,200^1", "1,200^1", 1200),
    ],
)
def test_what_is_raised_is_a_power_or_cents_or_a_note_mark(written, short, amount):
    assert without_note_mark(written) == short
    assert [value.amount for value in read_values(written)] == [pytest.approx(amount)]


def test_an_answer_is_not_sure_beside_a_field_with_another_value(ask, page):
    source = page("Selby Castings", TERMS.format("Lead time", "23 days"))
    found = ask("What is the lead time of Selby Castings?", source)
    assert found.answers[0].confidence < SURE
    assert all(any(days in claim.text for claim in found.claims) for days in ("23 days", "40 days"))
    assert not found.conflicts


@pytest.mark.parametrize("field", [("Lead time", "40 days"), ("Sample lead time", "23 days")])
def test_a_field_that_agrees_or_is_of_something_else_casts_no_doubt(ask, page, field):
    found = ask("What is the lead time of Selby Castings?", page("Selby Castings", TERMS.format(*field)))
    assert (found.answers[0].text, found.answers[0].confidence >= SURE) == ("40 days", True)


def test_a_limit_does_not_pass_for_the_default_that_stands_beside_it(ask, page):
    text = """<h2>Maximum number of columns</h2><p>The default setting is 250 columns.</p>
    <p>The maximum number of columns in a table is 900 columns.</p>"""
    found = ask("What is the default maximum number of columns in a table?", page("Limits", text))
    assert any("250" in claim.text for claim in found.claims)
    assert "250" in found.answers[0].text or found.answers[0].confidence < LIKELY


def test_the_title_of_a_box_is_no_quote(page):
    source = page("Manual", "<p>Set the mask to 0002.</p><p>[Tip]: Tip</p>")
    passage = quote_at(source, 0, len(source.document.text), score=0.0).passage
    assert [quote.text for quote in quotes_in(source, passage)] == ["Set the mask to 0002."]
