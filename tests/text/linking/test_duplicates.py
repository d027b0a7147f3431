import pytest

from kbbuilder.records import Entity
from kbbuilder.text.linking import likely_duplicates
from kbbuilder.text.linking.duplicates import MAX_BLOCK


def suggested(*entities):
    return list(likely_duplicates(Entity(str(number), *entity) for number, entity in enumerate(entities)))


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        (("NFC", "ORG"), ("Nordic Ferry Council", "ORG"), "acronym"),
        (("Pryce", "PERSON"), ("Owen Pryce", "PERSON"), "surname or first name alone"),
        (("Owen Pryce", "PERSON"), ("Owen Gareth Pryce", "PERSON"), "shorter form of the name"),
        (("Norvik", "ORG"), ("Norvik Holdings", "ORG"), "shorter form of the name"),
        (("Norvik", "PERSON"), ("Norvik Inc.", "ORG"), "same name, another type"),
        (("Maria Lindqvist", "PERSON"), ("Maria Lindquist", "PERSON"), "similar spelling"),
        (("Ashby", "GPE"), ("Ashby, Ohio", "GPE"), "same name, one with a qualifier"),
        (("Nell Ashby", "PERSON"), ("Helen Marsh", "PERSON", ("Nell Ashby",)), "one's name is the other's alias"),
    ],
)
def test_suggests(one, other, reason):
    assert [(first, second, why) for first, second, _, why in suggested(one, other)] == [("0", "1", reason)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("Owen Pryce (painter)", "PERSON"), ("Owen Pryce (bishop)", "PERSON")),
        (("Owen Pryce", "PERSON"), ("Helen Pryce", "PERSON")),
        (("Olaf II of Norway", "PERSON"), ("Olaf III of Norway", "PERSON")),
        (("Australia", "GPE"), ("Austria", "GPE")),
        (("4 March 1950", "DATE"), ("5 March 1950", "DATE")),
    ],
)
def test_leaves_apart(one, other):
    assert suggested(one, other) == []


def test_a_crowded_block_suggests_nothing():
    assert suggested(*[("Smith", "PERSON")] * (MAX_BLOCK + 1)) == []


def test_the_order_of_entities_does_not_matter():
    names = ["Owen Pryce", "Pryce", "Owen G. Pryce", "O. Pryce"]
    entities = [Entity(name, name, "PERSON") for name in names]
    assert list(likely_duplicates(entities)) == list(likely_duplicates(reversed(entities))) != []
