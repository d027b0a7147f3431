import pytest

from kbbuilder.config import Relation
from kbbuilder.config.builtin import builtin_relations
from kbbuilder.english.questions import words_in
from kbbuilder.usecases.querying.asking.wordings import _declared, wordings_for


def best(question, relations):
    reading = wordings_for(tuple(relations.items())).read(words_in(question.replace("X", "{it}")))
    return next((step[:2] for step in reading.steps), None)


def test_every_built_in_relation_has_wordings():
    assert _declared()["exact"].keys() == builtin_relations().keys() >= _declared()["loose"].keys()


@pytest.mark.parametrize(
    ("question", "relation", "forwards"),
    [
        ("Who owns X?", "owned_by", True),
        ("Who is X owned by?", "owned_by", True),
        ("What is owned by X?", "owned_by", False),
        ("Which firms does X own?", "owned_by", False),
        ("Who are X's customers?", "supplies", True),
        ("Who are X's suppliers?", "supplies", False),
        ("Who is X's father?", "child_of", True),
        ("Whose father is X?", "child_of", False),
        ("Who was the predecessor of X?", "follows", True),
        ("When was X born?", "born_on", True),
        ("In which town was X born?", "born_in", True),
        ("Which party is X a member of?", "member_of_party", True),
    ],
)
def test_the_wording_gives_the_relation_and_its_direction(question, relation, forwards):
    assert best(question, builtin_relations()) == (relation, forwards)


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("insures", {}),
        ("r1", {"templates": ["{head} insures {tail}."]}),
        ("r2", {"templates": ["{tail} is fully insured by {head}."]}),
        ("r3", {"patterns": ["{head:ORG} <subj [insure|cover] obj> {tail} @0.8"]}),
        ("r4", {"examples": ["Since May, {head:Acme} has insured {tail:Borex} against fire."]}),
    ],
)
def test_a_users_relation_is_worded_by_whatever_declares_it(name, keys):
    relations = {**builtin_relations(), name: Relation(**keys)}
    assert best("Who is the insurer of X?", relations) == (name, False)
    assert best("Whom does X insure?", relations) == (name, True)


def test_a_relation_that_takes_a_built_in_name_does_not_take_its_wordings():
    assert best("Who is a customer of X?", {"supplies": Relation()}) is None
