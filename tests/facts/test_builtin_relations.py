"""The default extractors and the labeller together, on the tables of sentences beside this file."""

import re
from pathlib import Path

import pytest

from kbbuilder.config import builtin_relations, load_config
from kbbuilder.extractors.patterns import PatternExtractor
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.starter import StarterExtractor
from kbbuilder.facts import Labeller
from kbbuilder.records import Document, Neighbourhood, arcs_of

TABLE = "".join(file.read_text("utf-8") for file in sorted(Path(__file__).parent.glob("*.txt")))
CASES = {
    sentence: [line.strip() for line in lines.splitlines()]
    for sentence, lines in re.findall(r"^([^#\s].*)\n((?:    .*\n)+)", TABLE, re.MULTILINE)
}


@pytest.fixture(scope="module")
def default_facts(analyser, parse, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kb")
    context = Context(load_config(folder), folder, analyser.analyse, "analysis")
    extractors, labeller = [PatternExtractor(context), StarterExtractor(context)], Labeller(context.config, folder)

    parses = dict(zip(CASES, analyser.analyse([Document.of_text(text) for text in CASES]), strict=True))

    def default_facts(text, least=context.config.min_confidence):
        parsed = parses.get(text) or parse(text)
        names = {entity.kb_id: entity.name for entity in parsed.entities}
        arcs = list(arcs_of("document", parsed))
        cast = {each.name: list(each.vote(arcs, Neighbourhood())) for each in extractors}
        for arc in arcs:
            votes = {name: [vote for vote in own if vote.arc == arc.kb_id] for name, own in cast.items()}
            for label in labeller.label(arc, votes):
                head, tail = (
                    names[each.entity] if each.kind in ("pronoun", "description") else each.text
                    for each in arc.arguments(label.inverse)
                )
                notes = ["former"] * label.former + [f"title={label.title}"] * bool(label.title)
                if context.config.relations[label.relation].symmetric:
                    head, tail = sorted([head, tail])
                if label.confidence >= least:
                    yield " | ".join([head, label.relation, tail, *notes])

    return default_facts


def relation_of(line):
    return line[2:] if line.startswith("- ") else line.split(" | ")[1]


@pytest.mark.parametrize("sentence", CASES)
def test_a_sentence_gives_exactly_the_facts_that_it_states(sentence, default_facts):
    checked = set(map(relation_of, CASES[sentence]))
    found = {fact for fact in default_facts(sentence) if relation_of(fact) in checked}
    assert found == {line for line in CASES[sentence] if not line.startswith("- ")}


def test_every_relation_has_a_positive_and_a_negative_case():
    lines = [line for case in CASES.values() for line in case]
    assert len(builtin_relations()) == 17
    assert {relation_of(line) for line in lines if line.startswith("- ")} == set(builtin_relations())
    assert {relation_of(line) for line in lines if not line.startswith("- ")} == set(builtin_relations())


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
