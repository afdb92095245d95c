"""Worked queries for the SPARQL page. Each file starts with its title and its explanation, as comments."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ontology.store.schema import PREFIXES


@dataclass(frozen=True)
class Example:
    title: str
    query: str


@cache
def examples() -> dict[str, Example]:
    found = {}
    for file in sorted(Path(__file__).parent.glob("*.rq")):
        title, _, query = file.read_text(encoding="utf-8").partition("\n")
        found[file.stem.partition("-")[2]] = Example(title.removeprefix("# "), query)
    return found


def with_prefixes(query: str) -> str:
    """This endpoint needs none declared, but the editor does, and so would any other store."""
    used = [name for name in PREFIXES if re.search(rf"(?<![\w:\"]){name}:", query)]
    return "".join(f"PREFIX {name}: <{PREFIXES[name]}>\n" for name in used) + f"\n{query}"
