"""What the graph holds only so that Neo4j Browser can draw it: labels for colours, and captions."""

from kbbuilder.extractors.registry import EXTRACTORS
from kbbuilder.records import Vote


class Hunch:
    name, version, reads_neighbours = "hunch", "1", False

    def __init__(self, context):
        pass

    def vote(self, arcs, around):
        return [Vote(arc.kb_id, "lives_in", False, 0.9, inferred=True) for arc in arcs]


def test_an_entitys_second_label_follows_its_type(kb, add, cypher):
    def labels():
        rows = cypher("MATCH (e:Entity) RETURN e.name AS name, labels(e) AS labels")
        return {row["name"].split()[0]: set(row["labels"]) - {"Entity"} for row in rows}

    add(extract=False, a="Priya Raman visited Halden Marine Inc. in Oslo in 2019.")
    expected = {"Priya": "PersonEntity", "Halden": "OrganisationEntity", "Oslo": "PlaceEntity", "2019": "DateEntity"}
    assert labels() == {name: {label} for name, label in expected.items()}
    kb.retype_entity("Oslo", "PRODUCT")
    assert labels()["Oslo"] == set()


def test_a_fact_is_captioned_as_inferred_until_a_sentence_states_it(add, cypher, monkeypatch):
    monkeypatch.setitem(EXTRACTORS, "hunch", Hunch)
    captions = "MATCH ()-[f:LIVES_IN]->() RETURN f.type AS caption"
    add(a="Priya Raman flew to Oslo.")
    assert cypher(captions) == [{"caption": "inferred: lives_in"}]
    add(b="Priya Raman lives in Oslo.")
    assert cypher(captions) == [{"caption": None}]
