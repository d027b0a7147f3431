"""Which extractors speak for which relations. A model does not for one that was declared otherwise when it learnt."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from kbbuilder.config import Relation
from kbbuilder.errors import IdleError
from kbbuilder.extractors.plugins import Plugin
from kbbuilder.extractors.protocol import Context, Extractor
from kbbuilder.extractors.store import current_model
from kbbuilder.records import Arc, Neighbourhood, Vote, digest


def meaning_of(relation: Relation) -> str:
    return digest(sorted(relation.head), sorted(relation.tail), relation.symmetric, length=12)


def _learnt(context: Context, name: str) -> tuple[list[str], list[str]] | None:
    """The relations of a trained model that still mean what they did, and the others. None if there is no model."""
    model = current_model(context.models, name)
    if model is None or "relations" not in model.notes:
        return None
    declared = {name: meaning_of(relation) for name, relation in context.config.relations.items()}
    learnt = model.notes["relations"]
    kept = sorted(relation for relation, meaning in learnt.items() if declared.get(relation) == meaning)
    return kept, sorted(learnt.keys() - kept)


def voters(context: Context, active: Mapping[str, Extractor]) -> dict[str, tuple[str, ...]]:
    """For each relation, those of the `active` extractors that cover it."""
    relations = context.config.relations
    covered: dict[str, Collection[str]] = {
        "patterns": [name for name, relation in relations.items() if relation.patterns],
        "starter": [name for name, relation in relations.items() if relation.builtin],
    }
    covered |= {name: each.relations for name, each in active.items() if isinstance(each, Plugin)}
    covered |= {name: learnt[0] for name in active if (learnt := _learnt(context, name))}
    return {name: tuple(each for each in sorted(active) if name in covered.get(each, ())) for name in relations}


def without_redeclared(extractor: Extractor, context: Context) -> Extractor:
    kept, changed = _learnt(context, extractor.name) or ([], [])
    if changed and not kept:
        raise IdleError(f"it learnt {', '.join(changed)}, since dropped or declared otherwise; run `kbbuilder train`")
    return _Restricted(extractor, changed) if changed else extractor


class _Restricted:
    def __init__(self, extractor: Extractor, barred: list[str]) -> None:
        self._extractor, self._barred = extractor, set(barred)
        self.name, self.reads_neighbours = extractor.name, extractor.reads_neighbours
        self.version = digest(extractor.version, barred, length=12)

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> Iterator[Vote]:
        return (vote for vote in self._extractor.vote(arcs, around) if vote.relation not in self._barred)
