"""The pipeline's first stage: records come and go, and merge into papers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from app import decisions
from app.accounting import Accounting, FileAccount, load_accounting, settled
from app.generation import Generation
from app.manifest import is_whole
from corpus.editions import new_records
from corpus.errors import FileError, RequestError
from corpus.formats.columns import Columns
from corpus.merging import merged
from corpus.paper import AsRead, Paper, Record, Skipped
from corpus.progress import Progress
from corpus.reading import VENDORS_COLUMNS, read_source
from corpus.sources import Source
from corpus.stored import save_json
from ontology.store.writer import StoreWriter


@dataclass
class Intake:
    """What is to happen to the records, and afterwards what happened to each source."""

    sources: Iterable[Source] = ()
    columns: Columns = VENDORS_COLUMNS
    stored: Iterable[AsRead] = ()  # for a rebuild
    remove: Sequence[str] = ()
    remove_files: Sequence[str] = ()
    unmerge: Sequence[str] = ()
    remerge: Sequence[str] = ()
    accounts: list[FileAccount] = field(default_factory=list)

    def check(self) -> None:
        if failed := [account for account in self.accounts if account.error]:
            others = "".join(f"\n{account.name}: {account.error}" for account in failed[1:])
            raise FileError(failed[0].name, failed[0].error + others)


def next_papers(
    library: Path,
    previous: Generation | None,
    draft: Generation,
    store: StoreWriter,
    intake: Intake,
    progress: Progress,
) -> tuple[dict[str, Paper], list[str], bool]:
    """The draft's papers, the names of their files, and whether the records or their merging changed."""
    before = load_accounting(previous) if previous and is_whole(previous, previous.accounting) else Accounting()
    known = store.reader().records()
    files, added = _add(intake, known, before.files, store, progress)
    records = known + added + store.add_records(intake.stored)
    if intake.remove_files:
        files, records = _without_files(intake.remove_files, files, records, store)
    apart = decisions.load_decisions(library)
    papers = merged(records, apart)
    if intake.remove:
        named = [papers[id_] for id_ in decisions.papers_named(papers, intake.remove)]
        leaving = {record.digest: record for paper in named for record in paper.records + paper.editions}
        store.remove_records(leaving.values())
        records = [record for record in records if record.digest not in leaving]
    if intake.unmerge or intake.remerge:
        apart = decisions.with_remerged(decisions.with_unmerged(apart, papers, intake.unmerge), papers, intake.remerge)
        decisions.save_decisions(library, apart)
    if intake.remove or intake.unmerge or intake.remerge:
        papers = merged(records, apart)
    accounting = settled(files, records, papers.values(), apart)
    save_json(draft.accounting, accounting)
    final = {file.digest: file for file in accounting.files}
    intake.accounts = [file if file.error else final[file.digest] for file in intake.accounts]
    new_files = final.keys() - {"", *(file.digest for file in before.files)}
    has_changed = len(records) != len(known) or apart != before.kept_apart or bool(new_files or intake.remove_files)
    sources = sorted({record.source for record in records})
    return {id_: each.paper for id_, each in papers.items()}, sources, has_changed


def _without_files(
    names: Sequence[str], files: list[FileAccount], records: list[Record], store: StoreWriter
) -> tuple[list[FileAccount], list[Record]]:
    if unknown := set(names) - {file.name for file in files}:
        raise RequestError(f"No file called {min(unknown)!r} was added. `litlattice files` lists their names.")
    store.remove_records(record for record in records if record.source in names)
    return [file for file in files if file.name not in names], [r for r in records if r.source not in names]


def _add(
    intake: Intake, known: list[Record], before: list[FileAccount], store: StoreWriter, progress: Progress
) -> tuple[list[FileAccount], list[Record]]:
    """All of the library's accounts, and the records that are new."""
    files = {file.digest or file.name: file for file in before}
    now: dict[str, FileAccount] = {}
    by_name, added = defaultdict(list), []
    for record in known:
        by_name[record.source].append(record)
    for source in intake.sources:
        files.pop(source.name, None)  # an earlier failure
        try:
            digest = source.digest()
            # A copy is the same file, whatever it is called: its records must not count twice.
            account = files.get(digest) or FileAccount(source.name, digest, added=date.today().isoformat())
            if account.name != source.name:
                progress.note(f"{source.name} was added before, as {account.name}.")
            account, new = _read(replace(source, name=account.name), account, by_name, intake.columns, store, progress)
        except FileError as error:
            account, new = FileAccount(source.name, error=error.problem), []
        files[account.digest or account.name] = account
        now[account.digest or account.name] = account
        by_name[account.name] += new
        added += new
    intake.accounts = list(now.values())
    if all(account.error for account in intake.accounts):
        intake.check()
    return list(files.values()), added


def _read(
    source: Source,
    account: FileAccount,
    by_name: dict[str, list[Record]],
    columns: Columns,
    store: StoreWriter,
    progress: Progress,
) -> tuple[FileAccount, list[Record]]:
    skipped = list(source.lacks)
    format_, usable, deletions = "", 0, 0

    def counted() -> Iterator[AsRead]:
        nonlocal format_, usable, deletions
        for read in read_source(source, columns, account.digest, date.today().isoformat()):
            if isinstance(read, Skipped):
                skipped.append(read)
            else:
                format_, is_notice = read.record.format, read.record.deleted
                usable, deletions = usable + (not is_notice), deletions + is_notice
                yield read

    known = by_name.get(source.name, [])
    new = store.add_records(new_records(progress.track(counted(), f"Reading {source.name}"), known))
    stored = sum(record.batch == account.digest and not record.deleted for record in known + new)
    read = max(usable, stored) + len(skipped)  # more are stored if it was read before with other columns
    repeats = max(usable - stored, 0)
    return replace(account, format=format_, read=read, repeats=repeats, deletions=deletions, skipped=skipped), new
