"""Each run is recorded, with what it did and how it ended."""

import json
import threading

import neo4j
import pytest

from kbbuilder import KnowledgeBase
from kbbuilder.errors import InputError
from kbbuilder.graph import runs
from kbbuilder.graph.transaction import query
from kbbuilder.records.runs import Change
from kbbuilder.runtime import run_log
from kbbuilder.runtime.pool import worker_pool

OSLO = "Ingrid Solberg was born in Oslo."
TURIN = "Sofia Marchetti was born in Turin."
CHENNAI = "Priya Raman was born in Chennai."


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "docs"
    folder.mkdir()
    (folder / "a.txt").write_text(f"{OSLO} {TURIN}")
    return folder


def test_a_fact_that_an_edit_retracts_and_publishes_again_is_neither_lost_nor_gained(kb, cli, cypher, folder):
    assert kb.build(folder).gained == 2
    (folder / "a.txt").write_text(f"{CHENNAI} {OSLO} Turin was quiet.")
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7 cut short")
    assert "1 fact gained, 1 lost" in cli("build", folder, status=3).stdout
    second, first = kb.runs()
    assert (first.command, first.outcome, first.added, first.gained, first.lost) == ("build", "done", 1, 2, 0)
    assert (second.updated, second.labelled, second.refused, second.places) == (1, 1, 1, (str(folder),))
    assert "broken.pdf" in second.refusals[0]
    assert second.gained_facts == (Change("Priya Raman", "born_in", "Chennai"),)
    assert second.lost_facts == (Change(None, "born_in", "Turin"),)
    assert 0 < second.timings["ingest"] + second.timings["extract"] < second.seconds + 0.01
    shown = cypher(query("browser/last_run_changes"))
    assert [(row["change"], row["fact"].split()[0]) for row in shown] == [("gained", "Priya"), ("lost", "(gone)")]
    assert [run["gained"] for run in json.loads(cli("status", "--json").stdout)["runs"]] == [1, 2]
    assert "1 updated, 1 labelled, 1 refused; 1 fact gained, 1 lost" in cli("status").stdout


def test_a_transaction_that_is_tried_again_counts_once(kb, add, monkeypatch):
    count, failures = runs.Journal.count, [neo4j.exceptions.SessionExpired("lost")]

    def count_then_fail(journal, tx):
        count(journal, tx)
        if tx.turnover and failures:
            raise failures.pop()

    monkeypatch.setattr(runs.Journal, "count", count_then_fail)
    add(a=OSLO)
    assert (failures, kb.runs()[0].gained, len(kb.runs()[0].gained_facts)) == ([], 1, 1)


def test_history_keeps_nothing_of_a_removed_document(kb, add, cypher, folder):
    add(b="Ingrid Solberg is tall. Oslo is cold.")
    kb.build(folder / "a.txt")
    kb.remove(folder / "a.txt")
    removal, build = kb.runs(2)
    assert (removal.removed, removal.lost, removal.lost_facts, build.gained, build.gained_facts) == (1, 2, (), 2, ())
    stored = str(cypher("MATCH (r:KbRun) RETURN r"))
    assert [word for word in ("Solberg", "Turin", "born_in", "a.txt") if word in stored] == []


def test_a_failed_run_shows_its_error_but_makes_no_knowledge_base(kb, tmp_path, monkeypatch):
    with pytest.raises(InputError):
        kb.build(tmp_path / "unmounted")
    [run] = kb.runs()
    assert (run.outcome, "no such file" in run.error) == ("failed", True)
    monkeypatch.delenv("NEO4J_URI")
    with KnowledgeBase(tmp_path / "new") as new, pytest.raises(InputError):
        new.build(tmp_path / "unmounted")
    assert not new.folder.exists()


def test_a_run_on_another_machine_is_taken_as_killed_once_it_falls_silent(kb, cypher):
    kb.extract()
    cypher("MATCH (r:KbRun) SET r.outcome = 'running', r.process = 'elsewhere 1'")
    assert kb.runs()[0].outcome == "running"
    cypher("MATCH (r:KbRun) SET r.seen = r.seen - $ms", ms=1000 * run_log.SILENT_SECONDS + 1)
    assert kb.runs()[0].outcome == "killed"


def test_history_is_bounded_and_an_idle_worker_adds_none(kb, add, monkeypatch):
    monkeypatch.setattr(runs, "KEPT", 2)
    monkeypatch.setattr(worker_pool.WorkerPool, "_needs_workers", lambda *_: False)
    add(a=OSLO)
    for _ in range(3):
        kb.extract()
    add(extract=False, b=TURIN)

    class ThreePolls(threading.Event):
        polls = iter([False, False, True])

        def wait(self, timeout):
            return next(self.polls)

    assert kb.worker(stop=ThreePolls()).labelled == 1
    assert [run.command for run in kb.runs()] == ["worker", "ingest", "extract", "extract", "ingest"]
