"""FewRel (Han et al., EMNLP 2018; MIT): sentences with two linked entities and the relation between them.

Its one split is the measured one, so nothing may be chosen by it. The labels are read by the scorers alone.
"""

import json
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from datasets.redocred import join_tokens
from kbbuilder.records import Arc, Document, Parse, Tag, arc_between

MEASURED_FILE = "val_wiki.json"

Span = tuple[int, int]


@dataclass(frozen=True)
class Instance:
    document: Document
    """The sentence, with both arguments tagged with their Wikidata ids and no type."""
    head: Span
    tail: Span
    relation: str

    def arc(self, parse: Parse) -> tuple[Arc, bool] | None:
        """Its arc and whether the head comes second, unless the arguments are not two mentions of one sentence."""
        spans = sorted((self.head, self.tail))
        for sentence in parse.sentences:
            found = (
                [each for each in sentence.mentions if each.start < end and start < each.end] for start, end in spans
            )
            for first, second in product(*found):
                if (
                    first.entity
                    and second.entity
                    and "role" not in (first.kind, second.kind)
                    and first.end <= second.start
                ):
                    return arc_between(self.document.kb_id, sentence, first, second), self.tail < self.head
        return None


def load(path: Path) -> list[Instance]:
    """In the order of their hashes, so that an instance's place gives nothing away."""
    instances = []
    for relation, rows in json.loads(path.read_text("utf-8")).items():
        for row in rows:
            text, [offsets] = join_tokens([row["tokens"]])
            heads, tails = ([(offsets[at[0]][0], offsets[at[-1]][1]) for at in row[slot][2]] for slot in "ht")
            head, tail = min(product(heads, tails), key=lambda pair: _distance(*pair))
            tags = sorted((Tag(*head, "U-", row["h"][1]), Tag(*tail, "U-", row["t"][1])), key=lambda tag: tag.start)
            instances.append(Instance(Document.of_text(text, tuple(tags)), head, tail, relation))
    return sorted(instances, key=lambda each: each.document.kb_id)


def _distance(one: Span, other: Span) -> tuple[bool, int]:
    """An entity can be mentioned twice. The closest mentions that do not overlap are taken."""
    gap = max(one[0], other[0]) - min(one[1], other[1])
    return gap < 0, gap


def b_cubed(gold: Sequence[Hashable], found: Sequence[Hashable]) -> float:
    """The F1 of the mean precision and the mean recall over instances (Bagga and Baldwin, 1998)."""
    both, classes, clusters = Counter(zip(gold, found, strict=True)), Counter(gold), Counter(found)
    precision = sum(count**2 / clusters[cluster] for (_, cluster), count in both.items()) / len(gold)
    recall = sum(count**2 / classes[relation] for (relation, _), count in both.items()) / len(gold)
    return 2 * precision * recall / (precision + recall)
