"""E-utilities on the loopback interface, with the real one's limits and, on request, its faults."""

import re
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

from tests.world import article

KEY = "secret-key"
FAULTS = {
    "too many": (429, f'{{"error":"API rate limit exceeded","api-key":"{KEY}","count":"11","limit":"10"}}'),
    "bad key": (400, f'{{"error":"API key invalid","api-key":"{KEY}","type":"invalid"}}'),
    "gateway": (502, "<html>Bad Gateway</html>"),
    "page": (200, "<html><body>Maintenance</body></html>"),
    "error": (200, f"<eSearchResult><ERROR>Search Backend failed for {KEY}</ERROR></eSearchResult>"),
}


class PubMed:
    def __init__(self):
        self.days = {}  # each PMID's entry date
        self.limit = 9999
        self.faults = []  # for the next requests: None, a name above, "cut", "drop", "omit", or a whole answer
        self.withheld = set()
        self.requests = []

    def answer(self, utility, asked):
        self.requests.append((time.monotonic(), utility, asked))
        fault = self.faults.pop(0) if self.faults else None
        if fault in FAULTS or isinstance(fault, tuple):
            return FAULTS.get(fault, fault)
        text = self._search(asked) if utility == "esearch" else self._fetch(asked["id"].split(",")[fault == "omit" :])
        return None if fault == "drop" else (200, text[: len(text) // 2] if fault == "cut" else text)

    def fetched(self):
        return [
            int(id_) for _, utility, asked in self.requests if utility == "efetch" for id_ in asked["id"].split(",")
        ]

    def _search(self, asked):
        first, last = asked.get("mindate", "0"), asked.get("maxdate", "9")
        hits = sorted((pmid for pmid, day in self.days.items() if first <= day <= last), reverse=True)
        if span := re.search(r"(\d+):(\d+)\[uid\]", asked["term"]):
            hits = [pmid for pmid in hits if int(span[1]) <= pmid <= int(span[2])]
        if "[doi]" in asked["term"]:
            hits = [pmid for pmid in hits if f'"10.1000/{pmid}"' in asked["term"]]
        ids = "".join(f"<Id>{pmid}</Id>" for pmid in hits[: min(self.limit, int(asked["retmax"]))])
        return f"<eSearchResult><Count>{len(hits)}</Count><IdList>{ids}</IdList></eSearchResult>"

    def _fetch(self, pmids):
        abstract = "<Abstract><AbstractText>Cadmium too.</AbstractText></Abstract>"
        articles = (
            article(pmid, f"Zinc {pmid}", inside=f'{abstract}<ELocationID EIdType="doi">10.1000/{pmid}</ELocationID>')
            for pmid in map(int, pmids)
            if pmid in self.days and pmid not in self.withheld
        )
        return f"<PubmedArticleSet>{''.join(articles)}</PubmedArticleSet>"


@contextmanager
def serving(pubmed):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            if answer := pubmed.answer(self.path.strip("/").removesuffix(".fcgi"), asked):
                self.send_response(answer[0])
                self.end_headers()
                self.wfile.write(answer[1].encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
