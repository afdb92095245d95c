"""BibTeX as databases write it: with fields repeated, spaces in their names, and braces that do not always pair."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from corpus.fields import OURS, Fields, fields_of, mapped, record_of
from corpus.files import Stream, check_record_size, lines_of
from corpus.formats.latex import from_latex, to_latex
from corpus.paper import AsRead, Paper, Reading, Skipped
from corpus.text import words

NAME = "BibTeX"

_START = r"@([A-Za-z]+)\s*[{(]"
_OUR_START = f"% Exported by {OURS}"
_ENTRY = re.compile(rf"\s*{_START}(?:([^=,]*),)?")
_NEXT_ON_THE_LINE = re.compile(r"(?<=\})(?=\s*@[A-Za-z]+\{[^\s,={}]+,)")
_FIELD = re.compile(r"[\s,]*(?:%.*\n\s*)*([A-Za-z][\w.:+ -]{0,60}?)\s*=\s*")
_FIELD_LINE = re.compile(r"\n[ \t]*(?=[A-Za-z][\w-]*\s*=\s*[{\"])")
_END = re.compile(r"[\s,]*+[})][ \t,]*+\n(?!\s*+[A-Za-z][\w-]*\s*=)")
_BARE = re.compile(r"[^\s,#{}()\"]*")
_MORE = re.compile(r"\s*#\s*")
_BRACES = re.compile(r'\\.|[{}"]')
_TAGS = {  # the first is the one that we write
    "title": ("title",),
    "full_authors": ("author",),
    "journal": ("journal", "journaltitle", "booktitle"),
    "journal_abbreviation": ("shortjournal", "abbrev_source_title", "journal-iso"),
    "year": ("year",),
    "date": ("date", "month"),
    "online_date": ("onlinedate",),
    "volume": ("volume",),
    "issue": ("number", "issue"),
    "pages": ("pages", "art_number", "article-number"),
    "publisher": ("publisher",),
    "issns": ("issn", "eissn"),
    "doi": ("doi",),
    "pmid": ("pmid", "pubmed_id", "pubmed-id"),
    "pmcid": ("pmcid",),
    "url": ("url",),
    "abstract": ("abstract",),
    "mixed_keywords": ("keywords", "keyword"),
    "index_terms": ("index_keywords", "keywords-plus"),
    "mesh": ("mesh",),
    "publication_types": ("document_type", "type"),
    "affiliations": ("affiliation", "affiliations"),
    "languages": ("language",),
    "database": ("source",),
    "id": ("litlattice_id", "unique-id"),
    "note": ("note",),
    "keywords": ("author_keywords",),
}
_VERBATIM = ("doi", "url")
_LISTS = (
    "keywords",
    "mixed_keywords",
    "index_terms",
    "mesh",
    "publication_types",
    "affiliations",
    "issns",
    "languages",
)


def recognises(head: str) -> bool:
    return head.startswith(_OUR_START) or bool(re.search(rf"(?:^|[\r\n])[ \t]*{_START}[^=]{{0,300}}=", head))


def read(stream: Stream) -> Iterator[Reading]:
    strings: dict[str, str] = {}
    for line, text in _entries(stream):
        start = _ENTRY.match(text)
        assert start
        if (kind := start[1].lower()) in ("comment", "preamble"):
            continue
        values = _values(text, start.end(), strings)
        if values is None:
            yield Skipped(f"line {line}", "the entry is cut short, or a brace in it is never closed. Mend it")
        elif kind == "string":
            strings |= {name: own[0] for name, own in values.items()}
        else:
            yield AsRead(record_of(NAME, _fields(values, start[2] or "")), text.strip().encode(), f"line {line}")


def write(papers: Iterable[Paper], report: str) -> Iterator[bytes]:
    # BibTeX knows no comments: it takes any @ for the start of an entry.
    yield f"{_OUR_START}\n".encode()
    yield "".join(f"% {line}\n" for line in report.replace("@", "(at)").splitlines()).encode()
    keys: Counter[str] = Counter()
    for paper in papers:
        fields = fields_of(paper) | {"database": [OURS], "mixed_keywords": list(paper.keywords), "keywords": []}
        lines = [
            f"  {tags[0]} = {{{_written(field, fields[field])}}},\n"
            for field, tags in _TAGS.items()
            if fields.get(field)
        ]
        name = re.sub("[^a-z]", "", "".join(words(" ".join(paper.authors[:1]))[:1])) or "paper"
        keys[key := f"{name}{paper.year or ''}"] += 1
        yield f"\n@article{{{key if keys[key] == 1 else f'{key}-{keys[key]}'},\n{''.join(lines)}}}\n".encode()


def _written(field: str, values: list[str]) -> str:
    if field in _VERBATIM:
        return values[0].replace("{", "%7B").replace("}", "%7D").replace("\\", "%5C")
    texts = list(map(to_latex, values))
    if field == "full_authors":
        return " and ".join(map(_written_name, texts))
    if field in _LISTS:
        return "; ".join(f"{{{text}}}" if re.search("[,;]", text) else text for text in texts)
    return f"{{{texts[0]}}}" if field == "title" else texts[0]  # or styles would lower its capitals


def _written_name(name: str) -> str:
    if name.endswith(","):
        return f"{{{name[:-1]}}}"
    family, *rest = (f"{{{part}}}" if re.search(r"\band\b", part, re.I) else part for part in name.split(", ", 2))
    return ", ".join([family, *reversed(rest)])  # BibTeX wants "Jr" in the middle


def _entries(stream: Stream) -> Iterator[tuple[int, str]]:
    """An entry runs up to the next, so one that is broken takes no other with it."""
    start, size, lines = 0, 0, list[str]()
    for number, line in enumerate(lines_of(stream), start=1):
        for part in _NEXT_ON_THE_LINE.split(line) if "@" in line else (line,):
            if "@" in part and _ENTRY.match(part):
                if lines:
                    yield start, "".join(lines)
                start, size, lines = number, 0, []
            if start:
                lines.append(part)
                check_record_size(size := size + len(part), start)
    if lines:
        yield start, "".join(lines)


def _values(text: str, at: int, strings: dict[str, str]) -> dict[str, list[str]] | None:
    values = defaultdict(list)
    while True:
        if field := _FIELD.match(text, at):
            value, at = "", field.end()
            while True:
                if text[at : at + 1] in ("{", '"'):
                    if (end := _closing(text, at)) is None:
                        return None
                    value, at = value + text[at + 1 : end], end + 1
                elif bare := _BARE.match(text, at):
                    value, at = value + strings.get(bare[0].lower(), bare[0]), bare.end()
                if not (more := _MORE.match(text, at)):
                    break
                at = more.end()
            values[field[1].lower()].append(value)
        elif _END.match(text, at):  # what follows may be an entry that was commented out
            return values
        elif further := _FIELD_LINE.search(text, at):  # a stray brace closed a value early
            at = further.end()
        else:
            return values if re.search("[})]", text[at:]) else None


def _closing(text: str, opening: int) -> int | None:
    depth, closer = 0, "}" if text[opening] == "{" else '"'
    for found in _BRACES.finditer(text, opening + 1):
        if found[0] == closer and depth <= 0:
            return found.start()
        depth += (found[0] == "{") - (found[0] == "}")
    return None


def _split(text: str, separator: str) -> list[str]:
    """Outside braces."""
    if "{" not in text and "\\" not in text:
        return [part.strip() for part in re.split(separator, text)]
    parts, start, depth = [], 0, 0
    for found in re.finditer(rf"\\.|[{{}}]|({separator})", text):
        depth += (found[0] == "{") - (found[0] == "}")
        if found[1] and depth <= 0:
            parts.append(text[start : found.start()])
            start = found.end()
    return [part.strip() for part in (*parts, text[start:])]


def _fields(values: dict[str, list[str]], key: str) -> Fields:
    fields = mapped(values, _TAGS)
    for field in _LISTS:
        listed = _split("; ".join(fields.get(field, ())), ";")
        fields[field] = _split(listed[0], ",") if len(listed) == 1 and field.endswith("keywords") else listed
    names = _split("".join(fields.get("full_authors", ())[:1]), r"\s+(?:and|AND)\s+")
    fields["full_authors"] = [f"{n}," if n[:1] == "{" and _closing(n, 0) == len(n) - 1 else n for n in names]
    fields["pages"] = [re.sub(r"\s*--\s*| - ", "-", pages) for pages in fields.get("pages", ())]
    fields["id"] = [*fields.get("id", ()), to_latex(key.strip())]
    return {
        field: [re.sub(r"\\(?=[_%&#])|^\{|\}$", "", text) if field in _VERBATIM else from_latex(text) for text in texts]
        for field, texts in fields.items()
    }
