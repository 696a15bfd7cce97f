"""Every fixed limit of conversion. docs/reading.md states those that users meet."""

MAX_TEXT_BYTES = 25_000_000
"""Of a file in any format but PDF; of an Office file, its XML once unpacked."""
MAX_UNPACKED_BYTES = 150_000_000
MAX_CHARACTERS = 10_000_000
MAX_TAGS = 1_000_000
MAX_TABLE_COLUMNS = 1000
MAX_STATEMENT_ROWS = 2000
MAX_STATEMENT_CELLS = 100_000
"""A larger table is a list of records, and only its marked headers are looked for."""
MAX_MERGED_CELLS = 5_000_000
"""The places on one sheet that its merged cells cover, in the rows and columns that are in use."""
MAX_ATTACHMENTS = 100
MAX_MESSAGE_DEPTH = 5
MAX_PICTURE_PIXELS = 120_000_000
OCR_PIXELS = 3_000_000
"""What a page is scaled to. On A4 that is about 175 to an inch."""
OCR_PAGE_TIME = 4
"""A page that OCR reads gets this many times `convert.timeout`. A dense one may have to be read both ways up."""
MAX_LINKS = 1000
MAX_TITLE = 300
MAX_QUOTED = 300
"""Of what the cause of a refusal quotes from the file or its parser."""
MOST_SLOWDOWN = 20
"""However busy the machine, a file gets at most this many times `convert.timeout` by the clock."""
WORKER_MEMORY = 750_000_000
OCR_WORKER_MEMORY = 2_500_000_000
WORKER_KEPT_MEMORY = 150_000_000
"""A worker that has grown past this is replaced after its job, which gives the memory back."""
