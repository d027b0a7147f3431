"""The patterns that a reading is an instance of, and how alike two patterns are.

H is the relation's head and T its tail. Words are lemmas in lower case, and a name stands as its type in upper case.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from kbbuilder.extractors.patterns.structure import Structure
from kbbuilder.extractors.readings import Reading, gap_between
from kbbuilder.records import ROLE

_MAX_BETWEEN = 5
_MEANINGFUL = ("NN", "VB", "JJ")
_ENDING = re.compile(r"(?<=\w{3})(?:i?er|or|e?ment|ation|(?<=[st])ion|ing|ship|e|y)$")
_DOER = re.compile(r"\w{3}[eo]r$")

_OTHER_FORM = 0.9
_OTHER_LINK = 0.6
_EXTRA_STEP = 0.5


class Pattern(NamedTuple):
    """A path such as "H <obj buy subj> T", whose labels and words alternate, or a run of words such as "H ( T -"."""

    form: Literal["path", "words"]
    parts: tuple[str, ...]
    triggers: tuple[str, ...]
    """The nouns, verbs and adjectives among the parts."""

    def __str__(self) -> str:
        return " ".join(self.parts)

    @property
    def marks(self) -> list[str]:
        """The words and labels that it is made of, as `marks_of` gives them."""
        return [word.strip("<>") for part in self.parts for word in part.split() if not word.isupper()]


def marks_of(structure: Structure) -> set[str]:
    """All the words and edge labels of a sentence."""
    return {_word(structure, node) for node in structure.nodes} | {label for _, label, _ in structure.edges}


def patterns_of(reading: Reading) -> list[Pattern]:
    """The plain path first, if there is one, then narrower and wider ones, then the words between."""
    return list(dict.fromkeys([*_paths(reading), *_runs(reading)]))


def _word(structure: Structure, node: int) -> str:
    if node in structure.names:
        return structure.names[node].type
    return structure.keys.get(node, ("-",))[0].replace("–", "-").replace("—", "-")


def _is_trigger(structure: Structure, node: int) -> bool:
    is_auxiliary = structure.dep[node].startswith("aux") or structure.lemmas[node] == "be"
    return node not in structure.names and structure.tags[node].startswith(_MEANINGFUL) and not is_auxiliary


def _paths(reading: Reading) -> Iterator[Pattern]:
    if not reading.route:
        return
    structure = reading.structure
    labels = [f"{label}>" if down else f"<{label}" for label, down, _ in reading.route]
    nodes = [node for _, _, node in reading.route[:-1]]

    def path(words: list[str]) -> Pattern:
        parts = [part for step in zip(labels, [*words, "T"], strict=True) for part in step]
        triggers = (word for node, word in zip(nodes, words, strict=True) if _is_trigger(structure, node))
        return Pattern("path", ("H", *parts), tuple(word for word in triggers if word != ROLE))

    words = [" ".join(_word(structure, each) for each in (node, *structure.with_dep(node, "prt"))) for node in nodes]
    yield path(words)
    for place, node in enumerate(nodes):
        if structure.is_noun(node) and node - 1 in structure.with_dep(node, "compound", "amod"):
            yield path([*words[:place], f"{_word(structure, node - 1)} {words[place]}", *words[place + 1 :]])
    if len(nodes) == 1 and structure.is_role(nodes[0]):
        yield path([ROLE])


def _runs(reading: Reading) -> Iterator[Pattern]:
    """Inside brackets, where parsers are lost, only the words on either side of the second mention count."""
    structure, words = reading.structure, reading.structure.sentence.words
    first, second = "HT" if reading.head.first < reading.tail.first else "TH"
    gap = gap_between(reading.head, reading.tail)
    nodes = [token for token in gap if structure.node[token] == token and structure.tags[token] != "DT"]
    parts = [_word(structure, node) for node in nodes]
    ending = []
    if parts[:1] == ["("] and ")" not in parts:
        nodes, parts = nodes[-1:], ["(", "…", parts[-1]] if len(parts) > 1 else parts
        after = max(reading.head.stop, reading.tail.stop)
        if after < len(words) and not _is_trigger(structure, nodes[0]):
            ending = [_word(structure, structure.node[after])]
    if 0 < len(parts) <= _MAX_BETWEEN:
        triggers = tuple(_word(structure, node) for node in nodes if _is_trigger(structure, node))
        yield Pattern("words", (first, *parts, second, *ending), triggers)


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """
    >>> [stem(word) for word in ("supply", "supplier", "manage", "management", "owner", "own")]
    ['suppl', 'suppl', 'manag', 'manag', 'own', 'own']
    """
    return _ENDING.sub("", word)


def similarity(one: Pattern, other: Pattern) -> float:
    """How likely two paths are to mean the same. They must share their triggers, and keep H and T in their places.

    >>> def path(text):
    ...     return Pattern("path", tuple(text.split()), tuple(text.split()[2:-1:2]))
    >>> others = "H <is supplier to> T", "H <obj supply subj> T", "H <subj sue obj> T"
    >>> [similarity(path("H <subj supply obj> T"), path(other)) for other in others]
    [0.9, 0.0, 0.0]
    """
    if not (one.form == other.form == "path" and one.triggers and other.triggers):
        return 0.0
    short, long = sorted((one.parts[1:-1], other.parts[1:-1]), key=len)
    if len(long) == len(short) + 2:
        cuts = (long[:place] + long[place + 2 :] for place in range(len(long) - 1))
        return _EXTRA_STEP if short in cuts else 0.0
    if len(long) != len(short) or [*map(stem, short[1::2])] != [*map(stem, long[1::2])]:
        return 0.0
    likeness = 1.0 if short[1::2] == long[1::2] else _OTHER_FORM
    if likeness < 1 and len(short) == 3:
        short, long = _as_verb(short), _as_verb(long)
    changed = [{a.strip("<>"), b.strip("<>")} for a, b in zip(short[::2], long[::2], strict=True) if a != b]
    if len(changed) > 1 or any(len(labels) == 1 or labels & {"subj", "obj", "is"} for labels in changed):
        return 0.0
    return likeness * (_OTHER_LINK if changed else 1.0)


def _as_verb(parts: tuple[str, ...]) -> tuple[str, ...]:
    """The supplier of something supplies it, and the supply of something is by its supplier."""
    roles = {"is": "subj", "of": "obj", "to": "obj"} if _DOER.search(parts[1]) else {"by": "subj", "of": "obj"}
    into, out = (
        label.replace(label.strip("<>"), roles.get(label.strip("<>"), label.strip("<>"))) for label in parts[::2]
    )
    return into, parts[1], out
