"""What is missing from an answer."""

from citewatch.causes.wording import CERTIFICATE_CURE, Wording

_LEFT_UNREAD = (
    "{count:One more page was|# more pages were} left unread, as the limit on pages was reached.",
    "To read more, raise that setting",
)
_CRAWL_CUT = "{count:1 more page|# more pages} of the crawled site went unread"
_NO_TIME = ("The research ran out of time before it had read everything.", "To allow more, raise that")
_NOT_SEARCHED = ("Some searches were not made, as the limit was reached.", "To make more, raise that setting")
_NO_ROOM = "The language model was not given enough room for this question."
_NO_REPLY = "The language model gave no reply."
_UNUSABLE = "The language model's reply could not be used."
_CUT_OFF = "The language model's reply was cut off."
_LONGER_REPLY = "Raise llm.max_output_tokens, or lower llm.reasoning_effort: thinking counts too."

_BY_REASON = {
    "unanswered_part": {
        "unanswered_part": Wording("No source that was read answers: {part}"),
        "unanswered_by_model": Wording("The language model found no answer for: {part}"),
        "too_many_parts": Wording("Only {limit} parts are looked into. Ask this apart: {part}"),
    },
    "page_limit": {
        "candidates_unread": Wording(
            "{count:1 more candidate|# more candidates} went unread: fetch.max_pages is {limit}.",
            *_LEFT_UNREAD,
        ),
        "crawl_cut": Wording(_CRAWL_CUT + ": fetch.max_pages is {limit}.", *_LEFT_UNREAD),
        "no_further_round": Wording(
            "No further round: {limit} pages (fetch.max_pages) had been read.",
            "The research stopped at its limit on pages.",
            _LEFT_UNREAD[1],
        ),
    },
    "time_limit": {
        "time_limit": Wording("The run's time of {limit} (limits.time) ran out.", *_NO_TIME),
        "crawl_overdue": Wording(_CRAWL_CUT + ": the run's time (limits.time) ran out.", *_NO_TIME),
        "llm_overdue": Wording(
            "The run's time was up before the language model replied.",
            "The research ran out of time before the language model replied.",
        ),
    },
    "search_limit": {
        "search_limit": Wording(
            "The cap of {limit} searches (limits.searches) was reached. Not asked: {queries}", *_NOT_SEARCHED
        ),
        "table_search_limit": Wording(
            "The cap of {limit:,} searches (limits.table_searches) was reached.", *_NOT_SEARCHED
        ),
    },
    "token_limit": {
        "token_limit": Wording(
            "The run's cap of {limit:,} tokens left no room for the language model's reply.", _NO_ROOM
        ),
        "prompt_too_small": Wording(
            "No passage fits the prompt beside the question. Raise llm.max_input_tokens.", _NO_ROOM
        ),
    },
    "llm_failed": {
        "llm_not_set_up": Wording(
            "No connection to the language model could be set up. {because}.", _NO_REPLY
        ),
        "llm_unreached": Wording(
            "The language model's server at {host} gave no reply ({error}). "
            "Check that it is running, and llm.base_url.",
            _NO_REPLY,
        ),
        "llm_untrusted": Wording(
            "The certificate of {host} is not trusted. {cure}.", _NO_REPLY, CERTIFICATE_CURE
        ),
        "llm_timeout": Wording("The language model did not reply in time. Raise llm.timeout.", _NO_REPLY),
        "llm_too_large": Wording("The language model's reply passed {limit:,} bytes.", _NO_REPLY),
        "llm_prompt_too_long": Wording(
            "The prompt was too long for the language model's server, which takes about {limit:,} tokens "
            "beside a reply. {cure}, or lower llm.max_input_tokens.",
            _NO_ROOM,
        ),
        "llm_http_error": Wording("The language model's server answered {said}. {cure}", _NO_REPLY),
    },
    "llm_invalid_reply": {
        "llm_not_json": Wording("Twice, the language model's reply was not the JSON asked for.", _UNUSABLE),
        "llm_no_sections": Wording("The language model proposed no usable section.", _UNUSABLE),
        "llm_no_question": Wording("The language model's reading of the question was unusable.", _UNUSABLE),
        "llm_no_query": Wording("The language model proposed no usable search query.", _UNUSABLE),
    },
    "llm_truncated": {
        "llm_truncated": Wording("The language model's reply was truncated. {cure}", _CUT_OFF, _LONGER_REPLY),
        "llm_context_shifted": Wording(
            "The language model's reply outgrew the server's context, which dropped a part of the prompt. "
            "{cure}, or lower llm.reasoning_effort.",
            _NO_ROOM,
        ),
        "llm_still_thinking": Wording(
            "The language model's reply ended within its thinking. {cure}", _CUT_OFF, _LONGER_REPLY
        ),
    },
    "fetch_failed": {
        "page_unread": Wording("Fetching failed for every page. {because}", "{because}"),
        "pages_unread": Wording(
            "Fetching failed for every page. {because}", "No page could be read. {because}"
        ),
    },
    "bad_input": {
        "bad_question": Wording("A question needs words, and at most {limit} characters."),
        "no_own_file": Wording("No file matches {glob}."),
        "bad_urls": Wording(
            "The row's url must hold from 1 to {limit} web addresses that start with https:// or http://."
        ),
    },
    "setup": {
        "setup": Wording("{error}", "The watch could not start with its settings."),
        "unexpected_error": Wording(
            "An unexpected {error} stopped the run. Its log has the details.", "The watch could not start."
        ),
    },
}
GAPS = {
    code: wording._replace(kind=reason)
    for reason, wordings in _BY_REASON.items()
    for code, wording in wordings.items()
} | {
    "no_results": Wording("The search found nothing. Try other words, or another engine."),
    "all_excluded": Wording(
        "Every candidate was excluded, by its URL or by allow_hosts or deny_hosts.",
        "The search found only pages that this research may not read.",
    ),
    "search_pending": Wording("{because}", "The results of a search were not ready yet."),
    "nothing_relevant": Wording("None of the pages that were read was judged to bear on the question."),
    "turned_down": Wording(
        "A reviewer turned down {count:one page|# pages}, and no other bears on the question.",
        kind="nothing_relevant",
    ),
    "no_answer": Wording(
        "Pages on the subject were read, but no sentence in them clearly answers the question."
    ),
    "too_unsure": Wording("Some text came near, but none surely answers."),
    "needs_calculation": Wording(
        "No source states this figure: it has to be calculated, which needs a language model (llm.model). "
        "The nearest text has the figures that it may start from."
    ),
    "subject_not_found": Wording("No page that was read says anything of {subject}."),
    "only_old_pages": Wording(
        "The question is about now ({as_of}), and only an older page answers it, of {day}. "
        "To ask about that time, give it as --as-of.",
        "The question is about now, and only an older page, of {day}, answers it.",
    ),
    "answer_cut": Wording("The answer is cut: the page has {rest}. See {url}"),
    "list_goes_on": Wording(
        "The answer is cut: its list runs over several pages, and not all of them are in it. See {url}",
        kind="answer_cut",
    ),
    "list_unread": Wording(
        "A list runs over several pages, and not all of them were read. See {url}", kind="list_unread"
    ),
    "from_old_version": Wording("The answer is from an old version of its page: {url}", kind="old_version"),
    "has_newer_version": Wording(
        "The answer is from an old version of its page. The current one is {url}", kind="old_version"
    ),
    "links_unread": Wording(
        "Of the linked pages, {count} went unread. {because}",
        "{count:One linked page|# linked pages} could not be read: {names}. {because}",
        kind="links_unread",
    ),
    "results_unread": Wording(
        "Of the pages that the search found, {count} went unread. {because}",
        "{count:One page|# pages} that the search found could not be read: {names}. {because}",
        kind="results_unread",
    ),
    "not_reviewed": Wording("No one has reviewed {count} of the pages read, so they support nothing."),
    "source_unread": Wording(
        "Of the pages and files given, {count} went unread. {because}",
        "{count:One source that was|# sources that were} given could not be read: {names}. {because}",
        kind="source_unread",
    ),
    "site_list_unread": Wording(
        "The crawl went without some of the site's lists of pages: {lists}.",
        "The site's list of its pages could not be read, so some may be missed.",
    ),
    "files_skipped": Wording("Files and folders skipped: {files}."),
    "files_changed": Wording(
        "Since this run read them: {files}. "
        "A resumed run uses its stored copies, and a new run reads the files as they are now."
    ),
    "empty_input": Wording("The row has nothing under {header}."),
    "not_asked": Wording("It has not been asked yet."),
    "interrupted": Wording("The run was interrupted."),
    "unreported": Wording("The run was interrupted before it could report.", kind="interrupted"),
    "doubtful_baseline": Wording("{doubt}"),
    "no_entailment_model": Wording(
        "{notice}", "Sentences were checked by their words and figures, not by meaning."
    ),
    "look_limit": Wording(
        "The language model wanted to look further than limits.looks ({limit}), the tokens or the time allow.",
        "The language model ran out of turns before it found an answer.",
    ),
    "llm_refused": Wording("The language model refused to reply."),
    "llm_recitation": Wording(
        "Gemini's recitation filter stopped the reply, as it copied published text. "
        "Ask again, or use another model.",
        "The language model's filter would not let it quote the sources.",
        kind="llm_refused",
    ),
    "llm_unsupported": Wording("The evidence bore none of the language model's claims."),
    "picked_instead": Wording(
        "{because} Sentences picked from the sources stand in.",
        "{because} The answer is made of the sources' own sentences.",
        is_told=True,
    ),
    "no_plan": Wording(
        "{because} No sections were planned, so the topic is the only one.",
        "{because} No sections were planned, so the topic is the only one.",
        is_told=True,
    ),
    "sentences_unread": Wording(
        "{count:One sentence is|# sentences are} left out, as a page that is cited could not be read this time."
    ),
    "said_elsewhere": Wording("What answers this is under “{heading}”."),
    "follow_up_unread": Wording(
        "{because} So the follow-up only took the names of the earlier question.",
        "{because} So the follow-up only took the names of the earlier question.",
        kind="follow_up_unread",
        is_told=True,
    ),
    "no_queries": Wording("No queries were planned. {because}"),
    "no_second_opinion": Wording("{because} Doubtful citations left without a second opinion: {count}."),
}
