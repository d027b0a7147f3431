"""The main job, as DESIGN's public contract describes it."""

import json
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from kbbuilder.records import Document
from kbbuilder.starter.outputs import RELATIONS

EXAMPLES = Path(__file__).parents[2] / "examples"
PURCHASE = "Halden Marine Inc. acquired Voltara Batteries Ltd. in 2015."
BIRTH = "Ingrid Solberg was born in Trondheim."


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_examples_give_facts_of_the_first_seventeen_relations(cli, kb, triples):
    output = cli("build", EXAMPLES).stdout
    assert "7 added" in output
    assert "0 pending" in output
    assert {relation for _, relation, _ in triples()} >= set(RELATIONS[:17])
    assert len(kb.config.relations) == 51
    assert triples("owned_by") == {
        ("Voltara Batteries", "owned_by", "Halden Marine"),
        ("Brightwater Propulsion", "owned_by", "Halden Marine"),
        ("Northgate Freight", "owned_by", "Corvane Logistics"),
    }
    assert {("Halden Marine", "founded_by", name) for name in ("Ingrid Solberg", "Tomas Lindqvist")} <= triples()


def test_building_again_changes_nothing_and_reads_nothing(kb, snapshot):
    kb.build(EXAMPLES)
    before = snapshot()
    report = kb.build(EXAMPLES)
    assert (report.ingest.unchanged, report.ingest.arcs, report.extract.labelled) == (7, 0, 0)
    assert snapshot() == before


def test_the_graph_has_the_published_shape(add, cypher):
    add(a=PURCHASE)
    [arc] = cypher(
        "MATCH (d:Document)-[:MENTIONS]->(h:Entity)-[a:ARC]->(t:Entity {type: 'ORG'}) "
        "RETURN d.id AS id, d.source AS source, h.name AS head, a.document AS document, a.sentence AS sentence, "
        "a.relations AS relations, a.inverse_relations AS inverse, a.head AS span"
    )
    assert arc["head"].startswith("Halden Marine")
    assert PURCHASE[slice(*arc["span"])] == "Halden Marine Inc."
    assert (arc["id"], arc["source"], arc["document"], arc["sentence"]) == ("a", "test", "a", PURCHASE)
    assert (arc["relations"], arc["inverse"]) == (None, ["owned_by"])
    [fact] = cypher("MATCH (h)-[f:OWNED_BY]->() RETURN h.name AS head, f {.*} AS f")
    assert fact["head"].startswith("Voltara Batteries")
    assert fact["f"].items() >= {"support": 1, "sentence": PURCHASE, "document": "a"}.items()
    assert 0.7 <= fact["f"]["confidence"] <= 1
    assert cypher("MATCH (e:Entity {type: 'DATE'}) RETURN e.value AS value") == [{"value": "2015"}]


def test_offsets_count_code_points_in_the_stored_text(cli, cypher, tmp_path):
    text = f"🎉🎉 Cafe\u0301 news.\n\n{BIRTH}"
    (tmp_path / "a.txt").write_text(text, "utf-8")
    cli("build", tmp_path / "a.txt")
    [fact] = lines(cli("facts", "--json", "--relation", "born_in"))
    [evidence] = fact["evidence"]
    assert (fact["head"], fact["tail"], fact["support"]) == ("Ingrid Solberg", "Trondheim", 1)
    assert (text[slice(*evidence["head"])], text[slice(*evidence["tail"])]) == ("Ingrid Solberg", "Trondheim")
    assert (evidence["document"], evidence["sentence"]) == (str(tmp_path / "a.txt"), BIRTH)
    assert cypher("MATCH (d:Document) RETURN d.text AS text") == [{"text": text}]


def test_support_counts_distinct_sentences(kb, add):
    add(**{f"copy{number}": PURCHASE for number in range(5)}, other="Halden Marine bought Voltara Batteries Ltd.")
    [fact] = kb.facts(relation="owned_by")
    assert (fact.support, len(fact.evidence)) == (2, 6)


def test_an_edit_replaces_the_old_arcs_and_facts(add, triples, cypher):
    add(a=BIRTH)
    assert add(a="Ingrid Solberg was born in Oslo.").updated == 1
    assert triples() == {("Ingrid Solberg", "born_in", "Oslo")}
    assert cypher("MATCH (e:Entity) RETURN e.name AS name ORDER BY name") == [
        {"name": "Ingrid Solberg"},
        {"name": "Oslo"},
    ]


def test_removal_keeps_only_what_other_documents_support(kb, add, triples, snapshot):
    empty = (kb.extract(), snapshot())[1]
    add(a=f"{BIRTH} She lives in Bergen.", b="Ingrid Solberg, who was born in Trondheim, spoke first.")
    assert kb.remove("a") == 1
    [fact] = kb.facts()
    assert (fact.relation, fact.support, fact.evidence[0].document) == ("born_in", 1, "b")
    kb.remove("b")
    assert snapshot() == empty


def test_removal_by_file_and_folder(cli, kb, tmp_path):
    for name in ("docs/a.txt", "docs/deep/b.txt", "docs-too/c.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(BIRTH)
    kb.ingest([tmp_path / "docs", tmp_path / "docs-too"])
    assert "nothing was removed" in cli("remove", tmp_path / "docs", "no-such-id", status=1).stderr
    (tmp_path / "docs/a.txt").unlink()
    assert kb.remove(tmp_path / "docs/a.txt") == 1
    assert kb.remove(tmp_path / "docs") == 1
    assert kb.status().documents == 1


def test_an_id_that_two_sources_use_is_not_guessed(cli, kb):
    kb.ingest_documents([Document.of_record(source, "1", BIRTH) for source in ("one", "two")])
    assert "2 documents have the id '1'" in cli("remove", "1", status=1).stderr
    assert kb.status().documents == 2


def test_a_lower_threshold_lists_more_and_a_higher_one_moves_the_graph(kb, add, configure, cypher):
    add(a=BIRTH)
    [fact] = kb.facts()
    configure("min_confidence = 1.0")
    assert kb.status().pending == 1
    kb.extract()
    assert (kb.facts(), kb.status().facts, cypher("MATCH ()-[f:BORN_IN]->() RETURN f")) == ([], 0, [])
    assert kb.facts(relation="born_in", min_confidence=0.5) == [replace(fact, believed=False)]
    assert not kb.explain(fact.kb_id)[0].believed


def test_explain_shows_each_vote_and_its_reason(cli, add, configure):
    configure('[relations.born_in]\npatterns = ["{head} was born in {tail}"]')
    add(a=BIRTH)
    [explanation] = lines(cli("explain", "ingrid solberg", "born_in", "Trondheim", "--json"))
    [ground] = explanation["grounds"]
    assert ground["sentence"] == BIRTH
    assert {vote["extractor"] for vote in ground["votes"]} == {"patterns", "starter"}
    assert all(vote["reason"] and vote["version"] for vote in ground["votes"])
    assert BIRTH in cli("explain", explanation["fact"]["kb_id"]).stdout


def test_a_long_list_of_names_costs_linear_space_and_says_so(kb, cypher):
    stems, endings = "Bal Cor Dun Fen Gal Har Jor Kel Lom Mar", "adia ekia imia onia uvia"
    firsts = "Anna Erik Maria John Peter Laura Omar Sara Paul Nina"
    people = ["{} {}{}".format(*parts) for parts in product(firsts.split(), stems.split(), endings.split())]
    report = kb.ingest_documents([Document.of_record("test", "list", f"The signatories are {', '.join(people)}.")])
    assert 500 <= report.arcs <= 12 * 500
    assert report.pairs_left_out > 100_000
    assert cypher("MATCH ()-[a:ARC]->() RETURN max(size(a.sentence)) AS size")[0]["size"] < 720


def test_awkward_characters_and_names_lose_no_batch(kb, triples, tmp_path):
    texts = ["Null \x00 and lone \ud800 here. " + BIRTH, f"Omar {'Al' * 4500} met Ingrid Solberg in Oslo.", PURCHASE]
    records = [{"id": "x" * 9000 + str(number), "title": "T\x00", "text": text} for number, text in enumerate(texts)]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    report = kb.build(tmp_path / "a.jsonl")
    assert (report.ingest.added, report.ingest.refused) == (3, [])
    assert {relation for _, relation, _ in triples()} >= {"born_in", "owned_by"}


def test_rivals_are_a_conflict_until_one_goes(kb, add, cypher):
    add(a="Ingrid Solberg was born on 4 March 1952.", b="Ingrid Solberg was born in 1952.")
    assert not kb.facts(conflicts=True)
    add(c="Ingrid Solberg was born in 1961.")
    assert len(kb.facts(conflicts=True)) == 3
    assert len(kb.explain("Ingrid Solberg", "born_on", "1961")[0].rivals) == 2
    kb.remove("c")
    assert cypher("MATCH ()-[f:BORN_ON]->() RETURN f.conflict AS conflict") == [{"conflict": False}] * 2


def test_a_relations_name_is_never_code(kb, add, configure, cypher, triples):
    names = ["arc", "Mentions", "sells `to`]->() DETACH DELETE head //", 'it\'s "in"']
    table = '[relations.{}]\npatterns = ["{{head}} supplies {{tail}}"]\n'
    configure("builtin_relations = false\n" + "".join(table.format(json.dumps(name)) for name in names))
    add(a="Voltara Batteries Ltd. supplies Halden Marine Inc.")
    assert {relation for _, relation, _ in triples()} == set(names)
    assert {row["type"] for row in cypher("MATCH ()-[f]->() WHERE f.support = 1 RETURN type(f) AS type")} == {
        "ARC_FACT",
        "MENTIONS_FACT",
        "SELLS_TO_DETACH_DELETE_HEAD",
        "IT_S_IN",
    }
    configure('builtin_relations = ["spouse"]')
    kb.extract()
    assert not cypher("MATCH ()-[f]->() WHERE f.support IS NOT NULL OR f.votes[0] CONTAINS 'Mentions' RETURN f")


def test_a_stored_they_gives_a_fact_for_each_that_it_stands_for(add, triples):
    add(a="Ingrid Solberg and Priya Raman are engineers. They live in Oslo.")
    assert triples("lives_in") == {("Ingrid Solberg", "lives_in", "Oslo"), ("Priya Raman", "lives_in", "Oslo")}
