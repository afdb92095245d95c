"""What RIS, MEDLINE, Web of Science and EndNote text share: a tag on each line, unless it continues the last."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from corpus.files import Stream, lines_of
from corpus.paper import AsRead, Reading, Record, Skipped

_SOFT_BREAK = re.compile(r"(?<![.!?:\n])\n|\n(?=[a-z])")


@dataclass
class Block:
    """One record's lines."""

    start: int
    values: dict[str, list[str]] = field(default_factory=dict)  # by tag; a value keeps its line breaks
    lines: list[str] = field(default_factory=list)
    is_cut_short: bool = False

    def reading(self, record: Record) -> Reading:
        if self.is_cut_short:
            return Skipped(f"line {self.start}", "the file ends within this record. Export it again")
        return AsRead(record, "\n".join(self.lines).encode(), f"line {self.start}")


def blocks(stream: Stream, tagged: re.Pattern[str], first_tag: str, last_tag: str = "") -> Iterator[Block]:
    """`tagged` finds a line's tag and value. Without a last tag, a blank line after several others ends a record."""
    block: Block | None = None
    values: list[str] = []
    run, is_after_gap = 0, False
    for number, raw_line in enumerate(lines_of(stream), start=1):
        if not (line := raw_line.rstrip().replace("\xa0", " ")):
            run, is_after_gap = 0, is_after_gap or (run > 1 and not last_tag)
            continue
        if found := tagged.match(line):
            tag = found[1]
            if block and (is_after_gap or tag == last_tag or (tag == first_tag and tag in block.values)):
                yield block
                block = None
            if tag != last_tag:
                block = block or Block(number)
                values = block.values.setdefault(tag, [])
                values.append(line[found.end() :].lstrip())
        elif block:
            values[-1] = f"{values[-1]}\n{line.lstrip()}" if values[-1] else line.lstrip()
        if block:
            block.lines.append(line)
        run, is_after_gap = run + 1, False
    if block:
        block.is_cut_short = bool(last_tag)
        yield block


def each_line(values: list[str], separators: str = "\n") -> list[str]:
    return [item for value in values for item in re.split(f"[{separators}]", value)]


def unwrapped(text: str) -> str:
    """Only the breaks between sentences are left, which may part paragraphs."""
    return _SOFT_BREAK.sub(" ", text)


def tagged_lines(prefix: str, value: str) -> str:
    """Further paragraphs are indented, so that none can pass for a tag."""
    return prefix + value.replace("\n", "\n      ") + "\n"
