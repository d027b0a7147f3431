"""Which entity a name means, and the merges that are suggested or made together."""

import json

import pytest

from kbbuilder.errors import InputError
from kbbuilder.records.results import EntitySummary, Suggestion
from kbbuilder.server.browser import INPUT, browser_query
from kbbuilder.usecases.review.suggestions import acceptable


def test_a_question_takes_the_best_known_entity_and_a_change_refuses_to_guess(kb, add, cli, cypher):
    add(
        a="Ingrid Solberg was born in Trondheim.",
        b="Ingrid Solberg works for Halden Marine Inc.",
        c="Anders Solberg lives in Paris, Texas.",
        d="Mr Solberg declined to comment.",
        e="Priya Raman lives in Paris.",
        f="Tomas Lindqvist lives in Paris.",
    )
    ingrid, anders, stray = kb.search_entities("Solberg")
    assert (ingrid.name, anders.name, stray.name) == ("Ingrid Solberg", "Anders Solberg", "Solberg")
    for command in (("facts", "--entity"), ("timeline",), ("explain",)):
        result = cli(*command, "Solberg", "--json")
        assert result.stdout == cli(*command, ingrid.kb_id, "--json").stdout
        assert all(map(json.loads, result.stdout.splitlines()))
        assert "is taken as Ingrid Solberg" in result.stderr and anders.kb_id in result.stderr
    assert not cli("facts", "--entity", "Ingrid Solberg").stderr
    assert kb.graph.neighbours("Solberg") == kb.graph.neighbours(ingrid) != []
    assert kb.search("solberg").entities[0] == ingrid
    assert kb.find_entity(stray.kb_id) == stray

    for typed, meant in {"Solberg": ingrid.name, "paris": "Paris", "Paris, Texas": "Paris, Texas"}.items():
        assert kb.find_entity(typed).name == meant
        for query in ("facts_about", "timeline", "facts_as_of"):
            rows = cypher(INPUT.sub(r"$typed AS \2", browser_query(query), count=1), typed=typed)
            assert {row["about"].split("\n")[0] for row in rows} == {meant}

    for change in (("rename", "Solberg", "X"), ("retype", "Solberg", "ORG"), ("merge", "Solberg", "Priya Raman")):
        assert "3 entities are called 'Solberg'" in cli("entity", *change, status=1).stderr
    assert not kb.decisions()


def test_rival_owners_are_suggested_first_and_accepted_together(kb, add, cli, triples):
    add(
        a="Grupo Norvial S.A. acquired Kestrel Airports Ltd. in 2006.",
        b="Norvial S.A. acquired Kestrel Airports Ltd. in 2007.",
        c="Ingrid Marie Solberg was born in Trondheim.",
        d="Ingrid Solberg was born in Trondheim.",
        e="Owen Gareth Pryce was born in 1802.",
        f="Owen Pryce was born in 1951.",
        g="Norvial Bakeries Ltd. is headquartered in Leeds.",
    )
    owners, solbergs, pryces = kb.suggest_entities()
    assert "rivals for “Kestrel Airports Ltd. owned_by”" in owners.reason
    assert "both have “born_in Trondheim”" in solbergs.reason
    assert "but they differ in born_on" in pryces.reason
    assert len(cli("entity", "suggest", "--min-score", 0.8, "--accept").stdout.splitlines()) == 2
    assert [fact.former for fact in kb.facts(relation="owned_by")] == [False]
    assert triples("born_in") == {("Ingrid Marie Solberg", "born_in", "Trondheim")}
    assert kb.suggest_entities() == [pryces]


def test_a_file_of_merges_is_taken_whole_or_not_at_all(kb, add, cli, tmp_path):
    names = ("Inge Solberg", "Ingrid Solberg", "Ingrid Marie Solberg", "Priya Raman")
    add(**{name: f"{name} lives in Bergen." for name in names})
    file = tmp_path / "merges.csv"
    good = "entity,into\nInge Solberg,Ingrid Solberg\nIngrid Solberg,Inge Solberg\n"
    file.write_text(good + "Nobody,Priya Raman\nInge Solberg,Priya Raman\n")
    error = cli("entity", "merge", "--file", file, status=1).stderr
    assert "line 4: no entity is called 'Nobody'" in error and "line 5: an entity can be merged into only one" in error
    assert not kb.decisions()
    file.write_text(good + "Priya Raman,\n")
    with pytest.raises(InputError, match="line 4: it has no 'into'"):
        kb.merge_all(file)
    cli("entity", "merge", "Priya Raman", status=2)
    file.write_text(good)
    assert [len(kb.merge_all(file)) for _ in range(2)] == [1, 0]
    (lines := tmp_path / "chosen.jsonl").write_text(cli("entity", "suggest", "--json").stdout, "utf-8")
    cli("entity", "merge", "--file", lines)
    assert [each.documents for each in kb.search_entities("Solberg")] == [3]


@pytest.mark.parametrize(
    ("suggested", "merged"),
    [
        ([("A", "Bb", 0.9), ("Bb", "Ccc", 0.8)], [("A", "Bb")]),
        ([("A", "Bb", 0.9), ("Bb", "Ccc", 0.8), ("A", "Ccc", 0.7)], [("A", "Bb"), ("Bb", "Ccc")]),
        ([("A", "Ccc", 0.8), ("Bb", "Ccc", 0.8)], [("A", "Ccc"), ("Bb", "Ccc")]),
        ([("A", "Bb", 0.8), ("A", "Ccc", 0.8)], []),
        ([("A", "Bb", 0.8), ("A", "Ccc", 0.3)], [("A", "Bb")]),
    ],
)
def test_accepting_suggestions_neither_chains_nor_guesses(suggested, merged):
    def entity(name):
        return EntitySummary(name, name, "ORG", (), 1)

    assert acceptable(Suggestion("merge", (entity(a), entity(b)), score, "") for a, b, score in suggested) == merged


def test_predict_lists_every_mention_even_one_that_is_alone(kb, cli, tmp_path):
    text = "Ingrid Solberg was born in Trondheim. The winter was long. She retired."
    (file := tmp_path / "note.txt").write_text(text)
    lines = [json.loads(line) for line in cli("predict", "--mentions", file, "--json").stdout.splitlines()]
    assert {tuple(line) for line in lines} == {("document", "text", "start", "end", "type", "entity", "entity_id")}
    assert all(text[line["start"] : line["end"]] == line["text"] for line in lines)
    named = [(line["text"], line["type"], line["entity"]) for line in lines if line["type"] in ("PERSON", "GPE")]
    ingrid = "Ingrid Solberg"
    assert named == [(ingrid, "PERSON", ingrid), ("Trondheim", "GPE", "Trondheim"), ("She", "PERSON", ingrid)]
    assert [each.entity_id for each in kb.mentions_in(text)] == [line["entity_id"] for line in lines]
    assert "“She”  PERSON  Ingrid Solberg" in cli("predict", "--mentions", file).stdout
