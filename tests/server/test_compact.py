import gzip
import shutil
import zipfile
from pathlib import Path

import neo4j
import pyarrow
import pytest

from kbbuilder import KnowledgeBase, UsageError
from kbbuilder.server.supervisor import Home

SECRET = "Quorvandel Zyxthorpe was born in Wumpleby. His password is xylophonicmarmalade, and nobody may know it."
TRACES = [word.encode() for word in ("zyxthorpe", "wumpleby", "xylophonicmarmalade")]
OWN = [
    "CREATE CONSTRAINT `my ``key``` FOR (n:`Odd: label`) REQUIRE n.key IS UNIQUE",
    "CREATE FULLTEXT INDEX notes FOR (n:Note) ON EACH [n.text] OPTIONS {indexConfig: {`fulltext.analyzer`: 'french'}}",
    "CREATE VECTOR INDEX near FOR (n:Note) ON n.vector OPTIONS {indexConfig: {`vector.dimensions`: 2}}",
    """MATCH (oslo:Entity {name: 'Oslo'})
    CREATE (), (n:Note:`Odd: label` {key: 1, text: 'à garder', vector: [0.5, 1.0], none: [], day: date('1905-06-07'),
        at: datetime('2020-10-25T02:30:00.123456789+01:00[Europe/Oslo]'), long: duration('P1M2DT3.000000004S'),
        place: point({latitude: 59.9, longitude: 10.7})}),
        (n)-[:`is about` {weight: 1}]->(oslo), (n)-[:`is about` {weight: 1}]->(oslo), (n)-[:SELF]->(n)""",
]
EVERYTHING = [
    "MATCH (n) RETURN labels(n), properties(n)",
    "MATCH (a)-[r]->(b) RETURN a.kb_id, a.key, type(r), properties(r), b.kb_id, b.key",
    "SHOW INDEXES YIELD createStatement, state",
    "SHOW CONSTRAINTS YIELD createStatement",
    "SHOW USERS YIELD user",
]


def ask(kb, queries):
    address = kb.start_server()
    with neo4j.GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as driver:
        return [sorted(map(ordered, driver.execute_query(query).records)) for query in queries]


def ordered(record):
    return repr([sorted(each.items()) if isinstance(each, dict) else each for each in record.values()])


def traces_in(content):
    return [word for word in TRACES if word in content.lower()]


def files_with_traces(folder):
    return [file for file in folder.rglob("*") if file.is_file() and traces_in(file.read_bytes())]


def unpacked(dump):
    """Neo4j's own dump is a tar file, behind four bytes that name its compression."""
    with zipfile.ZipFile(dump) as archive:
        graph = archive.read("neo4j.dump")
        rest = b"".join(archive.read(name) for name in archive.namelist() if name != "neo4j.dump")
    if graph.startswith(b"DGV1"):
        return rest + gzip.decompress(graph[4:])
    return rest + pyarrow.CompressedInputStream(pyarrow.BufferReader(graph[4:]), "zstd").read()


@pytest.mark.slow
def test_removed_text_is_in_no_dump_and_in_no_compacted_store(tmp_path):
    (secret := tmp_path / "secret.txt").write_text(SECRET)
    (kept := tmp_path / "kept.txt").write_text("Ingrid Solberg was born in Oslo. She keeps ptarmigans in the north.")
    kb = KnowledgeBase(tmp_path / "kb")
    try:
        kb.build([secret, kept])
        kb.remove(secret)
        ask(kb, [*OWN, "CREATE USER reader SET PASSWORD 'a long password'", "CALL db.awaitIndexes()"])
        before = ask(kb, EVERYTHING)
        kb.stop_server()
        assert files_with_traces(kb.folder)

        kb.dump(tmp_path / "kb.dump")
        content = unpacked(tmp_path / "kb.dump")
        assert b"ptarmigans" in content
        assert not traces_in(content)

        assert kb.compact() > 0
        assert not files_with_traces(kb.folder)
        assert ask(kb, EVERYTHING) == before
        assert kb.search("ptarmigans").sentences
    finally:
        kb.stop_server()


@pytest.mark.parametrize("steps", range(6))
def test_a_compaction_that_is_killed_at_any_step_is_finished_by_the_next_command(tmp_path, monkeypatch, steps):
    home = Home(tmp_path)
    for age, data in (("old", home.databases.parent), ("new", home.successor), ("half", home.scratch)):
        for name in ("databases", "transactions"):
            (data / name).mkdir(parents=True)
            (data / name / age).touch()
    allowed = iter(range(steps + 1))

    def counted(step):
        return lambda *arguments, **options: (next(allowed), step(*arguments, **options))

    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(shutil, "rmtree", counted(shutil.rmtree))
        patch.setattr(Path, "rename", counted(Path.rename))
        home.tidy()
    home.tidy()
    left = sorted(path.relative_to(tmp_path / "data").as_posix() for path in (tmp_path / "data").rglob("*"))
    assert left == ["databases", "databases/new", "transactions", "transactions/new"]


def test_another_server_is_for_its_own_tools_to_compact(tmp_path, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "bolt://127.0.0.1:7687")
    with pytest.raises(UsageError, match="neo4j-admin"):
        KnowledgeBase(tmp_path).compact()
