import pytest

from citewatch.judge.owner import is_owner
from citewatch.judge.sections import sections_by_page
from citewatch.judge.subject import About
from citewatch.models.base import now
from citewatch.models.document import Source
from citewatch.models.parts import Body
from citewatch.models.retrieval import Retrieval
from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.converter import convert
from citewatch.text.subject import subject_in


def page(*lines, url="https://example.org/a", title=""):
    html = f"<title>{title}</title>" + "".join(f"<p>{line}</p>" for line in lines)
    body = Body(data=html.encode(), content_type="text/html; charset=utf-8", url=url)
    retrieval = Retrieval(retrieval_id=url, requested_url=url, retrieved_at=now(), outcome="ok")
    return Source(candidate_id=url, retrieval=retrieval, document=convert(body, ConvertSettings()).document)


def filing(name, *lines, url="https://example.org/a"):
    cover = ["SECURITIES AND EXCHANGE COMMISSION", "FORM 10-K", "For the fiscal year ended June 30, 2024"]
    listing = "Common Stock, no par value; XYZ; New York Stock Exchange"
    return page(*cover, name, "(Exact name of registrant)", listing, *lines, url=url)


@pytest.mark.parametrize(
    ("name", "subject"),
    [
        ("Coca-Cola", "COCA COLA CO"),
        ("Coca Cola", "The Coca-Cola Company"),
        ("P&G", "THE PROCTER &amp; GAMBLE COMPANY"),
        ("Procter and Gamble", "THE PROCTER &amp; GAMBLE COMPANY"),
        ("JnJ", "Johnson &amp; Johnson"),
        ("Meta", "Meta Platforms, Inc."),
        ("XYZ", "Northwind Inc."),
        ("3M", "3M COMPANY"),
        ("Amex", "American Express Company"),
        ("トヨタ", "トヨタ自動車株式会社"),
    ],
)
def test_an_owner_goes_by_many_names(name, subject):
    assert is_owner(name, filing(subject))


@pytest.mark.parametrize(
    "name",
    ["Contoso", "Revenue", "Annual", "Form", "2024", "American", "American Airlines", "Express", "Company"],
)
def test_other_words_of_a_report_are_not_its_owner(name):
    source = filing("American Express Company", "Contoso is a rival.", url="file:///annual-revenue-2024.html")
    assert not is_owner(name, source)


def test_without_a_cover_the_title_or_the_files_name_tells():
    source = page(
        "Seats cost $5.", title="Revenue of plans | Northwind beats Contoso", url="file:///BESTBUY_2023.html"
    )
    names = ["Northwind", "Best Buy", "Contoso", "Revenue"]
    assert [name for name in names if is_owner(name, source)] == ["Northwind", "Best Buy"]


def test_another_companys_report_has_a_say_only_if_the_named_one_has_none():
    own = filing("Northwind Inc.", "Our backlog was $4 billion.", url="https://example.org/own")
    other = filing(
        "Contoso Corp.", "With Northwind, our backlog was $9 billion.", url="https://example.org/other"
    )
    news = page("The backlog of Northwind grew.", url="https://example.org/news")
    subject = subject_in("What was the backlog of Northwind?")
    found = sections_by_page(subject, [own, other, news])
    assert list(found) == [own.candidate_id, news.candidate_id]
    assert found[own.candidate_id].spans == own.document.spans
    assert list(sections_by_page(subject, [other])) == [other.candidate_id]


@pytest.mark.parametrize(
    ("sentence", "is_its_own"),
    [
        ("The Company had 900 employees.", True),
        ("We had 900 employees.", True),
        ("Contoso Foods had 900 employees.", False),
    ],
)
def test_a_report_speaks_of_its_owner_without_naming_it(sentence, is_its_own):
    source = filing("Procter &amp; Gamble Co.", "Soap sells well. " * 90, sentence)
    start = source.document.text.index(sentence)
    about = About(subject_in("How many employees did XYZ have?"), source)
    assert any(about.signs(start, start + len(sentence)).values()) != is_its_own
