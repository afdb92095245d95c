"""What a strategy's author is told: an error that points at its place, or a note beside the hits."""

from dataclasses import dataclass, field

from corpus.errors import RequestError
from corpus.text import tidy

Span = tuple[int, int]  # code points in the strategy

_CONTEXT = 25  # characters on either side of a fault
_LONGEST_QUOTE = 80


class StrategyError(RequestError):
    def __init__(self, text: str, span: Span, problem: str) -> None:
        self.start, self.end = start, end = span
        self.problem = problem
        line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
        place = f"line {line}, character {column}" if "\n" in text.strip() else f"character {start + 1}"
        before = "…" * (start > _CONTEXT) + text[max(start - _CONTEXT, 0) : start]
        after = text[end : end + _CONTEXT] + "…" * (end + _CONTEXT < len(text))
        super().__init__(f"At {place}, in {tidy(f'{before}▶{shortened(text[start:end])}◀{after}')}: {problem}")


@dataclass
class Remarks:
    """Gathers the notes on one strategy, each once, and makes its errors."""

    text: str
    notes: list[str] = field(default_factory=list)

    def note(self, note: str) -> None:
        if (note := tidy(note)) not in self.notes:
            self.notes.append(note)

    def error(self, span: Span, problem: str) -> StrategyError:
        return StrategyError(self.text, span, tidy(problem))

    def quote(self, span: Span) -> str:
        return shortened(self.text[slice(*span)])


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
