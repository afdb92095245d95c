"""What became of each file's records: the numbers for a PRISMA diagram."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

from app.generation import Generation
from corpus.duplicates import Apart
from corpus.merging import Merged
from corpus.paper import Record, Skipped
from corpus.stored import load_json

_SUMMED = ("read", "new", "merged", "removed", "deletions")


@dataclass(frozen=True)
class FileAccount:
    """read = new + merged + removed + the skipped."""

    name: str
    digest: str = ""  # of the content. A file that is added again with other content has another account.
    format: str = ""
    added: str = ""
    read: int = 0
    new: int = 0  # the first of their papers, in the order in which the files came
    merged: int = 0
    removed: int = 0  # by the user, or withdrawn by PubMed
    repeats: int = 0  # of the merged, those that were not stored because a file of this name had them word for word
    deletions: int = 0  # PubMed's notices, which are no records
    skipped: list[Skipped] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)  # that the user named, and that it is read by again
    error: str = ""  # why nothing of it was added


@dataclass(frozen=True)
class Overlap:
    first: str
    second: str
    papers: int


@dataclass(frozen=True)
class Accounting:
    files: list[FileAccount] = field(default_factory=list)
    overlaps: list[Overlap] = field(default_factory=list)  # the largest first
    kept_apart: list[Apart] = field(default_factory=list)  # the decisions that were applied

    @property
    def total(self) -> FileAccount:
        skipped = [each for file in self.files for each in file.skipped]
        sums: dict[str, Any] = {name: sum(getattr(file, name) for file in self.files) for name in _SUMMED}
        return FileAccount("Total", skipped=skipped, **sums)


def load_accounting(generation: Generation) -> Accounting:
    return load_json(generation.accounting, Accounting) if generation.accounting.exists() else Accounting()


def settled(
    files: Sequence[FileAccount], records: Collection[Record], papers: Iterable[Merged], decisions: list[Apart]
) -> Accounting:
    """The accounts, with the numbers that depend on how the records merge now."""
    files = [*files, *_unaccounted(records, {file.digest for file in files})]
    place = {file.digest: number for number, file in enumerate(files)}
    new, standing, shared = Counter[int](), Counter[int](), Counter[tuple[int, int]]()
    counted: set[str] = set()  # two records may supersede the same one
    for paper in papers:
        editions = [record for record in paper.editions if record.digest not in counted]
        counted.update(record.digest for record in editions)
        places = [place[record.batch] for record in paper.records + editions]
        new[min(places)] += 1
        standing.update(places)
        shared.update(combinations(sorted(set(places)), 2))
    accounts = [
        replace(
            file,
            new=new[n],
            merged=standing[n] - new[n] + file.repeats,
            removed=file.read - len(file.skipped) - file.repeats - standing[n],
        )
        for n, file in enumerate(files)
    ]
    pairs = sorted(shared.items(), key=lambda item: (-item[1], item[0]))
    return Accounting(accounts, [Overlap(files[a].name, files[b].name, count) for (a, b), count in pairs], decisions)


def _unaccounted(records: Iterable[Record], known: set[str]) -> list[FileAccount]:
    """Where the accounts were lost, the records still tell all but what was skipped."""
    unknown = [record for record in records if record.batch not in known]
    counts = Counter((record.batch, record.deleted) for record in unknown)
    files = sorted({r.batch: (r.added, r.source, r.batch, r.format) for r in unknown}.values())
    return [
        FileAccount(name, digest, format_, added, read=counts[digest, False], deletions=counts[digest, True])
        for added, name, digest, format_ in files
    ]
