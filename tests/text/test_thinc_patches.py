import numpy as np
import pytest
import spacy
from thinc.api import NumpyOps

from kbbuilder.config import TextSettings
from kbbuilder.records import Document
from kbbuilder.text import Analyser, thinc_patches
from kbbuilder.text.recogniser import Recogniser, ends_with_plain_recogniser
from kbbuilder.text.thinc_patches import TiledOps, patch
from tests.text.test_analyser import TEXTS


@pytest.mark.parametrize("shape", [(288, 288), (50, 96), (1024, 64)])
def test_a_rows_product_is_the_same_to_the_bit_in_any_batch(shape):
    random = np.random.default_rng(0)
    rows, weights = (random.standard_normal(size, dtype=np.float32) for size in ((300, shape[1]), shape))
    ops = TiledOps()
    whole = ops.gemm(rows, weights, trans2=True)
    assert np.allclose(whole, rows @ weights.T, atol=1e-3)
    for start, stop in ((0, 1), (7, 9), (5, 101), (131, 300)):
        assert np.array_equal(ops.gemm(rows[start:stop], weights, trans2=True), whole[start:stop])


def test_the_fast_token_encoder_computes_what_spacy_does(pipeline, monkeypatch):
    monkeypatch.setattr(thinc_patches, "REMEMBERED", 10)
    monkeypatch.setattr(thinc_patches, "TESTED", {})
    plain, fast = spacy.load(pipeline), spacy.load(pipeline)
    patch(fast, TiledOps())
    assert isinstance(fast.get_pipe("tok2vec").model._func, thinc_patches._Encoder)
    whole = list(fast.pipe(TEXTS))
    for ours, alone, theirs in zip(whole, map(fast, TEXTS), plain.pipe(TEXTS), strict=True):
        assert np.allclose(ours.tensor, theirs.tensor, atol=1e-3) and np.array_equal(ours.tensor, alone.tensor)
        assert ours.to_json() == theirs.to_json()


def test_the_fast_recogniser_finds_the_entities_that_spacy_does(pipeline):
    nlp = spacy.load(pipeline, disable=["attribute_ruler", "lemmatizer"])
    assert ends_with_plain_recogniser(nlp)
    texts = [*TEXTS, "Oslo", "They flew to New York", "Ask the Bank of New\n\nSouth Wales. United. States of  America"]
    expected = [[(each.start, each.end, each.label_) for each in doc.ents] for doc in nlp.pipe(texts)]
    recogniser, parsed = Recogniser(nlp.get_pipe("ner")), list(nlp.pipe(texts, disable=["ner"]))
    assert recogniser(parsed) == expected == [own for doc in parsed for own in recogniser([doc])]
    assert any(stop - first > 2 for own in expected for first, stop, _ in own)
    nlp.add_pipe("entity_ruler", before="ner")
    assert not ends_with_plain_recogniser(nlp), "spaCy itself must work around the entities that rules have marked"


def test_another_version_of_thinc_is_left_alone_and_parses_the_same(analyser, pipeline, monkeypatch):
    documents = [Document.of_text(text) for text in TEXTS]
    expected = analyser.analyse(documents)
    assert type(analyser._pipeline._nlp.get_pipe("tok2vec").model.ops) is TiledOps, "the pinned versions are tested"
    monkeypatch.setitem(thinc_patches.TESTED, "thinc", "0.")
    plain = Analyser(TextSettings(), pipeline)
    assert plain.analyse(documents) == expected
    for layer in plain._pipeline._nlp.get_pipe("tok2vec").model.walk():
        assert type(layer.ops) is NumpyOps and not isinstance(layer._func, thinc_patches._Encoder)
