"""The OBO flat file format, read a stanza at a time so that a bad one costs only itself."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from corpus.errors import FormatError
from corpus.files import Stream, text_of
from ontology.formats.parsed import Parsed, protein_symbol
from ontology.terms import OBO, Term, curie_of

Tags = defaultdict[str, list[str]]

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(.*)')
_COMMENT = re.compile(r"\s+(!|\{\S+=\").*")
_ESCAPE = re.compile(r"\\(.)")
_PART_OF = ("part_of", "BFO:0000050")


def recognises(head: str) -> bool:
    return bool(re.search(r"^(format-version:|\[Term\])", head, re.MULTILINE))


def read(stream: Stream) -> Parsed:
    parsed = Parsed()
    for line_number, kind, tags in _stanzas(text_of(stream)):
        if not kind:
            _read_header(tags, parsed)
        elif kind == "[Term]" and tags["is_obsolete"] and _plain(tags["is_obsolete"][0]) == "true":
            parsed.replacements.update(zip(_ids(tags["id"]), _ids(tags["replaced_by"]), strict=False))
        elif kind == "[Term]":
            try:
                parsed.add(f"line {line_number}", _term(tags))
            except FormatError as error:
                parsed.skipped.append(f"line {line_number}: {error}")
    return parsed


def _stanzas(lines: Iterable[str]) -> Iterator[tuple[int, str, Tags]]:
    start, kind, tags = 1, "", Tags(list)
    for number, raw_line in enumerate(lines, start=1):
        line = raw_line.strip()
        if line.startswith("["):
            yield start, kind, tags
            start, kind, tags = number, _plain(line), Tags(list)
        elif line:
            tag, _, value = line.partition(":")
            tags[tag].append(value.strip())
    yield start, kind, tags


def _read_header(tags: Tags, parsed: Parsed) -> None:
    parsed.iri = next((f"{OBO}{name}.owl" for name in tags["ontology"]), "")
    parsed.version = next(iter(tags["data-version"]), "")
    for line in tags["property_value"]:
        name, _, value = line.partition(" ")
        value = quoted[1] if (quoted := _QUOTED.match(value)) else value
        if name.endswith("license"):
            parsed.licence = value
        elif name.endswith("title"):
            parsed.title = value


def _term(tags: Tags) -> Term:
    if len(tags["id"]) > 1:
        raise FormatError("the stanza has two ids; a [Term] line is missing")
    label = next(map(_plain, tags["name"]), "")
    names = [_quoted(synonym) for synonym in tags["synonym"]]
    short_label = next((name for name, rest in names if "PRO-short-label" in rest), "")
    relations = (relation.partition(" ") for relation in tags["relationship"])
    return Term(
        id=next(iter(_ids(tags["id"])), ""),
        label=label,
        definition=_quoted(tags["def"][0])[0] if tags["def"] else "",
        synonyms=tuple(name for name, rest in names if rest.startswith(("EXACT", "NARROW"))),
        aliases=tuple(name for name, rest in names if not rest.startswith("BROAD")),
        parents=_ids([*tags["is_a"], *(target for relation, _, target in relations if relation in _PART_OF)]),
        symbol=protein_symbol(label, short_label),
        former_ids=_ids(tags["alt_id"]),
    )


def _ids(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(curie_of(_plain(value)) for value in values)


def _plain(value: str) -> str:
    return _unescaped(_COMMENT.sub("", value).strip())


def _quoted(value: str) -> tuple[str, str]:
    """The text in quotes, and what follows it."""
    if not (quoted := _QUOTED.match(value)):
        raise FormatError(f"a quotation mark is missing in {value[:60]!r}")
    return _unescaped(quoted[1]), quoted[2]


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: " " if escape[1] in "nWt" else escape[1], text)
