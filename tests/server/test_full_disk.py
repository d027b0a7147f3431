"""The disk is a small tmpfs that only the test's own processes can see."""

import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from kbbuilder import Document, KnowledgeBase
from kbbuilder.errors import KbError, ServerError, UnavailableError
from kbbuilder.graph import database
from kbbuilder.server import java
from kbbuilder.usecases.building import jobs
from tests.jobs import until
from tests.server.namespace import call_isolated


def fill(disk, leaving):
    with (disk / "filler").open("wb", buffering=0) as filler:
        with suppress(OSError):
            while True:
                filler.write(bytes(1 << 20))
        filler.truncate(filler.tell() - leaving)


def fill_the_disk_and_follow_the_advice(disk):
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=100m", "tmpfs", disk], check=True)
    java._FRUGAL_OPTIONS.append("-XX:TieredStopAtLevel=1")
    database.RETRY_SECONDS, jobs.RESTART_SECONDS = 0, 1
    kb, stop = KnowledgeBase(disk / "kb", workers=1), threading.Event()
    many = [Document.of_text(f"Ingrid Solberg met Priya Raman in Oslo on day {day}. " * 5) for day in range(20)]
    kb.start_server()
    kb.ingest_documents([Document.of_text("Ingrid Solberg was born in Oslo.")])
    with KnowledgeBase(kb.folder, workers=1) as other, ThreadPoolExecutor() as threads:
        worker = threads.submit(other.worker, interval=0.5, stop=stop)
        try:
            until(lambda: not kb.status().pending or worker.done())
            fill(disk, leaving=20_000)
            with pytest.raises(UnavailableError, match=r"disk .*is full.*make room"):
                kb.ingest_documents(many)
            kb.close()
            with pytest.raises(ServerError, match="is full"):
                kb.start_server()
            (disk / "filler").unlink()
            with suppress(ServerError):  # The worker may have started it again.
                kb.stop_server()
            kb.start_server()
            assert kb.ingest_documents(many).added == len(many)
            until(lambda: not kb.status().pending or worker.done())
        finally:
            stop.set()
        assert worker.result().labelled >= len(many)
    kb.stop_server()

    fill(disk, leaving=17_000_000)
    with pytest.raises(KbError, match=r"is full|free (disk )?space"):
        kb.compact()
    (disk / "filler").unlink()
    assert (kb.status().documents, len(kb.facts(relation="born_in"))) == (len(many) + 1, 1)
    kb.close()

    (kb.folder / "neo4j/data/databases/neo4j/neostore").write_bytes(b"Damaged" * 2000)
    with pytest.raises(ServerError, match="did not start"):
        kb.start_server()
    assert not kb.stop_server()


@pytest.mark.slow
def test_a_full_disk_loses_nothing_and_a_database_that_stays_offline_is_a_failed_start(tmp_path):
    call_isolated(fill_the_disk_and_follow_the_advice, tmp_path)
