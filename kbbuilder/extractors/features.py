"""Describes an arc to a linear model, as strings that a person can read in a vote's reason.

H is the relation's head and T its tail, so an arc and its mirror image have different features.
"""

from collections.abc import Iterator
from itertools import pairwise

from kbbuilder.extractors.patterns.structure import Step, Structure, structure_of
from kbbuilder.records import Arc, Mention, Sentence

FEATURES_VERSION = 1
"""Goes up when an arc's features change, since models trained before no longer fit."""
_MAX_BETWEEN = 12
_MAX_PHRASE = 6
_MAX_TREE_STEPS = 8


def normalised_path(arc: Arc, inverse: bool) -> str:
    """What links the arguments, whatever the voice or clause: "H <obj buy subj> T". Empty if nothing near does."""
    structure = structure_of(arc.sentence)
    route = structure.route(*arc.arguments(inverse))
    return " ".join(_spell(structure, route)) if route else ""


def wording_of(arc: Arc, inverse: bool) -> str:
    """The path or, where there is none, the words between."""
    between = arc.sentence.lemmas[arc.head.stop : arc.tail.first]
    return normalised_path(arc, inverse) or " ".join(["T", *between, "H"] if inverse else ["H", *between, "T"])


def features(arc: Arc, inverse: bool) -> list[str]:
    """The features of an arc read forwards or, with `inverse`, backwards."""
    return pair_features(structure_of(arc.sentence), *arc.arguments(inverse))


def pair_features(structure: Structure, head: Mention, tail: Mention) -> list[str]:
    types = f"{structure.kinds[head][-1]},{structure.kinds[tail][-1]}"
    found = [f"types {types}", f"kinds {head.kind},{tail.kind}"]
    found += _argument(structure, "H", head)
    found += _argument(structure, "T", tail)
    found += _route(structure, head, tail, types)
    found += _tree(structure, head, tail)
    found += _words(structure, head, tail)
    return list(dict.fromkeys(found))


def _word(structure: Structure, token: int) -> str:
    """A token's lemma or, inside a name, the name's type."""
    node = structure.node[token]
    return structure.names[node].type if node in structure.names else structure.keys.get(node, ("-",))[0]


def _spell(structure: Structure, route: tuple[Step, ...]) -> list[str]:
    parts = ["H"]
    for label, down, node in route:
        parts += [f"{label}>" if down else f"<{label}", _word(structure, node)]
    return [*parts[:-1], "T"]


def _argument(structure: Structure, slot: str, mention: Mention) -> Iterator[str]:
    sentence = structure.sentence
    yield f"{slot} type {structure.kinds[mention][-1]}"
    yield f"{slot} dep {sentence.deps[mention.root]}"
    if mention.kind != "date":
        yield f"{slot} word {sentence.lemmas[mention.root]}"
    yield f"{slot} after {_word(structure, mention.first - 1) if mention.first else '^'}"
    yield f"{slot} before {_word(structure, mention.stop) if mention.stop < len(sentence.words) else '$'}"
    for label, down, node in structure.steps.get(structure.node[mention.root], ()):
        if not down:
            yield f"{slot} <{label} {_word(structure, node)}"


def _route(structure: Structure, head: Mention, tail: Mention, types: str) -> Iterator[str]:
    route = structure.route(head, tail)
    if not route:
        yield "no path"
        return
    parts = _spell(structure, route)
    shape = " ".join(parts[1::2])
    yield f"path {' '.join(parts)}"
    yield f"shape {shape}"
    yield f"shape {shape} {types}"
    yield f"steps {len(route)}"
    for place in range(len(parts) - 2):
        yield f"path has {' '.join(parts[place : place + 3])}"
    for _, _, node in route[:-1]:
        word = _word(structure, node)
        yield f"via {word}"
        yield f"via {word} in {len(route)} steps"
        if structure.is_role(node):
            yield f"via a role, {shape} {types}"
        for label, down, other in structure.steps[node]:
            if down and other not in structure.names and label in ("mod", "obj", "as"):
                yield f"aside {_word(structure, other)}"


def _tree(structure: Structure, head: Mention, tail: Mention) -> Iterator[str]:
    """The parser's own path, which keeps what the structure leaves out."""
    sentence: Sentence = structure.sentence
    up, down = sentence.path(head.root, tail.root)
    size = len(up) + len(down) - 1
    yield f"tree steps {min(size, _MAX_TREE_STEPS + 1)}"
    if size > _MAX_TREE_STEPS:
        return
    deps = [f"{sentence.deps[token]}<" for token in up[:-1]] + [f">{sentence.deps[token]}" for token in down]
    words = ["H", *(_word(structure, token) for token in (up + down)[1:-1]), "T"]
    yield f"tree {' '.join(deps)}"
    yield f"tree words {' '.join(words)}"
    yield from (f"tree has {word}" for word in words[1:-1])
    yield from (f"tree has {one} {dep} {other}" for (one, other), dep in zip(pairwise(words), deps, strict=False))


def _words(structure: Structure, head: Mention, tail: Mention) -> Iterator[str]:
    (first, second), order = ((head, tail), "H..T") if head.first <= tail.first else ((tail, head), "T..H")
    gap = second.first - first.stop
    yield f"{order} gap {max(gap, 0).bit_length()}"
    tokens = range(first.stop, second.first)
    if gap > _MAX_BETWEEN:
        near = [*tokens[:3], *tokens[-5:]]
        yield from (f"{order} far {_word(structure, token)}" for token in near)
        return
    between = [_word(structure, token) for token in tokens if structure.node[token] == token]
    yield f"{order} names between {sum(token in structure.names for token in tokens)}"
    if len(between) <= _MAX_PHRASE:
        yield f"{order} is {' '.join(between)}"
    yield from (f"{order} has {word}" for word in between)
    yield from (f"{order} has {one} {other}" for one, other in pairwise(["^", *between, "$"]))
