import pytest

from kbbuilder.config import Config, Relation
from kbbuilder.facts import Labeller
from kbbuilder.records import Vote, arcs_of


@pytest.fixture
def labels(parse, tmp_path):
    def labels(text, *votes, **settings):
        """Votes for the relation "mine" on the text's first arc, each as (inverse, score, inferred)."""
        arc = next(arcs_of("document", parse(text)))
        cast = [Vote(arc.kb_id, "mine", inverse, score, inferred=inferred) for inverse, score, inferred in votes]
        labeller = Labeller(Config(relations={"mine": Relation(**settings)}), tmp_path)
        return labeller.label(arc, {"patterns": cast})

    return labels


SURE = (False, 0.9, False)


def test_types_must_fit_in_the_direction_voted(labels):
    found = labels("Jane Roe advises Boeing.", SURE, (True, 0.9, False), head=["PERSON"], tail=["ORG"])
    assert [label.inverse for label in found] == [False]


def test_a_symmetric_relation_gets_one_forward_label(labels):
    (label,) = labels("Intel rivals Boeing.", (True, 0.9, False), (False, 0.6, False), symmetric=True)
    assert (label.inverse, label.confidence) == (False, pytest.approx(0.9))


def test_a_faint_vote_gives_no_label(labels):
    assert not labels("Intel supplies Boeing.", (False, 0.01, False))


def test_a_label_from_inferred_votes_is_inferred(labels):
    assert [label.inferred for label in labels("Intel praised Boeing.", (False, 0.9, True))] == [True]
    assert [label.inferred for label in labels("Intel supplies Boeing.", SURE)] == [False]


@pytest.mark.parametrize("text", ["Intel plans to supply Boeing.", "Intel could supply Boeing."])
def test_a_plan_counts_only_for_a_hypothetical_relation(text, labels):
    assert not labels(text, SURE)
    assert labels(text, SURE, hypothetical=True)


@pytest.mark.parametrize("text", ["Intel will not supply Boeing.", "Intel refused to supply Boeing."])
def test_a_denial_never_counts(text, labels):
    assert not labels(text, SURE, hypothetical=True)


@pytest.mark.parametrize("text", ["Intel used to supply Boeing.", "Intel stopped supplying Boeing."])
def test_what_was_given_up_is_former(text, labels):
    assert labels(text, SURE)[0].former


def test_a_permanent_relation_is_never_former(labels):
    assert labels("Intel previously supplied Boeing.", SURE)[0].former
    assert not labels("Intel previously supplied Boeing.", SURE, permanent=True)[0].former


def test_the_version_follows_the_settings_that_labels_depend_on(tmp_path):
    settings = [{}, {"hypothetical": True}, {"symmetric": True}, {"head": ["ORG"]}]
    versions = {Labeller(Config(relations={"mine": Relation(**each)}), tmp_path).version for each in settings}
    assert len(versions) == len(settings)
