"""What the routes take, besides a search. A page and its JSON route take the same."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from queries import analytics
from queries.similarity import DEFAULT_MEASURE, MAX_TERM_LENGTH, MEASURES

MAX_VALUES = 1000

Term = Annotated[str, Meta(max_length=MAX_TERM_LENGTH, description="Any text, or a concept's id.")]
Offset = Annotated[int, Meta(ge=0, le=10**9, description="How many to skip.")]
Limit = Annotated[int, Meta(ge=1, le=MAX_VALUES, description="How many at most.")]
Count = Annotated[int, Meta(ge=1, le=analytics.MAX_VALUES, description="How many values at most.")]
Side = Annotated[Term, Meta(description="A facet, a kind of concept, or a concept whose descendants are meant.")]


class Typed(Struct):
    q: Annotated[str, Meta(max_length=MAX_TERM_LENGTH, description="A question, as far as it has been typed.")] = ""
    limit: Limit = 8


class Text(Struct):
    text: str
    format: Literal["json", "pubtator", "bioc", "bioc-json"] = "json"


class Pair(Struct):
    a: Term = ""
    b: Term = ""
    measure: Annotated[str, Meta(extra_json_schema={"enum": list(MEASURES)})] = DEFAULT_MEASURE


class Near(Struct):
    term: Term = ""
    limit: Limit = 10


class Around(Struct):
    concept: Annotated[Term, Meta(description="A lattice concept's id (CLASS:…), or any other concept's.")] = ""
    q: Annotated[Term, Meta(description="A question, if there is no concept.")] = ""
    offset: Offset = 0


class Opened(Struct):
    find: Annotated[Term, Meta(description="Only the values whose names have words that begin so.")] = ""
    open: Annotated[tuple[str, ...], Meta(max_length=50, description="Values to give with their children.")] = ()


class Under(Struct):
    under: Annotated[Term, Meta(description="The value whose children are wanted. Without it, the roots.")] = ""


class Correlating(Struct):
    facet: Annotated[Term, Meta(description="Only this facet, this kind of concept, or below this concept.")] = ""
    count: Count = 20


class Sides(Struct):
    rows: Side = "chemical"
    columns: Side = "disease"
    count: Count = 12


class Explained(Struct):
    why: str = ""  # a paper's id


class Posted(Struct):
    pick: tuple[str, ...] = ()  # the facet values that were ticked
    combine: Literal["concept", "any", "without"] = "concept"  # the parameter that they go into
    view: Literal["results", "map"] = "results"


class Pasted(Struct):
    text: str = ""


class Querying(Struct):
    query: str = ""
    example: str = "papers-about"


class VectorFile(Struct):
    concepts: Annotated[bool, Meta(description="The refined words, and the concepts by their ids.")] = False
