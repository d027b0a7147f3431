"""Bootstraps each relation that has seeds or examples, and shows a sentence for each wording that it learnt."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from kbbuilder.config import Relation
from kbbuilder.errors import IdleError
from kbbuilder.extractors.bootstrap.corpus import Corpus, Occurrence
from kbbuilder.extractors.bootstrap.model import MODEL_FILE
from kbbuilder.extractors.bootstrap.rounds import Bootstrap, Given
from kbbuilder.extractors.learning import Example, Material, Summary
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.quoting import learnt_lines, plainest, quoted
from kbbuilder.extractors.readings import readings_of
from kbbuilder.records import Document, Tag, arcs_of

_SHOWN = 3


def learn(context: Context, material: Material, folder: Path) -> Summary:
    examples = {name: list(_occurrences(material.examples, name)) for name in context.config.relations}
    relations = {
        name: relation
        for name, relation in sorted(context.config.relations.items())
        if relation.seeds or relation.examples or material.seeds.get(name) or examples[name]
    }
    if not relations:
        raise IdleError('no relation has seeds or examples; add a few, as in seeds = [["Foxconn", "Apple"]]')
    corpus = Corpus(material.arcs, lambda head, tail: any(each.accepts(head, tail) for each in relations.values()))
    pairs = {name: {*material.seeds.get(name, ()), *(each.pair for each in examples[name])} for name in relations}
    lines: list[str] = []
    models, lacking = {}, {}
    for name, relation in relations.items():
        given = Given(
            seeds=material.seeds.get(name, set()),
            examples=examples[name],
            denied=material.negative_seeds.get(name, set()),
            struck=list(_occurrences(material.struck, name, both_ways=relation.symmetric)),
            rivals={pair for other in pairs if other != name for pair in pairs[other]},
        )
        run = Bootstrap(name, relation, corpus, given)
        if run.accepted or run.meaning.same:
            models[name] = run.model(_name_as_wording(context, name, relation))
            lines += _account(name, run)
        elif run.seen:
            lacking[name] = (
                "no wording of its pairs can be trusted; add seeds, or examples such as"
                ' "{head:Foxconn} supplies {tail:Apple}."'
            )
        else:
            lacking[name] = (
                "no sentence links the head and tail of any seed or example, with the relation's types; add documents"
                " that do, or pairs that they mention"
            )
    if not models:
        raise IdleError("; ".join(f"{name}: {advice}" for name, advice in lacking.items()))
    (folder / MODEL_FILE).write_bytes(msgspec.json.encode(models))
    return Summary(list(models), lines, lacking)


def _occurrences(examples: Iterable[Example], relation: str, *, both_ways: bool = False) -> Iterator[Occurrence]:
    for example in examples:
        for reading in readings_of([example.arc], lambda *_: True) if example.relation == relation else ():
            is_meant = both_ways or (example.arc, example.inverse) in reading.arcs
            if is_meant and (found := Occurrence.of(reading)).patterns:
                yield found


def _name_as_wording(context: Context, name: str, relation: Relation) -> list[Occurrence]:
    """The relation's name, read as a sentence: used_for is "H is used for T", and works_for is "H works for T"."""
    words = name.lower().replace("_", " ").split() or [name]
    phrase = " ".join(words if len(words) == 1 or words[0].endswith("s") else ["is", *words])
    text, (head, tail) = f"Avalon {phrase} Juniper.", (next(iter(own), "ORG") for own in (relation.head, relation.tail))
    tags = Tag(0, len("Avalon"), f"U-{head}"), Tag(text.rindex("Juniper"), len(text) - 1, f"U-{tail}")
    [parse] = context.analyse([Document.of_text(text, tags, fully_tagged=True)])
    arcs = (
        arc for arc in arcs_of("", parse, unresolved=True) if (arc.head.text, arc.tail.text) == ("Avalon", "Juniper")
    )
    return list(_occurrences((Example(arc, name, False) for arc in arcs), name))


def _account(name: str, run: Bootstrap) -> Iterator[str]:
    yield f"{name}: {run.seen:,} of your pairs are in a sentence, and their wordings found {run.found:,} more"
    yield from learnt_lines(name, [[each.mentions for each in own] for own in run.wordings()])
    if run.meaning.same:
        yield f"{name}: is also found wherever the starter reads its own {run.meaning.same}, as it does of your pairs"
    for other, own in sorted(run.set_aside.items(), key=lambda item: (-len(item[1]), item[0]))[:_SHOWN]:
        yield f"{name}: is not stated by {quoted(plainest(each.mentions for each in own))}, which states {other}"
