"""Writing an annotated document as BioC, in XML or JSON."""

from typing import Any

from lxml import etree
from lxml.builder import E

from corpus.formats.pubtator import Document, one_line


def as_json(document: Document, source: str) -> dict[str, Any]:
    passages = [("title", 0, document.title), ("abstract", len(document.title) + 1, document.abstract)]
    return {
        "source": source,
        "date": "",
        "key": "",
        "infons": {},
        "documents": [
            {
                "id": document.id,
                "infons": {},
                "passages": [_passage(document, *passage) for passage in passages if passage[2]],
                "annotations": [],
                "relations": [],
            }
        ],
    }


def as_xml(document: Document, source: str) -> bytes:
    def infons(part: dict[str, Any]) -> list[etree._Element]:
        return [E.infon(value, key=key) for key, value in part["infons"].items()]

    def annotation(found: dict[str, Any]) -> Any:
        location = {name: str(value) for name, value in found["locations"][0].items()}
        return E.annotation(*infons(found), E.location(**location), E.text(found["text"]), id=found["id"])

    passages = (
        E.passage(*infons(p), E.offset(str(p["offset"])), E.text(p["text"]), *map(annotation, p["annotations"]))
        for p in as_json(document, source)["documents"][0]["passages"]
    )
    collection = E.collection(E.source(source), E.date(), E.key(), E.document(E.id(document.id), *passages))
    doctype = '<!DOCTYPE collection SYSTEM "BioC.dtd">'
    return etree.tostring(collection, encoding="UTF-8", xml_declaration=True, doctype=doctype, pretty_print=True)


def _passage(document: Document, kind: str, offset: int, text: str) -> dict[str, Any]:
    annotations = [
        {
            "id": str(number),
            "infons": {"type": found.type, "identifier": "|".join(found.ids)},
            "text": one_line(found.text),
            "locations": [{"offset": found.start, "length": found.end - found.start}],
        }
        for number, found in enumerate(document.annotations, start=1)
        if offset <= found.start < offset + len(text)
    ]
    return {
        "offset": offset,
        "infons": {"type": kind},
        "text": one_line(text),
        "sentences": [],
        "annotations": annotations,
        "relations": [],
    }
