from itertools import product

import msgspec
import pytest

from kbbuilder.config import TextSettings
from kbbuilder.extractors.bootstrap import resemblance, term_pairs
from kbbuilder.extractors.bootstrap.corpus import Corpus
from kbbuilder.extractors.bootstrap.resemblance import Resemblance
from kbbuilder.records import Document, arcs_of
from kbbuilder.text import Analyser

METHODS = "neural networks", "decision trees", "beam search", "linear models"
TASKS = "speech recognition", "image retrieval", "text classification"


@pytest.fixture(scope="module")
def read(pipeline):
    analyser = Analyser(TextSettings(concepts=True), pipeline)

    def read(*texts):
        parses = analyser.analyse(list(map(Document.of_text, texts)))
        arcs = [arc for text, parse in zip(texts, parses, strict=True) for arc in arcs_of(text, parse)]
        return Corpus(arcs, lambda *_: True).occurrences

    return read


def forwards(occurrences):
    return [each for each in occurrences if each.mentions.head.start < each.mentions.tail.start]


def test_a_new_pair_leans_as_its_like_do_until_the_starter_changes(read, monkeypatch):
    monkeypatch.setattr(resemblance, "_MIN_READ", 20)
    monkeypatch.setattr(term_pairs, "_LIKELIEST", 0.2)
    uses = read(*(f"We use {method} for {task}." for method, task in product(METHODS, TASKS)))
    others = read(*(f"We compare {one} with {other}." for one, other in product(METHODS, METHODS) if one != other))
    fitted = Resemblance.fit(dict.fromkeys(forwards(uses)[:3], 1.0), uses + others, 6)
    leaning = msgspec.json.decode(msgspec.json.encode(fitted), type=Resemblance).leaning

    [alike] = forwards(read("We apply random forests to face detection."))
    [unlike] = forwards(read("We contrast random forests with kernel methods."))
    assert leaning.of(alike) > max(0, leaning.of(unlike))
    monkeypatch.setattr(term_pairs, "vectors_version", lambda: "later")
    assert leaning.of(alike) == 0


def test_a_term_that_is_cut_short_is_a_less_likely_argument(read):
    found = forwards(read("We use an ensemble of decision trees for image retrieval."))
    priors = {each.nouns: term_pairs.term_prior(each) for each in found}
    assert priors["tree", "retrieval"] > priors["ensemble", "retrieval"]
