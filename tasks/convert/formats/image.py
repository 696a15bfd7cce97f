"""A picture of text, read by OCR. Each frame of a TIFF is a page."""

from collections.abc import Iterator
from io import BytesIO
from math import sqrt

from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from citewatch.models.parts import Body
from citewatch.tasks.convert.content import Content, Refusal
from citewatch.tasks.convert.limits import MAX_PICTURE_PIXELS, OCR_PIXELS
from citewatch.tasks.convert.ocr.allowance import has_ocr, take_page
from citewatch.tasks.convert.ocr.unread import UnreadPages
from citewatch.tasks.convert.pdf.geometry import Page
from citewatch.tasks.convert.pdf.whole import blocks_of_pages

_KINDS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP")
# A picture has no size in points, so it is taken for a sheet of A4.
_SHEET = 595 * 842


def read(body: Body) -> Content:
    if not has_ocr():
        raise Refusal("picture")
    unread = UnreadPages()
    try:
        with Image.open(BytesIO(body.data), formats=_KINDS) as image:
            frames = ImageSequence.Iterator(image) if image.format == "TIFF" else iter([image])
            blocks = blocks_of_pages(_pages(frames, unread))
            has_pages = image.format == "TIFF"
    except UnidentifiedImageError:
        raise Refusal("damaged", error="it does not open as a picture") from None
    except Image.DecompressionBombError:
        raise Refusal("too_many_pixels", limit=MAX_PICTURE_PIXELS) from None
    if not blocks:
        raise unread.refusal()
    return Content(
        blocks if has_pages else [each._replace(page=None) for each in blocks], caveats=unread.caveats()
    )


def _pages(frames: Iterator[Image.Image], unread: UnreadPages) -> Iterator[Page]:
    for number, frame in enumerate(frames, 1):
        if frame.width * frame.height > MAX_PICTURE_PIXELS:
            raise Refusal("too_many_pixels", limit=MAX_PICTURE_PIXELS)
        if not take_page():
            unread.add_scan(number)
            continue
        import numpy as np

        from citewatch.tasks.convert.ocr.page import is_blank, read_page

        picture = np.asarray(_grey(frame))
        if not is_blank(picture):
            page, _ = read_page(number, picture, sqrt(picture.size / _SHEET))
            page.is_scanned = True
            if page.lines:
                yield page
            else:
                unread.add("illegible_pages", number)


def _grey(frame: Image.Image) -> Image.Image:
    """As it is shown: upright, on white, and with square pixels, which a fax does not have."""
    across, down = frame.info.get("dpi", (1, 1))
    stretch = float(across / down) if down and 1 < across / down < 3 else 1
    image = ImageOps.exif_transpose(frame)
    if image.mode.startswith("I;16"):
        image = image.point(lambda value: value / 256)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    factor = min(sqrt(OCR_PIXELS / (image.width * image.height * stretch)), 1.5)
    size = max(1, round(image.width * factor)), max(1, round(image.height * stretch * factor))
    return image.convert("L").resize(size, Image.Resampling.LANCZOS)
