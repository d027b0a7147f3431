"""A document that kills the process which reads it is named, and costs no other."""

import faulthandler
import os
import resource
import signal

import pytest

from kbbuilder import KnowledgeBase
from kbbuilder.errors import KbError
from kbbuilder.records import Document
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.pool import worker_pool
from kbbuilder.sources import reading
from kbbuilder.usecases.building import extract, ingest
from kbbuilder.usecases.building.labelling import label
from kbbuilder.usecases.building.parsing import parse_new
from tests.jobs import Job, write_table

FINE = ("fine", "Ingrid Solberg was born in Oslo.")


@pytest.mark.slow
def test_documents_that_crash_the_parser_and_an_extractor(kb, triples, tmp_path, monkeypatch):
    # These are local, so that they travel to other processes by value.
    def segfault(models, documents):
        if any(document.id == "segfault" for document in documents):
            faulthandler.disable()
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            os.kill(os.getpid(), signal.SIGSEGV)
        return parse_new(models, documents)

    def out_of_memory(models, job):
        if any(stored.document.id == "huge" for stored in job.documents):
            os.kill(os.getpid(), signal.SIGKILL)
        return label(models, job)

    monkeypatch.setattr(ingest, "parse_new", segfault)
    monkeypatch.setattr(extract, "label", out_of_memory)
    news = write_table(tmp_path / "news.csv", [("segfault", "Hello."), FINE, ("huge", "Priya Raman lives in Rome.")])
    assert Job("build", news).finish() == -signal.SIGSEGV  # So small a job has no other process, the first time.

    with KnowledgeBase(workers=1) as again:
        report = again.build(news)
    assert [each.record for each in report.ingest.refused + report.extract.refused] == ["segfault", "huge"]
    assert (triples(), report.status.pending) == ({("Ingrid Solberg", "born_in", "Oslo")}, 1)
    assert [(run.outcome, run.crashes) for run in kb.runs()] == [("done", 2), ("killed", 0)]


@pytest.mark.slow
def test_no_document_is_blamed_when_any_text_kills_a_process(kb, monkeypatch):
    for owner, name in ((ingest, "parse_new"), (worker_pool.Models, "try_out")):
        monkeypatch.setattr(owner, name, lambda *_: os._exit(1))
    monkeypatch.setattr(worker_pool, "WORTH_PROCESSES", 0)
    with KnowledgeBase(workers=2) as spread, pytest.raises(KbError, match="keep dying"):
        spread.ingest_documents([Document.of_record("test", *FINE)])


def test_no_document_is_blamed_when_the_parser_fails_on_any_text(kb, monkeypatch):
    monkeypatch.setattr(Models, "analyse", lambda *_: 1 / 0)
    with pytest.raises(KbError, match="fails on any text"):
        kb.ingest_documents([Document.of_record("test", *FINE)])


def test_a_pdf_that_crashes_its_reader(kb, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "pdf_article", lambda data: os._exit(1))
    (tmp_path / "bad.pdf").write_bytes(b"%PDF-1.7")
    report = kb.ingest([tmp_path / "bad.pdf", write_table(tmp_path / "news.csv", [FINE])])
    [refusal] = report.refused
    assert (report.added, refusal.source, "crashed" in refusal.reason) == (1, str(tmp_path / "bad.pdf"), True)
