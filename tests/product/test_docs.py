import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_python_examples_run(kb, tmp_path, monkeypatch, capsys):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL):
        exec(code, {})
    assert "Voltara Batteries is owned by Halden Marine" in capsys.readouterr().out
    assert kb.facts(entity="Turin", relation="lives_in")[0].evidence[0].document == "note-17"


def test_the_cypher_example_runs(kb, add, cypher):
    add(a="Halden Marine Inc. bought Voltara Batteries Ltd.")
    [query] = re.findall(r"    MATCH .*?\n\n", (ROOT / "docs/graph.md").read_text("utf-8"), re.DOTALL)
    assert [row["fact.document"] for row in cypher(query)] == ["a"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
