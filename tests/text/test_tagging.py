import csv
import pickle
import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from kbbuilder.config import EntityType, TextSettings, TrainingSettings
from kbbuilder.errors import IdleError, ModelError
from kbbuilder.records import Document, Tag
from kbbuilder.text import Analyser, name_keys
from kbbuilder.text.held_out import Named, hold_out, score
from kbbuilder.text.tagging.learner import train_tagger
from kbbuilder.text.tagging.phrases import PhraseEncoder

REPORTS = Path(__file__).parents[2] / "docs/tutorial/abstracts.csv"
POLITICS = [
    f"Senator {name} won the election."
    for name in ("Elin Marsh", "Owen Pryce", "Mara Tolland", "Ivan Kern", "Lia Conti", "Hugo Brandt")
]
TYPES = {
    "DRUG": EntityType(description="a drug or other chemical", examples=("lead",), negative_examples=("caffeine",)),
    "DISEASE": EntityType(description="a disease, symptom or side effect", examples=("acute renal failure",)),
    "POLITICIAN": EntityType(description="a politician"),
    "LOCATION": EntityType(description="a hospital ward", examples=("Ward Nine",)),
    "SPACECRAFT": EntityType(description="a spacecraft"),
}


@pytest.fixture(scope="module")
def train(pipeline, tmp_path_factory):
    analyser, encode = Analyser(TextSettings(), pipeline), PhraseEncoder(TrainingSettings().phrase_model)

    def train(types, texts, tagged=()):
        folder = tmp_path_factory.mktemp("entities")
        return folder, train_tagger(types, list(map(Document.of_text, texts)), tagged, (), analyser, encode, folder)

    return train


@pytest.fixture(scope="module")
def trained(train):
    return train(TYPES, [row["text"] for row in csv.DictReader(REPORTS.read_text("utf-8").splitlines())] + POLITICS)


@pytest.fixture(scope="module")
def read(trained, pipeline):
    analyser = pickle.loads(pickle.dumps(Analyser(TextSettings(), pipeline, tagger=trained[0])))
    return lambda text: analyser.analyse([Document.of_text(text)])[0].mentions


def test_it_finds_terms_and_parts_of_compounds_in_new_text(read):
    found = {
        (each.text, each.type)
        for each in read("Doctors saw cisplatin-induced constipation and hepatitis in France.")
        if each.kind == "name"
    }
    assert found == {("cisplatin", "DRUG"), ("constipation", "DISEASE"), ("hepatitis", "DISEASE"), ("France", "GPE")}


def test_a_type_that_the_documents_lack_takes_nothing(trained):
    assert not trained[1].names["SPACECRAFT"]
    assert trained[1].score is None


def test_examples_are_obeyed(read):
    found = [
        (each.start, each.text) for each in read("Doses of lead and caffeine can lead to harm.") if each.type == "DRUG"
    ]
    assert found == [(9, "lead")]
    assert ("Ward Nine", "LOCATION") in [(each.text, each.type) for each in read("The cat slept in Ward Nine.")]


def test_the_nouns_of_a_description_are_no_mentions(read):
    found = read("Warfarin and other drugs caused hepatitis and other diseases.")
    assert [each.text for each in found if each.type in ("DRUG", "DISEASE")] == ["Warfarin", "hepatitis"]


def test_a_mention_keeps_its_prefix_and_is_no_bare_adjective(read):
    found = read("Doses of D-penicillamine caused acute and chronic hepatitis.")
    texts = {each.text for each in found if each.type in ("DRUG", "DISEASE")}
    assert texts - {"hepatitis", "chronic hepatitis"} == {"D-penicillamine"}


def test_a_term_is_one_entity_across_case_plurals_and_acronyms(read):
    text = "Seizures and acute renal failure (ARF) followed. The ARF ended, and she had one more seizure."
    entities = {each.text: each.entity for each in read(text) if each.type == "DISEASE"}
    assert entities["Seizures"] == entities["seizure"] != entities["ARF"] == entities["acute renal failure"]
    assert "seizure" in name_keys("seizures", ["DISEASE"])


def test_a_kind_of_person_is_linked_as_a_person(trained, read):
    assert trained[1].supertypes["POLITICIAN"] == "PERSON"
    found = read("Senator Ada Roe won the election. Roe spoke in parliament, and she left.")
    named = [each for each in found if each.text in ("Ada Roe", "Roe", "she")]
    assert [(each.type, each.entity) for each in named] == [("POLITICIAN", named[0].entity)] * 3


def test_tagged_text_overrules_the_description_and_gives_a_score(train):
    def tagged(number):
        text = f"In trial {number}, nurses mixed aspirin with water for the patients."
        tags = (Tag(*word.span(), "B-DRUG" if word[0] == "water" else "O") for word in re.finditer(r"\w+|[.,]", text))
        return replace(Document.of_text(text, tuple(tags)), fully_tagged=True)

    _, report = train({"DRUG": EntityType(description="a drug")}, [], [tagged(number) for number in range(14)])
    assert set(report.names["DRUG"]) == {"water"}
    assert (report.tagged_sentences, report.score.f1, report.score.mentions, report.score.new_mentions) == (12, 1, 2, 0)


def test_odd_samples(train, tmp_path):
    with pytest.raises(IdleError, match="build"):
        train(TYPES, [])
    assert not any(train(TYPES, ["It is so."])[1].names.values())
    with pytest.raises(ModelError, match=r"training\.phrase_model"):
        PhraseEncoder(str(tmp_path))(["aspirin"])


def test_a_document_stays_on_one_side_and_new_names_are_scored_apart():
    sentences = [(document, f"{document} {number}") for document in "abcde" for number in range(4)]
    taught, held = hold_out(sentences + sentences[:2], lambda each: each[0], lambda each: each[1])
    assert (taught, held) == (sentences[:16], sentences[16:])
    old, new = Named("Zol and Bex", 0, 3, "DRUG"), Named("Zol and Bex", 8, 11, "DRUG")
    result = score([old], [old, new], [Named("zol", 0, 3, "DRUG")], 1)
    assert (result.precision, result.recall, result.new_mentions, result.new_recall) == (1, 0.5, 1, 0)
