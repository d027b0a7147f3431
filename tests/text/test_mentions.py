import pytest

from kbbuilder.config import TextSettings
from kbbuilder.records import Document
from kbbuilder.text import Analyser
from kbbuilder.text.iob import decode
from kbbuilder.text.mentions import find_mentions
from kbbuilder.text.tokens import Tokens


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
        ("Odila married Conrad II of Burgundy.", "Odila|Conrad II of Burgundy"),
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
    ("tagged", "names"),
    [
        ("Nora/B-PERSON Voss/B-PERSON", ["Nora Voss"]),
        ("Nora/B-PERSON Voss/I-PERSON and/I-PERSON Tom/I-PERSON Reed/I-PERSON", ["Nora Voss", "Tom Reed"]),
        ("Norvane/B-ORG ,/I-ORG Kelder/I-ORG", ["Norvane", "Kelder"]),
        ("Bank/B-ORG of/I-ORG Trade/I-ORG and/I-ORG Credit/I-ORG", ["Bank of Trade and Credit"]),
        ("Norvane/B-ORG School/I-ORG in/I-ORG Leeds/I-ORG", ["Norvane School", "Leeds"]),
        ("Norvane/B-ORG Inc./O", ["Norvane Inc."]),
        ("the/B-ORG Norvane/I-ORG (/I-ORG", ["Norvane"]),
        ("Norvane/B-ORG Chairman/I-ORG Tom/I-ORG Reed/I-ORG", ["Norvane", "Tom Reed"]),
    ],
)
def test_a_taggers_slips_are_repaired(tagged, names):
    words, labels = map(list, zip(*(token.split("/") for token in tagged.split()), strict=True))
    starts = [sum(len(word) + 1 for word in words[:index]) for index in range(len(words))]
    ends = [start + len(word) for start, word in zip(starts, words, strict=True)]
    tags = ["NNP" if word[0].isupper() else "IN" for word in words]
    lemmas, size = [word.lower() for word in words], len(words)
    tokens = Tokens(
        " ".join(words), words, starts, ends, lemmas, tags, ["dep"] * size, [size - 1] * size, decode(labels), []
    )
    spans = find_mentions(tokens, [], find_names=True, find_concepts=False)
    assert [tokens.phrase(span.first, span.stop) for span in spans if span.kind == "name"] == names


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
