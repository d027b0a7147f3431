"""Stored output may change only together with the version constant that makes stored documents and models stale."""

import pytest
from msgspec.structs import replace

from tests.versions import table
from tests.versions.table import REWRITE, Row, constants, differences, fault, measure, recorded, staleness

PHRASES = "kbbuilder.extractors.openie.phrases.PHRASES_VERSION"


@pytest.mark.parametrize("name", constants())
def test_the_output_is_that_of_its_version(name):
    old, new = recorded().get(name), measure(name)
    if message := fault(name, old, new) or staleness(name, old, new):
        pytest.fail(message, pytrace=False)


def test_every_constant_has_a_row_and_every_row_a_constant():
    assert sorted(recorded()) == constants(), f"run {REWRITE}"


def test_a_new_constant_is_found_and_needs_a_probe(tmp_path):
    (tmp_path / "kbbuilder").mkdir()
    (tmp_path / "kbbuilder/new.py").write_text('_NEW_VERSION: int = 1\nFORMAT = 2\nVERSION = "3.8"\nCONVERSION = 4\n')
    assert constants(tmp_path) == ["kbbuilder.new.FORMAT", "kbbuilder.new._NEW_VERSION"]
    with pytest.raises(LookupError, match="has no probe"):
        measure("kbbuilder.new.FORMAT")


def test_the_table_takes_a_changed_output_only_with_a_raised_constant(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "TABLE", tmp_path / "fingerprints.json")
    monkeypatch.setattr(table, "constants", lambda: [PHRASES])
    table.TABLE.write_text("{}")
    table.rewrite()
    before = recorded()[PHRASES]
    monkeypatch.setattr("kbbuilder.extractors.openie.phrases.MAX_CHARS", 8)
    with pytest.raises(SystemExit, match=f"output behind {PHRASES} changed"):
        table.rewrite()
    assert recorded()[PHRASES] == before
    monkeypatch.setattr(PHRASES, before.value + 1)
    table.rewrite()
    assert recorded()[PHRASES].value == before.value + 1 and differences(before, recorded()[PHRASES])


def test_rounding_is_no_change_and_a_new_library_explains_one():
    old = Row(2, "spaCy 3", {"text": "a"}, {"sure": 0.8, "weak": 0.01}, tolerance=0.05)
    assert not differences(old, replace(old, scores={"sure": 0.78, "other": 0.02}))
    changed = replace(old, hashes={"text": "b"}, scores={"sure": 0.5})
    assert "(sure, text)" in fault("REVISION", old, changed)
    upgraded = replace(changed, upstream="spaCy 4")
    assert not fault("REVISION", old, upgraded) and staleness("REVISION", old, upgraded)
    assert "went down" in fault("REVISION", old, replace(old, value=1))
