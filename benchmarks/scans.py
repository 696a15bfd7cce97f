"""OCR: pages of real PDFs are made into scans, and must give the figures and the cells that they gave when typed."""

import argparse
import re
import time
import unicodedata
from collections import Counter
from ctypes import c_uint
from io import BytesIO
from pathlib import Path

import numpy as np
import pypdfium2.raw as pdfium
from PIL import Image
from pypdfium2 import PdfDocument, PdfiumError, PdfPage

from citewatch.models.parts import Body
from citewatch.tasks.convert.reading import Converted, read
from citewatch.tasks.convert.route import PDF

FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
DPI, SKEW, NOISE, JPEG_QUALITY = 200, 0.7, 6, 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with pdfs/")
    parser.add_argument("--pages", type=int, default=3, help="how many of each file, evenly spread")
    parser.add_argument("--misses", action="store_true", help="print the figures that were lost or made up")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    for path in sorted((options.data / "pdfs").glob("*.pdf")):
        counts = sum((judged(page, options.misses) for page in pages_of(path, options.pages)), Counter())
        if counts:
            print(f"{path.stem:24}{summary(counts)}", flush=True)
        total += counts
    print(f"{'all':24}{summary(total)}")


def pages_of(path: Path, most: int) -> list[bytes]:
    """Each as a PDF of its own."""
    try:
        document = PdfDocument(path)
    except PdfiumError:
        return []
    pages = []
    for index in sorted({(2 * part + 1) * len(document) // (2 * most) for part in range(most)}):
        single = PdfDocument.new()
        single.import_pages(document, [index])
        without_white_text(single[0])
        single.save(file := BytesIO())
        pages.append(file.getvalue())
    return pages


def without_white_text(page: PdfPage) -> None:
    """A printer's marks in white are in the typed text, and no scan can show them."""
    colour = [c_uint() for _ in range(4)]
    for text in list(page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT], max_depth=1)):
        if pdfium.FPDFPageObj_GetFillColor(text.raw, *colour) and min(each.value for each in colour) == 255:
            page.remove_obj(text)
            text.close()
            page.gen_content()


def scanned(page: bytes) -> bytes:
    """As an office scanner might: grey, a little askew, with noise, and compressed."""
    picture = PdfDocument(page)[0].render(scale=DPI / 72, grayscale=True).to_pil().convert("L")
    pixels = np.asarray(picture.rotate(SKEW, Image.Resampling.BICUBIC, fillcolor=255))
    noisy = 0.93 * pixels + np.random.default_rng(0).normal(8, NOISE, pixels.shape)
    file = BytesIO()
    Image.fromarray(noisy.clip(0, 255).astype(np.uint8)).save(
        file, "PDF", resolution=DPI, quality=JPEG_QUALITY
    )
    return file.getvalue()


def judged(page: bytes, prints_misses: bool) -> Counter[str]:
    typed = read(Body(data=page, url=""), PDF, 600)
    if not (wanted := figures(typed)):
        return Counter()
    body, started = Body(data=scanned(page), url=""), time.process_time()
    seen = read(body, PDF, 600, ocr_pages=1)
    found = figures(seen)
    if prints_misses:
        print("  lost", *(wanted - found).elements(), "| made up", *(found - wanted).elements())
    return Counter(
        pages=1,
        figures=wanted.total(),
        right=(wanted & found).total(),
        others=(found - wanted).total(),
        cells=cells(typed).total(),
        placed=(cells(typed) & cells(seen)).total(),
        milliseconds=round(1000 * (time.process_time() - started)),
    )


def figures(result: object) -> Counter[str]:
    """A header's are counted once, though each row repeats them."""
    if not isinstance(result, Converted):
        return Counter()
    text = result.text
    headers = {" ".join(cell.headers) for cell in result.cells} - {""}
    for header in sorted(headers, key=len, reverse=True):
        text = text.replace(f"{header}: ", " ")
    words = {header for cell in result.cells for header in cell.headers}
    return Counter(FIGURE.findall(unicodedata.normalize("NFKC", "\n".join([text, *words]))))


def cells(result: object) -> Counter[tuple[str, str]]:
    """Each cell that has a figure and a header, by the letters and digits of both."""
    if not isinstance(result, Converted):
        return Counter()
    pairs = (("".join(cell.headers), result.text[cell.start : cell.end]) for cell in result.cells)
    return Counter(
        (squeezed(header), squeezed(value)) for header, value in pairs if header and FIGURE.search(value)
    )


def squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).lower()))


def summary(counts: Counter[str]) -> str:
    return (
        f"{counts['pages']} pages, {counts['right']} of {counts['figures']} figures right "
        f"({counts['right'] / max(counts['figures'], 1):.1%}), {counts['others']} others; "
        f"{counts['placed']} of {counts['cells']} cells under their headers; "
        f"{counts['milliseconds'] / 1000 / max(counts['pages'], 1):.1f} s a page"
    )


if __name__ == "__main__":
    main()
