"""A question about one entity reads as much of a large graph as of a small one, even when that entity is a hub."""

from contextlib import closing

import pytest

from kbbuilder.errors import InputError
from kbbuilder.graph import Database, Login, Transaction, facts
from kbbuilder.graph.keys import arc_key
from scripts.bench.queries import HUB, SECOND_HUB, entity, grow, probes
from tests.jobs import write_table

CROWD = """
MATCH (hub:Entity {kb_id: $hub}), (second:Entity {kb_id: $second})
MATCH (c:KbClaim {head: $second, relation: 'owned_by', tail: $hub}), (v:KbEvidence {kb_id: c.witnesses[0]})
UNWIND range($first, $last) AS number
WITH *, 'f' + toString(10000 + number) AS id
CREATE (e:Entity {kb_id: id, name: 'Filler ' + id, type: 'ORG', aliases: [], documents: 1})
CREATE (:Document {kb_id: id, id: id, source: '', text: 'Filler.'})-[:MENTIONS {kb_id: id}]->(hub)
CREATE (e)-[:OWNED_BY {kb_id: id, confidence: 0.7, former: false}]->(hub)
CREATE (second)-[:ARC {kb_id: id, document: id, sentence: '', head_key: $keys[1] + number * 9973,
                       tail_key: $keys[0] + number * 9973}]->(hub)
CREATE (believed:KbClaim), (doubted:KbClaim), (copy:KbEvidence)
SET believed = c {.*, kb_id: id, head: id, confidence: 0.7, support: 1, witnesses: []},
    doubted = c {.*, kb_id: id + 'd', head: id, relation: 'founded_by', believed: false, confidence: 0.2},
    copy = v {.*, kb_id: id, claim: c.kb_id + id, confidence: 0.7}
"""


@pytest.fixture
def database(kb, server):
    with closing(Database(Login(server.uri, server.username, server.password))) as database:
        grow(database, kb.config, range(4))
        yield database


@pytest.fixture
def crowd(database, cypher):
    """Gives the two hubs more arcs, mentions, facts and doubtful claims, and the fact between them more sentences."""
    hub, second = entity(HUB).kb_id, entity(SECOND_HUB).kb_id
    keys = [arc_key(hub), arc_key(second)]
    return lambda first, last: cypher(CROWD, hub=hub, second=second, keys=keys, first=first, last=last)


def hits_of(plan):
    return plan.get("dbHits", 0) + sum(map(hits_of, plan.get("children", ())))


def profile(monkeypatch):
    """Returns a list that gains the database hits of each query from now on."""
    spent = []

    def profiled(tx, text, /, **parameters):
        result = tx._managed.run(f"PROFILE {text}", parameters)
        records = list(result)
        spent.append(hits_of(result.consume().profile))
        return records

    monkeypatch.setattr(Transaction, "run_text", profiled)
    return spent


def test_a_small_run_reads_nothing_of_other_folders(kb, tmp_path, monkeypatch):
    def fill_another_folder(count):
        rows = "".join(f"https://example.org/{number},Note number {number}.\n" for number in range(count))
        for name in ("one.csv", "two.csv"):
            (tmp_path / "other" / name).write_text(f"url,text\n{rows}")
        kb.ingest(tmp_path / "other")

    def hits():
        with monkeypatch.context() as patch:
            spent = profile(patch)
            assert kb.plan(tmp_path / "small").unchanged == 1
        return sum(spent)

    (tmp_path / "other").mkdir()
    kb.ingest(write_table(tmp_path / "small" / "news.csv", [("a", "Priya Raman left Oslo.")]))
    fill_another_folder(1)
    before = hits()
    fill_another_folder(60)
    assert 0 < hits() <= 1.2 * before


@pytest.mark.slow
def test_database_hits_do_not_grow_with_the_graph(kb, database, crowd, monkeypatch):
    def hits():
        for name, query in probes(kb, database).items():
            spent.clear()
            query()
            yield name, sum(spent)

    spent = profile(monkeypatch)
    crowd(1, 110)
    before = dict(hits())
    crowd(111, 1100)
    assert min(before.values()) > 0
    grown = {name for name, after in hits() if after > 1.2 * before[name]}
    assert grown <= {"other_browser_path_from_hub"}, "only a search that starts at a hub may read all its facts"


def test_the_first_few_are_the_start_of_the_whole_list(kb, crowd, monkeypatch):
    crowd(1, 20)
    monkeypatch.setattr(facts, "_RELATIONS_PAGE", 2)
    monkeypatch.setattr(facts, "EVIDENCE_POOL", 3)
    for filters in (
        {},
        {"entity": "Omnicorp"},
        {"min_confidence": 0.1},
        {"entity": "Omnicorp", "relation": "owned_by"},
    ):
        every = kb.facts(**filters)
        ranks = [(fact.confidence, fact.support, fact.kb_id) for fact in every]
        assert ranks == sorted(ranks, reverse=True)
        assert [fact.kb_id for fact in kb.facts(**filters, limit=7)] == [fact.kb_id for fact in every[:7]]
        for most in (1, 2):
            assert [f.evidence[:1] for f in kb.facts(**filters, max_evidence=most)] == [f.evidence[:1] for f in every]
    assert len(kb.facts()) == sum(kb.status().relations.values())
    assert kb.explain("Omnicorp", limit=2) == kb.explain("Omnicorp")[:2]
    assert kb.explain("Omnicorp", None, "Halden Marine") == kb.explain("Halden Marine", "owned_by", "Omnicorp")


def test_names_are_found_by_alias_and_suggested_by_their_start(kb, database, cypher):
    more = {"aliases": ["Halden Marine Worldwide", "IT", 'H "M" \\'], "external_id": "Q7"}
    cypher("MATCH (e:Entity {name: 'Halden Marine'}) SET e += $more", more=more)
    for name in ("halden marine WORLDWIDE", "it", 'H "M" \\', "q7"):
        assert kb.facts(entity=name) == kb.facts(entity="Halden Marine") != []
    with pytest.raises(InputError, match="did you mean 'Halden Marine'"):
        kb.facts(entity="Hald Mar")
