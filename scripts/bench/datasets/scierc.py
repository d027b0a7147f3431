"""SciERC (Luan et al., EMNLP 2018): abstracts with their terms and USED-FOR pairs, as ordinary text.

A pair's head is the method and its tail the task. A predicted pair is right when both of its spans overlap a gold
pair's, and each gold pair counts once.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kbbuilder.records import Document, digest

Span = tuple[int, int]
Pair = tuple[Span, Span]

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"'}
_CLOSING = {".", ",", ";", ":", "?", "!", "%", "'s", "'", "n't", "''", "-RRB-", "-RSB-", "-RCB-"}
_OPENING = {"``", "`", "-LRB-", "-LSB-", "-LCB-"}


@dataclass(frozen=True)
class Abstract:
    document: Document
    terms: tuple[Span, ...]
    generic: frozenset[Span]
    """The terms, such as "method" and "it", that only point at another."""
    used_for: tuple[Pair, ...]


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def load(file: Path) -> list[Abstract]:
    return [_abstract(json.loads(line)) for line in file.read_text("utf-8").splitlines() if line.strip()]


def _abstract(row: dict) -> Abstract:
    text, spans, previous = "", [], "``"
    for token in (token for sentence in row["sentences"] for token in sentence):
        text += "" if token in _CLOSING or previous in _OPENING else " "
        word = _BRACKETS.get(token, token)
        spans.append((len(text), len(text) + len(word)))
        text, previous = text + word, token

    def span(first: int, last: int) -> Span:
        return spans[first][0], spans[last][1]

    terms = {span(first, last): kind for sentence in row["ner"] for first, last, kind in sentence}
    relations = [relation for sentence in row["relations"] for relation in sentence]
    return Abstract(
        Document(digest("scierc", row["doc_key"]), row["doc_key"], "scierc", text),
        tuple(terms),
        frozenset(term for term, kind in terms.items() if kind == "Generic"),
        tuple((span(*each[:2]), span(*each[2:4])) for each in relations if each[4] == "USED-FOR"),
    )


def score_pairs(abstracts: Sequence[Abstract], predictions: Mapping[str, Iterable[Pair]]) -> dict[str, float]:
    """Precision, recall and F1 of directed pairs, given by document id."""
    found = wrong = 0
    for abstract in abstracts:
        hit: set[Pair] = set()
        for head, tail in set(predictions.get(abstract.document.id, ())):
            matches = {gold for gold in abstract.used_for if overlap(head, gold[0]) and overlap(tail, gold[1])}
            hit |= matches
            wrong += not matches
        found += len(hit)
    total = sum(len(abstract.used_for) for abstract in abstracts)
    return {
        "precision": found / max(found + wrong, 1),
        "recall": found / max(total, 1),
        "f1": 2 * found / max(found + wrong + total, 1),
    }
