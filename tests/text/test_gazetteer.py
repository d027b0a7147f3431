import pytest

from kbbuilder.config import TextSettings
from kbbuilder.records import Document, name_id
from kbbuilder.records.user_knowledge import GazetteerEntry
from kbbuilder.text import Analyser, name_keys
from kbbuilder.text.gazetteer import Gazetteer

ENTRIES = [
    GazetteerEntry("g1", "WAS", "GENE"),
    GazetteerEntry("g2", "IL-2", "GENE", ("interleukin 2", "TCGF")),
    GazetteerEntry("g3", "IL-2 receptor", "GENE", ("TCGF",)),
    GazetteerEntry("d1", "Zoltrexin", "drug"),
    GazetteerEntry("p1", "Anvil", "PRODUCT", ("Anvil C++",)),
    GazetteerEntry("o1", "St. Oda’s Mills Inc.", "ORG"),
]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Was it WAS that was lost?", [("WAS", "g1")]),
        ("The il 2 receptor binds Interleukin-2.", [("il 2 receptor", "g3"), ("Interleukin-2", "g2")]),
        ("IL-22 and WASP differ.", []),
        ("TCGF is ambiguous.", []),
        ("They took zoltrexin.", [("zoltrexin", "d1")]),
        ("An anvil is no Anvil C++.", [("Anvil C++", "p1")]),
        ("St. Oda's Mills Inc. grew.", [("St. Oda's Mills Inc.", "o1")]),
    ],
)
def test_matching(text, found):
    for entries in (ENTRIES, ENTRIES[::-1]):
        assert [(text[hit.start : hit.end], hit.external_id) for hit in Gazetteer(entries).find(text)] == found


def test_hits_become_the_users_entities(pipeline):
    text = "Nora Voss showed that zoltrexin[3] blocks WAS/interleukin\n2 in mice."
    (parse,) = Analyser(TextSettings(), pipeline, ENTRIES).analyse([Document.of_text(text)])
    own = {entity.external_id: entity for entity in parse.entities if entity.external_id}
    assert {key: (entity.name, entity.type) for key, entity in own.items()} == {
        "d1": ("Zoltrexin", "DRUG"),
        "g1": ("WAS", "GENE"),
        "g2": ("IL-2", "GENE"),
    }
    for entity in own.values():
        assert entity.kb_id.startswith(tuple(map(name_id, name_keys(entity.name))))
    found = [text[mention.start : mention.end] for mention in parse.sentences[0].mentions]
    assert found == ["Nora Voss", "zoltrexin", "WAS", "interleukin\n2"]
