"""What `--sync` will not remove, and what `--dry-run` says that a run would do."""

import json
import shutil

import pytest

from kbbuilder.usecases.building import ingest, parsing
from tests.jobs import write_table

OSLO, TURIN, ROME = (f"Ingrid Solberg lives in {town}." for town in ("Oslo", "Turin", "Rome"))


@pytest.fixture
def docs(kb, tmp_path):
    write_table(tmp_path / "docs" / "news.csv", [("a", OSLO), ("b", TURIN)])
    (tmp_path / "docs" / "disk" / "2024").mkdir(parents=True)
    for name in ("one.txt", "two.txt", "disk/three.txt", "disk/2024/four.txt"):
        (tmp_path / "docs" / name).write_text(ROME)
    kb.ingest(tmp_path / "docs")
    return tmp_path / "docs"


def test_an_unmounted_sub_folder_keeps_its_documents_until_it_is_deleted(kb, cli, docs):
    shutil.rmtree(docs / "disk")
    (docs / "disk").mkdir()
    (docs / "one.txt").unlink()
    assert f"{docs / 'disk'}: it has no documents" in cli("ingest", "--sync", docs, status=3).stderr
    assert kb.status().documents == 5
    (docs / "disk").rmdir()
    assert kb.ingest(docs, sync=True).removed == 2


def test_deleting_the_only_document_of_a_sub_folder_is_mirrored(kb, docs):
    (docs / "disk/2024/four.txt").unlink()
    report = kb.ingest(docs, sync=True)
    assert (report.removed, report.refused) == (1, [])


def test_a_table_that_is_cut_to_its_header_keeps_its_records(kb, cli, docs):
    write_table(docs / "news.csv", [])
    assert "news.csv: it has no records" in cli("ingest", "--sync", docs, status=3).stderr
    assert "gave no documents" in cli("ingest", "--sync", docs / "news.csv", status=1).stderr
    assert kb.status().documents == 6


def test_a_slow_sync_does_not_remove_what_a_later_job_found(kb, cli, docs, monkeypatch):
    def overtaken(models, batch):
        monkeypatch.setattr(ingest, "parse_new", parsing.parse_new)
        cli("ingest", write_table(docs / "news.csv", [("a", OSLO), ("b", TURIN), ("c", ROME), ("d", ROME)]))
        return parsing.parse_new(models, batch)

    monkeypatch.setattr(ingest, "parse_new", overtaken)
    write_table(docs / "news.csv", [("a", OSLO), ("c", ROME)])
    assert (kb.ingest(docs, sync=True).removed, kb.status().documents) == (0, 8)


def test_a_dry_run_foretells_the_run_and_changes_nothing(kb, cli, docs, snapshot):
    write_table(docs / "news.csv", [("a", ROME), ("c", ROME)])
    (docs / "one.txt").unlink()
    before = snapshot(), kb.runs()
    plan = json.loads(cli("build", "--sync", "--dry-run", "--json", docs).stdout)
    steps = [(step["action"], step["document"]) for step in plan["steps"]]
    assert steps == [("add", "c"), ("remove", "b"), ("remove", str(docs / "one.txt")), ("update", "a")]
    assert "Would keep 2 stored document" in cli("ingest", "--dry-run", docs).stdout
    assert "add 0, update 0 and remove 3" in cli("remove", "--dry-run", docs / "disk", "a").stdout
    assert (snapshot(), kb.runs()) == before
    done = kb.ingest(docs, sync=True)
    assert all(plan[count] == getattr(done, count) for count in ("added", "updated", "unchanged", "removed", "missing"))


def test_a_dry_run_makes_no_knowledge_base(cli, cypher, tmp_path, monkeypatch):
    news = write_table(tmp_path / "news.csv", [("a", OSLO)])
    roots = cypher("MATCH (root:KbRoot) WITH root, properties(root) AS was DELETE root RETURN was")
    try:
        assert "would add 1" in cli("build", "--dry-run", news).stdout
        assert cypher("MATCH (n) RETURN n") == []
    finally:
        cypher("UNWIND $roots AS row CREATE (root:KbRoot) SET root = row.was", roots=roots)
    monkeypatch.delenv("NEO4J_URI")
    assert "would add 1" in cli("build", "--dry-run", news, "--kb", tmp_path / "new").stdout
    assert "no knowledge base" in cli("remove", "--dry-run", news, "--kb", tmp_path / "new", status=1).stderr
    assert not (tmp_path / "new").exists()
