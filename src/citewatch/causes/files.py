"""Why a file gave no text, and what a reader must know of one that gave only some, or doubtful text."""

from citewatch.causes.wording import OCR_CURE, Wording

_PAGES = "{count:Page|Pages} {pages}"
_SCANS = _PAGES + " {count:is a scan or a picture, and was|are scans or pictures, and were} not read."
_DAMAGED = ("The file is damaged or incomplete.", "Get another copy of it")

_BY_KIND = {
    "partly_read": {
        "scanned_pages": Wording(_SCANS + " {cure}.", cure=OCR_CURE),
        "over_ocr_pages": Wording(_SCANS + " To read more of a file's scans, raise convert.ocr_pages."),
        "overdue_pages": Wording(_SCANS + " The run's time was up. To read more, raise limits.time."),
        "illegible_pages": Wording(
            _PAGES + " {count:is a picture|are pictures} in which OCR could read no text."
        ),
        "garbled_pages": Wording(
            _PAGES + " could not be read in full: the fonts do not say which characters they draw."
        ),
        "damaged_pages": Wording(_PAGES + " {count:is damaged, and was|are damaged, and were} not read."),
        "large_pictures": Wording(
            "{count:1 large picture in it was|# large pictures in it were} not read. "
            "If it has scanned pages, save it as PDF."
        ),
        "unchecked_pages": Wording(
            _PAGES + " of the text {count:is a scan or a picture, and was|are scans or pictures, and were} "
            "not checked."
        ),
        "unchecked_pictures": Wording(
            "{count:1 large picture in the text was|# large pictures in the text were} not checked."
        ),
        "uncalculated": Wording(
            "Formulas in {sheets} were saved without their results, so those cells were not read. "
            "Open the file in a spreadsheet program and save it."
        ),
        "part_unread": Wording("{name} was not read: {because}", "{name} was not read. {because}"),
        "more_caveats": Wording(
            "{count:1 more source was|# more sources were} read only in part, or with a guessed encoding. "
            "The JSON report has the `caveats` of each."
        ),
    },
    "encoding_guessed": {
        "encoding_guessed": Wording(
            "Its encoding is not certain, and was taken to be {encoding}. "
            'If accents or signs look wrong, save the file as UTF-8 (in Excel, as "CSV UTF-8").'
        ),
    },
    "unsupported_type": {
        "picture": Wording("it is a picture. {cure}", "It is a picture, and was not read.", OCR_CURE),
        "ocr_off": Wording(
            "it is a scan or a picture. {cure}",
            "It is a scan or a picture, and was not read.",
            "To read it, raise convert.ocr_pages",
        ),
        "outlook_message": Wording(
            "it is an Outlook message; save it as .eml or PDF", "This kind of saved e-mail cannot be read."
        ),
    },
    "timeout": {
        "overdue_scan": Wording(
            "it is a scan, and the run's time was up. {cure}",
            "It is a scan, and the research ran out of time before it was read.",
            "To read it, raise limits.time",
        ),
    },
    "too_large": {
        "too_many_pixels": Wording("it has over {limit:,} pixels", "The picture is too large to read."),
        "too_many_parts_inside": Wording(
            "a message is read with at most {limit} attachments, {depth} messages deep",
            "The message has too many attachments.",
            "Save it as a file of its own",
        ),
    },
    "unreadable": {
        "illegible": Wording("OCR could read no text in it", "No text could be read in its pictures."),
        "only_pictures": Wording(
            "it has pictures in place of text. {cure}",
            "It has pictures in place of text, which were not read.",
            "Save it as PDF, whose scanned pages OCR can read",
        ),
        "scanned_draft": Wording(
            "it has no text that can be copied, and may be a scan", "It seems to be a scan."
        ),
        "damaged_pdf": Wording("the PDF is damaged or cut short", *_DAMAGED),
        "protected": Wording(
            "it is encrypted; save a copy without its protection",
            "The file is encrypted or protected against copying.",
        ),
        "invalid_xml": Wording("it is not valid XML: {error}", *_DAMAGED),
    },
}
FILES = {
    code: wording._replace(kind=kind)
    for kind, wordings in _BY_KIND.items()
    for code, wording in wordings.items()
} | {"in_file": Wording("{name}: {because}", "{name}: {because}", is_told=True)}
