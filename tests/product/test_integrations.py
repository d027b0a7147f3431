"""Each real library, in a process that may connect to nothing but the test's Neo4j."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
import pytest

from kbbuilder import Evidence, Fact, UsageError
from kbbuilder.integrations.citations import cited_fact, retrieved
from kbbuilder.records.answers import Answer

ROOT = Path(__file__).parents[2]
EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/integrations.md").read_text("utf-8"), re.DOTALL)
DEAL = "In 2015, Halden Marine Inc. bought Voltara Batteries Ltd. for $240 million."
TEXTS = {"deal": DEAL, "start": "Halden Marine Inc. was founded in 1987.", "base": "Halden Marine is based in Oslo."}
GUARD = """
import os, sys
def guard(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        address = arguments[:2] if event == "socket.getaddrinfo" else arguments[1][:2]
        if int(address[1]) != {port} or address[0] not in ({host!r}, "127.0.0.1", "::1"):
            print("tried to reach", address, file=sys.stderr, flush=True)
            os._exit(9)
sys.addaudithook(guard)
"""
SENTENCE = Evidence("a.txt", "Tarn is in Oslo. " * 5000, (0, 4), (11, 15), 0.9, 0, title="Tarn " * 5000)
FACT = Fact("Tarn", "located_in", "Norway", 0.8, 0, (), "f", "h", "t", "ORG", "GPE", False, False, False, False)


@pytest.fixture
def guard(kb, add, server):
    add(**TEXTS)
    address = urlsplit(server.uri)
    return GUARD.format(host=address.hostname, port=address.port)


@pytest.fixture
def run(guard, tmp_path):
    def run(*parts, path=()):
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("LANG", "OTEL_"))}
        environment |= {"PYTHONPATH": os.pathsep.join(map(str, [*path, ROOT])), "LANGSMITH_TRACING": "false"}
        command = [sys.executable, "-c", "\n".join([guard, *parts])]
        done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def examples_with(word):
    return [code for code in EXAMPLES if word in code]


@pytest.mark.slow
def test_langchain_retrieves_and_reads_the_schema(run):
    more = """
import asyncio
assert "(:Entity)-[:OWNED_BY]->(:Entity)" in graph.schema
assert "Halden Marine" in Neo4jGraph(login.uri, login.username, login.password, enhanced_schema=True).schema
retriever = KbRetriever(kb=kb, facts=0)
questions = ["Who owns Voltara Batteries?", "What is based in Oslo?", "Xyzzy?"]
answers = retriever.batch(questions, k=1)
assert [[each.metadata["source"] for each in found] for found in answers] == [["deal"], ["base"], []], answers
assert asyncio.run(retriever.ainvoke(questions[0], k=1)) == answers[0]
"""
    printed = run(*examples_with("langchain"), more)
    assert re.search(rf"fact Voltara.* owned_by Halden.*\nStated in deal: {re.escape(DEAL)}", printed)
    assert f"passage {DEAL}" in printed
    assert "'owner.name': 'Halden Marine" in printed


@pytest.mark.slow
def test_neo4j_graphrag_answers_from_the_retriever_and_reads_the_schema(run):
    more = """
import neo4j
from neo4j_graphrag.generation import GraphRAG
from neo4j_graphrag.llm import LLMInterface, LLMResponse
from neo4j_graphrag.schema import get_schema

class Echo(LLMInterface):
    def invoke(self, input, *others, **keywords):
        return LLMResponse(content=input)
    ainvoke = invoke

question = "Who owns Voltara Batteries?"
assert "From deal: In 2015" in GraphRAG(retriever, Echo("echo")).search(question, retriever_config={"top_k": 2}).answer
assert retriever.convert_to_tool("kb", "Asks").execute(query_text=question).items
with neo4j.GraphDatabase.driver(kb.login.uri, auth=(kb.login.username, kb.login.password)) as driver:
    assert "(:Entity)-[:OWNED_BY]->(:Entity)" in get_schema(driver, is_enhanced=True)
"""
    assert f"passage From deal: {DEAL}" in run(*examples_with("graphrag"), more)


@pytest.mark.slow
def test_llama_index_connects_and_kbbuilder_works_with_its_older_driver(run):
    more = """
import neo4j
assert neo4j.__version__.startswith("5."), neo4j.__version__
assert "(:Entity)-[:OWNED_BY]->(:Entity)" in store.get_schema_str()
assert kb.ingest_documents("Ingrid Solberg was born in Oslo.").added == kb.extract().labelled == 1
assert kb.ask("Where was Ingrid Solberg born?").facts[0].tail == "Oslo"
assert kb.remove("python") == 1
"""
    printed = run(*examples_with("llama_index"), more, path=[Path(sys.prefix, "llama-index")])
    assert "'owner.name': 'Halden Marine" in printed


@pytest.mark.slow
def test_an_assistant_reads_cited_and_bounded_answers_and_changes_nothing(guard, snapshot):
    import anyio
    from mcp import Client, StdioServerParameters

    before = snapshot()
    code = f"{guard}\nfrom kbbuilder.cli import main\nmain(['mcp'])"

    async def converse():
        async with Client(StdioServerParameters(command=sys.executable, args=["-c", code], env=dict(os.environ))) as to:

            async def call(tool, **arguments):
                result = await to.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            tools = (await to.list_tools()).tools
            assert [tool.name for tool in tools] == ["ask", "facts", "entities", "timeline", "evidence"]
            assert all(tool.annotations.read_only_hint and tool.description for tool in tools)

            answer = await call("ask", question="Who owns Voltara Batteries?")
            fact = answer["facts"][0]
            assert fact["tail"].startswith("Halden Marine")
            assert fact["evidence"] == [{"sentence": DEAL, "document": "deal"}]
            assert DEAL in [passage["text"] for passage in answer["passages"]]
            shown = await call("evidence", fact_id=fact["id"])
            assert (shown["evidence"], shown["more"]) == (fact["evidence"], False)

            [entity] = (await call("entities", name="halden"))["entities"]
            assert entity["facts"][0]["evidence"][0]["sentence"] in TEXTS.values()
            first = await call("facts", entity=entity["id"], limit=1)
            assert (len(first["facts"]), first["more"]) == (1, True)
            assert await call("facts", relation="owned_by", as_of="2010") == {"facts": [], "more": False}
            for since, dates in (("1900", ["1987", "2015"]), ("2015-06", ["2015"])):
                found = (await call("timeline", entity="Halden Marine", since=since))["facts"]
                assert [each["date"] for each in found if "date" in each] == dates

            assert "the relations are" in await call("facts", relation="owns")
            assert "no fact has the id" in await call("evidence", fact_id="Halden Marine")
            assert "50" in await call("facts", limit=10_000)

    anyio.run(converse)
    assert snapshot() == before


@pytest.mark.slow
def test_long_results_are_cut_and_an_idle_assistant_lets_the_database_go(kb):
    from kbbuilder.integrations.mcp import MAX_CHARS, Tools, bounded

    facts = [cited_fact(msgspec.structs.replace(FACT, evidence=(SENTENCE,)), 2)] * 50
    reply = bounded(50, facts=facts, passages=facts[:2])
    assert (len(reply["passages"]), reply["more"]) == (2, True)
    assert MAX_CHARS * 0.8 < len(json.dumps(reply, ensure_ascii=False)) < MAX_CHARS + 200

    tools = Tools(kb, idle_seconds=0.1)
    for _ in range(2):
        assert tools.facts() == {"facts": [], "more": False}
        deadline = time.monotonic() + 30
        while kb._connection.is_connected:
            assert time.monotonic() < deadline
            time.sleep(0.05)


def test_an_inferred_fact_is_never_given_as_stated():
    inferred = msgspec.structs.replace(FACT, inferred=True, former=True, path=(SENTENCE, SENTENCE))
    [(text, metadata)] = retrieved(Answer((inferred, FACT), ()), facts=1)
    assert text.startswith("Tarn located_in Norway (former, inferred, confidence 0.8)\nInferred from a.txt: Tarn is")
    assert (metadata["inferred"], "evidence" in metadata) == (True, False)


def test_a_missing_extra_is_named(kb, cli, monkeypatch):
    for name in ("networkx", "mcp.server.mcpserver"):
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.delitem(sys.modules, "kbbuilder.integrations.mcp", raising=False)
    assert "pip install '.[mcp]'" in cli("mcp", status=2).stderr
    with pytest.raises(UsageError, match=r"\.\[networkx\]"):
        kb.networkx()
