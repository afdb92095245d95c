"""PubMed XML, as in NLM's baseline and update files and in EFetch's answers."""

from collections.abc import Iterable, Iterator

from lxml import etree

from corpus.dates import iso_date, year_in
from corpus.fields import unique
from corpus.files import Element, Stream, xml_bytes, xml_records, xml_text
from corpus.markup import plain
from corpus.paper import AsRead, Heading, Reading, Record, Skipped, Substance, normal_doi, normal_pmcid
from corpus.text import tidy

NAME = "PubMed XML"

_NOTHING = etree.Element("nothing")


class _Parts(dict[object, Element]):
    """The first child with each tag, of some elements. This is several times quicker than lxml's paths."""

    def __init__(self, *parents: Element) -> None:
        super().__init__({child.tag: child for parent in reversed(parents) for child in reversed(parent)})

    def __missing__(self, _: object) -> Element:
        return _NOTHING

    def text(self, tag: str) -> str:
        return _text(self[tag]) if tag in self else ""


def recognises(head: str) -> bool:
    return head.startswith("<") and ("<PubmedArticle" in head or "<PubmedBookArticle" in head)


def read(stream: Stream) -> Iterator[Reading]:
    for element in xml_records(stream, ["PubmedArticle", "PubmedBookArticle", "DeleteCitation"]):
        if element.tag == "DeleteCitation":
            for pmid in element.iterfind("PMID"):
                yield AsRead(Record(format=NAME, pmid=_text(pmid), deleted=True), xml_bytes(pmid), _place(pmid))
        elif (record := _record(element)).pmid:
            yield AsRead(record, xml_bytes(element), _place(element))
        else:
            yield Skipped(_place(element), "the record has no PMID. Export it from PubMed again")


def _record(element: Element) -> Record:
    top = _Parts(element)
    citation = top.get("MedlineCitation", top["BookDocument"])
    article = next(citation.iterchildren("Article"), citation)
    # These keep clear of the reference list, which holds other papers' ids.
    parts = _Parts(article, citation, top["PubmedData"], top["PubmedBookData"])
    journal = _Parts(parts["Journal"], parts["Book"], parts["MedlineJournalInfo"])
    issue = _Parts(journal["JournalIssue"], parts["Book"])
    pmid = parts.text("PMID")
    ids = {
        id_.get("IdType") or id_.get("EIdType"): id_
        for id_ in (*article.iterchildren("ELocationID"), *parts["ArticleIdList"])
        if id_.get("ValidYN") != "N" and id_.text
    }
    history = {event.get("PubStatus"): event for event in parts["History"]}
    published = unique(map(_date, (issue["PubDate"], parts["ArticleDate"])))
    revised = (parts["PMID"].get("Version", "1"), *(part.text or "" for part in parts["DateRevised"]))
    people = parts.get("AuthorList", journal["AuthorList"])
    names = [_names(author) for author in people.iterchildren("Author") if author.get("ValidYN") != "N"]
    return Record(
        format=NAME,
        revision=tuple(int(part) for part in revised if part.isdecimal()),
        source_ids=(pmid,),
        pmid=pmid,
        doi=normal_doi(xml_text(ids.get("doi", _NOTHING))),
        pmcid=normal_pmcid(_text(ids.get("pmc", _NOTHING))),
        title=parts.text("ArticleTitle") or parts.text("VernacularTitle") or journal.text("BookTitle"),
        abstract=_abstract(parts["Abstract"]) or _abstract(parts["OtherAbstract"]),
        year=year_in(published[0]) if published else None,
        journal=journal.text("Title") or journal.text("BookTitle"),
        journal_abbreviation=journal.text("MedlineTA") or journal.text("ISOAbbreviation"),
        issns=unique((journal.text("ISSN"), journal.text("ISSNLinking"))),
        volume=issue.text("Volume"),
        issue=issue.text("Issue"),
        pages=_pages(_Parts(parts["Pagination"])),
        publisher=_Parts(journal["Publisher"]).text("PublisherName"),
        authors=tuple(short for short, _ in names if short),
        full_authors=tuple(full for short, full in names if short),
        affiliations=_texts(people.iter("Affiliation")),
        keywords=_texts(keyword for keywords in citation.iterchildren("KeywordList") for keyword in keywords),
        publication_types=_texts(parts.get("PublicationTypeList", article).iterchildren("PublicationType")),
        headings=tuple(_heading(heading) for heading in parts["MeshHeadingList"] if len(heading)),
        substances=tuple(
            Substance(name.get("UI", ""), _text(name))
            for name in (*parts["ChemicalList"].iter("NameOfSubstance"), *parts["SupplMeshList"].iter("SupplMeshName"))
        ),
        languages=_texts(article.iterchildren("Language")),
        published=published,
        entered=_date(history.get("pubmed", _NOTHING)),
        created=_date(history.get("entrez", _NOTHING)),
        status=citation.get("Status", ""),
    )


def _abstract(abstract: Element) -> str:
    """One line for each section, behind its label."""
    lines = []
    for section in abstract.iterchildren("AbstractText"):
        label, text = tidy(section.get("Label", "")), _text(section)
        lines.append(f"{label}: {text}".strip() if label and label != "UNLABELLED" else text)
    return "\n".join(filter(None, lines))


def _names(author: Element) -> tuple[str, str]:
    """The short name and the full one."""
    parts = {part.tag: (part.text or "").strip(", ") for part in author}
    if not (last := parts.get("LastName")):
        return (_Parts(author).text("CollectiveName").rstrip(", "),) * 2
    initials, suffix = parts.get("Initials", ""), parts.get("Suffix")
    full = ", ".join(filter(None, (last, parts.get("ForeName") or initials, suffix)))
    return plain(f"{last} {initials} {suffix or ''}"), plain(full)


def _heading(heading: Element) -> Heading:
    descriptor, *qualifiers = heading.iterchildren("DescriptorName", "QualifierName")
    starred = tuple(qualifier.get("UI", "") for qualifier in qualifiers if qualifier.get("MajorTopicYN") == "Y")
    return Heading(
        descriptor=descriptor.get("UI", ""),
        name=_text(descriptor),
        major=bool(starred) or descriptor.get("MajorTopicYN") == "Y",
        qualifiers=tuple(qualifier.get("UI", "") for qualifier in qualifiers),
        major_qualifiers=starred,
    )


def _pages(pagination: _Parts) -> str:
    return pagination.text("MedlinePgn") or "-".join(_texts((pagination["StartPage"], pagination["EndPage"])))


def _date(date: Element) -> str:
    return iso_date(" ".join([part.text or "" for part in list(date)[:3]]))


def _texts(elements: Iterable[Element]) -> tuple[str, ...]:
    return unique(map(_text, elements))


def _text(element: Element) -> str:
    return plain(xml_text(element))


def _place(element: Element) -> str:
    return f"line {element.sourceline}"
