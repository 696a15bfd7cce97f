import select
import socket
import ssl
from datetime import timedelta

import certifi
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from pydantic import SecretStr

from citewatch.http import tls
from citewatch.models.base import now
from citewatch.settings import Settings
from citewatch.tasks.fetch.policy import Policy
from citewatch.tasks.notify.heartbeat import send_heartbeat
from tests.support.system_proxy import set_system_proxy
from tests.support.web import Reply, redirect

NAMES = {"site.test": ["127.0.0.1"], "other.test": ["127.0.0.1"], "inside.test": ["127.0.0.1", "127.0.0.2"]}


@pytest.fixture
def certificate(tmp_path):
    """A self-signed certificate for site.test, with its key."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=site.test")
    day = timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now() - day, now() + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("site.test")]), critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path = tmp_path / "site.pem"
    path.write_bytes(private + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    return path


@pytest.fixture
def tls_port(certificate, raw_server):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)

    def handle(connection):
        with context.wrap_socket(connection, server_side=True) as secure:
            while secure.recv(9999):
                secure.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nsecure")

    return raw_server(handle)


@pytest.fixture
def trusted(certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))


def test_the_certificate_is_checked_against_the_name(new_fetcher, tls_port, trusted):
    fetcher = new_fetcher(names=NAMES)
    assert fetcher.fetch(f"https://site.test:{tls_port}/").body == b"secure"
    assert "mismatch" in fetcher.fetch(f"https://other.test:{tls_port}/").detail


def test_an_unknown_authority_names_the_cure(new_fetcher, tls_port):
    fetched = new_fetcher(names=NAMES).fetch(f"https://site.test:{tls_port}/")
    assert fetched.outcome == "transport_error"
    assert "SSL_CERT_FILE" in fetched.detail


@pytest.fixture(params=[False, True], ids=["files", "truststore"])
def system_root(request, certificate, monkeypatch):
    """The certificate is among the system's, and no variable names it."""
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(tls, "_HAS_OWN_VERIFIER", request.param)
    monkeypatch.setattr(
        ssl.SSLContext, "set_default_verify_paths", lambda context: context.load_verify_locations(certificate)
    )
    tls._from_files.cache_clear()
    yield
    tls._from_files.cache_clear()


def test_the_systems_authorities_are_trusted_unless_a_variable_names_others(
    new_fetcher, tls_port, system_root, tmp_path, monkeypatch
):
    url = f"https://site.test:{tls_port}/"
    assert new_fetcher(names=NAMES).fetch(url).body == b"secure"
    monkeypatch.setenv("SSL_CERT_FILE", certifi.where())
    assert "not valid" in new_fetcher(names=NAMES).fetch(url).detail
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    assert "SSL_CERT_FILE or SSL_CERT_DIR names cannot be read" in new_fetcher(names=NAMES).fetch(url).detail


def test_the_systems_proxy_carries_pages(new_fetcher, site, monkeypatch):
    set_system_proxy(monkeypatch, site.origin)
    site["/page"] = lambda request: request.target
    assert new_fetcher(names=NAMES).fetch("http://site.test/page").body == b"http://site.test/page"


@pytest.mark.parametrize(
    ("host", "contact", "told"),
    [
        ("en.wikipedia.org", None, True),
        ("en.wikipedia.org", "me@site.test", False),
        ("site.test", None, False),
    ],
)
def test_wikimedias_403_names_the_contact(new_fetcher, site, host, contact, told):
    site["/wiki/Tide"] = site["/robots.txt"] = Reply(
        "Please set a user-agent and respect our robot policy", 403
    )
    fetcher = new_fetcher(names={host: ["127.0.0.1"]}, contact=contact)
    fetched = fetcher.fetch(site.url("/wiki/Tide").replace("127.0.0.1", host))
    assert (fetched.http_status, "Wikimedia's sites want a contact" in fetched.detail) == (403, told)


def test_a_vpns_fake_address_is_refused_with_its_range_and_cause():
    refusal = Policy(Settings().fetch).refusal(["http://site.test/"], ["198.19.0.7"]).detail
    assert ("VPN" in refusal, 'add "198.18.0.0/15" to fetch.allow_networks' in refusal) == (True, True)


def test_a_proxy_is_used_and_the_policy_still_holds(new_fetcher, new_site, monkeypatch):
    proxy = new_site("127.0.0.3")
    proxy["/page"] = lambda request: f"{request.target} {request.headers['Proxy-Authorization']}"
    monkeypatch.setenv("HTTP_PROXY", proxy.origin.replace("//", "//me:p%40ss@"))
    fetcher = new_fetcher(names=NAMES)
    assert fetcher.fetch("http://inside.test/page").outcome == "blocked"
    assert proxy.requests == []
    fetched = fetcher.fetch("http://site.test/page")
    assert (fetched.body, fetched.addresses) == (b"http://site.test/page Basic bWU6cEBzcw==", ["127.0.0.1"])


def test_a_name_that_cannot_be_public_never_reaches_the_proxy_unless_allowed(new_fetcher, site, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", site.origin)
    site["/page"], site["/away"] = "inside", redirect("http://wiki.test/page")
    for url in ("http://wiki.test/page", "http://site.test/away"):
        fetched = new_fetcher(names=NAMES).fetch(url)
        assert (fetched.outcome, '"wiki.test" to fetch.allow_names' in fetched.detail) == ("blocked", True)
    assert {request.headers["Host"] for request in site.requests} == {"site.test"}
    assert (
        new_fetcher(names=NAMES, allow_names=["wiki.test"]).fetch("http://site.test/away").body == b"inside"
    )


def test_https_is_tunnelled(new_fetcher, raw_server, tls_port, trusted, monkeypatch):
    asked = []

    def tunnel(client):
        asked.append(client.recv(9999).split()[:2])
        client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        with socket.create_connection(("127.0.0.1", tls_port)) as server:
            while data := (ready := select.select([client, server], [], [])[0][0]).recv(9999):
                (server if ready is client else client).sendall(data)

    monkeypatch.setenv("HTTPS_PROXY", f"127.0.0.1:{raw_server(tunnel)}")
    assert new_fetcher(names=NAMES).fetch(f"https://site.test:{tls_port}/").body == b"secure"
    assert asked == [[b"CONNECT", f"site.test:{tls_port}".encode()]]


def test_no_proxy_and_loopback_go_direct_and_socks_is_named(new_fetcher, site, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks5://me:hunter2@proxy.test")
    monkeypatch.setenv("NO_PROXY", "site.test")
    site["/"] = "direct"
    fetcher = new_fetcher(names=NAMES)
    hosts = ("127.0.0.1", "site.test", "other.test")
    local, exempt, other = (fetcher.fetch(site.url("/").replace("127.0.0.1", host)) for host in hosts)
    assert local.body == exempt.body == b"direct"
    assert "ALL_PROXY" in other.detail
    assert "hunter2" not in other.detail


def test_the_heartbeat_trusts_the_systems_authorities(tls_port, system_root, monkeypatch):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest, **more: resolve("127.0.0.1", *rest, **more))
    monkeypatch.setenv("no_proxy", "site.test")
    url = SecretStr(f"https://site.test:{tls_port}/ping")
    assert send_heartbeat(url) is None
    monkeypatch.setenv("SSL_CERT_FILE", certifi.where())
    assert "certificate is not trusted" in send_heartbeat(url)
