"""PDF with a text layer. Its metadata is believed only where the first page bears it out."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

import pypdfium2 as pdfium

from corpus.errors import FormatError
from corpus.fields import Fields
from corpus.files import Stream, whole
from corpus.formats.prose import record_from
from corpus.names import split_names
from corpus.paper import MAX_TEXT_LENGTH, AsRead, Reading, normal_doi
from corpus.text import words

NAME = "PDF"
MAX_PAGES = 5000

_WORDS_PER_PAGE = 5  # a scan may have a stamp or a page number as text
_TITLE_WITHIN = 1500  # characters
_BROKEN_WORD = re.compile(r"\b(\w++)[\ufffe\x02](\w+)")  # PDFium's mark for a hyphen at a line's end
_OWN_DOI = re.compile(r"(10\.\d{4,9}/\S+)\s+Cite this article", re.IGNORECASE)
_COPYRIGHT = re.compile(r"(?:©|Copyright)\D{0,30}((?:19|20)\d\d)\b")


def recognises(head: str) -> bool:
    return head.startswith("%PDF-")


def read(stream: Stream) -> Iterator[Reading]:
    """The text is kept as the original, not the whole file."""
    try:
        with closing(pdfium.PdfDocument(whole(stream))) as document:
            pages = list(_pages(document))
            if sum(len(words(page)) for page in pages) < _WORDS_PER_PAGE * len(pages):
                raise FormatError("the PDF has no text, as a scan has none. Run OCR on it, as with ocrmypdf.")
            fields = _fields(document, pages)
    except pdfium.PdfiumError as error:
        cause = "has a password" if "password" in str(error) else "is cut short or damaged"
        raise FormatError(f"the PDF {cause}. Get another copy.") from error
    text = _rejoined("\n".join(pages))
    lines = [line.strip() for line in text.splitlines()]
    yield AsRead(record_from(NAME, fields, lines), text.encode(errors="replace"))


def _pages(document: pdfium.PdfDocument) -> Iterator[str]:
    length = 0
    for page in document:
        text = page.get_textpage().get_text_range()
        page.close()
        length += len(text)
        if length > MAX_TEXT_LENGTH or len(document) > MAX_PAGES:
            raise FormatError(f"the PDF has over {MAX_PAGES:,} pages or {MAX_TEXT_LENGTH:,} characters. Split it.")
        yield text


def _fields(document: pdfium.PdfDocument, pages: list[str]) -> Fields:
    stated, first_page = document.get_metadata_dict(), "".join(words(pages[0]))
    title = stated["Title"] if len(words(stated["Title"])) > 2 else ""
    dois = {normal_doi(found) for found in re.findall(r"10\.\d{4,9}/\S+", _rejoined(pages[0], "-"))}
    return {
        "title": [title if title and "".join(words(title)) in first_page else _largest_text(document[0])],
        "full_authors": [name for name in split_names(stated["Author"]) if "".join(words(name)) in first_page],
        "doi": [stated["Subject"], *_OWN_DOI.findall("\n".join(pages))[:1], *(dois if len(dois) == 1 else ())],
        "year": _COPYRIGHT.findall(pages[0]),
        **({"keywords": re.split("[,;]", stated["Keywords"])} if stated["Keywords"] else {}),
    }


def _largest_text(page: pdfium.PdfPage) -> str:
    """The first run of several words in the largest type. A journal's name may be larger, but is short."""
    text, size, sized = page.get_textpage(), 0, []
    for index in range(min(text.count_chars(), _TITLE_WITHIN)):
        character = text.get_text_range(index, 1)
        if character.isascii() and character.isalpha():
            matrix = pdfium.raw.FS_MATRIX()
            pdfium.raw.FPDFText_GetMatrix(text, index, matrix)
            size = round(pdfium.raw.FPDFText_GetFontSize(text, index) * abs(matrix.d))
        sized.append((size, character))
    runs = [(size, "".join(c for _, c in run)) for size, run in groupby(sized, key=lambda pair: pair[0])]
    _, title = max(runs, key=lambda run: (len(words(run[1])) > 3, run[0]), default=(0, ""))
    return _rejoined(title if len(title) < 400 else title.strip().splitlines()[0], "-")


def _rejoined(text: str, hyphen: str = "") -> str:
    """A word that was broken keeps its hyphen if the text has it so elsewhere."""
    compounds = set(re.findall(r"\b\w++-\w+", text))
    return _BROKEN_WORD.sub(lambda m: f"{m[1]}-{m[2]}" if f"{m[1]}-{m[2]}" in compounds else m[1] + hyphen + m[2], text)
