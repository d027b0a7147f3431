"""Users' own columns stay with their documents."""

import json

from kbbuilder.records import Document
from kbbuilder.usecases.building import ingest

BORN, BOUGHT = "Ingrid Solberg was born in Oslo.", "Halden Marine Inc. bought Voltara Batteries Ltd."


def test_metadata_filters_facts_and_changes_without_a_parse(kb, cli, cypher, tmp_path, monkeypatch):
    def relations(*options):
        return sorted(json.loads(line)["relation"] for line in cli("facts", "--json", *options).stdout.splitlines())

    table = tmp_path / "news" / "a.csv"
    table.parent.mkdir()
    table.write_text(f"id,text\na,{BORN}\nb,{BOUGHT}\nc,{BOUGHT}\n")
    kb.build(table)
    monkeypatch.setattr(ingest, "parse_new", None)
    table.write_text(f"id,text,ticker,desk\na,{BORN},,people\nb,{BOUGHT},HAL,deals\nc,{BOUGHT},VOL,deals\n")
    assert (kb.plan(table).updated, kb.ingest(table).updated, kb.ingest(table).unchanged) == (3, 3, 3)
    assert kb.status().pending == 0
    assert cypher("MATCH (d:Document) WHERE 'ticker=HAL' IN d.metadata RETURN d.id AS id") == [{"id": "b"}]

    [fact] = kb.facts(where={"ticker": "vol"})
    assert [(each.document, each.metadata) for each in fact.evidence] == [("c", {"desk": "deals", "ticker": "VOL"})]
    assert fact in {fact}
    assert relations("--where", "desk=people", "--where", "desk=deals") == ["born_in", "owned_by"]
    assert relations("--where", "desk=people", "--where", "ticker=HAL") == []
    assert relations("--document", "a", "--stated") == relations("--document", table, "--entity", "Oslo") == ["born_in"]
    assert relations("--document", table.parent, "--where", "desk=deals") == ["owned_by"]
    assert "KEY=VALUE" in cli("facts", "--where", "HAL", status=2).stderr
    assert "no document" in cli("facts", "--document", "z", status=1).stderr

    cypher("MATCH (d:Document {id: 'b'}) CREATE (d)<-[:CITES]-(:Note)")
    kb.remove("b", forget=True)
    assert "HAL" not in str(cypher("MATCH (n:Document|KbRun) RETURN n"))


def test_a_shared_url_has_the_metadata_of_the_source_that_gives_its_text(kb, cypher, tmp_path):
    for name in "ba":
        (tmp_path / f"{name}.csv").write_text(f"url,text,desk\nhttps://example.org/1,{BORN},{name}\n")
        kb.ingest(tmp_path / f"{name}.csv")
    query = "MATCH (d:Document) RETURN d.metadata AS own"
    assert cypher(query) == [{"own": ["desk=b"]}]
    kb.remove(tmp_path / "b.csv")
    assert cypher(query) == [{"own": ["desk=a"]}]


def test_a_programs_documents_have_metadata_too(kb):
    given = {"year": 2020, "tags": ("a", "b"), "author": {"name": "Roe\ud800"}, "gap": float("nan")}
    documents = [Document.of_record("crm", "1", BORN, metadata=given), Document("0" * 24, "2", "crm", BORN, metadata=3)]
    assert "not a mapping" in kb.ingest_documents(documents).refused[0].reason
    kb.extract()
    [fact] = kb.facts(where={"year": 2020, "tags": "b"})
    assert fact.evidence[0].metadata == {"author.name": "Roe\ufffd", "tags": ["a", "b"], "year": 2020}
