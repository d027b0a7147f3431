"""A document that was reached through a symbolic link goes with the last path that leads to it."""

import shutil

import pytest


@pytest.fixture
def top(tmp_path, monkeypatch):
    for name in ("docs/own", "other/own", "far/one", "far/two", "new/one"):
        (file := tmp_path / f"{name}.txt").parent.mkdir(exist_ok=True)
        file.write_text(f"Ingrid Solberg wrote {name}.")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def stored(cypher, top):
    return lambda: {row["id"].removeprefix(f"{top}/")[:-4] for row in cypher("MATCH (d:Document) RETURN d.id AS id")}


@pytest.mark.parametrize(("link", "inner"), [("docs/link", ""), ("docs/link.txt", "one.txt")])
def test_sync_follows_a_link_that_is_repointed_and_then_deleted(kb, top, stored, link, inner):
    (link := top / link).symlink_to(top / "far" / inner)
    kb.ingest("docs")
    link.unlink()
    link.symlink_to(top / "new" / inner)
    gone = 1 if inner else 2
    assert (
        kb.ingest("docs").missing == kb.plan("docs", sync=True).removed == kb.ingest("docs", sync=True).removed == gone
    )
    assert stored() == {"docs/own", "new/one"}
    link.unlink()
    kb.ingest("docs", sync=True)
    assert stored() == {"docs/own"}


def test_sync_follows_a_link_that_is_itself_the_path_given(kb, top, stored):
    (top / "current").symlink_to("far")
    kb.ingest("current")
    (top / "current").unlink()
    (top / "current").symlink_to("new")
    kb.ingest("current/", sync=True)
    assert stored() == {"new/one"}


def test_a_document_that_another_route_reaches_stays(kb, top, stored):
    for folder in ("docs", "other"):
        (top / folder / "link").symlink_to(top / "far")
    kb.ingest(["docs", "other", "far/one.txt"])
    (top / "docs/link").unlink()
    assert (kb.ingest("docs").missing, kb.ingest("docs", sync=True).removed) == (0, 0)
    assert kb.plan_removal("other").removed == kb.remove("other") == 2
    assert stored() == {"docs/own", "far/one"}


@pytest.mark.parametrize("is_deleted", [False, True])
def test_remove_takes_a_link_or_the_file_itself(kb, top, stored, is_deleted):
    (top / "docs/link").symlink_to(top / "far")
    kb.ingest("docs")
    if is_deleted:
        (top / "docs/link").unlink()
    assert (kb.remove(top / "far/one.txt"), kb.remove("docs/link"), stored()) == (1, 1, {"docs/own"})


def test_a_link_to_a_disk_that_is_gone_keeps_its_documents(kb, top):
    (top / "docs/link").symlink_to(top / "far")
    kb.ingest("docs")
    shutil.rmtree(top / "far")
    report = kb.ingest("docs", sync=True)
    assert (report.removed, [each.source for each in report.refused]) == (0, [str(top / "docs/link")])
