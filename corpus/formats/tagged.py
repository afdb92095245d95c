"""What RIS, MEDLINE, Web of Science and EndNote text share: a tag on each line, unless it continues the last."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from corpus.files import Stream, check_record_size, lines_of
from corpus.paper import AsRead, Reading, Record, Skipped

_SOFT_BREAK = re.compile(r"(?<![.!?:\n])\n|\n(?=[a-z])")


@dataclass
class Block:
    """One record's lines."""

    start: int
    entries: list[list[str]] = field(default_factory=list)  # each a tag, and then the lines of its value
    lines: list[str] = field(default_factory=list)
    size: int = 0
    is_cut_short: bool = False

    @cached_property
    def values(self) -> dict[str, list[str]]:
        """By tag. A value keeps its line breaks."""
        values: dict[str, list[str]] = {}
        for tag, *lines in self.entries:
            values.setdefault(tag, []).append("\n".join(lines).lstrip())
        return values

    def reading(self, record: Record) -> Reading:
        if self.is_cut_short:
            return Skipped(f"line {self.start}", "the file ends within this record. Export it again")
        return AsRead(record, "\n".join(self.lines).encode(), f"line {self.start}")


def blocks(stream: Stream, tagged: re.Pattern[str], first_tag: str, last_tag: str = "") -> Iterator[Block]:
    """`tagged` finds a line's tag. Without a last tag, a blank line after several others ends a record."""
    block: Block | None = None
    run, is_after_gap, has_first_tag = 0, False, False
    for number, raw_line in enumerate(lines_of(stream), start=1):
        if not (line := raw_line.rstrip().replace("\xa0", " ")):
            run, is_after_gap = 0, is_after_gap or (run > 1 and not last_tag)
            continue
        if found := tagged.match(line):
            tag = found[1]
            if block and (is_after_gap or tag == last_tag or (tag == first_tag and has_first_tag)):
                yield block
                block, has_first_tag = None, False
            if tag != last_tag:
                block, has_first_tag = block or Block(number), has_first_tag or tag == first_tag
                block.entries.append([tag, line[found.end() :]])
        elif block:
            block.entries[-1].append(line.lstrip())
        if block:
            block.lines.append(line)
            block.size += len(line)
            check_record_size(block.size, block.start)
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
