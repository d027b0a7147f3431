"""Each format is read back by the library that people use for it."""

import csv
import json
import re
import sys
import tracemalloc

import networkx
import pyarrow.parquet
import pytest
import rdflib
from rdflib.namespace import DCTERMS, PROV, RDF, RDFS, SKOS

from kbbuilder.errors import OutputError, UsageError
from kbbuilder.outputs import replacing, tables, writer_for
from kbbuilder.outputs.formats import WRITERS
from kbbuilder.records.exports import Entry
from kbbuilder.records.passages import legible
from kbbuilder.records.qualifiers import Amount, Period
from tests.outputs.samples import HOSTILE, STATUSES, entity, entry, fact, stating

KB = rdflib.Namespace("urn:kbbuilder:term:")


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_graphml(path):
    graph = networkx.read_graphml(path, force_multigraph=True)
    assert graph.is_directed()
    names = networkx.get_node_attributes(graph, "name")
    return [data | {"head": names[head], "tail": names[tail]} for head, tail, data in graph.edges(data=True)]


def read_rdf(path):
    graph = rdflib.Graph().parse(path)
    rows = []
    for statement in graph.subjects(RDF.type, RDF.Statement):
        head, tail = (graph.value(graph.value(statement, end), RDFS.label) for end in (RDF.subject, RDF.object))
        row = {"head": head, "tail": tail, "status": graph.value(statement, KB.status)}
        row["confidence"] = graph.value(statement, KB.confidence)
        if evidence := graph.value(statement, PROV.wasDerivedFrom):
            row["sentence"] = graph.value(evidence, PROV.value)
            row["document"] = graph.value(graph.value(evidence, PROV.wasQuotedFrom), DCTERMS.identifier)
        rows.append({key: value.toPython() for key, value in row.items()})
    return rows


READERS = {
    ".csv": read_csv,
    ".jsonl": lambda path: [json.loads(line) for line in path.read_text("utf-8").splitlines()],
    ".parquet": lambda path: pyarrow.parquet.ParquetFile(path).read().to_pylist(),
    ".graphml": read_graphml,
    ".ttl": read_rdf,
    ".nt": read_rdf,
}
every_format = pytest.mark.parametrize("suffix", WRITERS)


@pytest.fixture
def written(tmp_path):
    def written(suffix, entries):
        path = tmp_path / f"facts{suffix}"
        with replacing(path) as file:
            writer_for(path)(iter(entries), file)
        return path

    return written


@every_format
def test_no_facts_make_a_valid_file(written, suffix):
    assert READERS[suffix](written(suffix, [])) == []


@every_format
def test_each_fact_keeps_its_status_and_source(written, suffix):
    rows = {row["status"]: row for row in READERS[suffix](written(suffix, STATUSES.values()))}
    assert {status: (row["head"], row["tail"], float(row["confidence"])) for status, row in rows.items()} == {
        status: (each.fact.head, each.fact.tail, each.fact.confidence) for status, each in STATUSES.items()
    }
    assert (rows["current"]["sentence"], rows["current"]["document"]) == ("Brisk belongs to Apex.", "doc")
    assert not rows["inferred"].get("sentence")


@every_format
def test_qualifiers_and_metadata_are_written(written, suffix):
    said = {"valid_from": "2015-03", "amount": Amount(240_000_000_000, "USD"), "share": 0.6}
    evidence = stating("Brisk", "Apex", metadata={"stock ticker": ["BRK", "APX"], "year": 2020}, **said)
    periods = Period("2001", "2005"), Period("2015-03", None, ended_by="2022", ending_fact="other")
    path = written(suffix, [entry("Brisk", "owned_by", "Apex", evidence=(evidence,), periods=periods, **said)])
    [row] = READERS[suffix](path)
    if suffix in (".ttl", ".nt"):
        graph = rdflib.Graph().parse(path)
        found = [sorted(map(str, graph.objects(None, KB[name]))) for name in ("validFrom", "amount", "endedBy")]
        assert found == [["2001", *["2015-03"] * 3], ["240000000000"] * 2, ["2022"]]
        assert {*map(str, graph.objects(None, rdflib.URIRef("urn:kbbuilder:metadata:stock%20ticker")))} == {
            "BRK",
            "APX",
        }
        return
    assert (row["valid_from"], float(row["share"]), row["currency"]) == ("2015-03", 0.6, "USD")
    assert (row["metadata"] if suffix == ".jsonl" else json.loads(row["metadata"])) == evidence.metadata
    if suffix in (".csv", ".graphml"):
        assert (float(row["amount"]), row["periods"]) == (240e9, "2001/2005 2015-03/")
    else:
        assert row["amount"] == row["evidence"][0]["amount"] == {"value": 240e9, "currency": "USD"}
        assert row["periods"][1]["ended_by"] == "2022"


@every_format
def test_hostile_text_stays_text(written, suffix):
    entries = [entry(text, text, "Apex", evidence=(stating(text, "Apex", text, url=text),)) for text in HOSTILE]
    kept = {".csv": tables.spreadsheet_text, ".graphml": legible}.get(suffix, str)
    rows = READERS[suffix](written(suffix, entries))
    assert {(row["head"], row["sentence"], row["document"]) for row in rows} == {
        (kept(text), kept(f"{text} belongs to Apex."), kept(text)) for text in HOSTILE
    }


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_whatever_the_spreadsheet_splits_at(written, separator):
    path = written(".csv", [entry(text, "-x", f"a\t{text};{text}") for text in [*HOSTILE, '"=1', "＝1"]])
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert [cell for cell in cells if re.match("[-=+@＝]", cell) or "\x00" in cell] == []
    assert path.read_bytes().count(b"\xef\xbb\xbf") == 1


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
def test_nested_formats_hold_all_evidence_and_the_path(written, suffix, monkeypatch):
    monkeypatch.setattr(tables, "ROW_GROUP", 1)
    twice = entry("A", "owned_by", "B", evidence=(stating("A", "B", "one", page=3), stating("A", "B", "two")))
    stated, inferred = READERS[suffix](written(suffix, [twice, STATUSES["inferred"]]))
    assert [(each["document"], each["head"], each["page"]) for each in stated["evidence"]] == [
        ("one", [10, 11], 3),
        ("two", [10, 11], None),
    ]
    assert [step["document"] for step in inferred["path"]] == ["first", "second"]
    assert inferred["inferred_from"] == "Cirrus belongs to Brisk. (first) + Brisk belongs to Apex. (second)"
    assert stated.keys() == {*tables.COLUMNS, "evidence", "path"}


def test_graphml_labels_say_what_is_not_current(written):
    labels = {row["label"] for row in read_graphml(written(".graphml", STATUSES.values()))}
    assert labels == {"owned_by", "owned_by (former)", "owned_by (inferred)", "owned_by (doubtful)"}


@pytest.mark.parametrize("suffix", [".ttl", ".nt"])
def test_rdf_asserts_only_current_facts(written, suffix):
    founded = Entry(
        fact("Ember", "founded_on", "May 1987"),
        entity("Ember", aliases=("Ember Ltd",), external_id="E1"),
        entity("May 1987", "DATE", value="1987-05"),
    )
    graph = rdflib.Graph().parse(written(suffix, [*STATUSES.values(), founded]))
    owned = graph.subject_objects(rdflib.URIRef("urn:kbbuilder:relation:owned_by"))
    assert [[str(graph.value(end, RDFS.label)) for end in pair] for pair in owned] == [["Brisk", "Apex"]]
    steps = {str(graph.value(step, PROV.value)) for step in graph.objects(None, KB.inferredFrom)}
    assert steps == {"Cirrus belongs to Brisk.", "Brisk belongs to Apex."}
    assert [value.datatype for value in graph.objects(None, RDF.value)] == [rdflib.XSD.gYearMonth]
    assert list(map(str, graph.objects(None, SKOS.altLabel))) == ["Ember Ltd"]


@every_format
def test_a_failure_leaves_the_old_file_and_nothing_else(written, suffix, tmp_path):
    before = (path := written(suffix, STATUSES.values())).read_bytes()

    def interrupted():
        yield STATUSES["former"]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        written(suffix, interrupted())
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


@every_format
def test_memory_does_not_grow_with_the_facts(written, suffix, monkeypatch):
    monkeypatch.setattr(tables, "ROW_GROUP", 10)
    written(suffix, STATUSES.values())
    tracemalloc.start()
    written(suffix, (entry(f"{number} {'x' * 10_000}", "owned_by", "Apex") for number in range(100)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


def test_a_file_keeps_its_permissions_and_a_link_its_target(written, tmp_path):
    private = tmp_path / "private"
    private.touch(0o600)
    (tmp_path / "facts.csv").symlink_to(private)
    assert written(".csv", []).is_symlink()
    assert private.stat().st_mode & 0o777 == 0o600
    assert private.read_text("utf-8-sig").startswith("head,relation,tail,status,")


def test_parquet_without_pyarrow_says_how_to_get_it(written, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(UsageError, match=r"pyarrow is not installed; run `pip install '\.\[parquet\]'`"):
        written(".parquet", [])
    assert not list(tmp_path.iterdir())


def test_a_bad_name_is_explained(written, tmp_path):
    (tmp_path / "facts.nt").mkdir()
    with pytest.raises(OutputError, match="it is a folder"):
        written(".nt", [])
    with pytest.raises(OutputError, match="there is no folder"):
        written("/more.nt", [])
    with pytest.raises(UsageError, match=r"\.parquet"):
        written(".xlsx", [])
