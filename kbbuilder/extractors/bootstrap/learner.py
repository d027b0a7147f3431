"""Bootstraps each relation that has seeds or examples, and says what each round added."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from kbbuilder.errors import IdleError
from kbbuilder.extractors.bootstrap.corpus import Corpus, Occurrence
from kbbuilder.extractors.bootstrap.model import MODEL_FILE, Rated
from kbbuilder.extractors.bootstrap.rounds import Bootstrap, Given
from kbbuilder.extractors.learning import Material, Summary
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.readings import readings_of

_SHOWN = 4


def learn(context: Context, material: Material, folder: Path) -> Summary:
    examples = {name: list(_examples(material, name)) for name in context.config.relations}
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
        rivals = {pair for other in pairs if other != name for pair in pairs[other]}
        given = Given(material.seeds.get(name, set()), examples[name], material.negative_seeds.get(name, set()), rivals)
        run = Bootstrap(relation, corpus, given)
        if run.rounds:
            models[name] = run.model()
            lines += (f"{name}: {line}" for line in _story(run))
        elif run.seen:
            lacking[name] = (
                f"no wording of its pairs can be trusted ({_listed(run.rejected)}); add seeds, or examples such as"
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


def _examples(material: Material, relation: str) -> Iterator[Occurrence]:
    for example in material.examples:
        if example.relation == relation and example.holds:
            for reading in readings_of([example.arc], lambda *_: True):
                if (example.arc, example.inverse) in reading.arcs and (found := Occurrence.of(reading)).patterns:
                    yield found


def _story(run: Bootstrap) -> Iterator[str]:
    for number, added in enumerate(run.rounds, 1):
        yield f"round {number} added {_counted(added.patterns, 'pattern')}: {_listed(added.patterns)}"
        if added.pairs:
            names = [" → ".join(each.names) for each in added.pairs]
            yield f"round {number} added {_counted(names, 'pair')}: {_first(names)}"
    yield f"round {len(run.rounds) + 1} added nothing"
    if run.rejected:
        yield f"rejected {_counted(run.rejected, 'pattern')}: {_listed(run.rejected)}"


def _counted(things: Sequence[object], noun: str) -> str:
    return f"{len(things):,} {noun}{'s' * (len(things) != 1)}"


def _listed(patterns: Sequence[Rated]) -> str:
    return _first([f'"{each.pattern}" {each.confidence:.2f}' for each in patterns])


def _first(texts: Sequence[str]) -> str:
    return "; ".join(texts[:_SHOWN]) + ("; …" if len(texts) > _SHOWN else "")
