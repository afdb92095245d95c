import gzip
import io
import os
import tarfile
import zipfile

import pytest

from corpus import files
from corpus.errors import FileError
from corpus.sources import sources_in
from tests.corpus.samples import SAMPLES, read_all, workbook

RIS = SAMPLES["Embase RIS"].encode()


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def tarred(name, member):
    content, info = io.BytesIO(), tarfile.TarInfo(name)
    info.size = len(member)
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        archive.addfile(info, io.BytesIO(member))
    return content.getvalue()


def test_archives_within_archives_are_read_and_nothing_lands_outside(tmp_path):
    members = {
        "../../escaped.ris": RIS,
        "a/inner.tgz": tarred("./b.ris.gz", gzip.compress(RIS)),
        "book.xlsx": workbook(one=[["Title"], ["Zinc"]]),
        "__MACOSX/._a.ris": b"\0",
        "~$book.xlsx": b"\0",
    }
    sources = [record.source for record in read_all(tmp_path, zipped(members), "all")]
    assert sources == ["all/../../escaped.ris", "all/a/inner.tgz/b.ris.gz", "all/book.xlsx"]
    assert not list(tmp_path.parent.parent.glob("**/escaped.ris"))


def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path):
    for folder in ("embase", "scopus"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "export.ris").write_bytes(RIS)
    (tmp_path / "embase/.DS_Store").write_bytes(b"\0")
    for paths in ([tmp_path], sorted(tmp_path.iterdir()), sorted(tmp_path.glob("*/*.ris"))):
        assert [source.name for source in sources_in(paths)] == ["embase/export.ris", "scopus/export.ris"]


SWOLLEN = b"TY  - JOUR\n" + b"\n" * 3_000_000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(SWOLLEN), "over 200 times its size"),
        (zipped({"a": SWOLLEN}), "over 200 times its size"),
        (tarred("a", SWOLLEN), "over 200 times its size"),
        (zipped({"[Content_Types].xml": SWOLLEN}), "over 200 times its size"),
        (zipped({"a": zipped({"b": zipped({"c": zipped({"d": RIS})})})}), "3 archives deep"),
        (zipped({".hidden": RIS}), "holds no files"),
        (zipped({"a": RIS}).replace(b"\x00\x08\x00", b"\x00\x63\x00"), "rare compression"),
        (tarred("a", RIS * 50)[:-60], "cut short"),
    ],
    ids=range(8),
)
def test_a_bad_archive_is_refused(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(files, "HARMLESS_BYTES", 100_000)
    with pytest.raises(FileError, match=cause):
        read_all(tmp_path, content)


@pytest.mark.parametrize("name", ["JATS", "EndNote XML"])
def test_entities_neither_read_files_nor_multiply(tmp_path, name):
    (tmp_path / "secret").write_text("SECRET")
    body = SAMPLES[name].partition(">")[2].replace("&alpha;", "α").replace("Müller", "&e;")
    [record] = read_all(tmp_path, f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>{body}')
    assert "SECRET" not in record.title
    levels = "".join(f'<!ENTITY {a} "{f"&{b};" * 10}">' for a, b in zip("efghijklm", "fghijklmn", strict=True))
    with pytest.raises(FileError, match="malformed"):
        read_all(tmp_path, f'<!DOCTYPE x [<!ENTITY n "lol">{levels}]>{body}')


@pytest.mark.parametrize(
    ("start", "more"),
    [
        ("TY  - JOUR\n", "KW  - zinc\n"),
        ("@article{a, title={\n", "zinc\n"),
        ("1|t|Zinc\n", "1\t0\t4\tZinc\tChemical\n"),
        ("<PubmedArticleSet>", "<a/>"),
        ("<pmc-articleset>", "<a/>"),
    ],
)
def test_a_record_that_never_ends_is_refused(tmp_path, monkeypatch, start, more):
    monkeypatch.setattr(files, "MAX_RECORD_SIZE", 1000)
    with pytest.raises(FileError, match=r"no record ends within .* of line 1"):
        read_all(tmp_path, start + more * 500)


@pytest.mark.skipif(os.name != "posix", reason="it needs links")
def test_a_linked_folder_is_read_once(tmp_path):
    for name in ("exports", "elsewhere"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text("Zinc")
    (tmp_path / "exports/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "exports")
    assert [source.name for source in sources_in([tmp_path / "exports"])] == ["a.txt", "linked/a.txt"]


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="it needs a user whom permissions bind")
def test_a_folder_that_cannot_be_read_is_named(tmp_path):
    (tmp_path / "closed").mkdir(mode=0)
    [closed] = sources_in([tmp_path])
    assert (closed.name, closed.problem) == ("closed", "the folder cannot be read (Permission denied).")
