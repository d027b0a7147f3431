import numpy as np
import pytest

from kbbuilder.errors import ModelError
from kbbuilder.extractors.linear import LinearModel

ROWS = [["buy", "firm"], ["buy", "shop"], ["wed", "firm"], ["wed", "shop"], ["say", "firm"]]
LABELS = ["purchase", "marriage"]
TARGETS = [[1, 0], [1, 0], [0, 1], [0, 1], [0, 0]]


@pytest.fixture(scope="module")
def model():
    return LinearModel.fit(ROWS, LABELS, TARGETS, inverse_penalty=20)


def test_it_learns_each_label_and_says_why(model):
    assert model.score([["buy", "unseen"], ["wed"], ["say"]]).round().tolist() == [[1, 0], [0, 1], [0, 0]]
    assert model.reason(["unseen", "firm", "buy"], "purchase", count=1) == "buy"


def test_an_unchecked_example_is_not_a_negative():
    rows = [["buy"], ["say"], *[["buy"]] * 9]
    unchecked = LinearModel.fit(rows, ["purchase"], [1, 0, *[np.nan] * 9], inverse_penalty=20)
    negative = LinearModel.fit(rows, ["purchase"], [1, 0, *[0] * 9], inverse_penalty=20)
    assert unchecked.score([["buy"]]) > 0.5 > negative.score([["buy"]])


def test_a_label_with_no_positive_never_fires():
    assert LinearModel.fit(ROWS, ["purchase"], [0] * len(ROWS)).score(ROWS).max() < 0.001


def test_a_saved_model_scores_the_same_and_holds_no_feature(model, tmp_path):
    model.save(tmp_path / "model.npz")
    loaded = LinearModel.load(tmp_path / "model.npz")
    assert loaded.version == model.version
    assert (loaded.score(ROWS) == model.score(ROWS)).all()
    with np.load(tmp_path / "model.npz") as arrays:
        assert [name for name in arrays if arrays[name].dtype.kind in "USO"] == ["labels"]


def test_a_pickle_or_a_broken_file_is_refused(model, tmp_path):
    np.savez(tmp_path / "pickled.npz", labels=np.array([{}]), hashes=[], weights=[], bias=[])
    (tmp_path / "cut.npz").write_bytes(b"PK\x03\x04")
    for name in ("pickled.npz", "cut.npz", "missing.npz"):
        with pytest.raises(ModelError, match=name):
            LinearModel.load(tmp_path / name)
