"""The structure that patterns and the starter read, with the parser's usual slips put right."""

from functools import lru_cache
from itertools import chain

from kbbuilder.extractors.patterns.descriptions import IS, Edge
from kbbuilder.extractors.patterns.misreadings import is_post, reread
from kbbuilder.extractors.patterns.omissions import omitted_edges
from kbbuilder.extractors.patterns.structure import Structure


@lru_cache(maxsize=2048)
def mended(structure: Structure) -> Structure:
    """A copy whose edges and `kinds` are corrected."""
    result = structure.without_edges()
    added = list(omitted_edges(structure))
    renamed = {(governor, dependent) for governor, label, dependent in added if label == IS}
    kept = [
        (governor, reread(structure, governor, label, dependent), dependent)
        for governor, label, dependent in _with_subjects_returned(structure)
        if (governor, dependent) not in renamed
    ]
    parts = _parts(structure.sentence.words)
    for governor, meant, dependent in chain(kept, added):
        if meant and (meant != IS or parts[governor] == parts[dependent]):
            result.add(governor, meant, dependent)
    posts = [each for each in structure.kinds if each.kind == "role" and is_post(structure, each)]
    result.kinds = structure.kinds | {post: (post.type,) for post in posts}
    return result


def _with_subjects_returned(structure: Structure) -> list[Edge]:
    """In "Roe founded Acme and Lang founded Beta" the parser lists Lang with Acme, and gives Beta to Roe."""
    edges = structure.edges
    for node, name in structure.names.items():
        verb = name.stop
        if structure.dep[node] != "conj" or structure.dep.get(verb) not in ("conj", "advcl"):
            continue
        is_finite = structure.tags[verb] in ("VBD", "VBZ") and not structure.with_dep(verb, "nsubj", "nsubjpass")
        if is_finite and structure.lemmas[name.first - 1] == "and":
            clause, wrong = {verb, *structure.children[verb]}, structure.subjects(verb)
            edges = [
                (governor, label, node if governor in clause and dependent in wrong else dependent)
                for governor, label, dependent in edges
                if dependent != node or governor >= name.first
            ]
    return edges


def _parts(words: tuple[str, ...]) -> list[int]:
    """For each token, the semicolons before it that are outside brackets. No description reaches across one."""
    parts, count, depth = [], 0, 0
    for word in words:
        depth = max(0, depth + (word == "(") - (word == ")"))
        count += word == ";" and not depth
        parts.append(count)
    return parts
