"""Why a page or file could not be read."""

from citewatch.causes.wording import ADD_CONTACT, CERTIFICATE_CURE, OCR_CURE, Wording

_LATER = "Try again later"
_OWN_COPY = "If you can open it in a browser, save it and ask with --file"
_NO_ADDRESS = "This is not a usable web address."
# A document shows no details, so this sentence has its cure.
_PRIVATE = "The address is on a private network, so it was not opened. The setting fetch.allow_networks can allow it."
_LOGIN = "The page needs a login."
_PAID = "The page is only for paying readers."
_NOWHERE = "The site sent the reader on, but did not say where to."
_REDIRECTING = "The site kept redirecting, and never gave the page."
_PROXY = "The network's proxy did not pass the request on."
_BROKEN_OFF = "The connection broke before the whole page came."
_SLOW = "The site took too long to answer."
_GARBLED = "The site sent the page in a garbled form."
_NO_BROWSER = "The page needs a browser, which could not show it."
_DAMAGED = ("The file is damaged or incomplete.", "Get another copy of it")
_LOCKED = "The file is locked with a password."
_OFFICE = "This kind of Office file cannot be read."
_OTHER_TYPE = (
    "{media_type} cannot be read; these can: HTML, PDF, JSON, text, Markdown, CSV, TSV, RSS, Atom, "
    "XML, DOCX, XLSX, PPTX, ODT, RTF, EPUB and saved e-mail"
)
DENIED_SITE = "This site is on the list of sites to leave out."
UNLISTED_SITE = "This site is not on the list of sites to read."
COPY_GONE = "The saved copy of this page is gone."

OUTCOMES = {
    "blocked": "This research may not read that address.",
    "robots": "The site asks programs not to read this page.",
    "http_error": "The site answered with an error.",
    "transport_error": "The connection to the site failed.",
    "timeout": "It took too long to get.",
    "too_large": "It is too large to read.",
    "unsupported_type": "This kind of file cannot be read.",
    "unreadable": "No text could be taken from it.",
    "wall": "The site showed something else in place of the page.",
}
"""The sentence of each outcome, for a code that has none of its own."""

_BY_OUTCOME = {
    "blocked": {
        "invalid_url": Wording("Not a valid URL. Write it in full, as https://example.org/page", _NO_ADDRESS),
        "url_too_long": Wording("The URL is longer than {limit:,} characters", _NO_ADDRESS),
        "invalid_address": Wording("{address} is not an IP address", _NO_ADDRESS),
        "other_scheme": Wording(
            "Only http and https are fetched, not {scheme}", "This is not the address of a web page."
        ),
        "login_in_url": Wording(
            "A URL with a user name or password in it is not fetched",
            "The address holds a user name or password, so it was not opened.",
        ),
        "private_address": Wording(
            '{address} is not a public address. To allow it, add "{address}" to fetch.allow_networks',
            _PRIVATE,
        ),
        "fake_address": Wording(
            "{address} is not a public address. A VPN or proxy app in fake-IP mode gives every name an address in "
            '{network}. If you use one, turn that mode off, or add "{network}" to fetch.allow_networks',
            _PRIVATE,
        ),
        "private_name": Wording(
            "The name cannot be a public one, and the proxy may find it on a private network. "
            'To allow it, add "{host}" to fetch.allow_names'
        ),
        "host_denied": Wording("{host} is in fetch.deny_hosts", DENIED_SITE),
        "host_not_allowed": Wording("{host} is not in fetch.allow_hosts", UNLISTED_SITE),
        "redirect_refused": Wording(
            "Redirect refused: {because}", "The link leads on to an address that this research may not read."
        ),
        "local_file": Wording(
            "It is a local file, and library.files is false",
            "Local files are left out of searches of saved pages.",
        ),
        "adds_no_text": Wording("Adds no text to the page"),
        "unshared_origin": Wording("Redirected to an origin that does not share its replies"),
        "other_method": Wording("A page may only GET and POST"),
    },
    "robots": {
        "disallowed": Wording(
            "The site's robots.txt disallows this page. For a site of your own, set fetch.robots = false"
        ),
        "robots_closed": Wording(
            "The site's robots.txt answered HTTP {status}, which closes the site for now. Try again later",
            "The site could not say whether programs may read it.",
        ),
    },
    "http_error": {
        "login_needed": Wording("HTTP {status}", _LOGIN, _OWN_COPY),
        "payment_needed": Wording("HTTP {status}", _PAID, _OWN_COPY),
        "forbidden": Wording("HTTP {status}", "The site refused to show this page.", _OWN_COPY),
        "not_found": Wording("HTTP {status}", "The page does not exist, or has moved."),
        "removed": Wording("HTTP {status}", "The page has been removed."),
        "rate_limited": Wording(
            "HTTP {status}", "The site has had too many requests, and asked for a wait.", _LATER
        ),
        "withheld_by_law": Wording("HTTP {status}", "The site withholds this page for legal reasons."),
        "no_whole_page": Wording("HTTP {status}", "The site answered, but sent no whole page.", _OWN_COPY),
        "no_redirect": Wording("HTTP {status}, with no page and no redirect to follow", _NOWHERE),
        "request_refused": Wording("HTTP {status}", "The site turned the request down."),
        "site_down": Wording("HTTP {status}", "The site is down, or has a fault of its own.", _LATER),
        "other_status": Wording("HTTP {status}"),
        "invalid_redirect": Wording("HTTP {status} redirects to something that is not a URL", _NOWHERE),
        "redirect_loop": Wording("Redirect loop: it leads back to {url}", _REDIRECTING),
        "too_many_redirects": Wording("Too many redirects: more than {limit}", _REDIRECTING),
    },
    "transport_error": {
        "unknown_host": Wording(
            "The name {host} could not be resolved",
            "No site of this name was found.",
            "Check the address",
            is_told=True,
        ),
        "invalid_certificate": Wording(
            "The certificate of {host} is not valid: {error}. {cure}",
            "The site could not prove who it is, so it was not read.",
            CERTIFICATE_CURE,
        ),
        "certificates_unread": Wording(
            "The certificates that SSL_CERT_FILE or SSL_CERT_DIR names cannot be read"
        ),
        "no_tls": Wording(
            "Could not connect to {host}: {error}",
            "A secure connection to the site could not be made.",
            "The site may work only with http, not https",
        ),
        "no_connection": Wording(
            "Could not connect to {host}: {error}",
            "The site could not be reached.",
            "Check the address, or try again later",
        ),
        "proxy_refused": Wording("The proxy refused the request: {error}", _PROXY),
        # Neither shows the proxy, whose address may hold a password.
        "proxy_unusable": Wording(
            "The proxy cannot be used. ALL_PROXY, HTTPS_PROXY, HTTP_PROXY and the system's settings may name "
            "an http:// proxy, or socks5:// after pip install socksio",
            _PROXY,
        ),
        "proxy_not_http": Wording(
            "Pages need an http or https proxy. "
            "Write the one in ALL_PROXY, HTTPS_PROXY, HTTP_PROXY or the system's settings as http://host:port",
            _PROXY,
        ),
        "truncated": Wording("The body is truncated: {error}", _BROKEN_OFF, _LATER),
        "ends_early": Wording("The body is truncated: its {coding} data ends early", _BROKEN_OFF, _LATER),
        "broken_off": Wording("The reply from {host} broke off: {error}", _BROKEN_OFF, _LATER),
        "stopped": Wording(
            "Stopped before the fetch finished", "The research was stopped before this page was read."
        ),
        "invalid_request": Wording("The page made a request that cannot be sent"),
        "fetch_error": Wording("{error}"),
    },
    "timeout": {
        "fetch_timeout": Wording("Not finished within {limit}. To wait longer, raise fetch.timeout", _SLOW),
        "silent_host": Wording("{host} did not answer", _SLOW, is_told=True),
        "overdue": Wording(
            "The run's time was up before the page came (limits.time)",
            "The research ran out of time before this page came.",
        ),
        "crawl_delay": Wording(
            "The site's robots.txt asks for {seconds}s between requests (Crawl-delay), and this page's turn "
            "would come too late. To wait for it, raise limits.time",
            "The site asks for {seconds} seconds between pages, and there was no time to wait for this one.",
        ),
        "convert_timeout": Wording(
            "converting it took over {limit} (convert.timeout)",
            "The file took too long to read.",
            "To wait longer, raise that setting",
        ),
    },
    "too_large": {
        "over_max_bytes": Wording("The {what} is larger than {limit}. To read it, raise fetch.max_bytes"),
        "too_many_requests": Wording("The page made more than {limit} requests"),
        "over_type_limit": Wording("it is over {megabytes} MB, the limit for {media_type}"),
        "too_much_text": Wording("its text is over {limit:,} characters"),
        "too_many_tags": Wording("it has over {limit:,} tags"),
        "unpacks_too_far": Wording("it unpacks to over {xml} MB of XML or {whole} MB in all"),
        "too_many_merged": Wording("its merged cells cover over {limit:,} others. Unmerge them"),
        "out_of_memory": Wording("reading it needs more memory than a converter may use"),
    },
    "unsupported_type": {
        "other_type": Wording(_OTHER_TYPE),
        "media": Wording(_OTHER_TYPE, "It is a picture, a sound or a video, with no text to read."),
        "old_office": Wording(
            "it is in an old Office format, such as .doc, .xls or .ppt; save it as DOCX, XLSX or PPTX",
            _OFFICE,
        ),
        "strict_office": Wording("it is Strict Open XML; save it as an ordinary DOCX, XLSX or PPTX", _OFFICE),
    },
    "unreadable": {
        "other_encoding": Wording("The body's Content-Encoding is not supported: {header}", _GARBLED),
        "garbled": Wording("The body is labelled {coding} but cannot be decompressed", _GARBLED),
        "no_browser": Wording("{error}", _NO_BROWSER),
        "no_sandbox": Wording(
            "Chromium could not start its sandbox. "
            "Allow it user namespaces, or inside a container set fetch.browser_sandbox = false",
            _NO_BROWSER,
        ),
        "not_rendered": Wording("Chromium could not render the page: {error}", _NO_BROWSER),
        "file_unread": Wording("The file cannot be read: {error}", "The file could not be opened."),
        "not_stored": Wording("It is no longer in the store", COPY_GONE, "Give it with --url", is_told=True),
        "empty": Wording("it is empty", "The page is empty.", is_told=True),
        "no_text": Wording("it has no text", "The page has no text.", is_told=True),
        "scan": Wording(
            "the PDF has no text that can be read: it may be a scan. {cure}",
            "The PDF seems to be a scan, with pictures in place of text.",
            OCR_CURE,
        ),
        "unknown_characters": Wording(
            "the PDF has no text that can be read: its fonts do not say which characters they draw. {cure}",
            "The PDF's text cannot be copied out of it.",
            OCR_CURE,
        ),
        "locked_pdf": Wording("the PDF is encrypted and needs a password", _LOCKED),
        "locked": Wording("it needs a password to open; save a copy without one", _LOCKED),
        "damaged": Wording("the file seems damaged ({error})", *_DAMAGED),
        "invalid_json": Wording("it is not valid JSON: {error}", *_DAMAGED),
        "open_quotation": Wording(
            "the quotation mark before {text!r} in line {line} is never closed. Close it, or remove it",
            *_DAMAGED,
        ),
        "unusable_rows": Wording("{error}"),
        "deep_json": Wording("its JSON is nested too deeply"),
        "deep_html": Wording("its elements are nested more than 2,048 deep"),
        "no_converter": Wording("no converter could be started: {error}"),
        "converter_stopped": Wording("the converter stopped before it had read the file"),
    },
    "wall": {
        "bot_check": Wording(
            "the page is a bot check",
            "The site showed a check for robots in place of the page.",
            _OWN_COPY,
            is_told=True,
        ),
        "consent_page": Wording(
            "the page is a consent page",
            "The site showed only a request for consent.",
            _OWN_COPY,
            is_told=True,
        ),
        "login_page": Wording("the page is a login page", _LOGIN, _OWN_COPY, is_told=True),
        "paywall": Wording("the page is a paywall stub", _PAID, _OWN_COPY, is_told=True),
        "missing_page": Wording(
            "the page is a notice that the page does not exist",
            "The site says that the page does not exist.",
            is_told=True,
        ),
        "unshown_view": Wording(
            "The address names a view, {route}, that only the page's scripts can show. {cure}",
            "The address names a view that the page shows only in a browser.",
            "To read it with one, set fetch.render = true. For the page's first view, leave out the # and what follows",
        ),
        "script_shell": Wording(
            "the page is an empty shell that scripts would fill",
            "The page shows its text only in a browser.",
            "To read it with one, set fetch.render = true",
            is_told=True,
        ),
    },
}
PAGES = {
    code: wording._replace(kind=outcome, sentence=wording.sentence or OUTCOMES[outcome])
    for outcome, wordings in _BY_OUTCOME.items()
    for code, wording in wordings.items()
} | {
    "at_host": Wording("{host}: {because}"),
    "quoted": Wording("{detail}"),
    "at_url": Wording("{url}: {because}"),
    "at_robots": Wording("{because} (while asking for robots.txt)"),
    "asked_to_wait": Wording("{because}: the site asks for a wait of {seconds}s"),
    "contact_wanted": Wording("{because}. Wikimedia's sites want a contact. {cure}", cure=ADD_CONTACT),
    "email_wanted": Wording(
        "{because}. The SEC's sites want an e-mail address. {cure}",
        cure='Set contact to your own, as the first line of citewatch.toml: contact = "you@example.org"',
    ),
    "contact_may_help": Wording(
        "{because}. Some sites refuse programs that name no contact. {cure}", cure=ADD_CONTACT
    ),
}
