import json

import ir_measures
import pytest
from ir_measures import AP, R, nDCG

from app.evaluation.judgements import Judged, read_judged
from app.evaluation.retrieval import curve
from corpus.errors import FileError
from tests import world
from tests.conftest import run

QUESTIONS = {"q1": "zinc oxide", "q2": "levodopa in mice", "q3": "qqq"}


@pytest.fixture
def beir(tmp_path):
    papers = world.papers(300)
    grades = [("q1", p["_id"], 1 + ("zinc" in p["title"])) for p in papers if "oxide" in p["text"]]
    grades += [("q2", p["_id"], 1) for p in papers if "mice" in p["title"]] + [("q2", "lost", 1), ("q3", "0-1", 1)]
    (tmp_path / "qrels").mkdir()
    lines = ["query-id\tcorpus-id\tscore", *("\t".join(map(str, row)) for row in grades)]
    (tmp_path / "qrels" / "test.tsv").write_text("\n".join(lines))
    world.write_papers(tmp_path / "queries.jsonl", [{"_id": id_, "text": text} for id_, text in QUESTIONS.items()])
    return tmp_path, [ir_measures.Qrel(*row) for row in grades]


def test_the_figures_are_trec_evals_for_the_run_file(library, beir):
    folder, qrels = beir
    done = run(library, "evaluate", "retrieval", folder, "--json", "--run", folder / "run", "--plot", folder / "p.png")
    assert "1 judged papers are not in the library" in done.stderr
    ours = json.loads(done.stdout)[0]
    names = {nDCG @ 10: "ndcg_10", AP: "map", R @ 100: "recall_100", R @ 1000: "recall_1000"}
    theirs = ir_measures.calc_aggregate(names, qrels, ir_measures.read_trec_run(str(folder / "run")))
    assert {names[measure]: value for measure, value in theirs.items()} == pytest.approx(
        {name: ours[name] for name in names.values()}
    )
    assert (ours["answered"], ours["questions"]) == (2, 3)
    assert (folder / "p.png").read_bytes().startswith(b"\x89PNG")


def test_the_curve_is_averaged_over_answers_and_not_questions():
    judged = [Judged("1", "", {"a": 1, "b": 1}), Judged("2", "", {"c": 1, "d": 0})]
    points = {p.threshold: p for p in curve(judged, [[("a", 4), ("x", 2), ("y", 2), ("b", 1)], [("d", 1)]])}
    found = [(points[threshold].precision, points[threshold].recall) for threshold in (1, 0.5, 0)]
    assert found == [(1 / 2, 1 / 3), (1 / 4, 1 / 3), (2 / 5, 2 / 3)]


@pytest.mark.parametrize(
    "questions",
    ["7\tzinc oxide\r\n", '{"_id": 7, "text": "zinc oxide"}', "<top>\n<num> Number: 7\n<title> zinc\noxide\n<desc>x"],
)
def test_trecs_files_are_read(tmp_path, questions):
    (tmp_path / "qrels").write_text("7 0 a 2\r\n7  0  b  0\r\n\r\n", encoding="utf-8-sig")
    (tmp_path / "topics").write_text(questions)
    assert read_judged(tmp_path / "qrels", questions=tmp_path / "topics") == [
        Judged("7", "zinc oxide", {"a": 2, "b": 0})
    ]


@pytest.mark.parametrize(
    ("qrels", "message"), [("7 a 1\n7 b yes", "line 2"), ("7 a 0,5", "line 1"), ("8 a 1", "no question 8")]
)
def test_bad_judgements_are_refused(tmp_path, qrels, message):
    (tmp_path / "qrels").write_text(qrels)
    (tmp_path / "topics").write_text("7\tzinc")
    with pytest.raises(FileError, match=message):
        read_judged(tmp_path / "qrels", questions=tmp_path / "topics")
