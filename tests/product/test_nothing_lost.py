"""However jobs overlap or die, the whole graph ends as that of one clean run. tests/server kills Neo4j too."""

import os
import random
import re
import resource
import signal
import threading
from contextlib import suppress

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from kbbuilder.errors import InputError
from kbbuilder.graph import Database, Transaction, labelling
from kbbuilder.records import Document
from kbbuilder.runtime.pool import worker_pool
from kbbuilder.sources import ReadOptions
from tests.jobs import FIRMS, PEOPLE, Job, after_query, story, until, write_table


@pytest.fixture(autouse=True)
def small_batches_in_one_process(monkeypatch):
    monkeypatch.setattr(worker_pool, "BATCH_DOCUMENTS", 6)
    monkeypatch.setattr(worker_pool.WorkerPool, "_needs_workers", lambda *_: False)


@pytest.fixture
def clean(kb, snapshot, wipe):
    def clean(*arguments):
        kb.build(*arguments)
        graph = snapshot()
        assert kb.status().facts
        wipe()
        return graph

    return clean


def stories(seed, numbers):
    rng = random.Random(seed)
    return [(f"d{number}", story(rng)) for number in numbers]


def assert_history_adds_up(kb):
    assert sum(run.gained - run.lost for run in kb.runs(1000)) == kb.status().facts


@pytest.mark.slow
def test_a_job_that_is_killed_at_random_moments(kb, clean, snapshot, tmp_path):
    tonight = write_table(tmp_path / "news.csv", stories(1, range(6, 42)))
    expected = clean(tonight)
    kb.build(write_table(tonight, stories(2, range(12))))
    write_table(tonight, stories(1, range(6, 42)))
    rng = random.Random(0)
    for kills in range(30):
        killer = threading.Timer(rng.uniform(0, 0.005), lambda: os.kill(os.getpid(), signal.SIGKILL))
        run = after_query(None, rng.randrange(20, 50 + 10 * kills), killer.start)
        job = Job("build", "--sync", tonight, before=lambda run=run: setattr(Transaction, "run", run))
        if job.finish() == 0:
            break
    assert snapshot() == expected
    assert kills >= 3
    assert "killed" in {run.outcome for run in kb.runs()} <= {"killed", "done"}
    assert_history_adds_up(kb)


def test_a_build_stops_on_sigterm_and_leaves_a_dated_log(kb, clean, snapshot, tmp_path):
    news = write_table(tmp_path / "news.csv", stories(1, range(18)))
    expected = clean(news)
    run = after_query("documents/write", 1, lambda: os.kill(os.getpid(), signal.SIGTERM))
    job = Job("build", news, before=lambda: setattr(Transaction, "run", run))
    assert job.finish() == 1
    assert re.fullmatch(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:\d\d [ -~]+\n)+", job.log)
    assert "Error: stopped on request" in job.log
    assert [(run.outcome, run.added) for run in kb.runs()] == [("stopped", 6)]
    kb.build(news)
    assert snapshot() == expected


@pytest.mark.slow
def test_four_jobs_at_once_on_documents_that_name_the_same_five_entities(kb, clean, snapshot, tmp_path, monkeypatch):
    monkeypatch.setattr(worker_pool, "BATCH_DOCUMENTS", 20)
    news = stories(0, range(200))
    expected = clean(write_table(tmp_path / "all.csv", news), ReadOptions(source="wire"))
    shares = [random.Random(job).sample((news * 2)[50 * job : 50 * job + 70], 70) for job in range(4)]
    tables = [write_table(tmp_path / f"{job}.csv", share) for job, share in enumerate(shares)]
    jobs = [Job("build", "--source", "wire", table) for table in tables]
    assert [job.finish() for job in jobs] == [0] * 4, [job.log for job in jobs]
    assert snapshot() == expected
    assert_history_adds_up(kb)


def test_documents_that_are_edited_and_removed_while_a_worker_labels_them(kb, clean, snapshot, tmp_path):
    before, edit = stories(1, range(3)), stories(2, [0])
    news = write_table(tmp_path / "news.csv", [*edit, before[2]])
    expected = clean(news)
    kb.ingest(write_table(news, before))
    voted, changed, write = tmp_path / "voted", tmp_path / "changed", Database.write

    def wait_then_write(database, work, *arguments, **options):
        if work is labelling.store:
            voted.touch()
            until(changed.exists)
        return write(database, work, *arguments, **options)

    worker = Job("worker", "--interval", 0.1, before=lambda: setattr(Database, "write", wait_then_write))
    try:
        until(voted.exists)
        report = kb.ingest(write_table(news, [*edit, before[2]]), sync=True)
        changed.touch()
        until(lambda: not kb.status().pending)
    finally:
        os.kill(worker.pid, signal.SIGTERM)
    assert (report.updated, report.removed, worker.finish()) == (1, 1, 0)
    assert "Labelled 2 documents\n" in worker.log
    assert snapshot() == expected
    assert_history_adds_up(kb)


names = st.sampled_from("abc")
steps = st.one_of(
    st.tuples(st.just("write"), names, st.integers(0, 999)),
    st.tuples(st.just("remove"), names),
    st.tuples(st.just("merge"), st.permutations(PEOPLE) | st.permutations(FIRMS)),
    st.tuples(st.just("extract"), st.sampled_from([None, "starter"])),
)


@pytest.mark.slow
def test_any_sequence_of_adding_editing_removing_merging_and_extracting(kb, add, cypher, snapshot, wipe):
    @settings(max_examples=6, phases=[Phase.explicit, Phase.generate])
    @given(st.lists(steps, min_size=6, max_size=10))
    @example([("merge", FIRMS), ("write", "a", 5), ("remove", "b"), ("extract", "starter"), ("write", "b", 6)])
    def live(history):
        wipe()
        texts = {"a": story(random.Random(0)), "b": story(random.Random(1))}
        add(**texts)
        for step in history:
            match step:
                case "write", name, seed:
                    texts[name] = story(random.Random(seed))
                    add(extract=False, **{name: texts[name]})
                case "remove", name if texts.pop(name, None):
                    kb.remove(name)
                case "merge", pair:
                    with suppress(InputError):
                        kb.merge_entities(*pair)
                case "extract", extractor:
                    kb.extract(extractor)
        kb.extract()
        assert_history_adds_up(kb)
        lived = snapshot()
        cypher("MATCH (n:!KbRoot&!KbDecision) DETACH DELETE n")
        kb.ingest_documents(Document.of_record("test", *each) for each in texts.items())
        kb.extract()
        assert snapshot() == lived

    live()


def test_a_full_temporary_disk_is_one_message(kb, add, snapshot, tmp_path):
    add(a=story(random.Random(0)))
    before = snapshot()
    news = write_table(tmp_path / "news.csv", [(number, f"Note {number}. " * 500) for number in range(1000)])
    job = Job("build", news, before=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)))
    assert job.finish() == 1
    [message] = job.log.splitlines()
    assert "free some disk space" in message
    assert (snapshot(), kb.runs()[0].outcome) == (before, "failed")
