import json

BIRTH = ("Ingrid Solberg", "born_in", "Oslo")


def test_a_fact_is_rejected_or_confirmed_by_its_parts_or_its_id_and_that_can_be_undone(kb, cli, add, triples):
    add(a="Ingrid Solberg was born in Oslo. Ingrid Solberg married Tomas Lindqvist.")
    [birth], [marriage] = kb.facts(relation="born_in"), kb.facts(relation="spouse")
    assert "reject Ingrid Solberg born_in Oslo" in cli("reject", "Solberg", "BORN_IN", "oslo").stdout
    assert BIRTH not in triples()
    assert cli("reject", "--undo", *BIRTH).stdout.startswith("Undone: reject")
    assert kb.facts(relation="born_in") == [birth]

    decision = json.loads(cli("confirm", birth.kb_id, "--json").stdout)
    assert kb.facts(relation="born_in")[0].confidence == 1
    kb.undo(decision["kb_id"])
    assert kb.facts(relation="born_in") == [birth]

    assert "did you mean 'Ingrid Solberg' born_in 'Oslo'?" in cli("reject", *BIRTH[::-1], status=1).stderr
    assert "no entity is called 'Nobody'" in cli("reject", "Nobody", "born_in", "Oslo", status=1).stderr
    assert "neither confirmed nor rejected" in cli("confirm", "--undo", *BIRTH, status=1).stderr
    assert "with quotes" in cli("reject", "Ingrid", "Solberg", "born_in", "Oslo", status=2).stderr

    add(b="Priya Raman was born in Turin.", extract=False)
    kb.reject(marriage.tail, "spouse", marriage.head)
    assert (triples("spouse"), triples("born_in")) == (set(), {BIRTH}), "the pending document is left to its build"
