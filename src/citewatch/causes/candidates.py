"""Why a candidate was left out, left unread, or judged as it was."""

from citewatch.causes.pages import COPY_GONE, DENIED_SITE, UNLISTED_SITE
from citewatch.causes.wording import Wording

STATES = {
    "excluded": "It was left out.",
    "needs_review": "No one has decided on it.",
    "superseded": "Another page stands for it.",
    "relevant": "It is relevant to the question.",
    "irrelevant": "Nothing in it is relevant to the question.",
    "inaccessible": "It was not used.",
}
"""The sentence of each review state, for a code that has none of its own."""

_OUTSIDE = "It is outside the site that the research was limited to."
_OUTRANKED = (
    "Other pages looked more promising, and used up the limit.",
    "To read more, raise fetch.max_pages",
)
_TERMS = "has {found} of the question's {terms} key terms"

CANDIDATES = {
    "invalid_web_url": Wording(
        "not an http or https URL with a host and no credentials",
        "The result has no usable web address.",
        is_told=True,
    ),
    "duplicate_exact_url": Wording(
        "the same URL came earlier in this search", "The search listed this page twice.", is_told=True
    ),
    "deny_hosts": Wording(
        "its host is in deny_hosts", DENIED_SITE, "To read it, take it out of fetch.deny_hosts", is_told=True
    ),
    "allow_hosts": Wording(
        "its host is not in allow_hosts",
        UNLISTED_SITE,
        "To read it, add it to fetch.allow_hosts",
        is_told=True,
    ),
    "outside_site": Wording("not on {site}, to which the search was limited", _OUTSIDE),
    "outside_crawl": Wording(
        "it redirects to {url}, which is not under the address to crawl", _OUTSIDE, kind="outside_site"
    ),
    "unresolved_goto_link": Wording("Google did not say where this /goto link leads"),
    "later_round": Wording(
        "not read: left for a later round, as this one had its share of max_pages ({limit})",
        "It was kept for a later round of the research.",
    ),
    "outranked": Wording("not read: max_pages ({limit}) was reached", *_OUTRANKED),
    "outranked_in_crawl": Wording("not read: the crawl had reached its limit", *_OUTRANKED),
    # A report knows the other page, and puts its name in `{other}`.
    "same_page": Wording("the same page as {candidate}", "It is the same page as {other}.", is_told=True),
    "copy": Wording("a copy of {url}", "It is a copy of {other}."),
    "old_version": Wording("an old version of {url}", "It is an old version of a page that was read too."),
    "same_list": Wording("it goes on with a list on a relevant page"),
    "pruned": Wording("its text was pruned", COPY_GONE, "Ask again to fetch it anew", is_told=True),
    "published_later": Wording(
        "published {day}, after as_of {as_of}", "It was published after the day in question, on {day}."
    ),
    "nothing_to_quote": Wording("it has no text to quote", "The page has no text to quote.", is_told=True),
    "word_list": Wording(
        "it lists words and states nothing", "The page is only a list of words.", is_told=True
    ),
    "other_subjects": Wording(
        "it is about other subjects", "The page is about something else.", is_told=True
    ),
    "cited_by_model": Wording("the language model cites it"),
    "labels_it": Wording("it labels what is asked"),
    "passage_fits": Wording("a passage {because}"),
    "no_passage_fits": Wording("no passage bears on the question; the best {because}"),
    "key_terms": Wording(_TERMS),
    "key_terms_and_score": Wording(_TERMS + " and scores {score} out of 1"),
    "looks_relevant": Wording(
        "looks relevant: {because}",
        "No one has decided on it. It seems relevant to the question.",
        is_told=True,
    ),
    "looks_copied": Wording(
        "looks like a copy of {url}, or its original",
        "No one has decided on it. It has much the same text as {url}, and either may be the original.",
        is_told=True,
    ),
    "looks_old": Wording(
        "looks like an old version of {url}",
        "No one has decided on it. It seems to be an old version of {url}.",
        is_told=True,
    ),
    "looks_irrelevant": Wording(
        "looks irrelevant: {because}",
        "No one has decided on it. It seems not to be relevant to the question.",
        is_told=True,
    ),
}
