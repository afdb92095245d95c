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
from corpus.merging import Merged, merged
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
    files, records = _add(intake, known, before.files, store, progress)
    records += store.add_records(intake.stored)
    if intake.remove_files:
        files, records = _without_files(intake.remove_files, files, records, store)
    apart = decisions.load_decisions(library)
    papers = merged(records, apart)
    if intake.remove:
        records = _without_papers(intake.remove, papers, records, store)
    if intake.unmerge or intake.remerge:
        apart = decisions.with_remerged(decisions.with_unmerged(apart, papers, intake.unmerge), papers, intake.remerge)
        decisions.save_decisions(library, apart)
    if intake.remove or intake.unmerge or intake.remerge:
        papers = merged(records, apart)
    accounting = settled(files, records, papers.values(), apart)
    save_json(draft.accounting, accounting)
    final = {file.digest: file for file in accounting.files}
    intake.accounts = [file if file.error else final[file.digest] for file in intake.accounts]
    has_changed = accounting != before or {r.digest for r in records} != {r.digest for r in known}
    sources = sorted({record.source for record in records})
    return {id_: each.paper for id_, each in papers.items()}, sources, has_changed


def _without_papers(
    ids: Sequence[str], papers: dict[str, Merged], records: list[Record], store: StoreWriter
) -> list[Record]:
    """Records that PubMed withdrew belong to no paper, but the graph still holds them."""
    named = [papers[id_] for id_ in decisions.papers_named(papers, ids)]
    leaving = {record.digest: record for each in named for record in each.records + each.editions}
    pmids = {each.paper.pmid for each in named}
    withdrawn = {(record.format, record.pmid) for record in records if record.deleted and record.pmid in pmids}
    leaving |= {r.digest: r for r in records if (r.format, r.pmid) in withdrawn and not r.deleted}
    store.remove_records(leaving.values())
    return [record for record in records if record.digest not in leaving]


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
    """All of the library's accounts, and all of its records."""
    files = {file.digest or file.name: file for file in before}
    now: dict[str, FileAccount] = {}
    by_name = defaultdict(list)
    for record in known:
        by_name[record.source].append(record)
    for source in intake.sources:
        try:
            digest = source.digest()
            # A copy is the same file, whatever it is called: its records must not count twice.
            account = files.get(digest) or FileAccount(source.name, digest, added=date.today().isoformat())
            if account.name != source.name:
                progress.note(f"{source.name} was added before, as {account.name}.")
            named, columns = replace(source, name=account.name), intake.columns.for_file(account.columns)
            account, by_name[named.name] = _read(named, account, by_name[named.name], columns, store, progress)
            files.pop(source.name, None)  # an earlier failure
        except FileError as error:
            account = FileAccount(source.name, error=error.problem)
        files[account.digest or account.name] = account
        now[account.digest or account.name] = account
    intake.accounts = list(now.values())
    if all(account.error for account in intake.accounts):
        intake.check()
    return list(files.values()), [record for own in by_name.values() for record in own]


def _read(
    source: Source,
    account: FileAccount,
    known: list[Record],
    columns: Columns,
    store: StoreWriter,
    progress: Progress,
) -> tuple[FileAccount, list[Record]]:
    """The file's account, and all the records that its name has now."""
    skipped, digests = list(source.lacks), set()
    format_, usable, deletions = "", 0, 0

    def counted() -> Iterator[AsRead]:
        nonlocal format_, usable, deletions
        for read in read_source(source, columns, account.digest, date.today().isoformat()):
            if isinstance(read, Skipped):
                skipped.append(read)
            else:
                format_, is_notice = read.record.format, read.record.deleted
                usable, deletions = usable + (not is_notice), deletions + is_notice
                digests.add(read.record.digest)
                yield read

    new = store.add_records(new_records(progress.track(counted(), f"Reading {source.name}"), known))
    # Reading the same file by other columns replaces the earlier reading.
    if misread := {r.digest: r for r in known if r.batch == account.digest and r.digest not in digests}:
        store.remove_records(misread.values())
    records = [record for record in known + new if record.digest not in misread]
    stored = sum(record.batch == account.digest and not record.deleted for record in records)
    account = replace(account, format=format_, columns=columns.used, deletions=deletions, skipped=skipped)
    return replace(account, read=usable + len(skipped), repeats=usable - stored), records
