import pytest

from kbbuilder.config import TextSettings
from kbbuilder.records import Document
from kbbuilder.text import Analyser


def mentions(parse, kind):
    return [mention for sentence in parse.sentences for mention in sentence.mentions if mention.kind == kind]


def texts(parse, kind):
    return "|".join(mention.text for mention in mentions(parse, kind))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("The Norvane Corporation hired Nora Voss's brother.", "Norvane Corporation|Nora Voss"),
        ("Dr. Nora Voss met President Tom Reed.", "Nora Voss|Tom Reed"),
        ("Norvane CEO Nora Voss visited Oslo.", "Norvane|Nora Voss|Oslo"),
        ("Tom Reed, Jr. joined Kelder Mills, Inc. in Leeds.", "Tom Reed, Jr.|Kelder Mills, Inc.|Leeds"),
        ('William "Buck" Reed lives in Ohio.', 'William "Buck" Reed|Ohio'),
        pytest.param(
            "Odila married Conrad II of Burgundy.",
            "Odila|Conrad II of Burgundy",
            marks=pytest.mark.xfail(reason="the starter takes the realm for a name of its own", strict=True),
        ),
        ("Tom Reed of Ohio studied at the University of Leeds.", "Tom Reed|Ohio|University of Leeds"),
        ("Pieter van der Molen runs a London-based firm.", "Pieter van der Molen|London"),
        ("Zorblat is a maker of pumps in Trinidad and Tobago.", "Zorblat|Trinidad and Tobago"),
        ("Nora Voss paid $40 million for 12% of Norvane over three years.", "Nora Voss|Norvane"),
        ("Beats is a unit of Apple in Reno, NV.", "Beats|Apple|Reno|NV"),
        ("Voss advises the World Health Organization (WHO).", "Voss|World Health Organization|WHO"),
        ("Nora Voss has a PhD from Yale.", "Nora Voss|Yale"),
    ],
)
def test_names(parse, text, names):
    assert texts(parse(text), "name") == names


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("Tom Reed (1817 – 18 April 1878) lived in Leeds.", "1817|18 April 1878"),
        ("Tom Reed (1918–1967) lived in Leeds.", "1918|1967"),
        ("Odila( died 11 November 875) ruled Burgundy in 870.", "11 November 875|870"),
        ("Reed left Leeds on Monday, Sept. 3rd, 2018 and came back yesterday.", "Monday, Sept. 3rd, 2018|yesterday"),
        ("Reed sold Norvane last year, in May.", "last year|May"),
        ("Reed, 45, ran Norvane for ten years with 1500 workers and $2000 a month.", ""),
        ("Theresa May read USA Today in London.", ""),
    ],
)
def test_dates(parse, text, dates):
    assert texts(parse(text), "date") == dates


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("Nora Voss is a famous Danish film director and businesswoman.", "film director|businesswoman"),
        ("Nora Voss is the co-founder and Chief Executive Officer of Norvane.", "co-founder|Chief Executive Officer"),
        ("Former Prime Minister Tom Reed met the editor-in-chief.", "Prime Minister|editor-in-chief"),
        ("Norvane bought a printer and a new model from Kelder.", ""),
    ],
)
def test_roles(parse, text, roles):
    assert texts(parse(text), "role") == roles


def test_pronouns_have_the_type_that_their_word_tells(parse):
    found = mentions(parse("She sold it to them for his sake."), "pronoun")
    assert [(each.text, each.type) for each in found] == [
        ("She", "PERSON"),
        ("it", "MISC"),
        ("them", "MISC"),
        ("his", "PERSON"),
    ]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Nora Voss is a banker who founded Norvane Inc. in Leeds.", "Nora Voss"),
        ("Tom Reed joined Norvane Inc., which owns Kelder Mills.", "Norvane Inc."),
    ],
)
def test_a_relative_pronoun_is_its_antecedent(parse, text, name):
    parsed = parse(text)
    (relative,) = mentions(parsed, "pronoun")
    assert [entity.name for entity in parsed.entities if entity.kb_id == relative.entity] == [name]


def test_a_relative_pronoun_of_something_unnamed_is_no_mention(parse):
    assert not mentions(parse("Nora Voss met a man who founded Norvane."), "pronoun")


def test_concepts_live_beside_names(pipeline):
    text = (
        "In this paper, Google applies a novel hidden Markov model (HMM) to speech recognition. "
        "Our method beats HMMs at part-of-speech tagging."
    )
    (parsed,) = Analyser(TextSettings(concepts=True), pipeline).analyse([Document.of_text(text)])
    entities = {mention.text: mention.entity for mention in mentions(parsed, "concept")}
    assert list(entities) == [
        "hidden Markov model",
        "HMM",
        "speech recognition",
        "method",
        "HMMs",
        "part-of-speech tagging",
    ]
    assert entities["hidden Markov model"] == entities["HMM"] == entities["HMMs"] is not None
    assert entities["method"] is None
    assert "Google" in texts(parsed, "name")
