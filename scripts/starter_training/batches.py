"""Lays examples end to end as the network's inputs and targets, disguising some of their names."""

import random
from collections import ChainMap, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from kbbuilder.records.scores import STATUSES
from kbbuilder.starter.inputs import (
    PARSED_MARKS,
    WINDOW_PIECES,
    Antecedents,
    Splitter,
    Words,
    grouped,
    mention_inputs,
    pair_inputs,
    starts_of,
)
from kbbuilder.starter.outputs import ANY_RELATION, NAME_TYPES, NAMING_FORMS, QUALIFIERS, TAGGED_FORMS, TAGS
from starter_training.examples import COLUMNS, Example, Line, PairLabel, Span

IGNORED = -100
WEIGHTS = {"knowledgenet": 0.8, "redocred": 0.6, "core": 0.7, "wiki80": 0.4}
"""The public sets read some relations otherwise than the guide does."""
DISGUISED = 0.25
"""The share of the names that are swapped for rare words, so that the context has to tell what they are."""
UNPARSED = 0.06
"""The share of spaCy's marks that are hidden, so that its mistakes can be overruled."""


class Batcher:
    def __init__(self, splitter: Splitter, examples: Sequence[Example], fine_types: Mapping[str, int]) -> None:
        self._splitter, self._fine_types = splitter, fine_types
        words = {word for example in examples for line in example.lines for word in line.tokens.words}
        self._proper = {word for word in words if word.istitle() and word.isalpha() and word.lower() not in words}
        self._rare = sorted(word for word in self._proper if 1 < len(splitter.pieces(word)) < 4)

    def size(self, example: Example) -> int:
        return sum(self._splitter.size(line.words) for line in example.lines)

    def batch(self, examples: Sequence[Example], seed: int) -> dict[str, Any]:
        chance = random.Random(seed)
        lines = [line for example in examples for line in example.lines]
        sentences, windows = [], []
        for example in examples:
            sentences += (own := self._disguised(example, chance))
            for group in grouped(own, self._splitter.size, chance.randint(WINDOW_PIECES // 2, WINDOW_PIECES + 30)):
                windows += self._splitter.windows(group)
        marks = np.concatenate([window.marks for window in windows])
        hidden = np.random.default_rng(seed).random(marks[:, PARSED_MARKS].shape) < UNPARSED
        marks[:, PARSED_MARKS] *= ~hidden
        sizes = [len(window.ids) for window in windows]
        words, weights, forms = mention_inputs(sentences, [sorted(line.mentions) for line in lines])
        return {
            "ids": np.concatenate([window.ids for window in windows]),
            "marks": marks,
            "edges": np.concatenate([each.edges + at for each, at in zip(windows, starts_of(sizes), strict=False)]),
            "sizes": sizes,
            "words": words,
            "weights": weights,
            "forms": forms,
            **self._mention_targets(examples),
            **_pair_targets(examples),
            **_link_targets(examples),
        }

    def _disguised(self, example: Example, chance: random.Random) -> list[Words]:
        names = {
            word
            for line in example.lines
            for each, gold in line.mentions.items()
            if each.form == "name" and gold.type in ("PERSON", "ORG", "PRODUCT", "GPE", "")
            for word in line.tokens.words[
                each.first + (gold.type == "PERSON" and each.stop - each.first > 1) : each.stop
            ]
        }
        swaps = {
            word: chance.choice(self._rare) for word in sorted(names & self._proper) if chance.random() < DISGUISED
        }
        return [
            line.words._replace(words=[swaps.get(word, word) for word in line.tokens.words]) for line in example.lines
        ]

    def _mention_targets(self, examples: Sequence[Example]) -> dict[str, Any]:
        tags, types, fine_types = [], [], []
        for example in examples:
            for line in example.lines:
                own_tags = [0 if example.has_every_mention else IGNORED] * len(line.offsets)
                own_types = [IGNORED] * len(line.offsets)
                for (first, stop, _, form), gold in sorted(line.mentions.items()):
                    fine_types.append(self._fine_types.get(gold.fine_type, IGNORED) if form == "name" else IGNORED)
                    if form == "concept":
                        own_tags[first:stop] = [IGNORED] * (stop - first)
                    elif gold.entities and form in TAGGED_FORMS and not any(own_tags[first:stop]):
                        own_tags[first:stop] = [
                            TAGS.index(f"B-{form}"),
                            *[TAGS.index(f"I-{form}")] * (stop - first - 1),
                        ]
                    if form in NAMING_FORMS and gold.type in NAME_TYPES:
                        own_types[first:stop] = [NAME_TYPES.index(gold.type)] * (stop - first)
                tags += own_tags
                types += own_types
        return {"tags": np.array(tags), "types": np.array(types), "fine_types": np.array(fine_types, np.int64)}


def _pair_targets(examples: Sequence[Example]) -> dict[str, Any]:
    placed = [(line, WEIGHTS.get(example.source, 1.0)) for example in examples for line in example.lines]
    word_starts = starts_of(len(line.offsets) for line, _ in placed)
    mention_starts = starts_of(len(line.mentions) for line, _ in placed)
    rows: dict[str, list[Any]] = defaultdict(list)
    for (line, weight), word_start, mention_start in zip(placed, word_starts, mention_starts, strict=False):
        if not line.pairs:
            continue
        candidates = sorted(line.mentions)
        pairs = np.array([[candidates.index(each) for each in pair] for pair in line.pairs])
        regions, shapes = pair_inputs(line.words, candidates, pairs)
        for at, label in enumerate(line.pairs.values(), len(rows["pairs"])):
            statuses = {STATUSES.index(status) for status in label.statuses.values()}
            rows["status"].append(statuses.pop() if len(statuses) == 1 else IGNORED)
            rows["relations"].append(label.relations)
            rows["pair_weights"].append(np.float32(weight))
            for asked, status, own in _details(label):
                rows["detailed"].append(at)
                rows["asked"].append(asked)
                rows["statuses"].append(status)
                spans = (own.get(name, (-word_start - 1, -word_start)) for name in QUALIFIERS)
                rows["qualifiers"].append([word_start + end for first, stop in spans for end in (first + 1, stop)])
        rows["pairs"] += list(pairs + mention_start)
        rows["shapes"] += list(shapes)
        rows["regions"] += list(
            np.pad(regions, ((0, 0), (word_start, word_starts[-1] - word_start - len(line.offsets))))
        )
    return {name: np.array(own) for name, own in rows.items() if own}


def _details(label: PairLabel) -> Iterator[tuple[int, int, Mapping[str, Span]]]:
    """Each relation's column, status and qualifiers. Together they teach the qualifiers of any relation."""
    for name, own in label.qualifiers.items():
        if name in COLUMNS:
            yield COLUMNS[name], STATUSES.index(label.statuses[name]), own
    if label.qualifiers:
        yield ANY_RELATION, IGNORED, ChainMap(*label.qualifiers.values())


def _link_targets(examples: Sequence[Example]) -> dict[str, Any]:
    rows: dict[str, list[Any]] = defaultdict(list)
    start = references = 0
    for example in examples:
        golds = [gold for line in example.lines for _, gold in sorted(line.mentions.items())]
        antecedents = Antecedents()
        lines: Sequence[Line] = example.lines if example.has_every_mention else ()
        for reference, choices, shapes in (
            own for line in lines for own in antecedents.add(line.words, sorted(line.mentions))
        ):
            right = [bool(golds[reference].entities & golds[choice].entities) for choice in choices]
            if any(right) or not golds[reference].entities:
                rows["links"] += [(start + reference, start + choice) for choice in choices]
                rows["link_shapes"] += list(shapes)
                rows["link_owners"] += [references] * len(choices)
                rows["link_is_right"] += right
                references += 1
        start += len(golds)
    return {name: np.array(own) for name, own in rows.items()}
