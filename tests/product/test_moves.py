"""A file that has vanished and whose text turns up elsewhere has moved, and people's work follows it."""

import shutil

import pytest

from kbbuilder.runtime.pool import worker_pool
from tests.jobs import write_table

OLD, YOUNG = "John Ellery was born in 1802.", "John Ellery was born in 1951."
SMITH = "Mr Smith lives in Leeds."


@pytest.fixture
def docs(tmp_path):
    write_table(tmp_path / "docs" / "news.csv", [("a", "John Ellery lives in York."), ("b", "Priya Raman left Oslo.")])
    (tmp_path / "docs" / "no ids.csv").write_text("text,title\nJohn Ellery lives in Hull.,Hull\n")
    for name, text in {"old": OLD, "young": YOUNG, "smith": SMITH}.items():
        (tmp_path / "docs" / f"{name}.txt").write_text(text)
    return tmp_path / "docs"


@pytest.mark.parametrize("sync", [False, True])
def test_decisions_and_answers_follow_a_moved_folder(kb, cli, docs, cypher, snapshot, triples, tmp_path, sync):
    kb.build(docs)
    kb.split_entity("John Ellery", [docs / "young.txt", "a", docs / "no ids.csv"], "Young Ellery")
    kb.rename_entity("Smith", "Anna Smith")
    kb.merge_entities("Priya Raman", "Anna Smith")
    kb.review("lives_in", audit=True).answer("accept")
    facts, entities = triples(), kb.status().entities
    moved = docs.rename(tmp_path / "archive")
    assert f"move     {moved / 'old.txt'} from {docs / 'old.txt'}" in cli("build", "--dry-run", moved).stdout
    said = cli("build", moved, *["--sync"] * sync).stdout
    assert "0 added, 0 updated, 0 unchanged, 6 moved\n" in said
    assert f"{docs / 'news.csv'} to {moved / 'news.csv'}" in said
    assert (triples(), kb.status().entities, kb.status().documents) == (facts, entities, 6)
    assert {("Anna Smith", "lives_in", "Leeds"), ("Young Ellery", "lives_in", "York")} <= facts
    lived = snapshot()
    assert str(docs) not in repr(lived)
    cypher("MATCH (n:Document|Entity|KbEvidence|KbClaim) DETACH DELETE n")
    kb.build(moved)
    assert snapshot() == lived


def test_a_copy_is_a_second_document_and_the_likest_path_gets_the_move(kb, docs, tmp_path):
    kb.ingest(docs)
    shutil.copy(docs / "old.txt", docs / "copy.txt")
    (docs / "z").mkdir()
    shutil.copy(docs / "young.txt", docs / "another.txt")
    (docs / "young.txt").rename(docs / "z/young.txt")
    report = kb.ingest(docs)
    assert (report.added, [move.new for move in report.moves]) == (2, [str(docs / "z/young.txt")])


@pytest.mark.parametrize("batch", [1, 100])
def test_decisions_follow_a_series_that_is_renumbered(kb, docs, monkeypatch, batch):
    kb.ingest([docs / "old.txt", docs / "young.txt"])
    split = kb.split_entity("John Ellery", [docs / "young.txt"])
    (docs / "young.txt").rename(docs / "younger.txt")
    (docs / "old.txt").rename(docs / "young.txt")
    monkeypatch.setattr(worker_pool, "BATCH_DOCUMENTS", batch)
    assert kb.build([docs / "young.txt", docs / "younger.txt"], sync=True).ingest.moved == kb.status().documents == 2
    assert [fact.tail for fact in kb.facts(entity=split.into)] == ["1951"]


def test_a_file_that_leaves_a_link_behind_has_moved(kb, docs, tmp_path):
    kb.ingest(docs)
    (docs / "old.txt").rename(tmp_path / "old.txt")
    (docs / "old.txt").symlink_to(tmp_path / "old.txt")
    assert (kb.ingest(docs).moved, kb.status().documents) == (1, 6)


def test_what_was_edited_or_deleted_along_with_a_move(kb, cli, docs, tmp_path):
    kb.ingest(docs)
    split = kb.split_entity("John Ellery", [docs / "young.txt"])
    moved = docs.rename(tmp_path / "archive")
    (moved / "young.txt").write_text("John Ellery was born in 1952.")
    (moved / "smith.txt").unlink()
    report = kb.build(moved).ingest
    assert (report.added, report.moved) == (0, 5)
    assert [fact.tail for fact in kb.facts(entity=split.into)] == ["1952"]
    assert (kb.ingest(moved, sync=True).removed, kb.remove(docs), kb.status().documents) == (0, 1, 5)


def test_sync_of_a_partial_copy_keeps_the_rest_of_an_unmounted_disk(kb, cli, docs, cypher, tmp_path):
    kb.ingest(docs)
    subset = shutil.copytree(docs, tmp_path / "subset", ignore=shutil.ignore_patterns("smith.txt"))
    shutil.rmtree(docs)
    assert kb.plan(subset, sync=True).removed == 0
    assert str(docs / "smith.txt") in cli("ingest", "--sync", subset).stderr
    assert (kb.ingest(subset, sync=True).removed, kb.status().documents) == (0, 6)
    assert cypher("MATCH (d:Document {text: $text}) RETURN d.source AS at", text=SMITH) == [
        {"at": str(docs / "smith.txt")}
    ]


def test_sync_removes_what_was_deleted_from_a_folder_that_moved_within_it(kb, docs, tmp_path):
    (top := tmp_path / "top").mkdir()
    kb.ingest(docs := docs.rename(top / "docs"))
    (docs.rename(top / "archive") / "smith.txt").unlink()
    report = kb.ingest(top, sync=True)
    assert (report.moved, report.removed) == (5, 1)


def test_tonights_export_does_not_take_out_last_nights_stories(kb, tmp_path):
    kb.ingest(first := write_table(tmp_path / "1.csv", [("a", OLD), ("b", YOUNG), ("c", SMITH)]))
    first.unlink()
    report = kb.ingest(write_table(tmp_path / "2.csv", [("b", YOUNG), ("c", SMITH), ("d", OLD)]), sync=True)
    assert (report.added, report.moved, report.removed, kb.status().documents) == (1, 2, 0, 4)


def test_vanished_files_and_rows_are_counted_and_named(kb, cli, docs):
    kb.ingest(docs)
    (docs / "old.txt").unlink()
    write_table(docs / "news.csv", [("b", "Priya Raman left Oslo.")])
    said = cli("ingest", docs).stdout
    assert all(each in said for each in ("Kept 2 stored", f"a ({docs / 'news.csv'})", f"missing  {docs / 'old.txt'}"))
    assert kb.status().documents == 6


def test_a_graph_of_format_2_opens_and_then_knows_moves_and_links(kb, docs, cypher, snapshot, tmp_path):
    (tmp_path / "far.txt").write_text("Priya Raman lives in Turin.")
    (docs / "link.txt").symlink_to(tmp_path / "far.txt")
    kb.ingest(docs)
    expected = snapshot()
    kb.close()
    cypher("DROP INDEX kb_document_chars")
    cypher("DROP INDEX kb_document_place")
    cypher("MATCH (n:Document|KbRoot) REMOVE n.links, n.place_key, n.settings WITH n WHERE n:KbRoot SET n.format = 2")
    (docs / "old.txt").rename(docs / "older.txt")
    assert (kb.plan(docs).moved, kb.plan_removal(docs).removed) == (1, 6)
    (docs / "older.txt").rename(docs / "old.txt")
    assert (kb.ingest(docs).unchanged, snapshot()) == (7, expected)


def test_a_folder_with_a_very_long_path_is_told_from_its_neighbour(kb, tmp_path):
    deep = tmp_path.joinpath(*["folder" * 40] * 5)
    for name, text in (("a", OLD), ("b", YOUNG)):
        (deep / name).mkdir(parents=True)
        (deep / name / "story.txt").write_text(text)
    kb.ingest(deep)
    assert (kb.ingest(deep / "a", sync=True).removed, kb.remove(deep / "b"), kb.remove(deep)) == (0, 1, 1)
