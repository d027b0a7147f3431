"""What the starter stores with a parse."""

import numpy as np
import pytest

from kbbuilder.config import builtin_relations
from kbbuilder.records import Document, arcs_of
from kbbuilder.records.statements import status_of
from kbbuilder.starter import network, pairing, passage
from kbbuilder.starter.calibration import shipped_calibration
from kbbuilder.starter.outputs import RELATIONS, TAGS
from kbbuilder.starter.passage import Passage, fine_types
from kbbuilder.text.drafts import words_of


def surest(parse, relation):
    (sentence,) = parse.sentences
    return sentence, max((each for each in sentence.scores if each.relation == relation), key=lambda each: each.chance)


def test_it_knows_exactly_the_built_in_relations_and_publishes_the_first_seventeen_and_most_others():
    assert sorted(RELATIONS) == sorted(builtin_relations()) and len(RELATIONS) == 51
    held = set(shipped_calibration().held)
    assert held.isdisjoint(RELATIONS[:17]) and len(held) <= 6


def test_the_weights_fit_in_60_megabytes():
    package = network.WEIGHTS.parents[1]
    sizes = [file.stat().st_size for pattern in ("*.onnx", "*.npz") for file in package.rglob(pattern)]
    assert 20_000_000 < sum(sizes) <= 60_000_000


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Kelder Mills owns Orvane Paper.", "asserted"),
        ("Kelder Mills used to own Orvane Paper.", "former"),
        ("Kelder Mills has agreed to buy Orvane Paper.", "planned"),
        ("Kelder Mills never owned Orvane Paper.", "denied"),
        ("Kelder Mills may buy Orvane Paper.", "supposed"),
        ("Does Kelder Mills own Orvane Paper?", "asked"),
    ],
)
def test_a_relation_has_a_status(parse, text, status):
    assert surest(parse(text), "owned_by")[1].statuses.likeliest == status


def test_two_relations_of_one_pair_have_their_own_statuses(parse):
    parsed = parse("Kelder Mills has agreed to buy its rival Orvane Paper.")
    assert [surest(parsed, name)[1].statuses.likeliest for name in ("owned_by", "competes_with")] == [
        "planned",
        "asserted",
    ]


@pytest.mark.parametrize(
    ("verb", "status"),
    [
        ("audits", "asserted"),
        ("plans to audit", "planned"),
        ("does not audit", "denied"),
        ("will audit", "planned"),
    ],
)
def test_a_relation_that_it_does_not_know_has_a_status_too(parse, verb, status):
    (arc,) = arcs_of("document", parse(f"Kelder Mills {verb} Orvane Paper."))
    assert status_of(arc) == status


def test_a_relation_has_its_date_amount_and_share(parse):
    sentence, score = surest(
        parse("Kelder Mills bought a 29% stake in Orvane Paper for $240 million in 2015."), "has_stake_in"
    )
    qualifiers = {name: "".join(sentence.words[first:stop]) for name, first, stop in score.qualifiers}
    assert qualifiers == {"from": "2015", "amount": "$240million", "share": "29%"}


def test_a_class_noun_is_one_entity_for_its_singular_and_shares_no_span(parse):
    parsed = parse("Kelder Mills is a publisher. Orvane, a publisher, met carmakers such as Toyota.")
    assert {entity.name for entity in parsed.entities if entity.type == "KIND"} == {"publisher", "carmaker"}
    ids = [arc.kb_id for arc in arcs_of("document", parsed)]
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize(
    ("chances", "certainty"),
    [
        ({"B-name": 0.5, "B-adjective": 0.45, "O": 0.05}, 0.95),
        ({"B-kind": 0.6, "O": 0.4}, 1),
        ({"B-role": 0.6, "O": 0.4}, 0.6),
    ],
)
def test_doubt_about_what_a_word_is_counts_only_where_it_would_change_the_fact(chances, certainty):
    tags = np.array([[own.get(tag, 0) for tag in TAGS] for own in (chances, {"O": 1})], np.float32)
    [(first, stop, _, found)] = passage._spans(tags)
    assert (first, stop, found) == (0, 1, pytest.approx(certainty))


def test_a_name_lies_near_others_of_its_fine_type(analyser):
    texts = ["Orvane is an airline.", "Passengers flew with Kelder Air.", "Norvik is a river in Sweden."]
    passages = [Passage([words_of(tokens)]) for _, _, tokens in analyser.tokens(list(map(Document.of_text, texts)))]
    means = [each.states[slice(*each.proposals(0)[0][:2])].mean(axis=0) for each in passages]
    airline, other, river = fine_types(np.array(means))
    assert np.linalg.norm(airline) == pytest.approx(1, abs=0.001)
    assert airline @ other > airline @ river


def test_another_onnx_runtime_makes_documents_be_read_again(monkeypatch):
    before = network.starter_version()
    monkeypatch.setattr(network, "version", lambda _: "0.0")
    assert network.starter_version.__wrapped__() != before


def test_sentences_that_are_read_together_keep_their_own_words_and_qualifiers(parse, monkeypatch):
    text = "It rained all day. Tarn bought Voltara in 1990. Kelder Mills will buy Orvane Paper for $240 million."

    def read(sentence):
        words = sentence.words
        scores = {
            (words[each.head], each.relation, words[each.tail], "".join(words[first:stop]))
            for each in sentence.scores
            for _, first, stop in each.qualifiers
            if each.chance > 0.5
        }
        return scores, {(words[each.first], words[each.second], each.status) for each in sentence.statuses}

    done, planned = together = list(map(read, parse(text).sentences))
    assert ("Voltara", "owned_by", "Tarn", "1990") in done[0]
    assert ("Paper", "owned_by", "Mills", "$240million") in planned[0] and ("Mills", "Paper", "planned") in planned[1]
    monkeypatch.setattr(pairing, "MAX_CELLS", 1)
    assert list(map(read, parse(text).sentences)) == together
