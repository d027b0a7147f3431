"""The structure that patterns are matched on. A model learns to live with the parser's slips; a pattern cannot."""

from collections import defaultdict
from copy import copy
from functools import lru_cache
from itertools import chain

from kbbuilder.extractors.patterns.descriptions import IS
from kbbuilder.extractors.patterns.misreadings import is_post, reread
from kbbuilder.extractors.patterns.omissions import omitted_edges
from kbbuilder.extractors.patterns.structure import Structure


@lru_cache(maxsize=2048)
def mended(structure: Structure) -> Structure:
    """A copy whose `steps` and `kinds` are corrected. Its routes are still those of the original."""
    result = copy(structure)
    result.steps = defaultdict(dict)
    added = list(omitted_edges(structure))
    renamed = {(governor, dependent) for governor, label, dependent in added if label == IS}
    kept = [
        (governor, reread(structure, governor, label, dependent), dependent)
        for governor, label, dependent in structure.edges
        if (governor, dependent) not in renamed
    ]
    parts = _parts(structure.sentence.words)
    for governor, meant, dependent in chain(kept, added):
        if meant and governor != dependent and (meant != IS or parts[governor] == parts[dependent]):
            result.steps[governor][meant, True, dependent] = None
            result.steps[dependent][meant, False, governor] = None
    posts = [each for each in structure.kinds if each.kind == "role" and is_post(structure, each)]
    result.kinds = structure.kinds | {post: (post.type,) for post in posts}
    return result


def _parts(words: tuple[str, ...]) -> list[int]:
    """For each token, the semicolons before it that are outside brackets. No description reaches across one."""
    parts, count, depth = [], 0, 0
    for word in words:
        depth = max(0, depth + (word == "(") - (word == ")"))
        count += word == ";" and not depth
        parts.append(count)
    return parts
