"""A baseline that another converter's text set."""

import pytest

URL = "https://site0.example/page"
ROWS = "District: Arden; Unemployment rate: 4.1%\nDistrict: Harlow Vale; Unemployment rate: {}%"
RATE = "What is the unemployment rate in Harlow Vale?"
# The question, the old converter's text, the new one's, and the figure before and after a real change.
CASES = {
    "struck price": (
        "What is the entry fee?",
        "The entry fee is $40 $55.",
        "The entry fee is ${}.",
        "55",
        "60",
    ),
    "page break": (
        "What is the total length of the viaduct?",
        "The total length of the viaduct is now 12\n840 metres, after the works.",
        "The total length of the viaduct is now {} metres, after the works.",
        "840",
        "910",
    ),
    "rows run together": (RATE, "District Unemployment rate Arden 4.1% Harlow Vale 6.2%", ROWS, "6.2", "7.0"),
    "a row without headers": (RATE, "Harlow Vale 6.2%\nArden 4.1%", ROWS, "6.2", "7.0"),
}


@pytest.mark.parametrize(("question", "old", "new", "before", "after"), CASES.values(), ids=CASES)
@pytest.mark.parametrize("when", ["at once", "later"])
def test_it_is_quiet_until_the_page_changes(new_watch, question, old, new, before, after, when):
    watch, anew = new_watch(question), {URL: new.format(before)}
    was, now = (new.format(figure).split("\n")[-1] for figure in (before, after))
    watch.run(old, quote=old.split("\n")[:1])
    if when == "later":
        assert (
            watch.run(new.format(before) + "\nPrinted on recycled paper.", quote=[was], reconverted=anew)
            == []
        )
        anew = None
    assert watch.run(new.format(after), quote=[now], reconverted=anew) == [("revised", was, now)]


def test_a_quote_that_the_converter_now_leaves_out_is_not_withdrawn(new_watch):
    watch, text = new_watch("What is the entry fee?"), "Entry fee: $55\nBoats start at noon."
    watch.run(f"$40\n{text}")
    assert watch.run(f"{text}\nBring a flag.", reconverted={URL: text}) == []
    assert [claim.quote for claim in watch.baseline.claims] == ["Entry fee: $55"]


def test_a_sentence_keeps_its_place_among_its_twins_when_they_gain_labels(new_watch):
    watch, on = new_watch("What is the default of fsync?"), "The default is on."
    text = f"# jit\n{on}\n# fsync\n{on}\n# ssl\n{on}"
    watch.run(text.replace("# ", ""), quote=[f"fsync\n{on}"])
    changed = text.replace(f"fsync\n{on}", "fsync\nThe default is off.")
    assert watch.run(changed, quote=[], reconverted={URL: text}) == [("revised", on, "The default is off.")]


def test_an_outage_leaves_the_old_claim_as_it_was(new_watch):
    watch, text = new_watch("What is the entry fee?"), "The entry fee is $55."
    watch.run("Regatta\nThe entry fee is $40 $55.", quote=["The entry fee is $40 $55."])
    before = watch.baseline
    watch.run("Down for maintenance.", quote=[], reconverted={URL: text})
    assert (watch.changes.changed, watch.baseline.claims) == (False, before.claims)
    assert watch.run(text, reconverted={URL: text}) == []
