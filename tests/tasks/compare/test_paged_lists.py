import pytest

from tests.support.paged import NAMES, SUPPLIERS, converted, supplier_pages

TOWNS = dict(zip(NAMES, ["Leeds", "York", "Leeds", "Hull", "York", "Leeds"], strict=True))


def told(watch, names, read=None, **options):
    pages = list(supplier_pages(names, **options).items())[:read]
    return watch.run(*converted(dict(pages)))


@pytest.mark.parametrize(
    ("after", "changes"),
    [
        (["Abbot Printing", *NAMES], [("added", None, "Abbot Printing")]),
        (NAMES[1:], [("withdrawn", "Birch Paving", None)]),
        (NAMES[::-1], []),
        (NAMES[:3], [("withdrawn", name, None) for name in NAMES[3:]]),
    ],
)
def test_an_item_that_moves_to_another_page_has_not_changed(new_watch, after, changes):
    watch = new_watch(SUPPLIERS)
    told(watch, NAMES)
    assert told(watch, after) == changes
    assert [answer.items for answer in watch.changes.answers] == [len(after)]
    assert told(watch, after) == []


@pytest.mark.parametrize(
    ("after", "changes"),
    [
        (["Abbot Printing", *NAMES], [("added", None, "Abbot Printing")]),
        (NAMES[1:], [("withdrawn", "Birch Paving", None)]),
    ],
)
def test_nor_has_one_that_crosses_to_a_page_that_is_not_read(new_watch, after, changes):
    watch = new_watch(SUPPLIERS)
    told(watch, NAMES, read=1)
    assert told(watch, after, read=1) == changes


def test_a_page_that_is_down_withdraws_nothing(new_watch):
    watch = new_watch(SUPPLIERS)
    told(watch, NAMES)
    assert told(watch, NAMES, read=1) == [("unreachable", "Elm Catering", None)]
    assert told(watch, NAMES) == []


def test_a_row_that_changes_as_it_moves_is_revised(new_watch):
    watch, moved = new_watch(SUPPLIERS), {"Abbot Printing": "Hull"} | TOWNS | {"Dray Haulage": "Bath"}
    told(watch, NAMES, cells=TOWNS)
    assert sorted(told(watch, list(moved), cells=moved)) == [
        ("added", None, "Supplier: Abbot Printing; Town: Hull"),
        ("revised", "Supplier: Dray Haulage; Town: Leeds", "Supplier: Dray Haulage; Town: Bath"),
    ]
