import json
import re

from tests.conftest import run
from tests.world import ZINC


def test_similar(library):
    neighbours = json.loads(run(library, "similar", "levodopa", "--json").stdout)["neighbours"]
    assert "dyskinesia" in [neighbour["term"] for neighbour in neighbours]
    assert re.search(r"wup +0\.750", run(library, "similar", "zinc", "cadmium").stdout)


def test_similarity_by_each_measure(client):
    def score(a, b, measure=""):
        return client.get("/api/similarity", query_string={"a": a, "b": b, "measure": measure}).json["score"]

    assert score("zinc", "cadmium", "wup") == score(ZINC, "MESH:D002104", "wup") == 2 * 3 / (4 + 4)
    assert score("insulin", "hypertension") > score("insulin", "nanoparticles")
    assert score("insulin", "hypertension", "wlm") > score("insulin", "nanoparticles", "wlm")
    assert [score("zinc", "qqq", measure) for measure in ("more", "wup", "lch", "nam", "wlm")] == [None] * 5
