import gzip
import hashlib
import os
import re
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import pyoxigraph as ox
import pytest

from app import changes
from app.library import Library
from app.ontology_sources import MIRROR, read_sources
from corpus.errors import FileError
from corpus.progress import SILENT, Progress
from ontology import retries
from ontology.reading import read_ontologies
from ontology.store.reader import StoreReader
from ontology.vocabulary import Vocabulary

FIXTURES = Path(__file__).parents[1] / "fixtures/ontologies"
MESH = gzip.compress((FIXTURES / "desc2025.xml").read_bytes())
YEAR = date.today().year


class Notes(Progress):
    text = ""

    def note(self, message):
        self.text += f"{message}\n"


class Handler(BaseHTTPRequestHandler):
    """Serves files as NLM does, and a SPARQL endpoint that sends at most two rows at a time."""

    def do_GET(self):
        url, server = urlsplit(self.path), self.server
        fault = server.faults.pop(0) if server.faults else None
        if url.path == "/ask-me":
            query = server.rewrite(re.sub(r"LIMIT \d+", "LIMIT 2", parse_qs(url.query)["query"][0]))
            body = server.store.query(query).serialize(format=ox.QueryResultsFormat.JSON)
        else:
            body = server.files.get(url.path, b"<!DOCTYPE html><html>Not found</html>")
        tag = hashlib.sha256(body).hexdigest()
        status = 503 if fault == "busy" else 304 if self.headers["If-None-Match"] == tag else 200
        server.statuses.append(status)
        self.send_response(status)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if status != 304:
            self.wfile.write(body[:-9] if fault == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.statuses, server.store, server.rewrite = {}, [], [], ox.Store(), str
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv(MIRROR, server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(retries, "FIRST_WAIT", 0)
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def go(version):
    return f"format-version: 1.2\ndata-version: {version}\n[Term]\nid: GO:1\nname: apoptotic process\n".encode()


def version_of(name, progress=SILENT):
    return read_sources([name], progress)[name].release.version


def cached_files():
    return sorted(path.name for path in Path(os.environ["LITLATTICE_CACHE"]).rglob("[!.]*") if path.is_file())


def test_a_release_is_downloaded_again_only_when_it_has_changed(server):
    server.files["/go-basic.obo"] = go("1")
    assert [version_of("go"), version_of("go")] == ["1", "1"]
    server.files["/go-basic.obo"] = go("2")
    assert version_of("go") == "2"
    assert server.statuses == [200, 304, 200]


def test_mesh_is_the_newest_year_that_exists(server):
    server.files[f"/desc{YEAR - 1}.gz"] = MESH
    assert version_of("mesh") == str(YEAR - 1)
    server.files[f"/desc{YEAR + 1}.gz"] = MESH
    assert version_of("mesh") == str(YEAR + 1)
    assert cached_files() == [f"desc{YEAR + 1}.gz"]


def test_a_failed_download_is_tried_again(server):
    server.files["/go-basic.obo"], server.faults = go("1"), ["busy", "cut"]
    assert read_sources(["go"], SILENT)["go"].terms[0].label == "apoptotic process"


def test_half_a_file_is_never_kept(server):
    server.files["/go-basic.obo"], server.faults = go("1"), ["cut"] * retries.ATTEMPTS
    with pytest.raises(FileError, match=r"go-basic\.obo: the download failed"):
        version_of("go")
    assert cached_files() == []


def test_the_last_good_copy_serves_when_the_server_is_down(server):
    server.files["/go-basic.obo"] = go("1")
    version_of("go")
    server.files["/go-basic.obo"] = b"Under maintenance"
    with pytest.raises(FileError, match=rf"^{server.url}/go-basic\.obo: this is no ontology"):
        version_of("go")
    server.faults, notes = ["busy"] * retries.ATTEMPTS, Notes()
    assert version_of("go", notes) == "1"
    assert "HTTP 503. Using the cached copy" in notes.text


def test_a_web_page_is_no_release(server):
    with pytest.raises(FileError, match="web page in place of the file"):
        version_of("mesh")


def test_a_url_keeps_its_key_to_itself(server):
    server.files["/download"] = go("1")
    assert read_sources([f"{server.url}/download?apikey=x"], SILENT)["go"].release.source == f"{server.url}/download"


@pytest.mark.parametrize("name", ["assay.ttl", "mesh.ttl"])
def test_an_endpoint_that_clips_its_pages_gives_what_the_file_does(server, name):
    server.store.load(path=FIXTURES / name)
    server.faults = [None, None, "busy", "cut"]
    remote = read_sources([f"{server.url}/ask-me"], SILENT)
    assert {key: (o.release.version, set(o.terms)) for key, o in remote.items()} == {
        o.release.name: (o.release.version, set(o.terms)) for o in read_ontologies(FIXTURES / name)
    }


def test_an_endpoint_that_cannot_page_is_refused(server):
    server.store.load(path=FIXTURES / "assay.ttl")
    server.rewrite = lambda query: re.sub(r"OFFSET \d+", "", query)
    with pytest.raises(FileError, match="pages stop or repeat after 2 of 4 rows"):
        read_sources([f"{server.url}/ask-me"], SILENT)


def test_terms_come_back_from_the_store_as_they_were_read(tmp_path):
    paths, library = [FIXTURES / name for name in ("mesh.ttl", "assay.obo", "reagents.csv")], Library(tmp_path / "lib")
    changes.add_ontologies(library, list(map(str, paths)))
    stored = StoreReader.open(library.published().store).ontologies()
    assert {t for o in stored for t in o.terms} == {t for p in paths for o in read_ontologies(p) for t in o.terms}
    assert Vocabulary(library.published().vocabulary).current("ASSAY:9").term.label == "washing step"
    assert not changes.add_ontologies(library, list(map(str, paths)))


def test_what_is_lacking_is_said(tmp_path):
    bare = re.sub(r"(?s)<AllowableQualifiersList>.*</PharmacologicalActionList>", "", gzip.decompress(MESH).decode())
    (tmp_path / "desc2025.xml").write_text(bare)
    (tmp_path / "lab.csv").write_text("name,parent\na drug,MESH:D000900\na process,GO:0006915\n")
    library, notes = Library(tmp_path / "lib"), Notes()
    changes.add_ontologies(library, [str(tmp_path / "lab.csv"), str(tmp_path / "desc2025.xml")], notes)
    assert "mesh from desc2025.xml has no subheadings or pharmacological actions" in notes.text
    assert "lab.csv: no loaded ontology has the parents GO:0006915." in notes.text
    assert library.published().summary().ontologies[0].lacks == "subheadings and pharmacological actions"
