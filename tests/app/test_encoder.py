import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from app import changes
from app.encodings import NO_ENCODER
from app.pipeline import Change, apply
from app.snapshots import open_snapshot
from corpus.errors import LitLatticeError
from corpus.progress import Progress
from tests import world
from tests.queries.test_search import ask

TOKENIZER = """{"version": "1.0", "added_tokens": [], "normalizer": {"type": "Lowercase"},
"pre_tokenizer": {"type": "Whitespace"}, "model": {"type": "WordPiece", "unk_token": "?",
"continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
"vocab": {"?": 0, "car": 1, "automobile": 2, "boat": 3}}}"""


@pytest.fixture
def model(tmp_path):
    """An encoder that knows one thing: a car is an automobile."""
    table = numpy_helper.from_array(np.array([[0, 0], [1, 0], [1, 0], [0, 1]], np.float32), "table")
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "encoder",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, None, 2])],
        [table],
    )
    (folder := tmp_path / "model").mkdir()
    onnx.save(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), folder / "model.onnx"
    )
    (folder / "tokenizer.json").write_text(TOKENIZER)
    return folder


class Encoded(Progress):
    def track(self, items, name, total=None):
        if name == "Encoding papers":
            self.papers = len(items)
        return super().track(items, name, total)


def titles(library):
    return [result.title for result in ask(open_snapshot(library), "car").results]


def test_an_encoder_adds_what_it_knows_and_encodes_each_paper_once(blank, model, tmp_path):
    changes.add_papers(blank, [world.write_papers(tmp_path / "a.jsonl", [{"title": "Car"}, {"title": "Boat"}])])
    apply(blank, Change(encoder=str(model), train=False))
    (model / "model.onnx").unlink()  # the library has its own copy
    changes.add_papers(
        blank, [world.write_papers(tmp_path / "b.jsonl", [{"title": "Automobile"}])], True, seen := Encoded()
    )
    assert (titles(blank), seen.papers) == (["Car", "Automobile"], 1)
    changes.rebuild(blank, seen)
    assert (titles(blank), seen.papers) == (["Car", "Automobile"], 0)
    apply(blank, Change(encoder=NO_ENCODER, train=False))
    assert titles(blank) == ["Car"]


def test_a_folder_that_is_no_encoder_changes_nothing(blank, model):
    before = blank.published().name
    (model / "model.onnx").write_bytes(b"no model")
    for source, message in ((model, "cannot be loaded"), (model.parent, "tokenizer.json")):
        with pytest.raises(LitLatticeError, match=message):
            apply(blank, Change(encoder=str(source)))
    assert blank.published().name == before
