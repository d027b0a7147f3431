"""A folder with other settings may not change a graph. A copy, a move or an edit makes no stranger."""

import shutil

import pytest

from kbbuilder import KnowledgeBase, StrangerError
from kbbuilder.records import Document
from kbbuilder.runtime import ownership
from kbbuilder.runtime.connection import Connection, OwnDatabase
from tests.jobs import Job

LEFT = '[relations.left]\npatterns = ["{head} left {tail}"]\n'
SUED = '[relations.sued]\npatterns = ["{head} sued {tail}"]\n'
TEXT = "Ingrid Solberg left Oslo. Priya Raman was born in Turin."


def configured(folder, config):
    folder.mkdir(exist_ok=True)
    (folder / "kbbuilder.toml").write_text(config)
    return folder


def extract(folder):
    with KnowledgeBase(folder) as other:
        return other.extract().labelled


@pytest.fixture
def built(kb, add, configure):
    configure(LEFT)
    add(a=TEXT)


@pytest.mark.parametrize("kind", ["other config", "no config", "no folder"])
def test_every_command_that_writes_refuses_a_stranger(cli, built, snapshot, tmp_path, kind):
    stranger = tmp_path / "stranger"
    if kind != "no folder":
        configured(stranger, SUED if kind == "other config" else "")
    (text := tmp_path / "b.txt").write_text(TEXT)
    (known := tmp_path / "known.csv").write_text("head,relation,tail\nIngrid Solberg,lives_in,Oslo")
    before = snapshot()
    for command in (
        *(["build", text], ["ingest", text], ["ingest", "--dry-run", text], ["remove", "a"], ["import", known]),
        *(["extract"], ["worker"], ["train"], ["evaluate"], ["review", tmp_path / "sheet.csv"]),
        *(["entity", "rename", "Oslo", "Christiania"], ["entity", "merge", "Oslo", "Turin"]),
    ):
        assert "kbbuilder take-over" in cli(*command, "--kb", stranger, status=1).stderr, command
    assert "left" in cli("facts", "--kb", stranger).stdout
    assert snapshot() == before
    assert stranger.exists() == (kind != "no folder")


def test_taking_over_makes_the_first_folder_the_stranger(kb, cli, built, triples, tmp_path):
    other = configured(tmp_path / "other", SUED)
    cli("take-over", "--kb", other)
    assert (extract(other), triples("left")) == (1, set())
    with pytest.raises(StrangerError):
        kb.extract()


def test_copies_moves_and_edits_are_no_strangers_but_a_copy_that_fell_behind_is(kb, add, configure, tmp_path):
    (kb.folder / "names.csv").write_text("id,name,type\n1,Oslo,GPE\n")
    configure(settings := '[text]\ngazetteer = "names.csv"\n' + LEFT)
    early = shutil.copytree(kb.folder, tmp_path / "early")
    add(a=TEXT)
    late = shutil.copytree(kb.folder, tmp_path / "late")
    assert extract(early) == 0
    moved = configured(kb.folder.rename(tmp_path / "moved"), settings + SUED)
    assert extract(moved) == 1
    with pytest.raises(StrangerError, match="another folder has given"):
        extract(late)
    assert extract(configured(late, f"# Copied again\n{settings}{SUED}[server]\nheap = '1g'")) == 0
    assert extract(configured(moved, "")) == 1


def test_a_long_ingest_does_not_turn_the_settings_back(kb, built, configure, cypher):
    def settings():
        return cypher("MATCH (root:KbRoot) RETURN root.settings")

    def slowly():
        yield Document.of_record("test", "b", TEXT)
        configure(LEFT + SUED)
        extract(kb.folder)
        edited.append(settings())

    first, edited = settings(), []
    kb.ingest_documents(slowly())
    assert [settings()] == edited != [first]


def test_a_read_only_folder_can_be_edited(kb, add, configure, monkeypatch):
    def read_only(path):
        raise PermissionError

    monkeypatch.setattr(ownership, "atomic_write", read_only)
    configure(LEFT)
    add(a=TEXT)
    configure(SUED)
    assert kb.extract().labelled == 1
    shutil.rmtree(kb.folder)
    with pytest.raises(StrangerError, match="there is no folder"):
        kb.extract()


def test_a_read_only_folder_in_a_new_container_is_told_what_to_do(kb, cli, add, configure, monkeypatch):
    monkeypatch.setattr(ownership, "_note", lambda *_: False)
    monkeypatch.setattr(ownership.os, "access", lambda path, *_, **__: path != kb.folder)
    configure(LEFT)
    add(a=TEXT)
    configure(SUED)
    monkeypatch.setattr(ownership.socket, "gethostname", lambda: "new container")
    with pytest.raises(StrangerError, match=r"is read-only.*take-over.*fixed host name"):
        kb.extract()
    cli("take-over")
    assert kb.extract().labelled == 1


def test_a_folder_that_is_made_after_the_first_build_is_no_stranger(kb, add):
    kb.folder.rmdir()
    add(a=TEXT)
    assert extract(configured(kb.folder, LEFT)) == 1


def test_a_folder_is_no_stranger_to_its_own_server(kb, built, tmp_path, monkeypatch):
    monkeypatch.setattr(Connection, "_open", lambda self, migrate: OwnDatabase(self.remote))
    assert extract(configured(tmp_path / "loaded and edited", SUED)) == 1


def test_of_two_first_builds_at_once_one_is_refused(kb, tmp_path):
    (text := tmp_path / "a.txt").write_text(TEXT)
    jobs = [Job("ingest", text, "--kb", configured(tmp_path / name, own)) for name, own in (("a", LEFT), ("b", SUED))]
    assert sorted(job.finish() for job in jobs) == [0, 1]


def test_a_graph_with_no_owner_goes_to_the_first_folder_that_would_cost_it_nothing(kb, built, cypher, tmp_path):
    cypher("MATCH (root:KbRoot) SET root.configured = true REMOVE root.settings")
    (kb.folder / ownership.NOTE_FILE).unlink()
    for config, cause in (("", "no config"), (SUED, "not declare left"), ("min_confidence = 1\n" + LEFT, "higher")):
        with pytest.raises(StrangerError, match=cause):
            extract(configured(tmp_path / "stranger", config))
    assert kb.extract().labelled == 0
    with pytest.raises(StrangerError, match="belongs to"):
        extract(configured(tmp_path / "stranger", LEFT + SUED))
