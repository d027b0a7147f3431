"""Folding changes into a claim gives what folding all its evidence would."""

import random

from kbbuilder.graph import claims, evidence
from kbbuilder.records import digest

CLAIM = digest("claim")


def piece(rng, number):
    confidence = rng.choice([0.3, 0.5, 0.8, 0.9])
    return {
        "kb_id": f"{number:03}",
        "claim": CLAIM + f"sentence{rng.randrange(12)}",
        "head_entity": "head",
        "tail_entity": "tail",
        "relation": "works_for",
        "single_value": False,
        "symmetric": False,
        "origin": rng.choice(["stated"] * 6 + ["inferred", "imported"]),
        "confidence": confidence,
        "believed": confidence > 0.7,
        "sentence": f"Sentence {number}",
        "former": rng.random() < 0.2,
        "title": rng.choice([None, "chair", "president"]),
        "date": rng.choice([None, "2019", "2020-01", "2021-03-04"]),
    }


def test_a_claim_is_always_the_fold_of_its_evidence(kb, cypher):
    rng = random.Random(0)
    database = kb._connection.database()
    for step in range(80):
        numbers = rng.sample(range(30), rng.choice([1, 1, 2, 8]))
        rows = [piece(rng, number) for number in numbers if rng.random() < (0.7 if step < 50 else 0.1)]
        database.write(evidence.replace, [f"{number:03}" for number in numbers], rows)
        everything = [row["v"] for row in cypher("MATCH (v:KbEvidence) RETURN v")]
        expected = [claims.fold(everything) | {"conflict": False}] if everything else []
        expected = [{key: value for key, value in claim.items() if value is not None} for claim in expected]
        assert [row["c"] for row in cypher("MATCH (c:KbClaim) RETURN c")] == expected


def test_rivals_of_a_symmetric_relation_are_found_at_either_end(kb, add, configure):
    configure("[relations.spouse]\nsingle_value = true")
    names = ["Tomas Lindqvist", "Daniel Okafor", "Henrik Aldana"]
    add(**{name: f"Ingrid Solberg married {name}." for name in names}, other="Priya Raman married Omar Haddad.")
    assert sorted(fact.conflict for fact in kb.facts(relation="spouse")) == [False, True, True, True]
    assert [len(each.rivals) for each in kb.explain("Ingrid Solberg", "spouse")] == [2, 2, 2]
    kb.remove(names[1:])
    assert not kb.facts(conflicts=True)
