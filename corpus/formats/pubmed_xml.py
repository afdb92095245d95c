"""PubMed XML, as in NLM's baseline and update files and in EFetch's answers."""

from collections.abc import Iterator

from lxml import etree

from corpus.errors import FormatError
from corpus.files import Element, Stream, xml_records
from corpus.paper import AsRead, Heading, Record, normal_doi, year_in
from corpus.text import tidy

NAME = "PubMed XML"


def recognises(head: str) -> bool:
    return head.startswith("<") and ("<PubmedArticle" in head or "<PubmedBookArticle" in head)


def read(stream: Stream) -> Iterator[AsRead]:
    for element in xml_records(stream, ["PubmedArticle", "PubmedBookArticle", "DeleteCitation"]):
        if element.tag == "DeleteCitation":
            for pmid in element.iterfind("PMID"):
                yield AsRead(Record(format=NAME, pmid=_text(pmid), deleted=True), _original(pmid))
        else:
            yield AsRead(_record(element), _original(element))


def _record(element: Element) -> Record:
    citation = _first(element, "MedlineCitation", "BookDocument")
    pmid = None if citation is None else citation.find("PMID")
    if citation is None or pmid is None or not _text(pmid):
        raise FormatError(f"the record on line {element.sourceline} has no PMID. Export it from PubMed again.")
    article = _first(citation, "Article", ".")
    assert article is not None
    # These paths keep clear of the reference list, which holds other papers' ids.
    ids = {
        id_.get("IdType") or id_.get("EIdType"): _text(id_)
        for id_ in (*article.iterfind("ELocationID"), *element.iterfind("*/ArticleIdList/ArticleId"))
        if id_.get("ValidYN") != "N" and id_.text
    }
    revised = (pmid.get("Version", "1"), *_texts(citation, "DateRevised/*"))
    return Record(
        format=NAME,
        revision=tuple(int(part) for part in revised if part.isdecimal()),
        source_ids=(_text(pmid),),
        pmid=_text(pmid),
        doi=normal_doi(ids.get("doi", "")),
        pmcid=ids.get("pmc", ""),
        title=_first_text(article, "ArticleTitle", "VernacularTitle", "Book/BookTitle"),
        abstract=_abstract(article.find("Abstract")) or _abstract(citation.find("OtherAbstract")),
        year=year_in(_first_text(article, "*/*/PubDate/*", "Book/PubDate/*", "ArticleDate/Year")),
        journal=_first_text(article, "Journal/Title", "Book/BookTitle"),
        authors=_authors(_first(article, "AuthorList", "Book/AuthorList")),
        keywords=_texts(citation, "KeywordList/Keyword"),
        publication_types=_texts(article, "PublicationTypeList/*") or _texts(article, "PublicationType"),
        headings=tuple(map(_heading, citation.iterfind("MeshHeadingList/MeshHeading[DescriptorName]"))),
    )


def _abstract(abstract: Element | None) -> str:
    """One line for each section, behind its label."""
    lines = []
    for section in [] if abstract is None else abstract.findall("AbstractText"):
        label, text = tidy(section.get("Label", "")), _text(section)
        lines.append(f"{label}: {text}".strip() if label and label != "UNLABELLED" else text)
    return "\n".join(filter(None, lines))


def _authors(authors: Element | None) -> tuple[str, ...]:
    if authors is None:
        return ()
    parts = ("LastName", "Initials", "Suffix", "CollectiveName")
    valid = (author for author in authors.iterfind("Author") if author.get("ValidYN") != "N")
    return tuple(filter(None, (" ".join(map(_text, author.iterchildren(*parts))) for author in valid)))


def _heading(heading: Element) -> Heading:
    descriptor, *qualifiers = heading.iterchildren("DescriptorName", "QualifierName")
    return Heading(
        descriptor=descriptor.get("UI", ""),
        name=_text(descriptor),
        major=any(part.get("MajorTopicYN") == "Y" for part in (descriptor, *qualifiers)),
        qualifiers=tuple(qualifier.get("UI", "") for qualifier in qualifiers),
    )


def _first(parent: Element, *paths: str) -> Element | None:
    return next((found for path in paths for found in parent.iterfind(path)), None)


def _first_text(parent: Element, *paths: str) -> str:
    return next(filter(None, (_text(found) for path in paths for found in parent.iterfind(path))), "")


def _texts(parent: Element, path: str) -> tuple[str, ...]:
    return tuple(filter(None, map(_text, parent.iterfind(path))))


def _text(element: Element) -> str:
    """All of the text, through any <i>, <sup> or MathML."""
    if len(element):
        return tidy(etree.tostring(element, method="text", encoding="unicode", with_tail=False))
    return tidy(element.text or "")


def _original(element: Element) -> bytes:
    return etree.tostring(element, encoding="utf-8", with_tail=False)
