"""Turns clauses into tuples: a relation, a subject and the other arguments."""

from collections.abc import Iterator, Sequence

import msgspec

from kbbuilder.extractors.openie.clauses import Clause, Clauses, Kind
from kbbuilder.records import Sentence

Span = tuple[int, int]

CONFIDENCE: dict[Kind, float] = {
    "main": 0.9,
    "reported": 0.85,
    "relative": 0.8,
    "subordinate": 0.75,
    "apposition": 0.7,
    "participle": 0.65,
    "title": 0.6,
    "gerund": 0.4,
}


class Extraction(msgspec.Struct, frozen=True):
    relation: str
    """The sentence's own words, after a form of "be" where it has no verb."""
    arguments: tuple[Span, ...]
    """Each one's first token and one past its last. The subject comes first."""
    confidence: float
    """For ranking. It is not a probability."""


def extractions(sentence: Sentence) -> list[Extraction]:
    """What the sentence says, best first."""
    tree = Clauses(sentence)
    spans = _Spans(tree)
    found = (each for clause in tree.all() for each in _tuples(tree, spans, clause))
    return sorted(dict.fromkeys(found), key=lambda each: -each.confidence)


def spelled(sentence: Sentence, tokens: Sequence[int]) -> str:
    """The tokens' words, with a space between those that do not touch in the text."""
    text, end = "", None
    for token in tokens:
        start, word = sentence.starts[token], sentence.words[token]
        text += word if end in (None, start) else f" {word}"
        end = start + len(word)
    return text


class _Spans:
    def __init__(self, tree: Clauses) -> None:
        self.tree = tree
        self.first = list(range(len(tree.node)))
        self.last = list(range(len(tree.node)))
        for token, node in enumerate(tree.node):
            self.first[node], self.last[node] = min(self.first[node], token), max(self.last[node], token)
        for node in reversed(tree.top_down):
            parent = tree.parent[node]
            self.first[parent] = min(self.first[parent], self.first[node])
            self.last[parent] = max(self.last[parent], self.last[node])

    def of(self, node: int) -> Span:
        return self.first[node], self.last[node] + 1


def _tuples(tree: Clauses, spans: _Spans, clause: Clause) -> Iterator[Extraction]:
    relation = f"{clause.supplied} {spelled(tree.sentence, clause.verb)}".strip()
    yield Extraction(relation, tuple(map(spans.of, (clause.subject, *clause.complements))), CONFIDENCE[clause.kind])
