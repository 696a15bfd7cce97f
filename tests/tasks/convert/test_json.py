import json

import pytest

from tests.tasks.convert.reading import conversion, document, lines


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"plans": [{"name": "Basic", "price": 5}]}', ["plans[0] — name: Basic; price: 5"]),
        ('{"a": {"b": {"c": true, "d": null}}}', ["a.b — c: true; d: null"]),
        ('{"version": 1.10, "id": 12345678901234567890123}', ["version: 1.10; id: 12345678901234567890123"]),
        ('{"tags": ["a", "b"], "none": []}', ["tags: a, b; none: []"]),
        ('{"n": 1}\r\n{"n": 2}\r\n', ["item[0] — n: 1", "item[1] — n: 2"]),
        (r'{"t": "a\ud83d\u0000b\nc"}', ["t: ab c"]),
        (
            '[{"name": "Pro", "limits": {"seats": 9}}]',
            ["item[0] — name: Pro", "item[0] (Pro).limits — seats: 9"],
        ),
    ],
)
def test_each_value_stands_with_its_path(text, expected):
    assert lines(text, "application/json") == expected


def test_a_long_record_repeats_its_name():
    record = {"name": "Pro", **{f"field{number}": "x" * 50 for number in range(30)}}
    found = lines(json.dumps({"plans": [record]}), "application/json")
    assert len(found) > 1
    assert all(line.startswith("plans[0]") and "Pro" in line for line in found)


@pytest.mark.parametrize(("text", "cause"), [('{"a": 1,\n"b": }', "line 2"), ("[" * 100_000, "nested")])
def test_bad_json_names_its_fault(text, cause):
    result = conversion(text, "application/json")
    assert result.outcome == "unreadable"
    assert cause in result.detail


@pytest.mark.parametrize(
    ("paging", "following"),
    [
        ('"next": "/items?page=2"', "/items?page=2"),
        ('"_links": {"next": {"href": "https://example.org/2"}}', "https://example.org/2"),
        ('"has_more": true', ""),
        ('"has_more": false, "next": null', None),
        ('"next": "3.1.0-beta"', None),
    ],
)
def test_what_an_api_says_of_its_next_page_is_kept(paging, following):
    pager = document(f'{{"items": [{{"name": "Oriel"}}], {paging}}}', "application/json").pager
    assert (pager and pager.next) == following
