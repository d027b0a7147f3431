"""What only Python has: texts from a program, Cypher, the login, the schema and NetworkX."""

import re
import sqlite3
from datetime import UTC, date, datetime
from decimal import Decimal

import neo4j
import networkx
import numpy
import pandas
import pyarrow
import pytest

from kbbuilder import DatabaseError, Document, InputError, Refusal, UsageError
from kbbuilder.sources import ReadOptions
from kbbuilder.sources.objects import read_objects

BIRTH = "Ingrid Solberg was born in Oslo."
DEAL = "In 2015, Halden Marine Inc. bought Voltara Batteries Ltd. for $240 million."
ROWS = [
    {"id": 1, "text": BIRTH, "date": date(2024, 1, 31), "title": None, "stars": 4, "tags": ["a", "b"]},
    {"id": 2, "text": DEAL, "date": None, "title": "A deal", "stars": None, "tags": None},
    {"id": 3, "text": None, "date": None, "title": None, "stars": None, "tags": None},
]


def read(given, **options):
    return list(read_objects(given, ReadOptions("crm", **options)))


@pytest.mark.parametrize(
    "shaped",
    [
        list,
        iter,
        pandas.DataFrame,
        pyarrow.Table.from_pylist,
        lambda rows: pandas.DataFrame(rows).set_index("id"),
        lambda rows: pandas.DataFrame(rows).convert_dtypes(),
        lambda rows: pandas.DataFrame(rows).astype({"id": float, "date": "datetime64[ns]"}),
        lambda rows: pyarrow.Table.from_pylist(rows).to_pandas().to_dict("records"),
        lambda rows: pandas.DataFrame(rows).itertuples(index=False),
        lambda rows: (row for _, row in pandas.DataFrame(rows).iterrows()),
    ],
)
def test_rows_give_the_same_documents_in_any_container(shaped):
    refusal, *documents = read(shaped(ROWS))
    assert str(refusal) == "crm: record 3: it has no text"
    assert documents == [
        Document.of_record("crm", "1", BIRTH, date="2024-01-31", metadata={"stars": 4, "tags": ["a", "b"]}),
        Document.of_record("crm", "2", DEAL, title="A deal"),
    ]


@pytest.mark.parametrize(
    "day",
    [
        datetime(2024, 1, 31, 23, 30, tzinfo=UTC),
        pandas.Timestamp("2024-01-31 10:00:00.123456789"),
        numpy.datetime64("2024-01-31T10:00", "ns"),
        numpy.datetime64("2024-01-31"),
    ],
)
def test_any_kind_of_date_gives_its_day(day):
    assert read({"text": BIRTH, "date": day})[0].date == "2024-01-31"
    assert Document.of_record("crm", 1, BIRTH, date=day).date == "2024-01-31"


@pytest.mark.parametrize("own_id", [17, 17.0, numpy.int64(17), Decimal(17)])
@pytest.mark.parametrize("gap", [None, float("nan"), pandas.NA, pandas.NaT, numpy.datetime64("NaT", "s")])
def test_a_record_takes_numbers_for_ids_and_any_missing_value(own_id, gap):
    plain = Document.of_record("crm", "17", BIRTH)
    assert Document.of_record("crm", own_id, BIRTH, title=gap, date=gap, metadata=gap) == plain
    assert read({"id": own_id, "text": BIRTH, "title": gap, "date": gap, "desk": gap}) == [plain]
    with pytest.raises(InputError, match="for its id"):
        Document.of_record("crm", gap, BIRTH)


def test_kinds_can_be_mixed_and_what_is_no_text_is_refused():
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    row = database.execute("SELECT 7 AS id, 'It rained all day.' AS body").fetchone()
    own = Document.of_record("other", "a", DEAL)
    found = read([BIRTH, row, own, 5, b"bytes", float("nan"), "Caf\udce9 is open."])
    assert {each.text for each in found if isinstance(each, Document)} == {
        *(BIRTH, DEAL, "It rained all day.", "Caf\ufffd is open.")
    }
    assert [each.record for each in found if isinstance(each, Refusal)] == ["record 4", "record 5", "record 6"]
    assert read(BIRTH) == read([BIRTH, BIRTH]) == read(pandas.Series([BIRTH]))
    assert read([]) == read(pandas.DataFrame()) == []


def test_unclear_input_names_the_keyword_that_settles_it(tmp_path):
    row = {"key": 9, "one": BIRTH, "two": BIRTH, "date": "01/02/2024"}
    with pytest.raises(InputError, match="give text_column= one of 'key', 'one'"):
        read(row)
    with pytest.raises(InputError, match="day_first=True or day_first=False"):
        read(row, text_column="one")
    [document] = read(row, text_column="one", id_column="key", day_first=True)
    assert (document.id, document.date) == ("9", "2024-02-01")
    for wrong, message in ((tmp_path, "is a path"), (None, "not NoneType")):
        with pytest.raises(UsageError, match=message):
            read(wrong)


def test_a_data_frame_is_stored_and_its_ids_replace_only_within_a_source(kb):
    frame = pandas.DataFrame(ROWS)
    report = kb.ingest_documents(frame)
    assert (report.added, len(report.refused)) == (2, 1)
    assert kb.ingest_documents(frame).unchanged == 2
    assert kb.ingest_documents({"id": 1, "text": "It rained."}).updated == 1
    assert kb.ingest_documents({"id": 1, "text": "It rained."}, source="crm").added == 1
    assert kb.ingest_documents([Document.of_record("crm", 4, None)]).refused == []
    assert kb.remove("python") == 2


def test_cypher_takes_any_name_for_a_parameter(kb):
    names = dict.fromkeys(["query", "self", "parameters", "named", "database_"], "it's `$x`")
    returned = ", ".join(f"${name} AS {name}" for name in names)
    assert kb.cypher(f"RETURN {returned}", **names) == [names]
    assert kb.cypher("RETURN $write AS a, $`b c` AS b, $c AS c", {"write": True, "b c": 2}, c=3) == [
        {"a": True, "b": 2, "c": 3}
    ]
    with pytest.raises(UsageError, match="cannot take"):
        kb.cypher("RETURN $x", x=object())
    with pytest.raises(DatabaseError, match="Invalid input"):
        kb.cypher("RETRUN 1")


def test_cypher_changes_nothing_unless_asked(kb, snapshot):
    kb.cypher("UNWIND [1] AS n CALL (n) { CREATE (:Note {n: n}) } IN TRANSACTIONS", write=True)
    before = snapshot()
    for query in (
        "CREATE (:Note)",
        "MATCH (n) DETACH DELETE n",
        "MATCH (n:Note) CALL (n) { SET n.n = 2 } RETURN n",
        "CALL () { CREATE (:Note) } IN TRANSACTIONS",
        "CREATE INDEX notes FOR (n:Note) ON n.n",
        "CALL db.createLabel('Other')",
        "CREATE USER guest SET PASSWORD 'open sesame'",
    ):
        with pytest.raises(UsageError, match="needs write=True"):
            kb.cypher(query, {"write": True})
    assert snapshot() == before
    assert kb.cypher("MATCH (note:Note) RETURN note")[0]["note"]["n"] == 1


def test_the_login_the_schema_and_networkx_show_the_same_facts(kb, add, tmp_path):
    assert "none yet" in kb.schema()
    add(a=BIRTH, b=DEAL, c="Ingrid Solberg is married to Owen Pryce.")
    facts, login, schema, graph = kb.facts(), kb.login, kb.schema(), kb.networkx()

    assert login.password not in repr(login)
    with neo4j.GraphDatabase.driver(login.uri, auth=(login.username, login.password)) as driver:
        rows = driver.execute_query("MATCH ()-[r]->() WHERE r.support IS NOT NULL RETURN r.kb_id").records
    assert {kb_id for (kb_id,) in rows} == {fact.kb_id for fact in facts}

    assert '(:Entity)-[:BORN_IN]->(:Entity)  PERSON to GPE, as in "Ingrid Solberg" to "Oslo"' in schema
    assert "[:SPOUSE]-(:Entity)" in schema
    assert set(re.findall(r"\[:(\w+)\]", schema)) == {fact.relation.upper() for fact in facts}
    assert not re.search("ARC|MENTIONS|Kb|kb_id", schema)

    assert set(graph.edges) == {(fact.head_id, fact.tail_id, fact.kb_id) for fact in facts}
    [(unit, _, deal)] = kb.networkx(relation="owned_by").edges(data=True)
    assert (graph.nodes[unit]["type"], deal["sentence"], deal["amount"]) == ("ORG", DEAL, 240e6)
    exported = networkx.read_graphml(kb.export(tmp_path / "facts.graphml").path, force_multigraph=True)
    assert (graph.nodes, graph.adj) == (exported.nodes, exported.adj)
