import pytest

from tests.tasks.convert.reading import PROSE, document


@pytest.mark.parametrize(
    ("banner", "is_old"),
    [
        ("This document is for an old version of Kestrel (1.2) that is no longer supported.", True),
        ("You are reading the 2.0 development docs.", True),
        (
            "This document describes the current stable version of Kestrel (5.2). For development docs, go here.",
            False,
        ),
    ],
)
def test_a_banner_calls_its_page_old_only_in_the_sentence_about_that_page(banner, is_old):
    html = f"<html><body><div><p>{banner}</p></div><main><h1>Limits</h1><p>{' '.join(PROSE)}</p></main></body></html>"
    edition = document(html.encode(), "text/html").edition
    assert bool(edition and edition.is_old) == is_old
