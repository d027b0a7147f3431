"""Runs the network in ONNX Runtime, a stretch of one document at a time, and turns its answers into votes."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from kbbuilder.config import Config, builtin_relations
from kbbuilder.errors import ModelError
from kbbuilder.extractors.starter_gnn.subgraph import Subgraph, subgraphs
from kbbuilder.records import Arc, Neighbourhood, Via, Vote, digest
from kbbuilder.records.qualifiers import Tenure
from kbbuilder.records.steps import Step
from kbbuilder.starter.calibration import shipped_calibration
from kbbuilder.starter.network import open_session
from kbbuilder.starter.outputs import RELATIONS

STARTER_GNN = "starter_gnn"
WEIGHTS = Path(__file__).with_name("network.onnx")
REVISION = 1
MIN_INFERENCE = 0.5
"""There are many more paths than arcs, so a weaker vote is not worth storing."""
SUREST = 0.95
ARTICLE = 2.0
"""The log-odds from which a text is taken for an article."""
LOG_ODDS = (-25, 12)
_NEGLIGIBLE = 1e-3


class StarterGnn:
    def __init__(self, config: Config) -> None:
        self._relations = {name: relation for name, relation in config.relations.items() if relation.builtin}
        self._published = np.isin(RELATIONS, list(self._relations))
        try:
            self._weights = WEIGHTS.read_bytes()
        except OSError as error:
            raise ModelError(f"cannot read the starter GNN ({error}); install kbbuilder again") from error
        self.version = digest(
            REVISION, hashlib.sha256(self._weights).hexdigest(), repr(shipped_calibration()), length=12
        )

    @cached_property
    def _session(self) -> Any:
        return open_session(self._weights)

    def read(self, graph: Subgraph) -> list[NDArray[np.float32]]:
        """The outputs that scripts/gnn_training/network.py defines."""
        given = {each.name: graph.inputs[each.name] for each in self._session.get_inputs()}
        outputs: list[NDArray[np.float32]] = self._session.run(None, given)
        return outputs

    def vote(self, arcs: Iterable[Arc], around: Neighbourhood) -> Iterator[Vote]:
        """The arcs must be those of whole documents."""
        by_id = {arc.kb_id: arc for arc in arcs}
        for graph in subgraphs(by_id.values(), around):
            routes, contradictions, genres = self.read(graph)
            against = list(self._against(graph, expit(contradictions), by_id))
            yield from against
            is_article = bool(genres[len(graph.inputs["paths"]) :].mean() >= ARTICLE)
            yield from self._inferences(graph, routes, is_article, {vote.arc for vote in against})

    def _against(self, graph: Subgraph, chances: NDArray[np.float32], arcs: dict[str, Arc]) -> Iterator[Vote]:
        surest = {step: chance for chance, (step, _) in sorted(zip(chances.tolist(), graph.rivals, strict=True))}
        for step, chance in ((graph.steps[at], chance) for at, chance in surest.items() if chance >= MIN_INFERENCE):
            name, inverse = step.readings[0].relation, step.head != arcs[step.arc].head.entity
            if relation := self._relations.get(name):
                inverse &= not relation.symmetric
                reason = "against it, since more sentences say otherwise"
                yield Vote(step.arc, name, inverse, min(chance, SUREST), reason, inferred=True, against=True)

    def _inferences(
        self, graph: Subgraph, routes: NDArray[np.float32], is_article: bool, contradicted: set[str]
    ) -> Iterator[Vote]:
        """A pair has the sum of its routes' odds. The vote goes on the document's own arc of the best route."""
        ceilings = _ceilings(graph, is_article, contradicted)
        usable = (ceilings >= MIN_INFERENCE)[:, None]
        shares = np.exp(routes.clip(*LOG_ODDS)) * usable
        odds = np.zeros(graph.fitting.shape, np.float32)
        rows, columns = np.nonzero(shares > _NEGLIGIBLE)
        np.add.at(odds, (graph.route_pairs[rows], columns), shares[rows, columns])
        chances = odds / (1 + odds) * (graph.fitting & self._published)
        for pair, column in zip(*np.nonzero(chances >= MIN_INFERENCE), strict=True):
            name, (head, tail) = RELATIONS[column], graph.ends(pair)
            relation, chance = self._relations[name], chances[pair, column]
            is_mirrored = relation.symmetric and (chance, pair) < (chances[pair ^ 1, column], pair ^ 1)
            if is_mirrored or not relation.accepts(*(graph.types[end] for end in graph.inputs["ends"][pair])):
                continue
            weights = shares[:, column] * (graph.route_pairs == pair)
            route = int(np.minimum(weights, ceilings / (1 - ceilings)).argmax())
            own, *others = steps = graph.steps_of(route)
            via = Via(others[0].arc if others else "", head, tail, _tenure(steps, head, tail))
            reason = "a path of two sentences" if others else "the sentence among its neighbours"
            yield Vote(own.arc, name, False, float(min(chance, ceilings[route])), reason, inferred=True, via=via)


def _ceilings(graph: Subgraph, is_article: bool, contradicted: set[str]) -> NDArray[np.float64]:
    """By each route, how sure an inference can be: no surer than the starter is that both steps hold.

    In an article about one thing, its own sentences mean more together than each does alone. Elsewhere, a single
    sentence is the starter's to read.
    """
    own = len(graph.inputs["own_pairs"])
    sure = np.repeat([_confidence(step) for step in graph.best], 2)
    if is_article:
        sure[:own] = 1
    sure *= np.repeat([step.arc not in contradicted for step in graph.best], 2)
    return np.concatenate([sure[graph.inputs["paths"][:, :2]].prod(axis=1), sure[:own] * is_article]).clip(max=SUREST)


def _confidence(step: Step) -> float:
    if not step.readings:
        return 0.0
    return shipped_calibration().confidence(step.readings[0].relation, step.chance, step.length, step.rival)


def _tenure(steps: Iterable[Step], head: str, tail: str) -> Tenure:
    """A fact holds while the steps do that lead from its head towards its tail. An event's date is not a period."""
    lasting = (step for step in steps if step.readings and not builtin_relations()[step.readings[0].relation].permanent)
    leading = (step.tenure for step in lasting if step.head == head or step.tail == tail)
    return reduce(lambda one, other: one.shared(other) or one, leading, Tenure())
