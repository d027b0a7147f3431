"""A start costs seconds, so one knowledge base is followed through a crash, a dump and a load."""

import json
import random
import shutil
import stat
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import neo4j
import psutil
import pytest

from kbbuilder import KnowledgeBase
from kbbuilder.config import ServerSettings
from kbbuilder.errors import InputError, ServerError, UnavailableError
from kbbuilder.graph import Transaction, database
from kbbuilder.runtime.pool import worker_pool
from kbbuilder.server import LocalServer
from tests.jobs import PEOPLE, after_query, story, teach, write_table


def java_of(kb):
    flag = f"--home-dir={kb.folder / 'neo4j'}"
    [process] = [each for each in psutil.process_iter(["cmdline"]) if flag in (each.info["cmdline"] or [])]
    return process


def graph_of(address):
    with neo4j.GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as driver:
        rows = driver.execute_query(
            "MATCH (n:!KbRun) RETURN [n.kb_id] + labels(n) AS key, properties(n) AS value UNION ALL "
            "MATCH (a)-[r]->(b) RETURN [r.kb_id, a.kb_id, type(r), b.kb_id] AS key, properties(r) AS value"
        ).records
    return sorted((repr(key), sorted(value.items())) for key, value in rows)


def own_graph(kb):
    return graph_of(LocalServer(kb.folder / "neo4j", ServerSettings()).address())


def files_under(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


@pytest.mark.slow
def test_a_crash_a_dump_and_a_load_lose_nothing(kb, server, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(database, "RETRY_SECONDS", 0)
    monkeypatch.setattr(worker_pool, "BATCH_DOCUMENTS", 4)
    monkeypatch.setattr(worker_pool.WorkerPool, "_needs_workers", lambda *_: False)
    monkeypatch.delenv("NEO4J_URI")
    own, rng = KnowledgeBase(tmp_path / "own"), random.Random(0)
    own._connection.warm_up()
    news = write_table(tmp_path / "news.csv", [teach(kb, tmp_path), *((number, story(rng)) for number in range(12))])
    kb.build(news)
    kb.merge_entities(*PEOPLE)
    clean = graph_of(server)
    shutil.copytree(kb.folder, own.folder, dirs_exist_ok=True)
    backup, stop = tmp_path / "kb.dump", threading.Event()

    with own, KnowledgeBase(own.folder) as other, ThreadPoolExecutor() as threads:
        own.import_file(tmp_path / "labels.jsonl")
        other.runs()
        with pytest.raises(ServerError, match="in use by another command"):
            own.dump(backup)
        worker = threads.submit(other.worker, interval=1, stop=stop)
        try:
            with monkeypatch.context() as patch, pytest.raises(UnavailableError, match="cannot reach Neo4j"):
                patch.setattr(Transaction, "run", after_query("documents/write", 2, java_of(own).kill))
                own.build(news)
            own.close()
            own.ingest(news)
            while own.status().pending and not worker.done():
                stop.wait(1)
        finally:
            stop.set()
        assert worker.result().labelled
        own.merge_entities(*PEOPLE)
        assert own_graph(own) == clean

        java_of(own).kill()
    password = own.password_file.read_text().strip()
    assert own.dump(backup) == backup.stat().st_size
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    with zipfile.ZipFile(backup) as content:
        assert not any(password.encode() in content.read(name) for name in content.namelist())
    assert password not in caplog.text

    with KnowledgeBase(tmp_path / "new") as new:
        new.load(backup)
        assert (new.folder / "kbbuilder.toml").read_text() == (own.folder / "kbbuilder.toml").read_text()
        with pytest.raises(InputError, match="already has models"):
            new.load(backup)
        (new.folder / "models" / "later.txt").write_text("Not in the dump")
        (tmp_path / "names.csv").unlink()
        new.load(backup, force=True)
        assert 'gazetteer = "carried/text.gazetteer/names.csv"  # ours' in (new.folder / "kbbuilder.toml").read_text()
        assert files_under(new.folder / "models") == files_under(own.folder / "models")
        assert (new.status().pending, own_graph(new)) == (0, clean)
        assert new.facts(relation="supplies")[0].head == "Halden Marine Inc."
        assert new.password_file.read_text().strip() != password
        shutil.rmtree(new.folder / "models")
        with pytest.raises(InputError, match="already has a"):
            new.load(archive(tmp_path / "other.dump", {"kbbuilder.toml": (new.folder / "kbbuilder.toml").read_text()}))


def archive(path, files, **manifest):
    files = {"neo4j.dump": "Not a graph", **files}
    with zipfile.ZipFile(path, "w") as content:
        manifest = {"kbbuilder": "0.1.0", "graph_format": 2, "files": [*files]} | manifest
        for name, text in {"kbbuilder-dump.json": json.dumps(manifest), **files}.items():
            content.writestr(name, text)
    return path


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(archive(path, {}).read_bytes()[:-40]), "cut short"),
        (lambda path: path.write_bytes(archive(path, {}).read_bytes().replace(b"a graph", b"a giraf")), "checksum"),
        (lambda path: path.write_text("Dear diary"), "not a kbbuilder dump"),
        (lambda path: zipfile.ZipFile(path, "w").close(), "has no kbbuilder-dump.json"),
        (lambda path: archive(path, {}, kbbuilder="99.0"), "newer kbbuilder"),
        (lambda path: archive(path, {"models/../../beside": "x"}), "has no place"),
        (lambda path: archive(path, {"neo4j/password": "x"}), "has no place"),
    ],
)
def test_a_damaged_or_foreign_archive_makes_nothing(tmp_path, spoil, cause):
    spoil(tmp_path / "kb.dump")
    with pytest.raises(InputError, match=cause):
        KnowledgeBase(tmp_path / "new").load(tmp_path / "kb.dump")
    assert [path.name for path in tmp_path.iterdir()] == ["kb.dump"]


@pytest.mark.slow
def test_a_forced_load_that_fails_and_a_dump_that_fails_change_nothing(tmp_path):
    kb = KnowledgeBase(tmp_path / "kb")
    kb.init()
    for name in ("models/supervised/weights", "neo4j/data/databases/neo4j/store", "neo4j/.gitignore"):
        (kb.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (kb.folder / name).write_text("Precious")
    earlier, notes = archive(tmp_path / "kb.dump", {"kbbuilder.toml": ""}), tmp_path / "notes.txt"
    notes.write_text("Precious")
    before = files_under(tmp_path)
    with pytest.raises(ServerError, match="could not load the graph"):
        kb.load(earlier, force=True)
    with pytest.raises(InputError, match="not a kbbuilder dump, so it was left"):
        kb.dump(notes)
    (kb.folder / "neo4j/data/first-start").touch()
    with pytest.raises(ServerError, match="has no graph"):
        kb.dump(earlier)
    assert {name: content for name, content in files_under(tmp_path).items() if content} == before
    assert not [*tmp_path.rglob(".loading"), *tmp_path.glob("*.partial")]


def test_another_server_is_for_its_own_tools_to_dump(cli, tmp_path):
    for command in ("dump", "load"):
        assert "neo4j-admin" in cli("db", command, tmp_path / "kb.dump", status=2).stderr
