import re

import numpy as np
import pytest
import spacy

from kbbuilder.config import Config, Relation
from kbbuilder.errors import IdleError
from kbbuilder.extractors import supervised
from kbbuilder.extractors.folds import folds
from kbbuilder.extractors.learning import Example, Material
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.store import publish_model
from kbbuilder.extractors.supervised import word_classes
from kbbuilder.records import Document, Neighbourhood, Tag, arcs_of
from kbbuilder.text.vocabulary import vocabulary_folder


@pytest.fixture(scope="module")
def arcs(analyser):
    def arcs(wording, numbers=range(10)):
        texts = [wording.format(f"Abax{n}", f"Zorin{n}") for n in numbers]
        tags = [tuple(Tag(*name.span(), "U-ORG") for name in re.finditer(r"\w+\d", text)) for text in texts]
        documents = list(map(Document.of_text, texts, tags))
        parses = analyser.analyse(documents)
        return [next(arcs_of(each.kb_id, parse)) for each, parse in zip(documents, parses, strict=True)]

    return arcs


@pytest.fixture
def teach(tmp_path, analyser):
    def teach(material, **settings):
        context = Context(Config(relations={"mine": Relation(**settings)}), tmp_path, analyser.analyse, "")
        publish_model(tmp_path, "supervised", lambda folder: supervised.learn(context, material, folder), {})
        return supervised.SupervisedExtractor(context)

    return teach


def yes(arcs, inverse=False):
    return [Example(arc, "mine", way, way == inverse) for arc in arcs for way in (False, True)]


def no(arcs):
    return [Example(arc, "mine", way, False) for arc in arcs for way in (False, True)]


def believed(extractor, arcs):
    return [vote.inverse for vote in extractor.vote(arcs, Neighbourhood()) if vote.score >= 0.7]


def test_it_learns_direction_and_votes_alike_in_any_batch(arcs, teach):
    wordings = "{} ships parts to {}", "{} buys parts from {}", "{} sued {}"
    ships, buys, sues = map(arcs, wordings)
    extractor = teach(Material(labelled=yes(ships) + yes(buys, inverse=True) + no(sues)))
    new = [arc for wording in wordings for arc in arcs(wording, [99])]
    assert [believed(extractor, [arc]) for arc in new] == [[False], [True], []]
    alone = [vote for arc in new for vote in extractor.vote([arc], Neighbourhood())]
    assert list(extractor.vote(new, Neighbourhood())) == alone


def test_a_symmetric_relation_gets_one_vote(arcs, teach):
    labelled = [Example(arc, "mine", False) for arc in arcs("{} merged with {}")]
    labelled += [Example(arc, "mine", False, False) for arc in arcs("{} sued {}", range(10, 20))]
    extractor = teach(Material(labelled=labelled), symmetric=True)
    assert believed(extractor, arcs("{} merged with {}", [99]) + arcs("{} sued {}", [99])) == [False]


def test_positives_alone_need_documents_to_show_what_an_ordinary_pair_is(arcs, teach):
    labelled = yes(arcs("{} ships parts to {}"))
    with pytest.raises(IdleError, match="does not hold, or ingest documents"):
        teach(Material(labelled=labelled))
    wordings = "{} ships parts to {}", "{} sued {}", "{} met with {}", "{} wrote to {}"
    extractor = teach(Material([arc for each in wordings for arc in arcs(each, range(20, 26))], labelled))
    assert believed(extractor, arcs("{} ships parts to {}", [99])) == [False]
    assert believed(extractor, arcs("{} complained to {}", [99]) + arcs("{} outsold {}", [99])) == []


def test_labels_that_contradict_each_other_give_no_confident_vote(arcs, teach):
    same = arcs("{} works with {}", range(30))
    extractor = teach(Material(labelled=yes(same[::3]) + no(same[1::3] + same[2::3])))
    [vote] = [vote for vote in extractor.vote(arcs("{} works with {}", [99]), Neighbourhood()) if not vote.inverse]
    assert 0.2 < vote.score < 0.5


def test_folds_share_no_document_and_no_pair(arcs):
    examples = yes(arcs("{} ships parts to {}")) + no(arcs("{1} sued {0}"))
    parts = list(folds(examples, 4, 1000, seed=0))
    assert sorted(id(each) for fold in parts for each in fold.held_out) == sorted(map(id, examples))
    for fold in parts:
        held = {frozenset(each.arc.pair) for each in fold.held_out}
        rest = {frozenset(each.arc.pair) for each in examples if fold.allows(each.arc)}
        assert rest
        assert rest.isdisjoint(held)


def test_similar_words_share_a_class(tmp_path, monkeypatch):
    nlp, noise = spacy.blank("en"), np.random.default_rng(0)
    for axis, words in enumerate((["hammer", "chisel", "saw"], ["apple", "pear", "plum"])):
        for word in words:
            nlp.vocab.set_vector(word, np.eye(4)[axis] + noise.normal(0, 0.01, 4))
    nlp.to_disk(tmp_path)
    monkeypatch.setattr(word_classes, "LEVELS", ((3, 1),))
    word_classes.word_classes(vocabulary_folder(str(tmp_path))).save(tmp_path / "classes.npz")
    classes = word_classes.WordClasses.load(tmp_path / "classes.npz")
    assert classes.of("hammer") == classes.of("chisel") != classes.of("pear")
    assert classes.of("unheard") == []
