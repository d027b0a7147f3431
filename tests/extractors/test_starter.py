import subprocess
import sys

import pytest
from msgspec.structs import replace

from kbbuilder.config import Config, load_config
from kbbuilder.errors import IdleError
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.starter import StarterExtractor
from kbbuilder.records import Neighbourhood, arcs_of
from kbbuilder.records.scores import RelationScore, Statuses


@pytest.fixture(scope="module")
def starter(analyser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kb")
    return StarterExtractor(Context(load_config(folder), folder, analyser.analyse, "analysis"))


def likely(starter, parse):
    arcs = {arc.kb_id: arc for arc in arcs_of("document", parse)}
    return {
        (vote.relation, *(mention.text for mention in arcs[vote.arc].arguments(vote.inverse)))
        for vote in starter.vote(list(arcs.values()), Neighbourhood())
        if vote.score >= 0.5
    }


def test_it_votes_on_every_mention_of_the_two_entities(starter, parse):
    found = likely(starter, parse("Jane Roe began her career at Boeing."))
    assert found == {("works_for", "Jane Roe", "Boeing"), ("works_for", "her", "Boeing")}


def test_it_keeps_quiet_on_ordinary_news(starter, parse):
    text = (
        "Jane Roe told the BBC on 4 May 2019 that Boeing had criticised Airbus in Paris."
        " Peter Lang met Mary Stone in Berlin."
        " The Senate criticised Peter Lang after Microsoft cut prices in Canada in 2018."
    )
    assert not likely(starter, parse(text))


def test_votes_have_reasons_and_do_not_depend_on_the_batch(starter, parse):
    arcs = list(arcs_of("document", parse("Jane Roe, who was born in Dublin, married Peter Lang at her home in Rome.")))
    together = set(starter.vote(arcs, Neighbourhood()))
    assert together
    assert all(vote.reason for vote in together)
    assert together == {vote for arc in reversed(arcs) for vote in starter.vote([arc], Neighbourhood())}


def test_it_is_idle_without_the_builtin_relations(analyser, tmp_path):
    with pytest.raises(IdleError, match="builtin_relations"):
        StarterExtractor(Context(Config(builtin_relations=False), tmp_path, analyser.analyse, "analysis"))


def test_the_default_extractors_need_no_torch(tmp_path):
    script = f"""import kbbuilder, sys
sys.modules.update(torch=None, transformers=None, onnx=None, huggingface_hub=None)
found = kbbuilder.KnowledgeBase({str(tmp_path)!r}).predict_documents("Ann Roe moved back to Oslo.", 0.3)
print(*(each.relation for each in found), "onnxruntime" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "lives_in True\n"


def test_it_gives_the_most_exact_relation(starter, parse):
    assert likely(starter, parse("Kelder Mills bought Orvane Paper.")) == {("owned_by", "Orvane Paper", "Kelder Mills")}
    assert likely(starter, parse("Kelder Mills is based in Leeds.")) == {("headquartered_in", "Kelder Mills", "Leeds")}


@pytest.mark.parametrize(
    ("holding", "owns"),
    [
        ("bought a 75% stake in", True),
        ("owns 50.1 percent of", True),
        ("holds 60 per cent of", True),
        ("bought a 50% stake in", False),
        ("holds 7.5% of", False),
    ],
)
def test_a_stake_of_more_than_half_is_ownership_too(starter, parse, holding, owns):
    found = likely(starter, parse(f"Kelder Mills {holding} Orvane Paper."))
    assert ("has_stake_in", "Kelder Mills", "Orvane Paper") in found
    assert (("owned_by", "Orvane Paper", "Kelder Mills") in found) == owns


def test_a_second_tail_lowers_a_vote_but_a_second_mention_of_the_same_tail_does_not(starter, parse):
    parsed = parse("Jane Roe praised Boeing, its staff and Airbus.")
    (sentence,), arc = parsed.sentences, next(arcs_of("document", parsed))

    def vote(*tails):
        stated = Statuses(1, 0, 0, 0, 0, 0)
        scores = (RelationScore(arc.head.root, sentence.words.index(each), "works_for", 0.9, stated) for each in tails)
        (found,) = starter.vote([replace(arc, sentence=replace(sentence, scores=tuple(scores)))], Neighbourhood())
        return found.score

    assert vote("Boeing") == vote("Boeing", "its") > vote("Boeing", "Airbus")
