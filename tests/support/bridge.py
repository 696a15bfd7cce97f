"""Pages about one made-up bridge, for tests of whole runs."""

from tests.support.web import article

QUESTION = "How long is the Varde Bridge?"
FILLER = (
    "Walkers and cyclists cross free of charge, on a path that runs beside the southern lanes of the road."
)


def length(metres="1,210"):
    return f"The Varde Bridge is {metres} metres long."


def bridge_page(metres="1,210", *more):
    return article(
        "Varde Bridge", f"{length(metres)} It carries four lanes of traffic over the strait.", FILLER, *more
    )


def page_that_links_to(path):
    """It is on the subject, and leaves the answer to another."""
    page = article(
        "Varde Bridge walks", "The Varde Bridge is a fine place for a long walk in summer.", FILLER
    )
    return page.replace(
        "</article>", f'<p>See <a href="{path}">how long the Varde Bridge is</a>.</p></article>'
    )


def other_page(number=0):
    return article(
        f"Baking notes {number}",
        f"Rye dough number {number} needs a slow rise in a cool room, and a hot oven with plenty of steam.",
        "Let the loaf rest for a day before you slice it, since the crumb stays wet until it has set.",
    )


def quotes(report):
    return [citation.quote for claim in report.claims for citation in claim.citations]
