import pytest

from citewatch.settings.convert import ConvertSettings
from citewatch.tasks.convert.recipe import document_id, recipe
from tests.support.pdfs import pdf
from tests.tasks.convert.reading import PROSE, article, conversion, document, lines, page

RSS = "<?xml version='1.0'?><rss version='2.0'><channel><item><title>News</title></item></channel></rss>"


@pytest.mark.parametrize(
    ("data", "content_type", "name", "expected"),
    [
        (pdf("A report."), "application/octet-stream", "files/7/download", "application/pdf"),
        (pdf("A report."), "text/html", "report.html", "application/pdf"),
        (article(), "application/pdf", "report.pdf", "text/html"),
        (article(), None, "saved", "text/html"),
        ('{"price": 5}', "text/html", "api", "application/json"),
        ('{"price": 5}', "application/ld+json", "api", "application/json"),
        ("a,b\n1,2", "application/vnd.ms-excel", "data.CSV?download=1", "text/csv"),
        ("# Notes\n\nText.", "text/plain", "README.md", "text/markdown"),
        (RSS, "text/xml", "news", "application/rss+xml"),
        ("{\\rtf1 Words.}", "application/msword", "letter.doc", "application/rtf"),
        ("Just words.", None, "renamed.rtf", "text/plain"),
        ("From: a@example.org\nMIME-Version: 1.0\n\nWords.", None, "saved", "message/rfc822"),
        ("From: Ann\nTo: Bo\n\nA memo.", None, "memo.txt", "text/plain"),
        ("<?xml version='1.0'?><price>5</price>", None, "api", "application/xml"),
        ("Just words.", None, "notes", "text/plain"),
    ],
)
def test_first_bytes_outrank_the_header_and_the_name(data, content_type, name, expected):
    assert document(data, content_type, name).media_type == expected


@pytest.mark.parametrize(
    ("data", "content_type"),
    [
        (b"GIF89a\x01\0\x01\0\0\0\0;", "image/gif"),
        (b"GIF89a\x01\0\x01\0\0\0\0;", "text/html"),
        (b"<?xml version='1.0'?><svg><text>Logo</text></svg>", "image/svg+xml"),
        (b"PK\x03\x04\x14\0\0\0\0\0photos/harbour.jpg", None),
        (b"body { color: red }", "text/css"),
    ],
)
def test_other_types_are_refused_with_the_list_of_those_that_are_read(data, content_type):
    result = conversion(data, content_type)
    assert result.outcome == "unsupported_type"
    assert "HTML, PDF" in result.detail


def test_an_empty_body_is_unreadable():
    assert (conversion(b"").outcome, conversion(b"").detail) == ("unreadable", "it is empty")


@pytest.mark.parametrize(
    ("text", "label", "codec"),
    [
        ("Un café.", "utf-8", "utf-8"),
        ("Die Größe.", "iso-8859-1", "latin-1"),
        ("It costs “5 €”.", "iso-8859-1", "cp1252"),
        ("①東京の人口です。", "Shift_JIS", "cp932"),
        ("東京の人口です。", "EUC-JP", "euc_jp"),
        ("北京的人口很多，朱镕基说。", "gb2312", "gbk"),
    ],
)
def test_a_page_is_decoded_by_its_header_or_its_meta_tag(text, label, codec):
    assert lines(f'<meta charset="{label}"><p>{text}'.encode(codec)) == [text]
    assert lines(f"<p>{text}".encode(codec), f"text/html; charset={label}") == [text]


@pytest.mark.parametrize("meta_first", [True, False])
def test_a_long_script_does_not_hide_the_encoding(meta_first):
    head = ['<meta charset="gb2312">', f"<script>{'var a = 1;' * 2000}</script>"]
    markup = page("<p>北京是中国的首都。</p>", "".join(head if meta_first else head[::-1]))
    assert lines(markup.encode("gb2312")) == ["北京是中国的首都。"]


def test_a_page_that_declares_no_encoding_is_still_decoded():
    text = "北京是中华人民共和国的首都，也是全国的政治和文化中心。"
    assert lines(page(f"<script>{'var a = 1;' * 2000}</script><p>{text}</p>").encode("gb2312")) == [text]


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_wins(codec):
    assert lines('{"price": 5}'.encode(codec), "application/json") == ["price: 5"]
    assert lines(article().encode(codec), "text/html; charset=latin1") == PROSE


def test_a_document_is_named_by_all_that_shapes_it():
    usual = recipe(ConvertSettings())
    made = document("a,b\n1,2", "text/plain", "x.csv")
    digest = made.content_sha256
    assert made.document_id == document_id(digest, "Text/Plain", "https://mirror.example/y.csv", usual)
    assert made.document_id not in (
        document_id(digest, "text/plain", "https://example.org/x.txt", usual),
        document_id(digest, "text/plain; charset=gbk", "https://example.org/x.csv", usual),
        document_id(
            digest, "text/plain", "https://example.org/x.csv", recipe(ConvertSettings(passage_size=200))
        ),
    )
