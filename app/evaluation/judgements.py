"""Reading questions and their relevance judgements, from a BEIR folder or from TREC's files."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import msgspec

from corpus.errors import FileError
from corpus.files import read_text

MAX_CHARACTERS = 100_000_000

_GRADE = re.compile(r"-?\d{1,3}(\.0*)?")
_TOPIC = re.compile(r"<top>.*?<num>\s*(?:Number:)?\s*([^\s<]+).*?<title>\s*([^<]*)", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class Judged:
    id: str
    question: str
    grades: dict[str, int]  # by the papers' ids in their files; above 0 is relevant


class _Question(msgspec.Struct):
    id: str | int = msgspec.field(name="_id")
    text: str


def read_judged(path: Path, split: str = "test", questions: Path | None = None) -> list[Judged]:
    """The questions that have a relevant paper."""
    if path.is_dir():
        questions = questions or _named(path, "queries.jsonl")
        path = _named(path / "qrels", f"{split}.tsv")
    grades = _grades(path)
    if questions is None:
        raise FileError(path, "judgements need their questions. Name that file with --questions.")
    texts = _questions(questions)
    if missing := [id_ for id_ in grades if id_ not in texts]:
        raise FileError(questions, f"there is no question {missing[0]}, which {path.name} judges.")
    judged = [Judged(id_, texts[id_], of) for id_, of in grades.items() if max(of.values()) > 0]
    if not judged:
        raise FileError(path, "no paper is judged relevant, so there is nothing to score.")
    return judged


def _named(folder: Path, name: str) -> Path:
    """Plain or compressed."""
    found = (folder / f"{name}{ending}" for ending in ("", ".gz", ".bz2", ".xz"))
    return next((path for path in found if path.exists()), folder / name)


def _grades(path: Path) -> dict[str, dict[str, int]]:
    """BEIR's lines are question, paper and grade, under a header. TREC's have an iteration after the question."""
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for place, (number, line) in enumerate(_lines(read_text(path, MAX_CHARACTERS))):
        cells = [cell.strip(' "') for cell in line.strip().split("\t" if "\t" in line.strip() else None)]
        if len(cells) in (3, 4) and all(cells) and _GRADE.fullmatch(cells[-1]):
            grades[cells[0]][cells[-2]] = int(float(cells[-1]))
        elif place or len(cells) not in (3, 4) or re.search(r"\d", cells[-1]):
            raise FileError(path, f"line {number} is not a question's id, a paper's id and a whole grade.")
    return grades


def _questions(path: Path) -> dict[str, str]:
    """BEIR's JSON Lines, TREC's topics by their titles, or lines of an id, a tab and the question."""
    text = read_text(path, MAX_CHARACTERS)
    if topics := _TOPIC.findall(text):
        return {id_: " ".join(title.split()) for id_, title in topics}
    questions = {}
    for number, line in _lines(text):
        id_, _, question = line.partition("\t")
        if line.lstrip().startswith("{"):
            try:
                read = msgspec.json.decode(line, type=_Question)
            except msgspec.DecodeError as error:
                raise FileError(path, f"line {number} is no JSON object with _id and text ({error}).") from error
            id_, question = str(read.id), read.text
        elif not question:
            raise FileError(path, f"line {number} is not an id, a tab and a question.")
        questions[id_.strip()] = question.strip()
    return questions


def _lines(text: str) -> list[tuple[int, str]]:
    return [(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]
