"""The starter and the labeller together, on the sentences beside this file. The starter is never trained on them."""

import json
import re
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

HERE = Path(__file__).parent
TABLE = "".join(file.read_text("utf-8") for file in sorted(HERE.glob("*.txt")))
CASES = {
    sentence: [line.strip() for line in lines.splitlines()]
    for sentence, lines in re.findall(r"^([^#\s].*)\n((?:    .*\n)+)", TABLE, re.MULTILINE)
}
STATED = {(sentence, line) for sentence, lines in CASES.items() for line in lines if not line.startswith("- ")}
RELATIONS = {line.split(" | ")[1] for _, line in STATED}
MISREADINGS = [json.loads(line) for line in (HERE / "misreadings.jsonl").read_text("utf-8").splitlines()]


def bare(facts):
    """Without `former` and titles."""
    return {(sentence, *fact.split(" | ")[:3]) for sentence, fact in facts}


@pytest.fixture(scope="module")
def found(default_facts):
    """Every fact of the table's relations counts, whether or not its sentence's lines name that relation."""
    return {(text, fact) for text in CASES for fact in default_facts(text) if fact.split(" | ")[1] in RELATIONS}


def test_few_facts_are_spurious(found):
    wrong = bare(found) - bare(STATED)
    assert len(wrong) <= 0.12 * len(bare(found)), sorted(wrong)


def test_few_facts_are_missed(found):
    missed = bare(STATED) - bare(found)
    assert len(missed) <= 0.12 * len(STATED), sorted(missed)


def test_few_facts_have_the_wrong_tense_or_title(found):
    right = [each for each in found if bare([each]) <= bare(STATED)]
    marred = set(right) - STATED
    assert len(marred) <= 0.1 * len(right), sorted(marred)


@pytest.mark.parametrize("relation", sorted(RELATIONS))
def test_no_relation_is_lost(found, relation):
    own = {fact for fact in bare(STATED) if fact[2] == relation}
    assert len(own & bare(found)) >= 0.6 * len(own)


@pytest.mark.parametrize("case", MISREADINGS, ids=lambda case: case["text"][:60])
def test_a_sentence_that_was_once_misread_is_read_rightly(case, default_facts):
    facts = {" | ".join(fact.lower().split(" | ")[:3]) for fact in default_facts(case["text"])}
    assert {fact.lower() for fact in case["present"]} <= facts
    assert [fact for fact in facts if any(fnmatchcase(fact, wrong.lower()) for wrong in case["absent"])] == []


def test_no_sentence_is_one_that_the_starter_was_trained_on():
    files = (HERE.parents[1] / "labels").glob("*/*.txt")
    lines = (line for file in files for line in file.read_text("utf-8").splitlines())
    taught = {re.sub(r"\[~?([^|\]]+)\|[^\]]*\]", r"\1", line.partition(" =>")[0]) for line in lines}
    assert len(taught) > 5000
    assert taught.isdisjoint([*CASES, *(case["text"] for case in MISREADINGS)])


def test_a_long_list_of_founders_is_read_to_its_end(default_facts):
    first = ["Anna", "Tom", "Maria", "David", "Sara", "Paul", "John", "Mary", "Peter", "Jane"]
    last = ["Berg", "Lopez", "Chen", "Smith", "Jones", "Miller", "Davis", "Wilson", "Taylor", "Clark"]
    names = [f"{given} {family}" for given in first for family in last]
    found = set(default_facts(f"Norvik Group was founded by {', '.join(names[:-1])} and {names[-1]}."))
    stated = [f"Norvik Group | founded_by | {name}" for name in names]
    assert found == set(stated)


def test_what_is_said_of_a_long_list_stops_at_its_end(default_facts):
    firms = ", ".join(
        f"{name} Ltd" for name in ["Arbo", "Bexa", "Cort", "Dunn", "Elma", "Fenn", "Gosk", "Hurl", "Ivor", "Jast"]
    )
    found = default_facts(f"Norvik Group owns {firms} and Kemp Ltd, and Tarn Shipping is its rival.")
    assert "Kemp Ltd | owned_by | Norvik Group" in found
    assert "Tarn Shipping | owned_by | Norvik Group" not in found
