"""The plug-in of docs/python.md, installed as pip would install it."""

import importlib
import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

from kbbuilder import KnowledgeBase, ModelError
from kbbuilder.runtime.coverage import voters
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.pool import worker_pool

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8").partition("## Adding an extractor")[2]
PROJECT = tomllib.loads(re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)[0])["project"]
CODE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)[0]
[(NAME, TARGET)] = PROJECT["entry-points"]["kbbuilder.extractors"].items()

BYLINE = "The paper is by Priya Raman (Halden Marine Inc.)."
WORKS_FOR = 'builtin_relations = false\n[relations.works_for]\nhead = ["PERSON"]\ntail = ["ORG"]\n'


@pytest.fixture
def install(tmp_path, monkeypatch):
    site = tmp_path / "site"
    site.mkdir()
    monkeypatch.syspath_prepend(site)

    def install(code=CODE, name=NAME, package=PROJECT["name"]):
        info = site / f"{package.replace('-', '_')}-{PROJECT['version']}.dist-info"
        info.mkdir(exist_ok=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: {PROJECT['version']}\n")
        (info / "entry_points.txt").write_text(f"[kbbuilder.extractors]\n{name} = {TARGET}\n")
        (site / "kb_bylines.py").write_text(code)
        shutil.rmtree(site / "__pycache__", ignore_errors=True)
        sys.modules.pop("kb_bylines", None)
        importlib.invalidate_caches()
        return info

    yield install
    sys.modules.pop("kb_bylines", None)


def test_the_documented_plugin_votes_in_worker_processes_until_it_is_uninstalled(
    kb, cli, add, configure, triples, install, monkeypatch
):
    assert len(CODE.splitlines()) <= 30
    configure(WORKS_FOR)
    add(a=BYLINE)
    installed = install()
    assert "bylines: voting" in cli("status").stdout
    with monkeypatch.context() as patch, KnowledgeBase(workers=2) as parallel:
        patch.setattr(worker_pool, "WORTH_PROCESSES", 0)
        assert parallel.extract().labelled == 1
    assert triples() == {("Priya Raman", "works_for", "Halden Marine Inc.")}
    assert [(vote.extractor, vote.score) for vote in kb.explain("Priya Raman")[0].grounds[0].votes] == [
        ("bylines", 0.8)
    ]
    models = Models(kb.folder)
    assert voters(models.context, models.extractors) == {"works_for": ("bylines",)}

    shutil.rmtree(installed)
    assert "'bylines' is not installed, so its votes go" in cli("extract").stderr
    assert not triples()


def test_a_broken_plugin_is_named_and_its_votes_stay(cli, add, configure, triples, install):
    configure(WORKS_FOR)
    install()
    add(a=BYLINE)
    before = triples()
    newer = CODE.replace('version = "1"', 'version = "2"')
    for code, status, words in [
        ("import no_such_library", 1, "no_such_library"),
        (CODE.replace('("works_for",)', '"works_for"'), 1, "a list of names"),
        (newer.replace("score=0.8", "score=1 / 0"), 3, "ZeroDivisionError"),
        (newer.replace("score=0.8", "score=float('nan')"), 3, "not from 0 to 1"),
        (newer.replace("Vote(arc.kb_id", "Vote(arc.document"), 3, "an arc that it was given"),
    ]:
        install(code)
        message = cli("extract", status=status).stderr
        assert "the plug-in 'bylines' (kb_bylines:Bylines, from kb-bylines)" in message
        assert words in message
        assert triples() == before != set()


@pytest.mark.parametrize("name", ["patterns", "combined", "two words", "../up", "Bylines"])
def test_a_plugin_needs_a_safe_name_of_its_own(install, tmp_path, name):
    install(name=name)
    with pytest.raises(ModelError, match=f"the plug-in '{name}'"):
        Models(tmp_path).stamp()


def test_two_plugins_cannot_share_a_name(install, tmp_path):
    install()
    install(package="rival")
    with pytest.raises(ModelError, match="uninstall one"):
        Models(tmp_path).stamp()


def test_a_plugin_is_idle_where_its_relations_are_not_declared(install, tmp_path):
    install()
    (tmp_path / "kbbuilder.toml").write_text("builtin_relations = false\n[relations.supplies]")
    assert "none of its relations is declared" in Models(tmp_path).idle["bylines"]
