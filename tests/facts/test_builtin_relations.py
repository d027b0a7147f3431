"""The default extractors and the labeller together, on the tables of sentences beside this file."""

import re
from pathlib import Path

import pytest

from kbbuilder.config import builtin_relations

TABLE = "".join(file.read_text("utf-8") for file in sorted(Path(__file__).parent.glob("*.txt")))
CASES = {
    sentence: [line.strip() for line in lines.splitlines()]
    for sentence, lines in re.findall(r"^([^#\s].*)\n((?:    .*\n)+)", TABLE, re.MULTILINE)
}
CONTRASTS = Path(__file__).parents[2] / "scripts/starter_contrasts.txt"
NAME = r"(?:[Tt]he )?[A-Z][\w&.-]*(?: (?:of |& )?[A-Z][\w&.-]*)*"
SLOTS = {"DATE": r"\d{4}", "DAY": r"(?:\d+ \w+ \d{4}|\w+ \d+, \d{4}|[A-Z]\w+day)"}


def marked(lines, mark):
    return {line.removeprefix(mark) for line in lines if line.startswith(mark)}


def facts_in(lines):
    return {line for line in lines if not line.startswith(("- ", "! ", "? "))}


def relation_of(fact):
    return fact.split(" | ")[1]


@pytest.mark.parametrize("sentence", CASES)
def test_a_sentence_gives_exactly_the_facts_that_it_states(sentence, default_facts):
    lines, found = CASES[sentence], set(default_facts(sentence))
    wrong, missed = marked(lines, "! "), marked(lines, "? ")
    assert found - wrong - missed == facts_in(lines)
    assert wrong <= found, 'a known fault is mended: delete its "!" line'
    assert missed.isdisjoint(found), 'a known fault is mended: delete its "?"'
    assert marked(lines, "- ").isdisjoint(map(relation_of, found))


def test_every_relation_has_a_positive_and_a_negative_case():
    lines = [line for case in CASES.values() for line in case]
    assert len(builtin_relations()) == 17
    assert marked(lines, "- ") == set(map(relation_of, facts_in(lines))) == set(builtin_relations())


def wording(template):
    """Matches the sentences that a template makes with any names, whatever their articles and their last words."""
    pattern = re.escape(template.removesuffix(".")).replace(r"\[", "(?:").replace(r"\]", ")").replace(r"\|", "|")
    pattern = re.sub(r"\\{(\w+)\\}", lambda slot: SLOTS.get(slot[1], NAME), pattern)
    return re.compile(re.sub(r"\b(?:an?|the)\\ ", "(?:an? |the )?", pattern) + r"(?![\w'’-]|,? (?:and|but)\b|,)")


def test_no_sentence_is_one_that_the_starter_was_trained_on():
    wordings = [wording(line) for line in CONTRASTS.read_text("utf-8").splitlines() if not line.startswith("#")]

    def is_taught(sentence):
        return any(each.match(sentence) for each in wordings)

    assert is_taught("Ida Lund met the CEO of Kelder Mills on Monday.")
    assert list(filter(is_taught, CASES)) == []


def test_a_containing_region_is_kept_below_the_default_threshold(default_facts):
    sentence = "Jane Roe was born in Hanover, Germany."
    assert set(default_facts(sentence)) == {"Jane Roe | born_in | Hanover"}
    assert "Jane Roe | born_in | Germany" in set(default_facts(sentence, least=0.6))


def test_a_long_list_of_founders_is_read_to_its_end(default_facts):
    first = ["Anna", "Tom", "Maria", "David", "Sara", "Paul", "John", "Mary", "Peter", "Jane"]
    last = ["Berg", "Lopez", "Chen", "Smith", "Jones", "Miller", "Davis", "Wilson", "Taylor", "Clark"]
    names = [f"{given} {family}" for given in first for family in last]
    found = set(default_facts(f"Norvik Group was founded by {', '.join(names[:-1])} and {names[-1]}."))
    assert found == {f"Norvik Group | founded_by | {name}" for name in names}
