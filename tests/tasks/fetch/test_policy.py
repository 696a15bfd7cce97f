"""The policy alone: nothing here connects."""

from ipaddress import IPv4Address, IPv6Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citewatch.settings.fetch import FetchSettings
from citewatch.tasks.fetch.policy import Policy

DEFAULT = Policy(FetchSettings())
PRIVATE_V4 = st.one_of(
    st.ip_addresses(network=network)
    for network in (
        *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16"),
        *("172.16.0.0/12", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/4", "240.0.0.0/4"),
    )
)


def spellings(ip):
    a, b, c, d = ip.packed
    number = int(ip)
    return [
        *(str(ip), f"{ip}.", str(number), hex(number), f"0{number:o}"),
        *(f"0{a:o}.0x{b:x}.{c}.{d}", f"{a}.{number & 0xFFFFFF}", f"{a}.{b}.{number & 0xFFFF}"),
        "".join(f"%{ord(char):02x}" for char in str(ip)),
        str(ip).translate(str.maketrans("0123456789.", "０１２３４５６７８９。")),
        *(f"[::ffff:{ip}]", f"[64:ff9b::{ip}]", f"[{IPv6Address(0x2002 << 112 | number << 80)}]"),
    ]


@given(PRIVATE_V4)
def test_no_spelling_of_a_private_address_passes(ip):
    for host in [*spellings(ip), f"[::{ip}]", f"[::ffff:0:{ip}]", f"[64:ff9b:1::{ip}]"]:
        assert "allow_networks" in DEFAULT.refusal([f"http://{host}:8080/"], []).detail, host


@given(st.ip_addresses(network="8.0.0.0/7"))
def test_every_spelling_of_a_public_address_passes(ip):
    assert DEFAULT.refusal([f"https://{host}/" for host in spellings(ip)], [str(ip)]) is None


@given(st.ip_addresses(v=4) | st.ip_addresses(network="2000::/3") | st.ip_addresses(network="fc00::/6"))
def test_what_passes_is_global_to_the_standard_library_too(ip):
    if DEFAULT.refusal([], [str(ip)]) is None:
        assert (ip if isinstance(ip, IPv4Address) else ip.sixtofour or ip).is_global
        assert not ip.is_multicast


@given(st.text() | st.text("htps:/\\@[]:.%#?01xf\t\ud800").map("http://".__add__))
def test_no_input_raises_and_each_refusal_is_printable(text):
    for refusal in (DEFAULT.refusal([text], []), DEFAULT.refusal([], [text])):
        assert refusal is None or refusal.detail.isprintable()


@pytest.mark.parametrize(
    "address", ["::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff02::1", "2001::1", "2001:db8::1", "x"]
)
def test_special_ipv6_is_refused(address):
    assert DEFAULT.refusal([], ["2606:4700::1"]) is None
    assert DEFAULT.refusal([], ["2606:4700::1", address])


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("file:///notes.txt", "Only http and https"),
        ("ftp://example.org/", "Only http and https"),
        ("https://me:hunter2@example.org/", "password"),
        ("example.org/page", "Not a valid URL"),
        ("https://example.org/" + "a" * 16_000, "longer than"),
        ("http://10.0.0.1\\@example.org/", "allow_networks"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_their_cause(url, cause):
    assert cause in DEFAULT.refusal([url], []).detail
    assert "hunter2" not in DEFAULT.refusal([url], []).detail


def test_allow_networks_opens_only_what_it_lists():
    policy = Policy(FetchSettings(allow_networks=["10.1.0.0/16", "::/0"]))
    assert policy.refusal([], ["10.1.2.3", "::ffff:10.1.2.3", "fd00::1"]) is None
    assert policy.refusal([], ["10.2.0.1"])
    assert policy.refusal([], ["::ffff:10.2.0.1"])


def test_host_lists_cover_subdomains_and_denial_wins():
    policy = Policy(FetchSettings(allow_hosts=["example.org", "例え.jp"], deny_hosts=["ads.example.org"]))
    assert policy.refusal(["https://WWW.example.org./", "https://xn--r8jz45g.jp/"], []) is None
    assert "deny_hosts" in policy.refusal(["https://a.ads.example.org./"], []).detail
    assert "allow_hosts" in policy.refusal(["https://notexample.org/"], []).detail


@pytest.mark.parametrize(
    "host", ["wiki", "wiki.", "com", "db.internal", "db.internal.", "nas.local", "a.b.corp", "nas.home.arpa"]
)
def test_a_proxy_is_not_asked_for_a_name_that_cannot_be_public(host):
    name = host.rstrip(".")
    assert f'add "{name}" to fetch.allow_names' in DEFAULT.proxied_refusal(host, []).detail
    assert DEFAULT.proxied_refusal(host, ["8.8.8.8"])  # Some resolvers answer for every name.
    assert DEFAULT.copy_refusal([f"http://{host}/"], [])
    for allowed in ({"allow_names": [name]}, {"allow_hosts": [name]}):
        assert Policy(FetchSettings(**allowed)).proxied_refusal(host, []) is None
    assert Policy(FetchSettings(allow_networks=["10.0.0.0/8"])).proxied_refusal(host, ["10.1.1.1"]) is None
    assert Policy(FetchSettings(allow_names=[name])).proxied_refusal(host, ["10.1.1.1"])


@pytest.mark.parametrize(
    "host",
    ["example.org", "example.org.", "gov.uk", "a.co.za", "www.ck", "a.github.io", "xn--e1afmkfd.xn--p1ai"],
)
def test_a_proxy_is_asked_for_a_name_under_a_public_suffix(host):
    assert DEFAULT.proxied_refusal(host, []) is None
    assert DEFAULT.copy_refusal([f"http://{host}/"], []) is None
