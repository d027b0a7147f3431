import json
import shutil

import msgspec
import pytest

from kbbuilder.errors import IdleError, InputError, UsageError
from kbbuilder.extractors import pretrained
from kbbuilder.records import Document

PEOPLE = ["Anna Berg", "Tom Reed", "Maria Silva", "John Pike", "Laura Stone", "Peter Holm", "Sara Quinn", "David Marsh"]
FIRMS = [f"{name} Inc." for name in ("Acme", "Borex", "Cyntek", "Dalco", "Elvar", "Fintor", "Gavix", "Helmar")]
CITIES = ["Leeds", "Oslo", "Chicago", "Paris"]
WORDINGS = [
    ("{} sued {} last week.", FIRMS[:4], FIRMS[4:]),
    ("{} was sued by {} last year.", FIRMS[1:3], FIRMS[6:]),
    ("{} bought {} last year.", FIRMS[:4], FIRMS[:3:-1]),
    ("{} is the mentor of {}.", PEOPLE[:4], PEOPLE[4:]),
    ("{} is the pupil of {}.", PEOPLE[4:], PEOPLE[1:4]),
    ("{} was born in {}.", PEOPLE[:4], CITIES),
    ("{} was born in {}.", PEOPLE[4:], ["1950", "1961", "1972"]),
    ("{} did not visit {}.", PEOPLE[4:], CITIES),
]
TEXTS = [text.format(*pair) for text, heads, tails in WORDINGS for pair in zip(heads, tails, strict=False)]
_DISCOVERED = {}


@pytest.fixture
def clusters(kb, tmp_path_factory):
    """By name and tail type. The transformer reads the texts for the first test only."""
    kb.ingest_documents(Document.of_record("test", str(number), text) for number, text in enumerate(TEXTS))
    kb.extract()
    if _DISCOVERED:
        shutil.copy(_DISCOVERED["file"], kb.folder)
    else:
        _DISCOVERED["clusters"] = kb.discover(examples=10)
        _DISCOVERED["file"] = shutil.copy(kb.folder / "discovery.msgpack", tmp_path_factory.mktemp("discovery"))
    return {(cluster.name, *cluster.tail): cluster for cluster in _DISCOVERED["clusters"]}


def pairs(arcs):
    return {(each.arc.head.split()[0], each.arc.tail.split()[0]) for each in arcs}


def test_clusters_are_relations_with_a_direction(kb, cli, clusters):
    assert {key: cluster.size for key, cluster in clusters.items()} == {
        ("sued", "ORG"): 6,
        ("owned_by", "ORG"): 4,
        ("mentor_of", "PERSON"): 4,
        ("pupil_of", "PERSON"): 3,
        ("born_in", "GPE"): 4,
        ("born_on", "DATE"): 3,
    }
    sued = clusters["sued", "ORG"]
    assert {("Acme", "Elvar"), ("Gavix", "Borex")} <= pairs(sued.examples)
    assert [(each.phrase, each.inverse) for each in sued.wordings] == [("sued", False), ("was sued by", True)]
    assert [(each.relation, each.inverse) for each in sued.matches] == [("sued", False)]
    assert [(each.relation, each.inverse) for each in clusters["owned_by", "ORG"].matches] == [("owned_by", False)]
    assert [*clusters][:2] == [("mentor_of", "PERSON"), ("pupil_of", "PERSON")], "what is not declared comes first"

    printed = cli("discover", "--last", "--examples", 10, "--json").stdout
    assert [*map(json.loads, printed.splitlines())] == json.loads(msgspec.json.encode([*clusters.values()]))
    example = next(each for each in sued.examples if each.arc.head.startswith("Acme"))
    assert f"{example.arc.kb_id[-12:]}  {example.statement}" in cli("discover", "--last", "--examples", 10).stdout
    assert pairs(kb.similar(example.arc.kb_id[-12:], 5)) == pairs(sued.examples) - pairs([example])
    assert "sued" in cli("similar", example.arc.kb_id, "--limit", 1).stdout

    (kb.folder / "discovery.msgpack").unlink()
    assert pairs(kb.similar(example.arc.kb_id, 5)) == pairs(sued.examples) - pairs([example])
    assert sum(cluster.size for cluster in kb.discover(2)) == 24


def test_an_adopted_cluster_gives_facts(kb, cli, clusters, configure, add, triples):
    configure("# Ours.\nbuiltin_relations = false\n")
    assert (
        "Declared mentored_by (PERSON → PERSON)"
        in cli("adopt", clusters["mentor_of", "PERSON"].number, "mentored_by", "--reverse").stdout
    )
    assert len(kb.adopt(clusters["sued", "ORG"].number, "took_to_court").seeds) == 6
    assert "Switched on the built-in born_in" in cli("adopt", clusters["born_in", "GPE"].number).stdout
    assert (kb.folder / "kbbuilder.toml").read_text().startswith("# Ours.\n")
    report = kb.train(extractors=["bootstrap"])
    assert report.ok
    assert not report.warnings
    add(new="Mark Webb was the mentor of Julia Frost.")
    found = {(head, tail) for head, _, tail in triples("mentored_by")}
    assert found == {*zip(PEOPLE[4:], PEOPLE, strict=False), ("Julia Frost", "Mark Webb")}
    assert (len(triples("took_to_court")), len(triples("born_in"))) == (6, 4)


def test_a_declared_relation_is_extended_only_when_asked_and_in_its_own_direction(kb, clusters):
    bought = clusters["owned_by", "ORG"].number
    for number, name, extend, message in [
        (bought, "Owned By", False, "already declared"),
        (bought, "born_on", True, "joins ORG to ORG, but born_on joins PERSON to DATE"),
        (bought, "unheard_of", True, "no relation 'unheard_of'"),
        (bought, " ", False, "cannot name"),
        (0, None, False, "no cluster 0"),
    ]:
        with pytest.raises(UsageError, match=message):
            kb.adopt(number, name, extend=extend)
    assert not (kb.folder / "kbbuilder.toml").exists()
    assert kb.adopt(bought, "owned_by", extend=True).patterns == ("{tail} bought {head}",)
    assert ("Helmar", "Acme") in {(h.split()[0], t.split()[0]) for h, t in kb.config.relations["owned_by"].seeds}
    assert kb.adopt(bought, "owned_by", extend=True).seeds == ()

    # Nothing of a removed or rewritten sentence is kept, and the numbers stay.
    gone = clusters["pupil_of", "PERSON"]
    edited, *removed = (each.arc.document for each in gone.examples)
    kb.remove(removed)
    kb.ingest_documents([Document.of_record("test", edited, TEXTS[int(edited)].replace("pupil", "rival"))])
    left = [(cluster.number, cluster.name) for cluster in clusters.values() if cluster is not gone]
    assert [(cluster.number, cluster.name) for cluster in kb.last_discovery()] == left
    assert b"pupil" not in (kb.folder / "discovery.msgpack").read_bytes()
    with pytest.raises(InputError, match="removed or changed"):
        kb.adopt(gone.number)
    with pytest.raises(InputError, match="no arc"):
        kb.similar(gone.examples[1].arc.kb_id[-12:])


def test_what_is_missing_is_named(kb, cli, monkeypatch):
    assert "add documents" in cli("discover", status=1).stderr
    assert "run `kbbuilder discover`" in cli("adopt", 1, status=1).stderr
    (kb.folder / "discovery.msgpack").write_bytes(b"\x85\xa4ar")
    assert "cannot read" in cli("discover", "--last", status=1).stderr
    monkeypatch.setattr(pretrained, "has_neural", lambda: False)
    with pytest.raises(IdleError, match="extra `neural`"):
        kb.discover()
