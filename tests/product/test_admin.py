"""scripts/admin, and the py2neo graph."""

import runpy
import sys
from pathlib import Path

import pytest

from kbbuilder import KnowledgeBase, Login, UsageError

SCRIPTS = Path(__file__).parents[2] / "scripts/admin"
BOUGHT = "Halden Marine Inc. bought Voltara Batteries Ltd."


@pytest.fixture
def script(kb, monkeypatch, capsys):
    def script(name, *arguments, status=0):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        code = 0
        try:
            runpy.run_path(str(SCRIPTS / f"{name}.py"), run_name="__main__")
        except SystemExit as exit:
            code = exit.code
        assert code == status
        return capsys.readouterr().out

    return script


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_py2neo_works_on_the_same_database(kb, server, cypher, scheme):
    from py2neo import Node

    login = Login(server.uri.replace("bolt", scheme), server.username, server.password, "neo4j")
    with KnowledgeBase(login=login) as same:
        graph = same.py2neo()
        graph.create(Node("Note", text="mine"))
        assert (graph.name, graph.nodes.match("KbRoot").count()) == ("neo4j", 1)
        graph.service.connector.close()
    assert cypher("MATCH (n:Note) RETURN n.text AS text") == [{"text": "mine"}]


def test_without_the_extra_the_error_says_how_to_get_it(kb, monkeypatch):
    monkeypatch.setitem(sys.modules, "py2neo", None)
    with pytest.raises(UsageError, match=r"pip install '\.\[py2neo\]"):
        kb.py2neo()


def test_expiring_documents_and_listing_the_changes(kb, add, script, cypher, tmp_path):
    add(date="2019-03-01", old=BOUGHT)
    add(date="2020", vague="Daniel Okafor is the chief executive of Corvane Logistics Inc.")
    cypher("CREATE (:Document {id: 'theirs', date: '1999'})")
    kb.export(before := tmp_path / "before.jsonl")
    add(undated="Daniel Okafor is the former chief executive of Corvane Logistics Inc. He lives in Bergen.")
    assert script("expire_documents", "2020-06-01") == "2019-03-01 'old'\nWould remove 1\n"
    assert script("expire_documents", "2020-06-01", "--apply").endswith("Removed 1\n")
    assert set(script("fact_changes", before).splitlines()) >= {
        "- 'Voltara Batteries Ltd.' owned_by 'Halden Marine Inc.' (current)",
        "+ 'Daniel Okafor' lives_in 'Bergen' (current)",
        "~ 'Corvane Logistics Inc.' has_ceo 'Daniel Okafor' (current, now former)",
    }
    script("fact_changes", SCRIPTS / "fact_changes.py", status=2)


def test_checking_health(kb, add, script):
    assert script("check_health", status=2) == "CRITICAL: no run has finished in 26 hours\n"
    add(extract=False, a="Ingrid Marie Solberg was born in Trondheim.", b="Ingrid Solberg lives in Bergen.")
    assert script("check_health", status=1) == "WARNING: 2 pending\n"
    kb.extract()
    assert script("check_health") == "OK\n"
