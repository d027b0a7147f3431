"""Examples from the public sets. Each checked only some relations, and none says what is asserted."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations, product
from pathlib import Path

from bench.datasets import knowledgenet, redocred
from bench.datasets.implications import SYMMETRIC, implied

from kbbuilder.starter.inputs import Candidate
from kbbuilder.starter.outputs import NAME_TYPES, RELATIONS
from starter_training.examples import (
    COLUMNS,
    MASKED,
    Example,
    Gold,
    Line,
    PairLabel,
    Span,
    are_asked,
    parsed,
    targets,
)

HELD_OUT_ARTICLES = 100
"""The last of Re-DocRED's train2.json are never learnt from, so their scores are as those of unseen text."""
SELDOM_LABELLED = {"leads", "works_for", "lives_in", "won", "genre"}
"""Re-DocRED's properties are narrower than these relations, so its silence says little."""
_WIKI80 = {"P31": "is_a", "P106": "occupation", "P101": "field_of_work"}
_NOUNS = {"is_a": "kind", "field_of_work": "kind", "genre": "kind", "occupation": "role"}
_GIFTS = re.compile(r"donat|sponsor|charit|grant", re.IGNORECASE)
"""CORE counts a gift as a partnership."""


def _rows(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def _mention(line: Line, span: Span, form: str = "name") -> Candidate | None:
    if not (words := line.covering(span)):
        return None
    if words[1] - words[0] > 1 and line.tokens.words[words[0]].lower() == "the":
        words = words[0] + 1, words[1]
    if words[1] - words[0] == 1 and line.tokens.tags[words[0]].startswith(("PRP", "W")):
        form = "reference"
    elif form == "name" and (*words, "NORP") in line.tokens.chunks:
        form = "adjective"
    line.mentions.setdefault(candidate := line.candidate(*words, form), Gold())
    return candidate


def _set(line: Line, head: Candidate, relation: str, tail: Candidate, target: float) -> None:
    """What follows from a relation is masked, unless it is known to hold too."""
    for one, name, other in implied([(head, relation, tail)]):
        if label := line.pairs.get((one, other)):
            own = target if name == relation else MASKED
            label.relations[COLUMNS[name]] = 1 if label.relations[COLUMNS[name]] == 1 else own


def knowledgenet_examples(data: Path) -> Iterator[Example]:
    passages = knowledgenet.load(*(data / "knowledgenet" / fold for fold in knowledgenet.TRAINING_FOLDS))
    for passage, lines in zip(passages, parsed([each.document.text for each in passages]), strict=True):
        for line in lines:
            line.add_dates()
            line.add_if_free((chunk for chunk in line.tokens.chunks if chunk.type == "NORP"), "adjective")
            for fact in passage.facts:
                for words in filter(None, map(line.covering, (fact.head, fact.tail))):
                    inside = [each for each in line.tokens.chunks if words[0] <= each.first and each.stop <= words[1]]
                    if len(inside) > 1 and all(each.type in ("GPE", "LOC") for each in inside):
                        line.add_if_free(inside, "name")
                    elif not line.overlapping(*words):
                        _mention(line, (line.offsets[words[0]][0], line.offsets[words[1] - 1][1]))
            line.add_if_free((chunk for chunk in line.tokens.chunks if chunk.type in NAME_TYPES), "name")
            line.add_pronouns_and_roles()
            for pair in permutations(line.mentions, 2):
                if are_asked(*pair):
                    line.pairs[pair] = PairLabel(targets(passage.annotated))
            for fact in passage.facts:
                ends = [
                    sorted(line.overlapping(*words)) for words in map(line.covering, (fact.head, fact.tail)) if words
                ]
                for head, tail in product(*ends) if len(ends) == 2 else ():
                    _set(line, head, fact.relation, tail, 1 if tail == ends[1][0] else MASKED)
        yield Example("knowledgenet", lines)


def redocred_examples(data: Path) -> Iterator[Example]:
    names = redocred.broad_relations(data)
    checked = {name for name, _ in names.values()} - SELDOM_LABELLED
    articles = redocred.load(data / "redocred/train.json") + redocred.load(data / "redocred/train2.json")
    articles = articles[:-HELD_OUT_ARTICLES]
    for article, lines in zip(articles, parsed([each.text for each in articles]), strict=True):
        places: list[dict[int, list[Candidate]]] = [defaultdict(list) for _ in lines]
        for line, own in zip(lines, places, strict=True):
            for number, entity in enumerate(article.entities):
                for each in (each for each in entity if each.type != "NUM"):
                    if found := _mention(line, (each.start, each.end), "date" if each.type == "TIME" else "name"):
                        own[number].append(found)
            for one, other in permutations(own.values(), 2):
                line.pairs |= {pair: PairLabel(targets(checked)) for pair in product(one, other) if are_asked(*pair)}
        for (head, code, tail), evidence in article.evidence.items():
            if code not in names:
                continue
            relation, is_swapped = names[code]
            head, tail = (tail, head) if is_swapped else (head, tail)
            together = [(line, own) for line, own in zip(lines, places, strict=True) if own.get(head) and own.get(tail)]
            for line, own in together:
                is_stated = any(map(line.covering, evidence)) if evidence else len(together) == 1
                pairs = list(product(own[head], own[tail]))
                for pair in pairs:
                    is_closest = is_stated and pair == min(pairs, key=line.distance)
                    _set(line, pair[0], relation, pair[1], 1 if is_closest else MASKED)
        yield Example("redocred", lines)


def _marked_pairs(source: str, rows: list[dict], checked: set[str]) -> Iterator[Example]:
    """Each row has one pair, and its `relation` or None."""
    for row, lines in zip(rows, parsed([row["text"] for row in rows]), strict=True):
        relation = row["relation"]
        for line in lines:
            head, tail = _mention(line, row["head"]), _mention(line, row["tail"], _NOUNS.get(relation, "name"))
            if head and tail and are_asked(head, tail):
                line.pairs[head, tail] = PairLabel(targets(checked))
                if are_asked(tail, head):
                    line.pairs[tail, head] = PairLabel(targets(checked | {relation} - {None, *SYMMETRIC}))
                if relation:
                    _set(line, head, relation, tail, 1)
        if kept := [line for line in lines if line.pairs]:
            yield Example(source, kept)


def core_examples(data: Path) -> Iterator[Example]:
    rows = _rows(data / "core/train.jsonl")
    checked = {row["relation"] for row in rows} & {*RELATIONS}
    rows = [row for row in rows if not (row["relation"] == "partners_with" and _GIFTS.search(row["text"]))]
    return _marked_pairs("core", rows, checked)


def wiki80_examples(data: Path) -> Iterator[Example]:
    names = redocred.broad_relations(data) | {code: (name, False) for code, name in _WIKI80.items()}
    rows = []
    for row in _rows(data / "wiki80/train.jsonl"):
        if row["property"] in names:
            relation, is_swapped = names[row["property"]]
            ends = {"head": row["tail"], "tail": row["head"]} if is_swapped else {}
            rows.append(row | ends | {"relation": relation})
    return _marked_pairs("wiki80", rows, set())
