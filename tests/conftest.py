import os
from pathlib import Path

import msgspec
import neo4j
import pytest
from click.testing import CliRunner
from hypothesis import settings

from kbbuilder import KnowledgeBase
from kbbuilder.cli import main
from kbbuilder.config import ServerSettings, TextSettings
from kbbuilder.records import Document
from kbbuilder.server import LocalServer, java, spacy_pipeline
from kbbuilder.text import Analyser
from tests.neo4j_server import running_neo4j

# No server here lives long enough for Java's optimising compiler to pay for itself.
java._FRUGAL_OPTIONS.append("-XX:TieredStopAtLevel=1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time, and every process must give a test the same id."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def pipeline():
    return spacy_pipeline(TextSettings().pipeline, ServerSettings())


@pytest.fixture(scope="session")
def analyser(pipeline):
    return Analyser(TextSettings(), pipeline)


@pytest.fixture(scope="session")
def parse(analyser):
    def parse(text, **fields):
        return analyser.analyse([msgspec.structs.replace(Document.of_text(text), **fields)])[0]

    return parse


@pytest.fixture(scope="session")
def commuters(analyser, tmp_path_factory):
    """A GNN that has learnt that people live where their employer is based."""
    from tests.extractors.commuters import trained

    return trained(analyser, tmp_path_factory.mktemp("commuters"))


@pytest.fixture(autouse=True)
def no_settings_from_the_environment(monkeypatch):
    """Tests empty their database, so they must never find the developer's own."""
    for name in ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE", "KBBUILDER_KB"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One Neo4j for the whole run. KBBUILDER_TEST_SERVER names a scratch knowledge base whose server to keep using."""
    if folder := os.environ.get("KBBUILDER_TEST_SERVER"):
        yield LocalServer(Path(folder, "neo4j"), ServerSettings()).start()
        return
    with running_neo4j(tmp_path_factory.mktemp("server")) as address:
        yield address


@pytest.fixture(scope="session")
def cypher(server):
    """Runs a query as a user would, and returns its rows as dicts."""
    with neo4j.GraphDatabase.driver(
        server.uri, auth=(server.username, server.password), notifications_min_severity="OFF"
    ) as driver:
        yield lambda query, **parameters: [row.data() for row in driver.execute_query(query, parameters).records]


@pytest.fixture
def wipe(cypher):
    """Empties the graph but keeps the schema, which is slow to make."""

    def wipe():
        cypher("MATCH (n) WHERE NOT n:KbRoot DETACH DELETE n")
        cypher("MATCH (root:KbRoot) SET root = {kb_id: root.kb_id, format: root.format}")

    return wipe


@pytest.fixture
def kb(server, wipe, tmp_path, monkeypatch, no_settings_from_the_environment):
    """An empty knowledge base. Commands and subprocesses find it through the environment."""
    wipe()
    folder = tmp_path / "kb"
    folder.mkdir()
    monkeypatch.setenv("KBBUILDER_KB", str(folder))
    monkeypatch.setenv("NEO4J_URI", server.uri)
    monkeypatch.setenv("NEO4J_USERNAME", server.username)
    monkeypatch.setenv("NEO4J_PASSWORD", server.password)
    with KnowledgeBase() as kb:
        yield kb


@pytest.fixture
def cli(kb):
    """Runs a command on `kb` and checks its exit status."""

    def cli(*arguments, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return cli


@pytest.fixture
def snapshot(cypher):
    """The whole graph, run history aside: every node and relationship with all its properties, by `kb_id`."""

    def snapshot():
        nodes = cypher("MATCH (n:!KbRun) RETURN n.kb_id AS id, labels(n) AS kind, properties(n) AS properties")
        edges = cypher(
            "MATCH (a)-[r]->(b) RETURN r.kb_id AS id, [a.kb_id, type(r), b.kb_id] AS kind, r {.*} AS properties"
        )
        graph = {(row["id"], *row["kind"]): row["properties"] for row in nodes + edges}
        assert len(graph) == len(nodes + edges), "something is stored twice"
        return graph

    return snapshot
