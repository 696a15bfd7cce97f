"""A sentence is followed under its own label, whatever stands under the others."""

import pytest

from tests.support.sources import source

ON, OFF, PRICE = "The default is on.", "The default is off.", "Price: $799"


def entries(title="Settings", **texts):
    return "\n".join([f"# {title}", *(f"## {label}\n{text}" for label, text in texts.items())])


@pytest.mark.parametrize("title", ["Settings", "All the settings"])
@pytest.mark.parametrize(
    ("after", "told"),
    [
        ({"autovacuum": ON, "fsync": OFF, "jit": ON}, [("revised", ON, OFF)]),
        ({"autovacuum": ON, "jit": ON}, [("withdrawn", ON, None)]),
        ({"autovacuum": OFF, "fsync": ON, "jit": OFF}, []),
        ({"fsync": ON, "jit": ON, "ssl": ON}, []),
        ({"autovacuum": ON, "fsync (boolean)": ON, "jit": ON}, []),
    ],
)
def test_the_same_sentence_under_several_terms(new_watch, title, after, told):
    watch = new_watch("What is the default of fsync?")
    watch.run(entries(autovacuum=ON, fsync=ON, jit=ON), quote=[f"fsync\n{ON}"])
    assert watch.run(entries(title, **after), quote=[]) == told
    assert [each.context[-1] for each in watch.changes.items] == ["fsync"] * len(told)


@pytest.mark.parametrize(
    ("after", "told"),
    [
        ({"512 GB": "Price: $749", "1 TB": PRICE}, [("revised", PRICE, "Price: $749")]),
        ({"512 GB": "Price: now just $749", "1 TB": PRICE}, [("revised", PRICE, "Price: now just $749")]),
        ({"1 TB": PRICE}, [("withdrawn", PRICE, None)]),
        ({"512 GB": PRICE, "1 TB": "Price: $949"}, []),
    ],
)
def test_another_card_may_take_on_its_price(new_watch, after, told):
    watch = new_watch("How much does the 512 GB model cost?")
    for number, cards in enumerate([{"512 GB": PRICE, "1 TB": "Price: $999"}, after]):
        text = entries("Phones", **cards)
        watch.bodies[source(text.replace("## ", "").replace("# ", "")).document.content_sha256] = (
            text.encode()
        )
        changes = watch.run(text, quote=[] if number else [PRICE])
    assert changes == told


@pytest.mark.parametrize(
    ("question", "own", "other"),
    [
        ("How much is the 512 GB model?", "512 GB", "2 TB"),
        ("What is the price of the Zephyr with 512 GB?", "512 GB", "256 GB"),
        ("What is the Kanda ferry ticket price for adults?", "Adults", "Students"),
        ("What is the price for adults?", "Adults", "Students"),
    ],
)
def test_a_new_card_disputes_nothing(new_watch, question, own, other):
    watch, title = new_watch(question), "Zephyr and Kanda ferry ticket"
    watch.run(entries(title, **{own: PRICE}), quote=[PRICE])
    assert watch.run(entries(title, **{own: PRICE, other: "Price: $499"}), quote=[PRICE]) == []
