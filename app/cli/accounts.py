"""Showing what became of the records."""

from collections.abc import Iterable, Sequence

from app.accounting import Accounting, FileAccount, Overlap
from app.merges import Listed, Merges

_SHOWN = 10  # of a file's skipped records, and of the overlaps, after an addition


def table(files: Sequence[FileAccount], overlaps: Sequence[Overlap], is_whole: bool = False) -> None:
    rows = [*files, Accounting(list(files)).total] if len(files) > 1 else files
    columns = ["Read", "New", "Merged", "Skipped", *(["Removed"] if any(file.removed for file in files) else [])]
    cells = [["File", "Format", *columns]]
    for file in rows:
        counts = (file.read, file.new, file.merged, len(file.skipped), file.removed)[: len(columns)]
        cells.append([file.name, "UNREADABLE" if file.error else file.format, *(f"{n:,}" for n in counts)])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        aligned = (cell.ljust(widths[n]) if n < 2 else cell.rjust(widths[n]) for n, cell in enumerate(row))
        print("  ".join(aligned))
    limit = None if is_whole else _SHOWN
    for file in files:
        if file.deletions:
            print(f"{file.name} also withdraws {file.deletions:,} PMIDs.")
        if file.error and is_whole:
            print(f"{file.name}: {file.error}")
        for skipped in file.skipped[:limit]:
            print(f"Skipped in {file.name}, {skipped.place}: {skipped.reason}.")
    for overlap in overlaps[:limit]:
        print(f"In both {overlap.first} and {overlap.second}: {overlap.papers:,}")
    if limit and (len(overlaps) > limit or any(len(file.skipped) > limit for file in files)):
        print("`litlattice files` lists the rest.")


def merges(found: Merges) -> None:
    for merge in found.merged:
        print(f"{merge.paper}, merged by {' and '.join(merge.by)}")
        _records(merge.records)
    for records in found.kept_apart:
        print("Kept apart")
        _records(records)
    print(f"Papers with several records: {len(found.merged):,}.")


def _records(records: Iterable[Listed]) -> None:
    for record in records:
        where = ", ".join(filter(None, (record.file, record.place)))
        cited = ", ".join(filter(None, (record.first_author, str(record.year or ""), record.journal)))
        print(f"  {record.id}  {where}: {record.title}" + (f" ({cited})" if cited else ""))
