"""Folding changes into a claim gives what folding all its evidence would."""

import random

from kbbuilder.graph import claims, evidence
from kbbuilder.graph.history import present
from kbbuilder.records import digest

CLAIM = digest("claim")


def piece(rng, number):
    confidence = rng.choice([0.3, 0.5, 0.8, 0.9])
    title = rng.choice([None, "chair", "president"])
    row = {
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
        "former": rng.random() < 0.2,
        "title": title,
        "post": title,
        "date": rng.choice([None, "2019", "2020-01", "2021-03-04", *map(str, range(2000, 2012))]),
        "valid_from": rng.choice([None, None, "1999", "1999-04", "2005", "2020"]),
        "valid_to": rng.choice([None, None, None, "2003", "2020"]),
        "amount": rng.choice([None, None, 5, 7]),
        "share": rng.choice([None, None, 0.3, 0.6]),
    }
    return present(row)


def test_a_claim_is_always_the_fold_of_its_evidence(kb, cypher):
    rng = random.Random(0)
    database = kb._connection.database()
    for step in range(80):
        numbers = rng.sample(range(30), rng.choice([1, 1, 2, 8]))
        rows = [piece(rng, number) for number in numbers if rng.random() < (0.7 if step < 50 else 0.1)]
        database.write(evidence.replace, [f"{number:03}" for number in numbers], rows)
        everything = [row["v"] for row in cypher("MATCH (v:KbEvidence) RETURN v")]
        expected = [present(claims.fold(everything) | {"quoted": None})] if everything else []
        assert [row["c"] for row in cypher("MATCH (c:KbClaim) RETURN c")] == expected


def test_witnesses_stay_few_and_stand_for_all_the_evidence():
    rng = random.Random(1)
    rows = [piece(rng, number) for number in range(1000)]
    kept = []
    for start in range(0, len(rows), 20):
        claim = claims.fold(kept + rows[start : start + 20])
        kept = [row for row in rows if row["kb_id"] in claim["witnesses"]]
    assert claim | {"support": 0} == claims.fold(rows) | {"support": 0}
    assert len(kept) < 120


def test_any_history_of_evidence_settles_rivals_as_one_batch_would(kb, cypher, configure):
    """Owners with chains, posts with deaths, and marriages, which have rivals at both ends."""
    configure("[relations.spouse]\nsingle_value = true")
    rng, database = random.Random(2), kb._connection.database()

    def statement(number):
        relation = rng.choice(["owned_by", "owned_by", "leads", "leads", "spouse", "spouse", "died_in"])
        head, tail = rng.sample("abcd", 2)
        own = piece(rng, number) | {"origin": "stated", "former": relation != "died_in" and rng.random() < 0.1}
        declared = evidence.from_known("", "", head, relation, tail, kb.config)
        same = {key: declared[key] for key in declared.keys() - {"kb_id", "origin", "confidence", "believed"}}
        return present(own | same | {"claim": declared["claim"] + f"sentence{rng.randrange(30)}", "valid_to": None})

    def stored():
        return {row["c"]["kb_id"]: row["c"] for row in cypher("MATCH (c:KbClaim) RETURN c")}

    rows, marks = {}, set()
    for step in range(1, 41):
        numbers = rng.sample(range(70), 4)
        new = {number: statement(number) for number in numbers if rng.random() < 0.8}
        rows = {number: row for number, row in rows.items() if number not in numbers} | new
        database.write(evidence.replace, [f"{number:03}" for number in numbers], new.values())
        if step % 4 == 0:
            lived = stored()
            cypher("MATCH (n:KbClaim|KbEvidence) DELETE n")
            database.write(evidence.replace, [], rows.values())
            assert stored() == lived
            marks |= {(c["relation"], c["conflict"], "ending_fact" in c.get("bounds", "")) for c in lived.values()}
    assert {name for name, _, is_ended in marks if is_ended} == {"owned_by", "leads", "spouse"}
    assert {name for name, is_conflict, _ in marks if is_conflict} >= {"owned_by", "spouse"}


def test_rivals_of_a_symmetric_relation_are_found_at_either_end(kb, add, configure):
    configure("[relations.spouse]\nsingle_value = true")
    names = ["Tomas Lindqvist", "Daniel Okafor", "Henrik Aldana"]
    add(**{name: f"Ingrid Solberg married {name}." for name in names}, other="Priya Raman married Omar Haddad.")
    assert sorted(fact.conflict for fact in kb.facts(relation="spouse")) == [False, True, True, True]
    assert [len(each.rivals) for each in kb.explain("Ingrid Solberg", "spouse")] == [2, 2, 2]
    kb.remove(names[1:])
    assert not kb.facts(conflicts=True)
