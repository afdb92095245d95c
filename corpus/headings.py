"""MeSH headings as text: *Zinc/toxicity."""

import re

from corpus.paper import Heading
from corpus.subheadings import subheading_named

_DESCRIPTOR_ID = re.compile(r"(?:MESH:)?(D\d{6,9})")


def parse_heading(written: str) -> Heading:
    """Its descriptor's id stays empty where only the name is given. An unknown qualifier keeps its name."""
    name, *parts = (part.strip() for part in written.split("/"))
    qualifiers = {_id_of(part.strip("*")): "*" in part for part in parts if part.strip("*")}
    id_ = _DESCRIPTOR_ID.fullmatch(name.strip("*"))
    return Heading(
        descriptor=id_[1] if id_ else "",
        name="" if id_ else name.strip("*"),
        major="*" in written,
        qualifiers=tuple(qualifiers),
        major_qualifiers=tuple(qualifier for qualifier, has_star in qualifiers.items() if has_star),
    )


def written_heading(heading: Heading) -> str:
    star = "*" * (heading.major and not heading.major_qualifiers)
    qualifiers = ("*" * (id_ in heading.major_qualifiers) + _name_of(id_) for id_ in heading.qualifiers)
    return "/".join([star + (heading.name or heading.descriptor), *qualifiers])


def _id_of(name: str) -> str:
    return known.id if (known := subheading_named(name)) else name


def _name_of(id_: str) -> str:
    return known.name if (known := subheading_named(id_)) else id_
