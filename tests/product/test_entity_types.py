import pytest

from kbbuilder.cli import terminal
from kbbuilder.config import load_config
from kbbuilder.errors import ConfigError, UsageError

CONFIG = """builtin_relations = ["born_in"]
training.tagged_text = "tagged.conll"

[entities.drug]  # Mine.
description = "a drug"

[entities.POLITICIAN]
description = "a politician"
"""
DRUGS = ["aspirin", "morphine", "codeine", "warfarin", "insulin", "quinine", "heparin"]


def test_types_are_learnt_reviewed_and_retired(kb, add, configure, triples, monkeypatch, capsys):
    rows = (f"Nurses O\nin O\nLeeds O\ngave O\n{drug} B-DRUG\n. O\n" for drug in DRUGS)
    (kb.folder / "tagged.conll").write_text("\n".join(rows))
    configure(CONFIG)
    add(
        a="Senator Elin Marsh won the election. Marsh was born in Oslo.",
        b="Senator Owen Pryce spoke in parliament.",
        c="The doctor gave ibuprofen and penicillin to the patient.",
    )
    report = kb.train()
    assert (report.outcome("entities").state, report.outcome("ner")) == ("trained", None)
    assert any("held out" in line for line in report.outcome("entities").lines)
    kb.extract()
    assert [kb.find_entity(name).type for name in ("ibuprofen", "Elin Marsh")] == ["DRUG", "POLITICIAN"]
    assert triples() == {("Elin Marsh", "born_in", "Oslo")}
    assert not kb.search_entities("Leeds")
    assert kb.train(if_stale=True).outcome("entities").state == "current"

    review = kb.review_mentions()
    first = review.question
    assert (first.type, first.sentence[slice(*first.span)]) == ("DRUG", first.name)
    with pytest.raises(UsageError, match="POLITICIAN"):
        review.answer("relabel", "PLANET")
    keys = iter("l1unyq")
    monkeypatch.setattr(terminal, "_key", lambda: next(keys))
    terminal.converse(None, None, review)
    assert f"[{first.name}]  is a  DRUG ?" in capsys.readouterr().err
    types = kb.config.entities
    assert (types["DRUG"].negative_examples, len(types["POLITICIAN"].examples)) == ((first.name,), 1)
    assert "# Mine." in (kb.folder / "kbbuilder.toml").read_text()
    assert first.name not in [each.name for each in kb.review_mentions()]
    assert kb.train(if_stale=True).outcome("entities").state == "trained"
    assert "DRUG" not in {each.type for each in kb.search_entities(first.name)}

    configure('builtin_relations = ["born_in"]')
    assert kb.train().outcome("entities").state == "retired"
    assert kb.find_entity("Elin Marsh").type == "PERSON"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('[entities.DRUG]\nexamples = ["aspirin"]', "entities.DRUG.description: is missing"),
        ('[entities.DRUG]\ndescripton = "a drug"', "did you mean 'description'"),
        ('[entities.DRUG]\ndescription = " "', "no letter or digit"),
        ('[entities.DRUG]\ndescription = "a drug"\nexamples = "aspirin"', "must be a list"),
        ('[entities.date]\ndescription = "a fruit"', "choose another name"),
        ('[entities."side effect"]\ndescription = "a harm"', "must be a word"),
        ('[entities.a]\ndescription = "one"\n[entities.A]\ndescription = "two"', "declared twice"),
    ],
)
def test_mistakes_in_a_declaration_are_named(tmp_path, table, message):
    (tmp_path / "kbbuilder.toml").write_text(table)
    with pytest.raises(ConfigError, match=message):
        load_config(tmp_path)
