"""A trained GNN on disk, and its votes on a subgraph."""

import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit

from kbbuilder.config import Relation
from kbbuilder.errors import ModelError
from kbbuilder.extractors import pretrained
from kbbuilder.extractors.gnn.calibration import Odds
from kbbuilder.extractors.gnn.description import DESCRIPTION_FILE, WEIGHTS_FILE, WORDS_FILE, Description, describe
from kbbuilder.extractors.gnn.inputs import inputs_of
from kbbuilder.extractors.gnn.network import Network
from kbbuilder.extractors.gnn.subgraph import Subgraph
from kbbuilder.extractors.gnn.vectors import reader
from kbbuilder.extractors.gnn.words import word_odds
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.records import MIN_SCORE, Via, Vote

MIN_PROPOSAL = 0.15
"""There are many more paths than arcs, so a weak proposal is not worth storing."""
_DENIAL = re.compile(r"\b(?:not|never|neither|nor|denie[sd]|no longer)\b|n['’]t\b", re.IGNORECASE)
"""The second step may be another document's, whose parse is not at hand."""


def save(network: Network, words: LinearModel, description: Description, folder: Path) -> None:
    """Each weight is rounded to six significant bits, which halves the file."""
    bits = {name: weights.half().numpy().view(np.uint16) for name, weights in network.state_dict().items()}
    arrays = {name: ((own + 16) & 0xFFE0).view(np.float16) for name, own in bits.items()}
    np.savez_compressed(folder / WEIGHTS_FILE, **arrays)
    words.save(folder / WORDS_FILE)
    (folder / DESCRIPTION_FILE).write_bytes(msgspec.json.encode(description))


class GnnModel:
    def __init__(self, folder: Path, relations: Mapping[str, Relation], configured: str) -> None:
        """It votes on these relations only, on the CPU. `configured` is where its transformer may have moved to."""
        description = describe(folder)
        names = (description.encoder_model, configured)
        base = next((name for name in names if pretrained.identity(name) == description.encoder_identity), None)
        if base is None:
            raise ModelError(f"the GNN learnt from {names[0]}, which has changed or gone; run `kbbuilder train`")
        self._reader = reader(base)
        self._network = Network(self._reader.width, len(description.columns), description.rounds).eval()
        try:
            with (folder / WEIGHTS_FILE).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                self._network.load_state_dict({name: torch.from_numpy(arrays[name]) for name in arrays})
            with (folder / WORDS_FILE).open("rb") as file:
                self._words = LinearModel.load(file)
        except (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile) as error:
            raise ModelError(f"cannot read the GNN in {folder} ({error}); train it again") from error
        self._columns, self._lines, self._relations = description.columns, description.lines, relations
        self._symmetric = np.array([name in relations and relations[name].symmetric for name in self._columns])
        self._infers, self._states = (
            np.array([name in trusted and name in relations for name in self._columns])
            for trusted in (description.infers, description.states)
        )
        self._inferred = [relations[name] for name in description.infers if name in relations]

    def accepts(self, head_type: str, tail_type: str) -> bool:
        return any(relation.accepts(head_type, tail_type) for relation in self._inferred)

    def vote(self, graph: Subgraph) -> Iterator[Vote]:
        logits, reading_weights, path_weights = self._network.read(inputs_of(graph, self._reader))
        scores = self._scores(Odds.of(graph, logits, word_odds(self._words, graph)).calibrated(self._lines))
        holds, stated = scores[: len(graph.pairs)] * self._infers, scores[len(graph.pairs) :] * self._states
        best = _heaviest(graph.pair_of_reading, reading_weights, 2 * len(graph.arcs))
        yield from self._on_arcs(graph, holds, stated[: 2 * len(graph.arcs)], best)
        yield from self._along_paths(graph, holds, best, _heaviest([path[2] for path in graph.paths], path_weights, 0))

    def _scores(self, logits: NDArray[np.float64]) -> NDArray[np.float64]:
        """A symmetric relation gets one score for both directions, in the first."""
        both = logits.reshape(-1, 2, len(self._columns))
        both[:, 0, self._symmetric], both[:, 1, self._symmetric] = both[:, :, self._symmetric].mean(axis=1), -np.inf
        return np.asarray(expit(both.reshape(logits.shape)))

    def _on_arcs(
        self, graph: Subgraph, holds: NDArray[np.float64], stated: NDArray[np.float64], best: Mapping[int, int]
    ) -> Iterator[Vote]:
        """A belief about a pair goes on the arc that counted most for it, beside any vote on that arc's sentence."""
        inferred = np.zeros_like(stated)
        for pair, column in zip(*(holds[: graph.own] >= MIN_SCORE).nonzero(), strict=True):
            inferred[best[pair] & ~1 if self._symmetric[column] else best[pair], column] = holds[pair, column]
        for scores, reason in (
            (stated, "the sentence among its neighbours"),
            (inferred, "the sentences around the pair"),
        ):
            for reading, column in zip(*(scores >= MIN_SCORE).nonzero(), strict=True):
                arc, inverse, name = graph.arcs[reading // 2], bool(reading % 2), self._columns[column]
                if self._relations[name].accepts(*(each.type for each in arc.arguments(inverse))):
                    yield Vote(arc.kb_id, name, inverse, float(scores[reading, column]), reason, scores is inferred)

    def _along_paths(
        self, graph: Subgraph, holds: NDArray[np.float64], best: Mapping[int, int], routes: Mapping[int, int]
    ) -> Iterator[Vote]:
        """A proposal goes on the own arc of the path that counted most for it."""
        for row, column in zip(*(holds[graph.joined :] >= MIN_PROPOSAL).nonzero(), strict=True):
            pair, name = graph.joined + row, self._columns[column]
            if self._relations[name].accepts(*(graph.types[entity] for entity in graph.pairs[pair])):
                own, other = (graph.links[best[step] // 2] for step in sorted(graph.paths[routes[pair]][:2]))
                if not _DENIAL.search(other.sentence, 0, other.places[2]):
                    via, score = Via(other.kb_id, *graph.ends(pair)), float(holds[pair, column])
                    yield Vote(own.kb_id, name, False, score, "a path of two sentences", inferred=True, via=via)


def _heaviest(receivers: Sequence[int], weights: NDArray[np.float64], preferred: int) -> dict[int, int]:
    """For each receiver, the message that weighed most. The first `preferred` messages go before all others."""
    order = np.lexsort((weights, np.arange(len(weights)) < preferred))
    return {receivers[message]: message for message in order.tolist()}
