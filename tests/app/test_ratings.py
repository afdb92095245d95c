import pytest
from scipy import stats

from app.evaluation.ratings import RatedPairs, read_ratings
from app.evaluation.similarity import COMBINED, score_pairs
from corpus.errors import FileError

PAIRS = [("heart failure", "edema"), ("zinc", "β-carotene")]


@pytest.mark.parametrize(
    "text",
    [
        "term1\tterm2\tscore\tstdev\tcui1\nheart failure\tedema\t3.5\t1\tC1\nzinc\tβ-carotene\t1200\t2\tC2\n",
        "\ufeffMy ratings;;\r\n;;\r\nA;B;Votes\r\nheart failure;edema;3,5\r\n\r\nzinc;β-carotene;1.200,0\r\n",
        'Mean,Stdev,Term1,Term2\n3.5,1,"heart failure",edema\n"1,200",2,zinc,β-carotene\n',
        "# made in 2024, by us\nheart failure, edema, 3.5\nzinc, β-carotene, 1200",
        "No.,CUI1,Term 1,Term 2,Average\n1,C1,heart failure,edema,3.5\n2,C2,zinc,β-carotene,1.2e3\n",
        '"heart failure" edema 3.5\nzinc β-carotene 1200\n',
    ],
)
def test_each_layout_gives_the_same_pairs(text, tmp_path):
    (tmp_path / "pairs").write_bytes(text.encode())
    rated = read_ratings(tmp_path / "pairs")
    assert (rated.pairs, list(rated.ratings.values())) == (PAIRS, [[3.5, 1200]])


def test_each_group_of_raters_has_its_column_with_its_gaps(tmp_path):
    (tmp_path / "pairs").write_text("term1,term2,Physician,Coder\na,b,NA,1\nc,d,2,\n")
    assert read_ratings(tmp_path / "pairs").ratings == {"physician": [None, 2], "coder": [1, None]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("term1,term2\na,b\n", "no line holds two terms and a rating"),
        ("term1,term2,score\na,b,high\nc,d,1\ne,f,2\n", "line 2: the rating 'high' is no number"),
        ("term1,term2,score\na,b,1\nc,,2\n", "line 3: a term is missing"),
        ("term1,term2,score\na,b,1\nc,d,2,5\n", "line 3: more cells"),
        ("a;b;1,200\nc;d;3\n", "line 1: '1,200' can be read in two ways"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_place(text, cause, tmp_path):
    (tmp_path / "pairs").write_text(text)
    with pytest.raises(FileError, match=cause):
        read_ratings(tmp_path / "pairs")


def test_scores_cover_the_known_pairs_and_stack_the_raters():
    found = {"a": 0.1, "b": 0.5, "c": 0.2, "d": 0.9, "e": 0.7, "f": None}
    first, second = [1, 2, 3, 4, 4, 1], [2, 1, 1, 3, 4, 4]
    rated = RatedPairs([(term, "") for term in found], {"first": first, "second": second})
    named = {"ours": lambda a, _: found[a], "flat": lambda a, b: 1.0}
    scores = {(score.ratings, score.measure): score for score in score_pairs(rated, named)}

    combined, known = scores[COMBINED, "ours"], list(found.values())[:5]
    expected = stats.pearsonr(known * 2, first[:5] + second[:5])
    assert (combined.covered, combined.pairs) == (10, 12)
    assert (combined.pearson.value, combined.pearson.p_value) == pytest.approx(tuple(expected))
    assert (combined.pearson.low, combined.pearson.high) == pytest.approx(tuple(expected.confidence_interval()))
    assert scores["first", "ours"].spearman.value == pytest.approx(stats.spearmanr(known, first[:5]).statistic)
    assert scores["first", "flat"].pearson is None
