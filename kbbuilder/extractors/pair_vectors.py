"""The starter's vectors for pairs of mentions. They are not stored, so the starter reads each sentence again.

It reads the sentence alone, and pairs in fixed blocks, so a pair's vector does not depend on what else is asked for.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from kbbuilder.records import Mention, Sentence, digest
from kbbuilder.starter import network
from kbbuilder.starter.inputs import Candidate, Words, mention_inputs, pair_inputs
from kbbuilder.starter.outputs import form_of
from kbbuilder.starter.passage import Passage

Vectors = NDArray[np.float32]

_WIDTHS = {"pair": 256, "mirror": 256, "head": 384, "tail": 384, "path": 384, "between": 384, "sentence": 384}
PARTS = dict(zip(_WIDTHS, (slice(*ends) for ends in pairwise(accumulate(_WIDTHS.values(), initial=0))), strict=True))
"""The first two are what the starter scores its own relations from. The others are means of words."""
WIDTH = sum(_WIDTHS.values())
_BLOCK = 32


class MentionPair(NamedTuple):
    sentence: Sentence
    head: Mention
    tail: Mention


@cache
def vectors_version() -> str:
    """Changes with the weights, after which what was learnt from the vectors means nothing."""
    graphs = (network.WEIGHTS / f"{name}.onnx" for name in ("encoder", "mentions", "pairs"))
    return digest([crc32(graph.read_bytes()) for graph in graphs], _WIDTHS, length=12)


def pair_vectors(pairs: Sequence[MentionPair]) -> Vectors:
    """(pairs, WIDTH)"""
    rows: dict[Sentence, list[int]] = defaultdict(list)
    for row, pair in enumerate(pairs):
        rows[pair.sentence].append(row)
    vectors = np.zeros((len(pairs), WIDTH), np.float32)
    for sentence, own in rows.items():
        encoded = _encoded(sentence)
        vectors[own] = [encoded.vector(pairs[row].head, pairs[row].tail) for row in own]
    return vectors


def principal_axes(vectors: Vectors, count: int) -> Vectors:
    """(WIDTH, at most `count`). Along them each part has the same say, and the vectors vary by 1 in all."""
    from sklearn.utils.extmath import randomized_svd

    centred = vectors - vectors.mean(axis=0)
    scales = np.zeros(WIDTH, np.float32)
    for part in PARTS.values():
        scales[part] = 1 / max(float(np.sqrt(len(PARTS) * centred[:, part].var(axis=0).sum())), 1e-3)
    axes = randomized_svd(centred * scales, min(count, len(vectors)), n_iter=2, random_state=0)[2]
    return np.asarray((axes * scales).T, np.float32)


class _Encoded:
    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        ends = (start + len(word) for start, word in zip(sentence.starts, sentence.words, strict=True))
        glued = [start == end for start, end in zip(sentence.starts, [-1, *ends], strict=False)]
        names = [(each.first, each.stop, each.type) for each in sentence.mentions if each.kind in ("name", "date")]
        self._words = Words(sentence.words, glued, sentence.tags, sentence.deps, sentence.heads, names)
        self._candidates = [
            Candidate(each.first, each.stop, each.root, form_of(each.kind, each.type)) for each in sentence.mentions
        ]
        self._places = {each[:2]: place for place, each in enumerate(self._candidates)}
        self._states = Passage([self._words]).states
        words, weights, forms = mention_inputs([self._words], [self._candidates])
        [self._mentions] = network.run("mentions", states=self._states, words=words, weights=weights, forms=forms)
        self._blocks: dict[tuple[int, int], Vectors] = {}

    def vector(self, head: Mention, tail: Mention) -> Vectors:
        one, other = self._places[head.first, head.stop], self._places[tail.first, tail.stop]
        heads, tails = range(head.first, head.stop), range(tail.first, tail.stop)
        up, down = self._sentence.path(head.root, tail.root)
        path = [token for token in up + down if token not in heads and token not in tails]
        between = range(min(head.stop, tail.stop), max(head.first, tail.first))
        means = (self._states[list(own)].sum(axis=0) / max(len(own), 1) for own in (heads, tails, path, between))
        return np.concatenate([self._pair(one, other), self._pair(other, one), *means, self._states.mean(axis=0)])

    def _pair(self, head: int, tail: int) -> Vectors:
        block, place = divmod(tail, _BLOCK)
        if (head, block) not in self._blocks:
            tails = range(len(self._candidates))[block * _BLOCK : (block + 1) * _BLOCK]
            pairs = np.array([(head, each) for each in tails], np.int64)
            regions, shapes = pair_inputs(self._words, self._candidates, pairs)
            self._blocks[head, block] = network.run(
                "pairs", states=self._states, mentions=self._mentions, pairs=pairs, regions=regions, shapes=shapes
            )[0]
        return np.asarray(self._blocks[head, block][place])


_encoded = lru_cache(maxsize=1)(_Encoded)
"""For callers that ask about one sentence's pairs in turn."""
