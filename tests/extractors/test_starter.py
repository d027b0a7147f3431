import pytest

from kbbuilder.config import Config, load_config
from kbbuilder.errors import IdleError
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.starter import StarterExtractor
from kbbuilder.records import Neighbourhood, arcs_of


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


def test_it_finds_a_wording_that_no_pattern_has(starter, parse):
    found = likely(starter, parse("Jane Roe began her career at Boeing."))
    assert found == {("works_for", "Jane Roe", "Boeing"), ("works_for", "her", "Boeing")}


def test_it_keeps_quiet_on_ordinary_news(starter, parse):
    text = (
        "Jane Roe told the BBC on 4 May 2019 that Boeing had sued Airbus in Paris. Peter Lang met Mary Stone in Berlin."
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
