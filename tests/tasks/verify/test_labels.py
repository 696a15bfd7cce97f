"""A sentence is about the term, card, list or table that it stands under."""

import pytest

from citewatch.judge.support.premise import SourceSpan
from citewatch.models.answer import Claim
from citewatch.tasks.verify.audit import audit
from citewatch.tasks.verify.claims import verify_claim
from tests.support.sources import source
from tests.tasks.convert.reading import document, page


def read(title, html):
    made = document(page(f"<main><h1>{title}</h1>{html}</main>", f"<title>{title}</title>"))
    return source(made.text).replace(document=made)


def terms(*entries):
    return "<dl>" + "".join(f"<dt>{term}</dt><dd><p>{text}</p></dd>" for term, text in entries) + "</dl>"


MANUAL = read(
    "Server settings",
    terms(
        *(
            (f"cache_{letter}_size (integer)", "The default value is three pages.")
            for letter in "abcdefghijklmnopqrstuvwxyz"
        ),
        ("max_connections (integer)", "Limits how many clients are served. The default is 100 connections."),
        ("reserved_connections (integer)", "Keeps slots free. The default value is three connections."),
        ("fsync (boolean)", "Waits for the disk. It can be changed without a restart."),
        ("port (integer)", "Where to listen. It is read only at start."),
    ),
)
SHOP = read(
    "Corvid phone",
    "".join(
        f"<div class='card'><h3>{size}</h3><p>{price}</p><p>{note}</p></div>"
        for size, price, note in [
            ("256 GB", "$699", "It has 8 GB of memory."),
            ("512 GB", "$799", "It has 12 GB of memory."),
            ("1 TB", "$999", "It comes with a leather case."),
        ]
    ),
)
PLANS = read(
    "Acme plans",
    "<h2>Basic</h2><p>Storage is limited.</p><h2>Premium</h2><p>The plan includes phone support.</p>"
    "<h2>Regions</h2><p>These ports are closed in winter:</p><ul><li>Narvik<li>Kemi</ul>"
    + "".join(
        f"<table><caption>Fares in {year}</caption><tr><th>Ticket<th>Fare<tr><td>Adult<td>{fare}</table>"
        for year, fare in [(2023, "$4"), (2024, "$5")]
    ),
)
TRUE = [
    (MANUAL, "The default of max_connections is 100 connections.", "The default is 100 connections."),
    (
        MANUAL,
        "The default value of reserved_connections is three.",
        "The default value is three connections.",
    ),
    (MANUAL, "fsync can be changed without a restart.", "It can be changed without a restart."),
    (SHOP, "The 512 GB Corvid phone costs $799.", "$799"),
    (SHOP, "The 512GB phone has 12 GB of memory.", "It has 12 GB of memory."),
    (SHOP, "The 1 TB phone comes with a leather case.", "It comes with a leather case."),
    (PLANS, "The Premium plan includes phone support.", "The plan includes phone support."),
    (PLANS, "The adult fare in 2024 is $5.", "Ticket: Adult; Fare: $5"),
    (PLANS, "Kemi is closed in winter.", "Kemi"),
]
FALSE = [
    (
        MANUAL,
        "The default value of max_connections is three connections.",
        "The default value is three connections.",
    ),
    (MANUAL, "The port can be changed without a restart.", "It can be changed without a restart."),
    (SHOP, "The 512 GB Corvid phone costs $999.", "$999"),
    (SHOP, "The 512 GB phone has 8 GB of memory.", "It has 8 GB of memory."),
    (SHOP, "The 512 GB phone has 512 GB of memory.", "It has 12 GB of memory."),
    (SHOP, "The 512 GB phone comes with a leather case.", "It comes with a leather case."),
    (
        SHOP,
        "The 512 GB phone costs $999, and the 1 TB phone costs $799.",
        "$799\nIt has 12 GB of memory.\n1 TB\n$999",
    ),
    (PLANS, "The Basic plan includes phone support.", "The plan includes phone support."),
    (PLANS, "The adult fare in 2023 is $5.", "Ticket: Adult; Fare: $5"),
]


def quoting(page, claim, quote, verifier):
    start = page.document.text.index(quote)
    return verify_claim(claim, "", [SourceSpan(page, start, start + len(quote))], verifier)


@pytest.mark.parametrize(("page", "claim", "quote"), TRUE, ids=[claim for _, claim, _ in TRUE])
def test_a_subject_that_only_the_label_names_is_supported(verifier, page, claim, quote):
    outcome = quoting(page, claim, quote, verifier)
    assert isinstance(outcome, Claim), outcome.reason
    checked = audit(claim, page, verifier).citation
    assert checked.verdict == "supported", checked.reason
    assert quote in checked.quote
    assert checked.context == outcome.citations[0].context


@pytest.mark.parametrize(("page", "claim", "quote"), FALSE, ids=[claim for _, claim, _ in FALSE])
def test_what_stands_under_another_label_is_no_support(verifier, page, claim, quote):
    assert not isinstance(quoting(page, claim, quote, verifier), Claim)
    assert audit(claim, page, verifier).citation.verdict != "supported"


def test_the_reason_names_both_labels_and_check_finds_the_right_figure(rules):
    _, claim, quote = FALSE[0]
    assert quoting(MANUAL, claim, quote, rules).reason == (
        "The source says this under “reserved_connections (integer)”, and not under “max_connections (integer)”."
    )
    checked = audit(claim, MANUAL, rules).citation
    assert (checked.verdict, checked.quote) == ("contradicted", "The default is 100 connections.")
    assert checked.context[-1] == "max_connections (integer)"


def test_a_heading_that_is_only_a_word_of_the_claim_takes_nothing_away(verifier):
    story = read(
        "Aster Bridge",
        "<h2>History</h2><p>The city paid $4 million for the bridge.</p><h2>City</h2><p>It lies to the north.</p>",
    )
    assert (
        audit("The city paid $4 million for the Aster Bridge.", story, verifier).citation.verdict
        == "supported"
    )


SETTINGS = read(
    "20.3. Connections and Authentication",
    "<h2>Connection Settings</h2>"
    + terms(
        (
            "listen_addresses (string)",
            "Specifies the addresses on which the server is to listen for connections from clients. If the list "
            "is empty, the server does not listen on any interface at all, and only sockets can be used to "
            "connect to it. The default allows only local connections to be made.",
        ),
        ("port (integer)", "The TCP port the server listens on; 5432 by default."),
        ("reserved_connections (integer)", "Keeps slots free for connections by PostgreSQL superusers."),
    )
    + "<h2>SSL</h2>"
    + terms(
        ("ssl_ciphers (string)", "Lists the cipher suites that may be used. See the OpenSSL package."),
        ("ssl_ecdh_curve (string)", "Names the curve for the key exchange. It can only be set at start."),
        ("ssl_key_file (string)", "Names the file with the private key. Relative paths start at the data."),
        ("ssl_crl_file (string)", "Names the file with the revoked certificates. The default is empty."),
        ("ssl_cert_file (string)", "Names the file with the certificate. It is read again at each reload."),
        ("ssl_ca_file (string)", "Names the file with the authorities. Without it, no client is verified."),
        ("ssl_prefer_server_ciphers (boolean)", "Old versions of PostgreSQL do not have this setting."),
    ),
)


@pytest.mark.heavy
@pytest.mark.parametrize("verifier", ["auto"], indirect=True)
@pytest.mark.parametrize(
    ("claim", "is_true"),
    [
        ("PostgreSQL listens on TCP port 5432.", True),
        ("PostgreSQL listens on TCP port 5433.", False),
        ("MySQL listens on TCP port 5432.", False),
        ("OpenSSL listens on TCP port 5432.", False),
    ],
)
def test_a_manual_need_not_name_its_program_beside_each_fact(verifier, claim, is_true):
    assert (audit(claim, SETTINGS, verifier).citation.verdict == "supported") == is_true
    assert isinstance(quoting(SETTINGS, claim, "5432 by default", verifier), Claim) == is_true
