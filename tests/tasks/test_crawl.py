import gzip

import pytest

from citewatch.models.parts import Body
from citewatch.settings import Settings
from citewatch.tasks.crawl.frontier import Frontier
from citewatch.tasks.crawl.links import SiteLink, links_of
from citewatch.tasks.crawl.site_lists import list_text, read_list, usual_lists
from citewatch.tasks.rank.ranker import Ranker, load_ranker
from citewatch.text.questions import read_question

SITE = "https://example.org"


def started(start, question="How long is the Varde Bridge?", moved_to=None, ranker=None):
    frontier = Frontier(read_question(question), ranker)
    (lead,) = frontier.start_at([start], 30)
    frontier.arrived(lead, moved_to or start)
    return frontier


@pytest.mark.parametrize(
    ("start", "moved_to", "inside", "outside"),
    [
        ("/docs", None, "/docs/a", "/docs-old/a"),
        ("/docs/index.html", None, "/docs/b/a.pdf", "/a"),
        ("/docs/start.php?page=1", None, "/docs/start.php?page=2", "/start.php"),
        ("/docs/3.11", None, "/docs/3.11/a", "/docs/3.12/a"),
        ("/資料/", None, "/%E8%B3%87%E6%96%99/a", "/docs/"),
        ("/docs/", None, "http://www.example.org/docs/a", "https://shop.example.org/docs/a"),
        ("/docs/", None, "/docs/a", "https://example.org:8443/docs/a"),
        ("/", "/en/latest/intro", "/en/stable/a", "https://example.net/"),
        ("/docs", "https://example.net/docs/intro", "https://example.net/docs/a", "https://example.net/a"),
        ("/", "https://example.net/ours/", "https://example.net/ours/a", "https://example.net/theirs/a"),
    ],
)
def test_what_lies_under_an_address(start, moved_to, inside, outside):
    def whole(url):
        return url and (url if "://" in url else SITE + url)

    frontier = started(whole(start), moved_to=whole(moved_to))
    assert (frontier.covers(whole(inside)), frontier.covers(whole(outside))) == (True, False)


def test_links_come_from_menus_frames_and_pictures_with_the_words_beside_them():
    page = """<base href="/v2/"><nav><a href="a#x">橋</a><a href="mailto:a@b.c">Mail</a><a href="#top">Top</a></nav>
    <dl><dt><a href="b?utm_source=x">b(1)</a></dt><dd>Measures spans.</dd></dl>
    <a href="c"><img alt="Tolls"></a><iframe src="d"></iframe>"""
    body = Body(data=page.encode("shift_jis"), content_type="text/html; charset=shift_jis", url=f"{SITE}/")
    assert [(url.removeprefix(SITE), label, context) for url, label, context in links_of(body)] == [
        ("/v2/a", "橋", ""),
        ("/v2/b", "b(1)", "b(1) Measures spans."),
        ("/v2/c", "Tolls", ""),
        ("/v2/d", "", ""),
    ]


XML = f"""<?xml version="1.0"?><urlset><url><loc>
  {SITE}/a?x=1&amp;y=2 </loc><image:image><image:loc>{SITE}/a.png</image:loc></image:image></url>
<url><loc><![CDATA[{SITE}/b?x=1&copy=2]]></loc></url>"""
TEXT = f"{SITE}/a?x=1&y=2\r\n\r\n{SITE}/b?x=1&copy=2\r\n"
MARKDOWN = "# Site\n![logo](a.png)\n- [A](/a?x=1&y=2): first\n- [B](<b?x=1&copy=2>)"


@pytest.mark.parametrize("text", [XML, TEXT, MARKDOWN], ids=["xml", "text", "llms.txt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_a_list_of_pages_as_sites_write_it(text, encoding, packed):
    body, frontier = Body(data=packed(text.encode(encoding)), url=f"{SITE}/list"), started(SITE)
    frontier.add(read_list(list_text(body, 10**6), body.url).pages, body.url, 1)
    assert [lead.url for lead in frontier.ranked()] == [f"{SITE}/a?x=1&y=2", f"{SITE}/b?x=1&copy=2"]


def test_a_web_page_or_a_damaged_archive_is_no_list_and_a_huge_one_is_cut():
    def text(data):
        return list_text(Body(data=data, url=SITE), 1000)

    assert (
        text(b'<!doctype html><a href="https://example.org/a">Not found</a>') == text(b"\x1f\x8bjunk") == ""
    )
    assert len(text(gzip.compress(b"x" * 10**7))) == 1000


def test_the_sitemaps_that_robots_txt_names_replace_the_usual_one():
    lists = usual_lists(f"{SITE}/docs/", "User-agent: *\r\nDisallow:\r\nsitemap: /maps/all.xml\r\n")
    paths = ["/docs/llms.txt", "/docs/sitemap.xml", "/llms.txt", "/maps/all.xml"]
    assert lists == [SITE + path for path in paths]


@pytest.mark.parametrize(
    ("question", "label", "index"),
    [
        ("How long is the Varde Bridge?", "Varde", "Contents"),
        ("青函トンネルの長さは？", "青函トンネル", "目次"),
    ],
)
def test_the_best_fit_and_an_index_go_first(question, label, index):
    frontier = started(SITE, question)
    links = [SiteLink(f"{SITE}/{number}", f"Bridge {number}") for number in range(20)]
    frontier.add([*links, SiteLink(f"{SITE}/x", index), SiteLink(f"{SITE}/y", label)], SITE, 1)
    assert [lead.label for lead in frontier.take(2)] == [label, index]


def test_a_reranker_decides_where_the_words_do_not():
    class Model:
        name = "profilers"

        def log_odds(self, question, texts):
            return [5.0 if "Profilers" in text else -10.0 for text in texts]

    ranker = Ranker(Settings(rank={"embedder": "none"}))
    ranker.model = Model()
    frontier = started(SITE, "Why is my program slow?", ranker=ranker)
    frontier.add([SiteLink(f"{SITE}/a", "Program names"), SiteLink(f"{SITE}/b", "Profilers")], SITE, 1)
    assert [lead.label for lead in frontier.take(1)] == ["Profilers"]


def among_many(ranker, question):
    """The label of the lead that is read first, where the one about PostgreSQL is last by its words."""
    frontier = started(SITE, question, ranker=ranker)
    others = [SiteLink(f"{SITE}/{number}", f"Connect a printer, model {number}") for number in range(60)]
    frontier.add([*others, SiteLink(f"{SITE}/x", "PostgreSQL")], SITE, 1)
    return frontier.take(1)[0].label


class Nearness:
    """An embedder to which only PostgreSQL is near."""

    def __init__(self):
        self.read = []

    def similarities(self, question, texts):
        self.read += texts
        return [0.8 if "PostgreSQL" in text else 0.1 for text in texts]


@pytest.mark.parametrize(
    ("question", "seconds", "is_paid"),
    [
        ("How do I connect to Postgres?", 60, True),
        ("How do I connect to Postgres?", 0, False),
        ("How do I connect a printer?", 60, False),
    ],
)
def test_meaning_is_paid_for_only_where_words_are_unsure_and_there_is_time(question, seconds, is_paid):
    ranker, embedder = Ranker(Settings()), Nearness()
    ranker.embedder_for, ranker.seconds_left = lambda question: embedder, lambda: seconds
    assert (among_many(ranker, question) == "PostgreSQL", bool(embedder.read)) == (is_paid, is_paid)


@pytest.mark.parametrize(
    ("model", "is_found"), [("none", False), pytest.param("auto", True, marks=pytest.mark.heavy)]
)
def test_postgres_finds_postgresql_with_the_default_models_and_with_none_words_decide(model, is_found):
    question = "How do I connect to Postgres?"
    ranker = load_ranker(Settings(rank={"model": model}), question)
    assert (among_many(ranker, question) == "PostgreSQL") == is_found


@pytest.mark.parametrize(
    "feed",
    [
        '<rss version="2.0"><channel><link>{site}/</link><item><title>Brücke</title><link>{site}/a?b=1&amp;c=2</link></item></channel></rss>',  # noqa: E501
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Brücke</title><link rel="edit" href="/e"/><link href="/a?b=1&amp;c=2"/></entry></feed>',  # noqa: E501
    ],
)
def test_a_feed_serves_as_a_sitemap(feed):
    data = f'<?xml version="1.0" encoding="iso-8859-1"?>{feed.format(site=SITE)}'.encode("latin-1")
    text = list_text(Body(data=data, content_type="application/xml", url=f"{SITE}/feed"), 10_000)
    assert read_list(text, f"{SITE}/feed").pages == [SiteLink(f"{SITE}/a?b=1&c=2", "Brücke")]


@pytest.mark.parametrize(
    ("line", "path", "label"),
    [
        ("- [Mercury](/wiki/Mercury_(planet)): its orbit", "/wiki/Mercury_(planet)", "Mercury"),
        ('- [`List[T]` (beta)](/list "Lists")', "/list", "List[T] (beta)"),
        ("- [The [old] guide](</a guide.md>)", "/a%20guide.md", "The [old] guide"),
        (f"Its orbit (see {SITE}/Mercury_(planet)).", "/Mercury_(planet)", ""),
    ],
)
def test_brackets_do_not_cut_a_link_of_llms_txt(line, path, label):
    assert [link[:2] for link in read_list(line, f"{SITE}/llms.txt").pages] == [(SITE + path, label)]


def test_each_route_of_an_app_is_a_page():
    page = b'<a href="#/a">A</a><a href="#!/b">B</a><a href="#top">Top</a><a href="#/">Home</a>'
    frontier = started(f"{SITE}/")
    frontier.add(links_of(Body(data=page, content_type="text/html", url=f"{SITE}/")), SITE, 1)
    assert [lead.url for lead in frontier.ranked()] == [f"{SITE}/#/a", f"{SITE}/#!/b"]
