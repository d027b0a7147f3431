"""What a passage says of its mentions: the relations of each pair, and what each reference stands for."""

from collections.abc import Sequence

import numpy as np

from kbbuilder.starter import network
from kbbuilder.starter.chances import softmax
from kbbuilder.starter.inputs import ANTECEDENTS, Antecedents, Candidate, mention_inputs, starts_of
from kbbuilder.starter.outputs import ANTECEDENT_FORMS
from kbbuilder.starter.pairing import Findings, read_pairs
from kbbuilder.starter.passage import Floats, Passage


class Relater:
    """Is given the passages of one document, in order."""

    def __init__(self) -> None:
        self._antecedents = Antecedents()
        self._vectors: dict[int, Floats] = {}
        self._mentions = 0
        self.links: dict[int, dict[int, float]] = {}
        """For each reference, the chance of each antecedent. Both are numbered among the document's candidates."""

    def relate(self, passage: Passage, candidates: Sequence[Sequence[Candidate]]) -> list[Findings]:
        """`candidates` are each sentence's mentions, in reading order."""
        words, weights, forms = mention_inputs(passage.sentences, candidates)
        [vectors] = network.run("mentions", states=passage.states, words=words, weights=weights, forms=forms)
        self._link(passage, candidates, vectors)
        return read_pairs(passage, candidates, vectors)

    def _link(self, passage: Passage, candidates: Sequence[Sequence[Candidate]], vectors: Floats) -> None:
        own = zip(passage.sentences, candidates, strict=True)
        asked = [question for sentence, mentions in own for question in self._antecedents.add(sentence, mentions)]
        forms = (each.form for mentions in candidates for each in mentions)
        for vector, form in zip(vectors, forms, strict=True):
            if form in ANTECEDENT_FORMS:
                self._vectors[self._mentions] = vector
            self._mentions += 1
        if asked:
            rows = {number: row for row, number in enumerate(self._vectors)}
            [logits] = network.run(
                "references",
                mentions=np.array(list(self._vectors.values())),
                links=np.array([(rows[reference], rows[each]) for reference, choices, _ in asked for each in choices]),
                link_shapes=np.concatenate([shapes for _, _, shapes in asked]),
            )
            for (reference, choices, _), start in zip(asked, starts_of(len(each[1]) for each in asked), strict=False):
                chances = softmax(np.append(logits[start : start + len(choices)], 0)).tolist()
                self.links[reference] = {each: p for each, p in zip(choices, chances, strict=False) if p > 0.005}
        self._vectors = dict(list(self._vectors.items())[-ANTECEDENTS:])
