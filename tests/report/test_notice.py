import re

import pytest

from citewatch.models.changes import Change, Changes
from citewatch.report.notice import change_notice
from tests.support import briefs
from tests.support.reports import RUN, hostile_report, link, report, revision


def notice(*items):
    return change_notice("skarvik", report(changes=Changes(previous_run_id="a", changed=True, items=items)))


def test_both_quotes_and_their_links():
    change = revision()
    title, body = notice(change, Change(kind="unreachable", before="Gone.", url="https://b.example/"))
    assert title == "skarvik: the answer changed (1 revised)"
    assert body.split("\n\n") == [
        "How big is the Skarvik wind farm?",
        f"Revised\nBefore: “{change.before}”\n{change.before_link}\n"
        f"Now: “{change.after}”\n{change.after_link}",
        f"citewatch show {RUN}",
    ]


@pytest.mark.parametrize("length", [10, 100, 3000])
def test_it_stays_short_with_whole_links_and_the_difference_in_view(length):
    url, before, after = "https://a.example/", "風" * length + "40基。", "風" * length + "42基。"
    links = {"before_link": link(url, before), "after_link": link(url, after)}
    title, body = notice(*[Change(kind="revised", before=before, after=after, url=url, **links)] * 50)
    assert len(title) + len(body) < 1900
    assert "40基。”" in body
    assert "42基。”" in body
    assert set() < set(re.findall(r"https\S+", body)) <= {url, *links.values()}
    assert f"{50 - body.count('Revised')} more not shown" in body


def test_it_holds_no_controls():
    assert "".join(change_notice("a\nb", hostile_report())).replace("\n", "").isprintable()


def test_a_brief_says_that_a_review_withdrew_its_sentence():
    gone = Change(kind="withdrawn", url="https://a.example/", before="It has 42.", turned_down=True)
    changes = Changes(previous_run_id="a", changed=True, items=[gone])
    _, body = change_notice("farm", briefs.brief().replace(changes=changes))
    assert "Withdrawn: a reviewer did not approve its page\nBefore: “It has 42.”" in body
